//! Noticing that a server has cut the prompt to its context window. Ollama does so without a word.

use crate::guard::names::needs_no_spaces;
use crate::model::call::Prompt;

pub const ADVICE: &str = "give the model a context of 16384 tokens or more (Ollama: set OLLAMA_CONTEXT_LENGTH=16384 \
                          for its server; llama-server: -c 16384)";

/// No default window is smaller. A lower count is that of a server which leaves out what it had cached.
const SMALLEST_WINDOW: u64 = 1_500;

/// Whether a server that counts `read` tokens cannot have read all of `prompt`.
pub fn was_cut(prompt: &Prompt, read: u64) -> bool {
    let fewest = fewest_tokens(&prompt.instructions) + fewest_tokens(&prompt.input);
    // Ollama cuts to its window or half of it, and a few tokens more.
    let fills_a_window = read.saturating_add(1) % 1_024 < 8;
    read >= SMALLEST_WINDOW && read < if fills_a_window { fewest } else { fewest * 3 / 4 }
}

/// Tokenizers start a new token at each word, number and run of punctuation, and take few Chinese characters in one.
fn fewest_tokens(text: &str) -> u64 {
    let kind = |c: &char| (c.is_alphabetic(), c.is_numeric());
    let characters: Vec<char> = text.chars().collect();
    let runs = characters.split(|c| c.is_whitespace()).flat_map(|word| word.chunk_by(|a, b| kind(a) == kind(b)));
    runs.map(|run| if needs_no_spaces(run[0]) { run.len().div_ceil(2) as u64 } else { 1 }).sum()
}
