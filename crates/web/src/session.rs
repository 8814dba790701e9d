//! What keeps a browser signed in.
//!
//! A browser sends a cookie to every port of its host, and so to any other local server. Ours is therefore confined to
//! a secret path, the root, under which a signed-in browser has all its pages: `/~KEY/week`. It lets nobody in without
//! that path, and neither is the token.

use axum::http::header::REFERER;
use axum::http::{HeaderMap, Uri};
use headers::{Cookie, HeaderMapExt};

use crate::token::{Token, are_equal};

const ROOT_START: &str = "/~";
const COOKIE: &str = "scratchpad";
const COOKIE_SECONDS: u32 = 30 * 24 * 60 * 60;

pub struct Session {
    pub root: String,
    cookie: String,
}

impl Session {
    pub fn of(token: &Token) -> Self {
        Self { root: format!("{ROOT_START}{}", token.derived("path")), cookie: token.derived("cookie") }
    }

    pub fn set_cookie(&self) -> String {
        format!("{COOKIE}={}; Path={}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax", self.cookie, self.root)
    }

    /// Whether a request under `root` with these headers is signed in.
    pub fn admits(&self, root: &str, headers: &HeaderMap) -> bool {
        let is_ours = |(name, value): (&str, &str)| name == COOKIE && are_equal(&self.cookie, value);
        are_equal(&self.root, root) && headers.typed_get::<Cookie>().is_some_and(|jar| jar.iter().any(is_ours))
    }
}

/// The root that `uri` lies under, right or wrong, and the address within it.
pub fn split_root(uri: &Uri) -> Option<(String, Uri)> {
    let key_length = uri.path().strip_prefix(ROOT_START)?.find('/')?;
    let (root, rest) = uri.path_and_query()?.as_str().split_at(ROOT_START.len() + key_length);
    Some((root.to_owned(), rest.parse().ok()?))
}

/// The root of the page that a request comes from. A page's links leave it out, so a copied link has none.
pub fn root_of_referrer(headers: &HeaderMap) -> Option<String> {
    let referrer = headers.get(REFERER)?.to_str().ok()?.parse().ok()?;
    split_root(&referrer).map(|(root, _)| root)
}

/// The query's `token`, and its other pairs.
pub fn split_token(uri: &Uri) -> (Option<String>, Vec<(String, String)>) {
    let mut pairs: Vec<(String, String)> =
        serde_html_form::from_str(uri.query().unwrap_or_default()).unwrap_or_default();
    let token = pairs.extract_if(.., |(name, _)| name == "token").last();
    (token.map(|(_, token)| token), pairs)
}
