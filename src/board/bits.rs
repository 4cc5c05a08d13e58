//! Sets of cells in one machine word, two, or several.

use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::Zeroable;

use super::moves::Move;
use super::rules::Rules;

/// A set that holds any board: 20 columns of 21 bits need seven words.
pub type Board = Words<7>;

/// A set that holds boards up to 19x19. Searches prefer it, since its table entries are smaller.
pub type Board19 = Words<6>;

/// The most [bits](Rules::bits) of a board that [`Board19`] holds.
pub const MAX_BOARD19_BITS: usize = 8 * size_of::<Board19>();

/// A power of two above every bit index, so that arrays of this size need no bounds check.
pub const MAX_BITS: usize = 512;

/// A bitboard: a set of cells. The shift operators accept only 1 to 63 bits.
pub trait Bits:
    Copy
    + Ord
    + Hash
    + Zeroable
    + Send
    + Sync
    + std::panic::RefUnwindSafe
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const EMPTY: Self;

    fn bit(index: u32) -> Self;
    /// Converts `board` to this type, which must be wide enough for its cells.
    fn narrow(board: &Board) -> Self;
    fn widen(self) -> Board;
    fn from_word(word: u64) -> Self;
    /// The lowest 64 cells.
    fn first_word(self) -> u64;
    fn count(self) -> u32;
    /// The index of the lowest cell of a set that is not empty.
    fn lowest(self) -> u32;
    fn without_lowest(self) -> Self;
    /// A word that depends on every cell, for hashing.
    fn fold(self) -> u64;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        (self & Self::bit(index)).any()
    }

    /// The indices of the cells, lowest first.
    #[inline(always)]
    fn indices(self) -> Indices<Self> {
        Indices(self)
    }
}

pub struct Indices<B>(B);

impl<B: Bits> Iterator for Indices<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if !self.0.any() {
            return None;
        }
        let index = self.0.lowest();
        self.0 = self.0.without_lowest();
        Some(index)
    }
}

#[inline(always)]
fn mix(sum: u64, word: u64) -> u64 {
    let product = sum.wrapping_mul(0xD6E8_FEB8_6659_FD93);
    product ^ product >> 32 ^ word
}

/// Hashes a position's two bitboards to a table index below `slots`.
#[inline(always)]
pub fn hash_below<B: Bits>([mine, theirs]: [B; 2], slots: usize) -> usize {
    let hash = (mine.fold().wrapping_mul(0x9E37_79B9_7F4A_7C15))
        .wrapping_add(theirs.fold().wrapping_mul(0xC2B2_AE3D_27D4_EB4F));
    ((u128::from(hash) * slots as u128) >> 64) as usize
}

macro_rules! primitive_bits {
    ($word:ty, narrow: $narrow:expr, fold: $fold:expr) => {
        impl Bits for $word {
            const EMPTY: Self = 0;

            #[inline(always)]
            fn bit(index: u32) -> Self {
                1 << index
            }
            #[inline(always)]
            fn narrow(board: &Board) -> Self {
                $narrow(&board.0)
            }
            #[inline(always)]
            fn widen(self) -> Board {
                let both = u128::from(self);
                Words([both as u64, (both >> 64) as u64]).widen()
            }
            #[inline(always)]
            fn from_word(word: u64) -> Self {
                word.into()
            }
            #[inline(always)]
            fn first_word(self) -> u64 {
                self as u64
            }
            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
            #[inline(always)]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }
            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }
            #[inline(always)]
            fn fold(self) -> u64 {
                $fold(self)
            }
        }
    };
}

primitive_bits!(u64, narrow: |words: &[u64; 7]| words[0], fold: |word| word);
primitive_bits!(
    u128,
    narrow: |words: &[u64; 7]| u128::from(words[1]) << 64 | u128::from(words[0]),
    fold: |word| mix((word >> 64) as u64, word as u64)
);

/// A bitboard of `N` 64-bit words, the least significant first.
#[derive(Clone, Copy, Debug, Eq, PartialOrd, Ord, Zeroable)]
pub struct Words<const N: usize>([u64; N]);

impl Board {
    pub fn of_cells(cells: impl IntoIterator<Item = Move>, rules: Rules) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| set.insert(cell.index(rules)));
        set
    }
}

impl<const N: usize> Words<N> {
    #[inline(always)]
    pub fn insert(&mut self, index: u32) {
        self.0[index as usize / 64] |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, index: u32) {
        self.0[index as usize / 64] &= !(1 << (index % 64));
    }

    /// Toggles the bit `index` if `flips` is true, without branching.
    #[inline(always)]
    pub fn flip_if(&mut self, index: u32, flips: bool) {
        self.0[index as usize / 64] ^= u64::from(flips) << (index % 64);
    }

    /// Like [`indices`](Bits::indices), and quicker for a set of many cells.
    #[inline(always)]
    pub fn members(self) -> impl Iterator<Item = u32> + Clone {
        let (mut at, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                at += 1;
                word = *self.0.get(at)?;
            }
            let index = 64 * at as u32 + word.trailing_zeros();
            word &= word - 1;
            Some(index)
        })
    }

    /// Like [`insert`](Self::insert) on a board of one word, which it returns.
    #[inline(always)]
    pub fn insert_in_first_word(&mut self, index: u32) -> u64 {
        self.0[0] |= 1 << index;
        self.0[0]
    }

    /// Builds the words in a loop, which unlike `array::from_fn` always inlines in `Cpu::run`.
    #[inline(always)]
    fn build(word: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; N];
        let mut at = 0;
        while at < N {
            words[at] = word(at);
            at += 1;
        }
        Self(words)
    }
}

impl<const N: usize> PartialEq for Words<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).0.iter().fold(0, |all, word| all | word) == 0
    }
}

impl<const N: usize> Hash for Words<N> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<const N: usize> Bits for Words<N> {
    const EMPTY: Self = Self([0; N]);

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self::build(|at| u64::from(at == index as usize / 64) << (index % 64))
    }

    #[inline(always)]
    fn narrow(board: &Board) -> Self {
        Self::build(|at| board.0[at])
    }

    #[inline(always)]
    fn widen(self) -> Board {
        Board::build(|at| if at < N { self.0[at] } else { 0 })
    }

    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self::build(|at| if at == 0 { word } else { 0 })
    }

    #[inline(always)]
    fn first_word(self) -> u64 {
        self.0[0]
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn lowest(self) -> u32 {
        let at = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        64 * at as u32 + self.0[at].trailing_zeros()
    }

    #[inline(always)]
    fn without_lowest(mut self) -> Self {
        let mut borrow = 1;
        for word in &mut self.0 {
            let was_empty = u64::from(*word == 0);
            *word &= word.wrapping_sub(borrow);
            borrow &= was_empty;
        }
        self
    }

    #[inline(always)]
    fn fold(self) -> u64 {
        self.0.into_iter().fold(0, mix)
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        self.0[index as usize / 64] >> (index % 64) & 1 != 0
    }
}

macro_rules! wordwise {
    ($($operation:ident $method:ident),*) => {$(
        impl<const N: usize> $operation for Words<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::build(|at| self.0[at].$method(other.0[at]))
            }
        }
    )*};
}

wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::build(|at| !self.0[at])
    }
}

impl<const N: usize> Shl<u32> for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        Self::build(|at| self.0[at] << by | if at > 0 { self.0[at - 1] >> (64 - by) } else { 0 })
    }
}

impl<const N: usize> Shr<u32> for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self::build(|at| self.0[at] >> by | self.0.get(at + 1).map_or(0, |next| next << (64 - by)))
    }
}
