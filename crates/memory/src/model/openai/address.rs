//! Where the server is.

use scratchpad_core::config::Model;

const OPENAI: &str = "https://api.openai.com/v1";
pub fn url(settings: &Model) -> String {
    format!("{}/chat/completions", settings.base_url.as_deref().unwrap_or(OPENAI))
}

pub fn is_openai(settings: &Model) -> bool {
    settings.base_url.as_deref().is_none_or(|url| url == OPENAI)
}
