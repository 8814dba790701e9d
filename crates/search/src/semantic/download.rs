//! Fetching the model from Hugging Face: the only network use in this crate.
//!
//! hf-hub would bring a second TLS library and an async runtime for three plain requests.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use scratchpad_core::files::disk;
use scratchpad_core::{Environment, Pad};
use tempfile::NamedTempFile;
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::model::{self, FILES, Model, NAME};
use crate::{Progress, Stage};

const HUB: &str = "https://huggingface.co";
/// Pinned, so that every user has the weights that ranking was measured with.
const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const MOST_BYTES: u64 = 200 << 20;

/// Makes sure that the model can be loaded, and downloads it unless the user named a folder.
pub fn fetch_model(pad: &Pad, environment: &Environment, progress: Progress) -> Result<()> {
    let loaded = Model::load(pad).map(drop);
    if loaded.is_ok() || pad.config.memory.model_dir.is_some() {
        return loaded;
    }
    let dir = model::dir(pad);
    disk::create_dir(&dir)?;
    let hub = environment.variable("HF_ENDPOINT").and_then(OsStr::to_str).unwrap_or(HUB);
    let agent = agent();
    for name in FILES {
        let url = format!("{}/sentence-transformers/{NAME}/resolve/{REVISION}/{name}", hub.trim_end_matches('/'));
        download(&agent, &url, &dir, name, progress).with_context(|| {
            format!("cannot download {url}; try again, or name a folder that has the model in `memory.model_dir`")
        })?;
    }
    Model::load(pad).map(drop)
}

fn agent() -> Agent {
    #[allow(deprecated, reason = "ring lacks only post-quantum key exchange, and the model is public")]
    let ring = rustls::crypto::ring::default_provider();
    // The system's roots, so that a company's proxy is trusted.
    let tls =
        TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(Arc::new(ring));
    Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(300)))
        .timeout_global(Some(Duration::from_secs(3600)))
        .build()
        .new_agent()
}

fn download(agent: &Agent, url: &str, dir: &Path, name: &str, progress: Progress) -> Result<()> {
    let body = agent.get(url).call()?.into_body();
    let total = usize::try_from(body.content_length().unwrap_or(0))?;
    let mut reader = body.into_with_config().limit(MOST_BYTES).reader();
    let mut file = NamedTempFile::new_in(dir)?;
    let (mut buffer, mut done) = (vec![0; 1 << 16], 0);
    while let read @ 1.. = reader.read(&mut buffer)? {
        file.write_all(&buffer[..read])?;
        done += read;
        progress(Stage::Download, done, total.max(done));
    }
    file.as_file().sync_all()?;
    file.persist(dir.join(name))?;
    Ok(())
}
