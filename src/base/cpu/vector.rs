//! The SIMD interface: a vector of 32-bit words, each used whole, as two halves or as four bytes.

/// The most words in a [`Vector`].
pub const MAX_WORDS: usize = 16;

/// A constant with a word for each lane. Shorter vectors load only its first words.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [i32; MAX_WORDS]);

/// Work that is generic over the kind of vector.
pub trait VectorKernel {
    type Output;

    /// Runs the work. `short` is a vector of eight words, and `long` one of sixteen.
    fn run<S: Vector, L: Vector>(self, short: S, long: L) -> Self::Output;
}

/// A SIMD vector. Constructors take `self`, since a value proves that the processor has the type.
///
/// Every method is inlined, for use within [`run`](Self::run). A mask is all ones or all zeros
/// in each byte or word.
pub trait Vector: Copy + Send + 'static {
    const WORDS: usize;

    /// Runs `work`, compiled with the target features that this vector type needs, as
    /// [`Cpu::run`](super::Cpu::run) does.
    fn run<S, R>(&self, state: S, work: impl FnOnce(S) -> R) -> R;

    /// Loads the first `WORDS` of `words`.
    fn read(self, words: &[i32]) -> Self;
    fn words(&self) -> &[i32];
    fn splat(self, word: i32) -> Self;
    /// Repeats 16 bytes across the vector, as a table for [`pick`](Self::pick).
    fn table(self, bytes: &[i8; 16]) -> Self;

    fn and(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// Takes `if_set` where the mask `self` is set, and `if_clear` elsewhere.
    fn select(self, if_set: Self, if_clear: Self) -> Self;

    /// A byte shuffle: each byte of `at` indexes the 16-byte table `self`; 128 and up give 0.
    fn pick(self, at: Self) -> Self;
    fn bytes_equal(self, other: Self) -> Self;
    /// Adds bytes, wrapping on overflow.
    fn bytes_plus(self, other: Self) -> Self;
    /// Each half of a word becomes the sum of its two signed bytes, each times its byte of
    /// `factors`, which must be from 0 to 127.
    fn sum_bytes(self, factors: Self) -> Self;
    fn halves_plus(self, other: Self) -> Self;
    /// Each word becomes the sum of its two signed halves, each times its half of `factors`.
    fn sum_halves(self, factors: Self) -> Self;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn equal(self, other: Self) -> Self;
    fn shifted_left(self, bits: i32) -> Self;
    /// An arithmetic shift, which keeps the sign.
    fn shifted_right(self, bits: i32) -> Self;
    /// A mask with one bit for each word, set if that word is negative.
    fn signs(self) -> u32;
    /// Shifts out the first `by` words, and fills up from `next`. `by` is a constant below `WORDS`.
    fn slide(self, next: Self, by: usize) -> Self;
    /// The largest word, copied to every lane.
    fn largest(self) -> Self;

    #[inline(always)]
    fn of(self, lanes: &Lanes) -> Self {
        self.read(&lanes.0)
    }

    #[inline(always)]
    fn splat_byte(self, byte: u8) -> Self {
        self.splat(i32::from_ne_bytes([byte; 4]))
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.equal(self.splat(0))
    }

    /// Word `n` becomes word `(n + by) % WORDS`.
    #[inline(always)]
    fn rotated(self, by: usize) -> Self {
        self.slide(self, by)
    }
}

/// Repeats `number` in both halves of a word, as the factors of [`Vector::sum_halves`].
#[inline(always)]
pub const fn scale_of(number: i16) -> i32 {
    (number as i32) << 16 | number as u16 as i32
}
