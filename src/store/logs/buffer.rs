//! The bytes of a log's rows, before they go to its file.

use std::ops::Deref;

/// A growing list of bytes. Unlike a `Vec`, it lets a field be written as whole words past its end,
/// which saves a call or a branch on each field's length.
#[derive(Default)]
pub struct LogBuffer {
    memory: Vec<u8>,
    length: usize,
}

impl LogBuffer {
    /// The next `bytes` after the end, to be written and then kept by [`advance`](Self::advance).
    #[inline(always)]
    pub fn room(&mut self, bytes: usize) -> &mut [u8] {
        let end = self.length + bytes;
        if end > self.memory.len() {
            self.memory.resize(end + end / 4, 0);
        }
        &mut self.memory[self.length..end]
    }

    #[inline(always)]
    pub fn advance(&mut self, bytes: usize) {
        self.length += bytes;
    }

    /// Appends the first `kept` of `bytes`. Copying them all needs no call, as a slice would.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, bytes: [u8; N], kept: usize) {
        self.room(N).as_chunks_mut().0[0] = bytes;
        self.advance(kept);
    }

    #[inline]
    pub fn extend(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// Appends `count` in decimal.
    #[inline(always)]
    pub fn push_count(&mut self, count: u64) {
        if count == 0 {
            return self.push(*b"0", 1);
        } else if count < 100 {
            let (tens, ones) = (b'0' + count as u8 / 10, b'0' + count as u8 % 10);
            let is_short = usize::from(count < 10);
            let text = u16::from_le_bytes([tens, ones]) >> (8 * is_short);
            return self.push(text.to_le_bytes(), 2 - is_short);
        } else if count >= 100_000_000 {
            return self.extend(itoa::Buffer::new().format(count).as_bytes());
        }
        // Splits the word into two numbers of four digits, four of two, and eight of one, with the
        // leading digit in the lowest byte. Each multiplication and shift divides all of its parts.
        let fours = (count / 10_000) | (count % 10_000) << 32;
        let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
        let twos = hundreds | (fours - 100 * hundreds) << 16;
        let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
        let digits = tens | (twos - 10 * tens) << 8;
        let zeros = digits.trailing_zeros() as usize / 8;
        let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
        self.push(text.to_le_bytes(), 8 - zeros);
    }
}

impl Deref for LogBuffer {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.memory[..self.length]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_written_as_the_standard_library_prints_them() {
        let every_part = (0..10_000).flat_map(|part| [part, part * 10_000 + 9_999 - part]);
        let edges = (1..20).flat_map(|power| [10_u64.pow(power) - 1, 10_u64.pow(power)]);
        let (mut buffer, mut expected) = (LogBuffer::default(), String::new());
        for count in every_part.chain(edges).chain([u64::MAX]) {
            buffer.push_count(count);
            expected += &count.to_string();
        }
        assert!(*buffer == *expected.as_bytes());
    }
}
