//! One reader for each host's transcripts. They are JSON lines, and a record that a reader does not know is skipped.

mod claude;
pub mod codex;
pub mod content;
pub mod copilot;
mod gemini;
pub mod opencode;
mod pi;
mod reader;

use scratchpad_core::Host;

use self::reader::Reader;

pub fn of(host: Host) -> &'static Reader {
    match host {
        Host::Claude => &claude::READER,
        Host::Codex => &codex::READER,
        Host::Gemini => &gemini::READER,
        Host::Omp => &pi::OMP_READER,
        Host::Pi => &pi::READER,
        Host::OpenCode => &opencode::READER,
        Host::Copilot => &copilot::READER,
    }
}
