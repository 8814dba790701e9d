//! The secret that lets someone in.

use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use ring::hmac;
use scratchpad_core::files::disk;
use scratchpad_core::files::lock::{LOCK_WAIT, Lock};
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::{Environment, config};
use subtle::ConstantTimeEq;

use crate::links;

pub struct Token {
    secret: String,
    /// Where its owner can look it up.
    pub source: String,
    ticket: Mutex<Option<String>>,
}

impl Token {
    /// The environment's, or else this machine's own, which is made once so that a browser stays signed in.
    pub fn load(environment: &Environment) -> Result<Self> {
        let given = environment.variable(config::TOKEN).map(|token| token.to_string_lossy().trim().to_owned());
        let (secret, source) = match given.filter(|token| !token.is_empty()) {
            Some(secret) => (secret, format!("the variable {}", config::TOKEN)),
            None => {
                let state_dir = environment.state_dir()?;
                let path = state_dir.web_token();
                disk::create_dir(state_dir.path())?;
                let _lock = Lock::acquire(&state_dir.web_token_lock(), LOCK_WAIT)?;
                let mut secret = TextFile::read(&path)?.unwrap_or_default().text().trim().to_owned();
                if secret.is_empty() {
                    secret = random()?;
                    disk::write(&path, format!("{secret}\n").as_bytes())?;
                }
                (secret, path.display().to_string())
            }
        };
        let fits_a_header = secret.chars().all(|c| c.is_ascii_graphic());
        ensure!(fits_a_header, "the token in {source} may hold only ASCII letters, digits and punctuation");
        Ok(Self { secret, source, ticket: Mutex::default() })
    }

    /// As it can stand in a link.
    pub(crate) fn encoded(&self) -> String {
        links::segment(&self.secret)
    }

    pub(crate) fn is(&self, given: &str) -> bool {
        are_equal(&self.secret, given)
    }

    /// A second secret for one `purpose`. It tells nothing of the token, or of the secret for another purpose.
    pub(crate) fn derived(&self, purpose: &str) -> String {
        let key = hmac::Key::new(hmac::HMAC_SHA256, self.secret.as_bytes());
        hmac::sign(&key, purpose.as_bytes()).as_ref().iter().take(16).map(|byte| format!("{byte:02x}")).collect()
    }

    /// A second secret, good for one sign-in.
    pub(crate) fn issue_ticket(&self) -> Result<String> {
        Ok(self.ticket.lock().unwrap_or_else(PoisonError::into_inner).insert(random()?).clone())
    }

    pub(crate) fn redeem_ticket(&self, given: &str) -> bool {
        self.ticket.lock().unwrap_or_else(PoisonError::into_inner).take_if(|ticket| are_equal(ticket, given)).is_some()
    }
}

pub(crate) fn are_equal(secret: &str, given: &str) -> bool {
    secret.as_bytes().ct_eq(given.as_bytes()).into()
}

fn random() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
