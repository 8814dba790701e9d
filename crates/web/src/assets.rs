//! The style sheet, script and icon, which are part of the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

pub const PREFIX: &str = "/assets/";

const FILES: [(&str, &str, &str); 7] = [
    ("page.css", "text/css; charset=utf-8", STYLES),
    ("theme.js", SCRIPT, include_str!("../assets/theme.js")),
    ("live.js", SCRIPT, include_str!("../assets/live.js")),
    ("actions.js", SCRIPT, include_str!("../assets/actions.js")),
    ("keys.js", SCRIPT, include_str!("../assets/keys.js")),
    ("copy.js", SCRIPT, include_str!("../assets/copy.js")),
    ("icon.svg", "image/svg+xml", include_str!("../assets/icon.svg")),
];
const STYLES: &str = concat!(
    include_str!("../assets/base.css"),
    include_str!("../assets/prose.css"),
    include_str!("../assets/page.css"),
    include_str!("../assets/work.css")
);
const SCRIPT: &str = "text/javascript; charset=utf-8";

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.into_iter().fold(Router::new(), |router, (name, kind, text)| {
        router.route(&format!("{PREFIX}{name}"), get(async move || ([(CONTENT_TYPE, kind)], text)))
    })
}
