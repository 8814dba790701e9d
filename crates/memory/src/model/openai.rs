//! The chat completions API of OpenAI, which Ollama, llama.cpp and others also serve.

use std::ffi::OsString;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use scratchpad_core::config::Model;
use serde_json::{Value, json};
use ureq::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use ureq::tls::TlsConfig;

use super::{Failure, ModelClient, Outlook, Prompt, REPLY_BYTES};
use crate::guard::Objection;

const OPENAI: &str = "https://api.openai.com/v1";
const OPENAI_KEY: &str = "OPENAI_API_KEY";
const REPLY_TOKENS: u32 = 4_096;
const USUAL_WAIT: Duration = Duration::from_secs(1);

/// Fields that not every server or model knows. One that is refused by name is left out from then on.
const OPTIONAL_FIELDS: [&str; 3] = ["reasoning_effort", "max_completion_tokens", "store"];

struct Response {
    status: StatusCode,
    headers: HeaderMap,
    body: Value,
}

pub fn url(settings: &Model) -> String {
    format!("{}/chat/completions", settings.base_url.as_deref().unwrap_or(OPENAI))
}

pub fn call(
    client: &mut ModelClient,
    prompt: &Prompt,
    timeout: Duration,
) -> Result<Result<String, Objection>, Failure> {
    let key = key(client)?;
    loop {
        let response = post(client, key.as_deref(), &request(client, prompt), timeout)?;
        if response.status.is_success() {
            let usage = &response.body["usage"];
            client.count_tokens(usage["prompt_tokens"].as_u64(), usage["completion_tokens"].as_u64());
            return Ok(content(&response.body["choices"][0]));
        }
        match refused_field(&response, &client.refused_fields) {
            // No model has read the request, so it is not counted as a call.
            Some(field) => client.refused_fields.push(field),
            None => return Err(failure(&response, key.as_deref(), timeout)),
        }
    }
}

/// OpenAI's key is not sent to another server unless the config names it.
fn key(client: &ModelClient) -> Result<Option<String>, Failure> {
    let is_openai = client.settings.base_url.as_deref().is_none_or(|url| url == OPENAI);
    let Some(name) = client.settings.api_key_env.as_deref().or(is_openai.then_some(OPENAI_KEY)) else {
        return Ok(None);
    };
    let key = client.machine.environment.variable(name).and_then(|key| key.to_str()).map(str::trim);
    match key.filter(|key| !key.is_empty() && HeaderValue::from_str(key).is_ok()) {
        Some(key) => Ok(Some(key.into())),
        None => Err(Failure::new(format!("the variable {name} holds no key"), Outlook::Unavailable)),
    }
}

fn request(client: &ModelClient, prompt: &Prompt) -> Value {
    let mut request = json!({
        "model": client.settings.name,
        "messages": [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.input}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": true, "schema": prompt.schema},
        },
        "reasoning_effort": "none",
        "max_completion_tokens": REPLY_TOKENS,
        "store": false,
    });
    if let Some(fields) = request.as_object_mut() {
        fields.retain(|field, _| !client.refused_fields.contains(&field.as_str()));
    }
    request
}

fn post(client: &ModelClient, key: Option<&str>, request: &Value, timeout: Duration) -> Result<Response, Failure> {
    let url = &url(client.settings);
    #[allow(deprecated, reason = "only for lacking post-quantum key exchange; see Cargo.toml")]
    let ring = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(ring));
    // A redirect would send the notes to a place that the config does not name.
    let mut config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_global(Some(timeout))
        .http_status_as_error(false)
        .max_redirects(0);
    // ureq takes a proxy from this process's variables, which a scheduled job may not have.
    let names_proxy = |name: &OsString| name.to_string_lossy().to_ascii_lowercase().ends_with("_proxy");
    if is_local(url) || !client.machine.environment.variables.keys().any(names_proxy) {
        config = config.proxy(None);
    }
    let mut post = config.build().new_agent().post(url).content_type("application/json");
    if let Some(key) = key {
        post = post.header("authorization", format!("Bearer {key}"));
    }
    let exchange = || {
        let (head, body) = post.send(request.to_string())?.into_parts();
        let bytes = body.into_with_config().limit(REPLY_BYTES).read_to_vec()?;
        Ok(Response {
            status: head.status,
            headers: head.headers,
            body: serde_json::from_slice(&bytes).unwrap_or_default(),
        })
    };
    exchange().map_err(|error| match error {
        ureq::Error::Timeout(_) => Failure::timed_out(timeout),
        ureq::Error::BodyExceedsLimit(_) => Failure::new("the reply is over 1 MiB", Outlook::Lasting),
        error => Failure::new(format!("cannot reach {url}"), Outlook::Passing(USUAL_WAIT)).saying(&error.to_string()),
    })
}

fn is_local(url: &str) -> bool {
    let uri = url.parse::<Uri>().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn content(choice: &Value) -> Result<String, Objection> {
    let has_refused = choice["message"]["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
    match choice["finish_reason"].as_str() {
        _ if has_refused => Err(Objection::new("the model declined to answer")),
        Some("length") => Err(Objection::new("the reply was cut off for its length")),
        Some("content_filter") => Err(Objection::new("the provider's filter stopped the reply")),
        _ => Ok(choice["message"]["content"].as_str().unwrap_or_default().into()),
    }
}

fn refused_field(response: &Response, known: &[&str]) -> Option<&'static str> {
    let complaint = matches!(response.status.as_u16(), 400 | 422).then(|| response.body.to_string())?;
    OPTIONAL_FIELDS.into_iter().find(|field| !known.contains(field) && complaint.contains(field))
}

fn failure(response: &Response, key: Option<&str>, timeout: Duration) -> Failure {
    let error = &response.body["error"];
    let wait = retry_after(&response.headers).unwrap_or(USUAL_WAIT);
    let is_out_of_quota = error["code"] == "insufficient_quota" || error["type"] == "insufficient_quota";
    let (hint, outlook) = match response.status.as_u16() {
        _ if is_out_of_quota => ("; the account is out of quota", Outlook::Unavailable),
        401..=403 => ("; check the key", Outlook::Unavailable),
        300..=399 | 404 => ("; check `model.base_url` and `model.name`", Outlook::Unavailable),
        408 | 409 | 429 | 500.. if wait > timeout => ("; it asks for a long wait", Outlook::Unavailable),
        408 | 409 | 429 | 500.. => ("", Outlook::Passing(wait)),
        _ => ("", Outlook::Lasting),
    };
    let said = error["message"].as_str().or(error.as_str()).unwrap_or_default();
    let said = key.map_or_else(|| said.into(), |key| said.replace(key, "[the key]"));
    Failure::new(format!("the server answered {}{hint}", response.status.as_u16()), outlook).saying(&said)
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
