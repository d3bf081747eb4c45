//! Passwords: asked for on a card, typed for their site alone, and kept out of all that the app is sent.

use deskhand_bridge::WorkResult;
use deskhand_bridge::stored::Choice;
use deskhand_protocol::Message;

use crate::cards::{self, Wording};
use crate::failure::{Failure, Result};
use crate::state;
use crate::work::Job;

const PLACEHOLDER: &str = "{{password";
/// A shorter one would blank out ordinary words and numbers.
const LEAST_BYTES: usize = 4;

pub fn is_placeholder(value: &str) -> bool {
    value.contains(PLACEHOLDER)
}

/// The password that `value` stands for at `site`. Anything but a placeholder stands for the usual one.
pub async fn password(job: &Job, site: &str, field: &str, value: &str) -> Result<String> {
    let key = format!("{site} {}", if is_placeholder(value) { value.trim() } else { "{{password}}" });
    let mark = format!("password {site}");
    job.check_not_refused(std::slice::from_ref(&mark))?;
    if let Some(known) = job.grants(|grants| grants.passwords.get(&key).cloned()) {
        return Ok(known);
    }
    let mut card = cards::card(Message::new("card-password"))
        .explained(Message::new("card-password-why"))
        .fact(Message::new("card-site"), site)
        .fact(Message::new("card-field"), field)
        .choice(Choice::Allow, Message::new("card-password-allow"));
    card.takes_password = true;
    card.warning = site.starts_with("http:").then(|| Message::new("card-password-plain"));
    let password = job.ask_or_refuse(card, site, vec![mark]).await?.password;
    if password.is_empty() {
        return Err(Failure::error("The user gave no password. Use hand_over to let them sign in themselves."));
    }
    remember(&job.thread, [password.clone()]);
    job.grants(|grants| grants.passwords.insert(key, password.clone()));
    state::save().await;
    Ok(password)
}

pub fn remember(thread: &str, passwords: impl IntoIterator<Item = String>) {
    state::thread(thread, |thread| thread.secrets.extend(passwords.into_iter().filter(|it| it.len() >= LEAST_BYTES)));
}

/// Each password as a page or an address may spell it, the longest first.
pub fn spellings(thread: &str) -> Vec<String> {
    let mut all = Vec::new();
    for secret in state::thread(thread, |thread| thread.secrets.clone()) {
        let in_form: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        all.extend([in_form.replace('+', "%20"), in_form, secret]);
    }
    all.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    all.dedup();
    all
}

pub fn hide(spellings: &[String], text: &mut String) {
    for spelling in spellings {
        if text.contains(spelling) {
            *text = text.replace(spelling, "••••");
        }
    }
}

pub fn hide_in(thread: &str, result: &mut WorkResult) {
    let spellings = spellings(thread);
    let cells = result.rows.iter_mut().flat_map(|rows| rows.rows.iter_mut().flatten());
    let shown = result.submissions.iter_mut().map(|submission| &mut submission.shown);
    let texts = [&mut result.content].into_iter().chain(&mut result.url).chain(cells).chain(shown);
    texts.for_each(|text| hide(&spellings, text));
}
