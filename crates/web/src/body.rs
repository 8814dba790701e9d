//! Taking in a request's body, up to a cap.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use http_body_util::BodyExt;
use scratchpad_core::pad::write::WRITE_BYTES;

use crate::failure::{Answer, Code, Failure};

/// One write, with room for JSON's escapes.
const MOST_BYTES: usize = 2 * WRITE_BYTES;
const LINGER: Duration = Duration::from_secs(5);

/// A body that says it is too long is refused before any of it is read.
pub async fn read(body: &mut Body) -> Answer<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() as u64 + body.size_hint().lower().min(u32::MAX.into()) <= MOST_BYTES as u64 {
        match body.frame().await {
            Some(frame) => bytes.extend(frame.map_err(Failure::bad)?.into_data().unwrap_or_default()),
            None => return Ok(bytes),
        }
    }
    Err(Failure::new(Code::TooLarge, "a request's body is limited to 2 MiB"))
}

/// Closing on a client that is still sending would give it a broken pipe in place of our refusal.
pub fn discard(mut body: Body) {
    tokio::spawn(tokio::time::timeout(LINGER, async move { while let Some(Ok(_)) = body.frame().await {} }));
}
