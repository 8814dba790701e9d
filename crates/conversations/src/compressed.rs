//! Reading a `.zst` file, which is what Codex makes of a transcript that has been idle for a week.

use std::io::{self, BufRead, Read};
use std::path::Path;

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub const SUFFIX: &str = ".zst";

pub fn is_compressed(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(SUFFIX.as_bytes())
}

/// The crate's own `StreamingDecoder` stops after the first frame.
pub struct Decoder<Source> {
    source: Source,
    frame: FrameDecoder,
}

impl<Source> Decoder<Source> {
    pub fn new(source: Source) -> Self {
        Self { source, frame: FrameDecoder::new() }
    }
}

impl<Source: BufRead> Read for Decoder<Source> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.source, one_block).map_err(io::Error::other)?;
            } else if self.source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.frame.reset(&mut self.source).map_err(io::Error::other)?;
            }
        }
        self.frame.read(buffer)
    }
}
