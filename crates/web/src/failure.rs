//! A request that was not carried out, and why.

use std::fmt::Display;
use std::io;

use axum::Json;
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{api, pages};

pub type Answer<T> = Result<T, Failure>;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Failure {
    #[serde(skip)]
    pub status: StatusCode,
    /// The cause, and what to do about it.
    pub error: String,
}

impl Failure {
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { status, error: format!("{cause:#}") }
    }

    /// A mistake in the request itself.
    pub fn bad(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn missing(cause: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, cause)
    }

    /// A change that one of the pad's guards turned down, unless it was the disk that failed.
    pub fn refused(error: anyhow::Error) -> Self {
        if error.chain().any(|cause| cause.is::<io::Error>()) {
            error.into()
        } else {
            Self::new(StatusCode::CONFLICT, error)
        }
    }

    /// JSON for the API, and a page for anything else.
    pub fn response_to(self, uri: &Uri) -> Response {
        if uri.path().starts_with(api::PREFIX) {
            (self.status, Json(self)).into_response()
        } else {
            (self.status, Html(pages::failure(&self).into_string())).into_response()
        }
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error)
    }
}
