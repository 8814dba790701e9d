//! The stream that tells open pages when to look again. It holds no text of the notes.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::response::sse::Event;
use axum::response::{IntoResponse, Sse};
use futures_util::stream;

use crate::app::App;

pub const PATH: &str = "/events";

/// The news is repeated this often, so that a page can tell a quiet server from one that has stopped.
const HEARTBEAT: Duration = Duration::from_secs(3);

pub async fn stream(State(app): State<Arc<App>>) -> impl IntoResponse {
    let mut news = app.watch.subscribe();
    news.mark_changed();
    Sse::new(stream::unfold(news, async |mut news| {
        let _ = tokio::time::timeout(HEARTBEAT, news.changed()).await;
        let event = Event::default().json_data(*news.borrow_and_update());
        Some((event, news))
    }))
}
