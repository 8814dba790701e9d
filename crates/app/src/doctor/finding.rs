//! One line of the doctor's report.

use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Ok,
    /// Worth knowing, and possibly what the user wants.
    Note,
    Fault,
}

#[derive(Serialize)]
pub struct Finding {
    pub status: Verdict,
    check: &'static str,
    detail: String,
    mend: Option<String>,
}

impl Finding {
    pub fn ok(check: &'static str, detail: impl Display) -> Self {
        Self { status: Verdict::Ok, check, detail: detail.to_string(), mend: None }
    }

    pub fn note(check: &'static str, detail: impl Display) -> Self {
        Self { status: Verdict::Note, ..Self::ok(check, detail) }
    }

    /// For a command that works on the pad of the folder that it is run in.
    pub fn to_fix_in(self, folder: &Path) -> Self {
        Self { mend: self.mend.map(|mend| format!("{mend} (in {})", folder.display())), ..self }
    }

    /// An error is shown with its causes.
    pub fn fault(check: &'static str, problem: impl Display, mend: impl Display) -> Self {
        Self { status: Verdict::Fault, check, detail: format!("{problem:#}"), mend: Some(mend.to_string()) }
    }
}

impl Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let status = match self.status {
            Verdict::Ok => "ok",
            Verdict::Note => "note",
            Verdict::Fault => "FAULT",
        };
        write!(out, "{status:<6}{}: {}", self.check, self.detail.trim_end().replace('\n', "\n      "))?;
        self.mend.iter().try_for_each(|mend| write!(out, "\n      mend: {mend}"))
    }
}
