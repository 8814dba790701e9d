//! Half of an emoji, as a JavaScript host sends it when a string was cut there.
//!
//! To serde_json it is a syntax error, and rmcp does not answer those: the host would wait for ever.

use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use tokio::io::{self, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdin};

/// The lines of `stdin`, with U+FFFD for each lone surrogate.
pub fn without_lone_surrogates(stdin: Stdin) -> DuplexStream {
    let (sender, receiver) = io::duplex(64 << 10);
    // However it ends, the receiver sees the end of its input.
    tokio::spawn(forward(BufReader::new(stdin), sender));
    receiver
}

async fn forward(mut stdin: BufReader<Stdin>, mut sender: DuplexStream) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        // A longer line goes on in pieces, for rmcp to refuse.
        if (&mut stdin).take(DEFAULT_MAX_LINE_LENGTH as u64).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        replace_lone_surrogates(&mut line);
        sender.write_all(&line).await?;
    }
}

fn replace_lone_surrogates(json: &mut [u8]) {
    let mut at = 0;
    while let Some(&byte) = json.get(at) {
        at += match escaped_unit(&json[at..]) {
            Some(0xd800..=0xdbff) if matches!(escaped_unit(&json[at + 6..]), Some(0xdc00..=0xdfff)) => 12,
            Some(0xd800..=0xdfff) => {
                json[at..at + 6].copy_from_slice(br"\ufffd");
                6
            }
            _ if byte == b'\\' => 2,
            _ => 1,
        };
    }
}

/// The UTF-16 code unit of the `\uXXXX` that `json` starts with.
fn escaped_unit(json: &[u8]) -> Option<u16> {
    u16::from_str_radix(str::from_utf8(json.strip_prefix(br"\u")?.get(..4)?).ok()?, 16).ok()
}
