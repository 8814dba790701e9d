//! The style sheet, scripts and icon, which are part of the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

pub const PREFIX: &str = "/assets/";

/// A script's name, type and text.
macro_rules! script {
    ($name:literal) => {
        ($name, "text/javascript; charset=utf-8", include_str!(concat!("../assets/", $name)))
    };
}

const FILES: &[(&str, &str, &str)] = &[
    ("page.css", "text/css; charset=utf-8", STYLES),
    ("icon.svg", "image/svg+xml", include_str!("../assets/icon.svg")),
    script!("actions.js"),
    script!("additions.js"),
    script!("api.js"),
    script!("copy.js"),
    script!("drafts.js"),
    script!("editors.js"),
    script!("keys.js"),
    script!("live.js"),
    script!("morph.js"),
    script!("notices.js"),
    script!("root.js"),
    script!("stored.js"),
    script!("stream.js"),
    script!("theme.js"),
];
const STYLES: &str = concat!(
    include_str!("../assets/base.css"),
    include_str!("../assets/prose.css"),
    include_str!("../assets/editor.css"),
    include_str!("../assets/page.css"),
    include_str!("../assets/work.css")
);

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().fold(Router::new(), |router, &(name, kind, text)| {
        router.route(&format!("{PREFIX}{name}"), get(async move || ([(CONTENT_TYPE, kind)], text)))
    })
}
