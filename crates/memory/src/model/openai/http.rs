//! One exchange with the server.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde_json::Value;
use ureq::http::{HeaderMap, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Error, Timeout};

use super::address;
use super::ordered::Ordered;
use crate::model::call::{Call, REPLY_BYTES};
use crate::model::failure::{Failure, Outlook, USUAL_WAIT};

/// A server that is not there must be told from a model that is slow.
const CONNECT_WAIT: Duration = Duration::from_secs(10);

pub struct Response {
    pub status: u16,
    pub retry_after: Option<Duration>,
    /// A string, if it is no JSON.
    pub body: Value,
}

pub fn post(call: &Call, key: Option<&str>, request: &Value) -> Result<Response, Failure> {
    let (url, timeout) = (&address::url(call.settings), call.timeout);
    let exchange = |roots: RootCerts| {
        let mut post = agent(call, url, roots).post(url).content_type("application/json");
        if let Some(key) = key {
            post = post.header("authorization", format!("Bearer {key}"));
        }
        let json = serde_json::to_string(&Ordered(request)).map_err(std::io::Error::from)?;
        let (head, body) = post.send(json)?.into_parts();
        let bytes = body.into_with_config().limit(REPLY_BYTES).read_to_vec()?;
        let body = serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        Ok(Response { status: head.status.as_u16(), retry_after: retry_after(&head.headers), body })
    };
    let outcome = match exchange(RootCerts::PlatformVerifier) {
        // A bare container has no certificates of its own.
        Err(error) if is_about_certificates(&error) => exchange(RootCerts::WebPki),
        outcome => outcome,
    };
    outcome.map_err(|error| failure(&error, url, timeout))
}

fn agent(call: &Call, url: &str, roots: RootCerts) -> ureq::Agent {
    #[allow(deprecated, reason = "only for lacking post-quantum key exchange; see Cargo.toml")]
    let ring = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(Arc::new(ring));
    let connect_wait = Some(CONNECT_WAIT.min(call.timeout / 3));
    // A redirect would send the notes to a place that the config does not name.
    let mut config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_global(Some(call.timeout))
        .timeout_resolve(connect_wait)
        .timeout_connect(connect_wait)
        .http_status_as_error(false)
        .max_redirects(0);
    // ureq takes a proxy from this process's variables, which a scheduled job may not have.
    let names_proxy = |name: &OsString| name.to_string_lossy().to_ascii_lowercase().ends_with("_proxy");
    if is_local(url) || !call.machine.environment.variables.keys().any(names_proxy) {
        config = config.proxy(None);
    }
    config.build().new_agent()
}

fn is_local(url: &str) -> bool {
    let uri = url.parse::<Uri>().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn is_about_certificates(error: &Error) -> bool {
    match error {
        Error::Rustls(_) => true,
        Error::Io(error) => {
            matches!(error.get_ref().and_then(|it| it.downcast_ref()), Some(rustls::Error::InvalidCertificate(_)))
        }
        _ => false,
    }
}

fn failure(error: &Error, url: &str, timeout: Duration) -> Failure {
    let broke_off = || Failure::new(format!("the connection to {url} broke off"), Outlook::Temporary(USUAL_WAIT));
    let unreachable = || Failure::new(format!("cannot reach {url}"), Outlook::Unreachable(USUAL_WAIT));
    let failure = match error {
        Error::Timeout(Timeout::Resolve | Timeout::Connect) => unreachable(),
        Error::Timeout(_) => return Failure::timed_out(timeout),
        Error::BodyExceedsLimit(_) => return Failure::new("the reply is over 1 MiB", Outlook::Permanent),
        _ if is_about_certificates(error) => {
            Failure::new(format!("this system does not trust the certificate of {url}"), Outlook::Unavailable)
        }
        // The server was there, so this very day may be what it cannot take.
        Error::Io(io) if matches!(io.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset) => broke_off(),
        Error::Protocol(_) => broke_off(),
        _ => unreachable(),
    };
    failure.with_provider_message(&error.to_string())
}

/// In milliseconds, as OpenAI adds it, or in seconds or as a date, as HTTP has it.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let amount =
        |name, per_second: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok();
    let date = |name| DateTime::parse_from_rfc2822(header(name)?).ok().map(|date| date.to_utc());
    let until_date =
        || Some((date("retry-after")? - date("date").unwrap_or_else(Utc::now)).to_std().unwrap_or_default());
    amount("retry-after-ms", 1000.0).or_else(|| amount("retry-after", 1.0)).or_else(until_date)
}
