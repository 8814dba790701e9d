//! Carrying out a POST once, however often it is sent with the same `Idempotency-Key`.
//!
//! A page that is reloaded while it waits for the lock cannot know whether its line was written, and sends it again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::response::Parts;
use axum::http::{HeaderValue, Method, Uri};
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::OnceCell;

use crate::failure::{Code, Failure};
use crate::pages::error;

const HEADER: &str = "idempotency-key";
const MOST_REMEMBERED: usize = 256;

/// Filled by the first success. After a failure, the next request with the key is carried out.
type Success = Arc<OnceCell<(Parts, Bytes)>>;

#[derive(Default)]
pub struct Answered(Mutex<VecDeque<(Uri, HeaderValue, Success)>>);

impl Answered {
    fn entry(&self, uri: &Uri, key: &HeaderValue) -> Success {
        let mut answered = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., success)) = answered.iter().find(|(its_uri, its_key, _)| its_uri == uri && its_key == key) {
            return Arc::clone(success);
        }
        let success = Success::default();
        answered.push_front((uri.clone(), key.clone(), Arc::clone(&success)));
        answered.truncate(MOST_REMEMBERED);
        success
    }
}

pub async fn guard(State(answered): State<Arc<Answered>>, request: Request, next: Next) -> Response {
    let (&Method::POST, Some(key)) = (request.method(), request.headers().get(HEADER)) else {
        return next.run(request).await;
    };
    let (success, uri) = (answered.entry(request.uri(), key), request.uri().clone());
    // As a task of its own, it notes the answer even if the client has gone.
    let task = tokio::spawn(async move {
        let carry_out = || async {
            let (head, body) = next.run(request).await.into_parts();
            let answer = (head, to_bytes(body, usize::MAX).await.unwrap_or_default());
            if answer.0.status.is_success() { Ok(answer) } else { Err(Box::new(answer)) }
        };
        let (head, body) = success.get_or_try_init(carry_out).await.cloned().unwrap_or_else(|failure| *failure);
        Response::from_parts(head, Body::from(body))
    });
    task.await.unwrap_or_else(|error| error::response(Failure::new(Code::Fault, error), &uri))
}
