//! 32 bytes at once, which are also eight words of 32 bits.

/// Any vector is proof that the processor has its kind, so new ones are made from one.
///
/// Every method is inlined, for use within [`Cpu::run`](super::Cpu::run).
pub trait Vector: Copy {
    fn of(self, bytes: [u8; 32]) -> Self;
    /// The same 16 bytes in both halves, the low word first: a table for [`pick`](Self::pick).
    fn table(self, low: u64, high: u64) -> Self;

    fn and(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;

    /// Each byte of `at` is an index below 16, or from 128 up to pick 0.
    fn pick(self, at: Self) -> Self;
    /// All ones in each byte that is equal.
    fn equals(self, other: Self) -> Self;
    /// Wraps.
    fn plus(self, other: Self) -> Self;
    /// Stops at 255.
    fn saturating_plus(self, other: Self) -> Self;

    /// Each word becomes the sum of its four signed bytes, times `scale`.
    fn sum_bytes(self, scale: i16) -> Self;
    fn words_plus(self, other: Self) -> Self;
    fn words_minus(self, other: Self) -> Self;
    fn words_max(self, other: Self) -> Self;
    /// All ones in each word that is 0.
    fn zero_words(self) -> Self;
    /// Word `n` becomes word `(n + by) % 8`.
    fn rotate_words(self, by: usize) -> Self;

    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        self.of([byte; 32])
    }

    /// In every word.
    #[inline(always)]
    fn largest_word(self) -> Self {
        let halves = self.words_max(self.rotate_words(4));
        let quarters = halves.words_max(halves.rotate_words(2));
        quarters.words_max(quarters.rotate_words(1))
    }

    fn words_shifted(self, left: u32) -> Self;
    fn of_words(self, words: [i32; 8]) -> Self;
    fn words(self) -> [i32; 8];
}
