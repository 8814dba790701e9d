//! The id of a note, which it keeps through every change.

use xxhash_rust::xxh3::xxh3_64;

use crate::text::id::text_id;

pub const ID_LENGTH: usize = 6;

text_id!(NoteId);

impl NoteId {
    pub fn random() -> Self {
        Self::from_bits(fastrand::u64(..))
    }

    /// An id that two machines agree on, for what each may come across by itself.
    pub fn derived(from: &str) -> Self {
        Self::from_bits(xxh3_64(from.as_bytes()))
    }

    /// As a person typed it.
    pub fn typed(text: &str) -> Self {
        Self(text.trim().to_lowercase())
    }

    fn from_bits(bits: u64) -> Self {
        const LETTERS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
        Self((0..ID_LENGTH).map(|place| char::from(LETTERS[(bits >> (5 * place) & 31) as usize])).collect())
    }
}
