//! What kind of failure an error is. The kind is set where the error arises, and each adapter maps it once.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An argument is wrong, whatever the files hold.
    WrongCall,
    /// The call is well formed, but its text is too long or says nothing.
    BadContent,
    /// It names something that is not there.
    Missing,
    /// A guard turned the change down.
    Refused,
    /// It was made from a view that is out of date.
    Outdated,
    /// The same call may succeed in a moment.
    Busy,
    /// A file, the config or the system is at fault. So is every error that was given no other kind.
    Fault,
}

#[derive(Debug)]
struct Failure {
    kind: Kind,
    message: String,
}

impl Kind {
    /// Context that was added to the error does not hide its kind.
    pub fn of(error: &anyhow::Error) -> Self {
        error.downcast_ref::<Failure>().map_or(Self::Fault, |failure| failure.kind)
    }

    pub fn error(self, message: String) -> anyhow::Error {
        Failure { kind: self, message }.into()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

/// An error of [`Kind::WrongCall`], with a message as `format!` takes it.
#[macro_export]
macro_rules! wrong_call {
    ($($message:tt)+) => { $crate::failure::Kind::WrongCall.error(format!($($message)+)) };
}

/// An error of [`Kind::BadContent`], with a message as `format!` takes it.
#[macro_export]
macro_rules! bad_content {
    ($($message:tt)+) => { $crate::failure::Kind::BadContent.error(format!($($message)+)) };
}

/// An error of [`Kind::Missing`], with a message as `format!` takes it.
#[macro_export]
macro_rules! missing {
    ($($message:tt)+) => { $crate::failure::Kind::Missing.error(format!($($message)+)) };
}

/// An error of [`Kind::Refused`], with a message as `format!` takes it.
#[macro_export]
macro_rules! refused {
    ($($message:tt)+) => { $crate::failure::Kind::Refused.error(format!($($message)+)) };
}

/// An error of [`Kind::Outdated`], with a message as `format!` takes it.
#[macro_export]
macro_rules! outdated {
    ($($message:tt)+) => { $crate::failure::Kind::Outdated.error(format!($($message)+)) };
}

/// An error of [`Kind::Busy`], with a message as `format!` takes it.
#[macro_export]
macro_rules! busy {
    ($($message:tt)+) => { $crate::failure::Kind::Busy.error(format!($($message)+)) };
}

pub use {bad_content, busy, missing, outdated, refused, wrong_call};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_outlives_context() {
        let error = busy!("held for {} s", 10).context("not written");
        assert_eq!((Kind::of(&error), format!("{error:#}").as_str()), (Kind::Busy, "not written: held for 10 s"));
        assert_eq!(Kind::of(&anyhow::anyhow!("no kind")), Kind::Fault);
    }
}
