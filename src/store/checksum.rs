//! CRC-32 checksums, which show whether a file has changed since we wrote it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// The length and the CRC-32 of the bytes so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checksum {
    pub bytes: u64,
    crc: u32,
}

impl Checksum {
    pub fn of(bytes: &[u8]) -> Self {
        let mut checksum = Self::default();
        checksum.add(bytes);
        checksum
    }

    /// The checksum of a file, which is streamed so that it may be of any size.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        Self::of_reader(File::open(path)?)
    }

    pub fn of_reader(reader: impl Read) -> io::Result<Self> {
        let (mut checksum, mut file) =
            (Self::default(), BufReader::with_capacity(64 << 10, reader));
        while let bytes @ [_, ..] = file.fill_buf()? {
            checksum.add(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        Ok(checksum)
    }

    pub fn add(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            let mut hasher = crc32fast::Hasher::new_with_initial(self.crc);
            hasher.update(bytes);
            (self.bytes, self.crc) = (self.bytes + bytes.len() as u64, hasher.finalize());
        }
    }

    /// The CRC as eight hex digits, the form that manifests and seals store.
    pub fn text(self) -> String {
        format!("{:08x}", self.crc)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_add_up_to_the_published_check_value() {
        let mut checksum = Checksum::of(b"1234");
        checksum.add(b"56789");
        assert_eq!((checksum.bytes, checksum.text().as_str()), (9, "cbf43926"));
    }
}
