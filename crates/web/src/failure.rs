//! A request that was not carried out, and why.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use axum::http::StatusCode;
use schemars::JsonSchema;
use scratchpad_core::Warning;
use scratchpad_core::failure::Kind;
use scratchpad_core::text::phrase::printable;
use serde::Serialize;

pub type Answer<T> = Result<T, Failure>;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Failure {
    pub code: Code,
    /// The cause, and what to do about it.
    pub error: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// 400.
    BadRequest,
    /// 401: the token is missing or wrong.
    Unauthorized,
    /// 403: a foreign Host or Origin.
    Forbidden,
    /// 404.
    NotFound,
    /// 405.
    WrongMethod,
    /// 409: read again, and then retry.
    Outdated,
    /// 409: another guard turned the change down.
    Refused,
    /// 413.
    TooLarge,
    /// 500: a file or the config is at fault.
    Fault,
    /// 503: another process holds the lock; retry.
    Busy,
}

impl Code {
    pub fn status(self) -> StatusCode {
        match self {
            Self::BadRequest => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::Outdated | Self::Refused => StatusCode::CONFLICT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Fault => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

impl Failure {
    pub fn new(code: Code, cause: impl Display) -> Self {
        Self { code, error: format!("{cause:#}") }
    }

    /// A mistake in the request itself.
    pub fn bad(cause: impl Display) -> Self {
        Self::new(Code::BadRequest, cause)
    }

    pub fn missing(cause: impl Display) -> Self {
        Self::new(Code::NotFound, cause)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let code = match Kind::of(&error) {
            Kind::WrongCall | Kind::BadContent => Code::BadRequest,
            Kind::Missing => Code::NotFound,
            Kind::Refused => Code::Refused,
            Kind::Outdated => Code::Outdated,
            Kind::Busy => Code::Busy,
            Kind::Fault => Code::Fault,
        };
        Self::new(code, error)
    }
}

/// Prints a warning on the terminal that `serve` runs in. With stderr closed, the server goes on.
pub fn log(warning: &Warning) {
    let _ = writeln!(io::stderr(), "scratchpad: warning: {}", printable(&warning.to_string()));
}
