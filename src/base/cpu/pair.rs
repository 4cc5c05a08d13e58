//! Two [`Vector`]s as one of twice the length.

use super::vector::Vector;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair<V>(V, V);

impl<V: Vector> Pair<V> {
    pub fn new(v: V) -> Self {
        Self(v, v)
    }
}

macro_rules! on_both {
    ($($name:ident($($other:ident),*)),*) => {$(
        #[inline(always)]
        fn $name(self, $($other: Self),*) -> Self {
            Self(self.0.$name($($other.0),*), self.1.$name($($other.1),*))
        }
    )*};
}

impl<V: Vector> Vector for Pair<V> {
    const WORDS: usize = 2 * V::WORDS;

    on_both! {
        and(other), and_not(other), or(other), select(if_set, if_clear),
        pick(at), bytes_equal(other), bytes_plus(other),
        sum_bytes(factors), halves_plus(other), sum_halves(factors),
        plus(other), minus(other), times(other), max(other), equal(other)
    }

    #[inline(always)]
    fn run<S, R>(&self, state: S, work: impl FnOnce(S) -> R) -> R {
        self.0.run(state, work)
    }

    #[inline(always)]
    fn read(self, words: &[i32]) -> Self {
        Self(self.0.read(words), self.0.read(&words[V::WORDS..]))
    }

    #[inline(always)]
    fn words(&self) -> &[i32] {
        const { assert!(size_of::<Self>() == 4 * Self::WORDS && align_of::<Self>() >= 4) };
        // SAFETY: each half is nothing but its words, and the size leaves no room for padding.
        unsafe { std::slice::from_raw_parts(std::ptr::from_ref(self).cast(), Self::WORDS) }
    }

    #[inline(always)]
    fn splat(self, word: i32) -> Self {
        let half = self.0.splat(word);
        Self(half, half)
    }

    #[inline(always)]
    fn table(self, bytes: &[i8; 16]) -> Self {
        let half = self.0.table(bytes);
        Self(half, half)
    }

    #[inline(always)]
    fn shifted_left(self, bits: i32) -> Self {
        Self(self.0.shifted_left(bits), self.1.shifted_left(bits))
    }

    #[inline(always)]
    fn shifted_right(self, bits: i32) -> Self {
        Self(self.0.shifted_right(bits), self.1.shifted_right(bits))
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        self.0.signs() | self.1.signs() << V::WORDS
    }

    #[inline(always)]
    fn slide(self, next: Self, by: usize) -> Self {
        let [a, b, c] =
            if by < V::WORDS { [self.0, self.1, next.0] } else { [self.1, next.0, next.1] };
        Self(a.slide(b, by % V::WORDS), b.slide(c, by % V::WORDS))
    }

    #[inline(always)]
    fn largest(self) -> Self {
        let half = self.0.max(self.1).largest();
        Self(half, half)
    }
}
