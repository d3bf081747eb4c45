//! Passwords: asked for on a card, typed for their site alone, and kept out of all that the app is sent.

use deskhand_bridge::WorkResult;
use deskhand_bridge::stored::Choice;
use deskhand_page::{Node, Page};
use deskhand_protocol::Message;

use crate::cards::{self, Wording};
use crate::failure::{Failure, Result};
use crate::guard::sites::site_of;
use crate::state;
use crate::work::Job;

const PLACEHOLDER: &str = "{{password";
/// A shorter one would blank out ordinary words and numbers.
const LEAST_BYTES: usize = 4;
/// A shorter one is hidden only on its own site, since elsewhere it is most likely something else.
const TELLING_BYTES: usize = 8;
const BLANK: &str = "••••";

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
    remember(&job.thread, site, [password.clone()]);
    job.grants(|grants| grants.passwords.insert(key, password.clone()));
    state::save().await;
    Ok(password)
}

fn remember(thread: &str, site: &str, passwords: impl IntoIterator<Item = String>) {
    let kept = passwords.into_iter().filter(|it| it.len() >= LEAST_BYTES).map(|password| (password, site.into()));
    state::thread(thread, |thread| thread.secrets.extend(kept));
}

/// Each password as a page or an address may spell it, the longest first.
fn spellings(thread: &str, url: &str) -> Vec<String> {
    let mut all = Vec::new();
    let matters = |(secret, site): &(String, String)| secret.len() >= TELLING_BYTES || *site == site_of(url);
    for (secret, _) in state::thread(thread, |thread| thread.secrets.clone()).into_iter().filter(matters) {
        let in_form: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        all.extend([in_form.replace('+', "%20"), in_form, secret]);
    }
    all.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    all.dedup();
    all
}

fn hide(spellings: &[String], text: &mut String) {
    for spelling in spellings {
        if text.contains(spelling) {
            *text = text.replace(spelling, BLANK);
        }
    }
}

/// Done before the page is searched, cut or escaped, any of which could give away a part of a password.
pub fn hide_in_page(thread: &str, page: &mut Page, passwords: Vec<String>) {
    let site = site_of(page.url());
    remember(thread, &site, passwords);
    let spellings = spellings(thread, page.url());
    for node in &mut page.nodes {
        if node.tag == "input" {
            let field = (page.frames[node.frame].id.clone(), node.backend);
            let holds_one = node.is_password() || spellings.contains(&node.value);
            let is_for_password = state::thread(thread, |thread| {
                thread.password_fields.extend(holds_one.then(|| field.clone()));
                thread.password_fields.contains(&field)
            });
            if is_for_password && !node.is_password() {
                remember(thread, &site, [node.value.clone()]);
                node.value = if node.value.is_empty() { "" } else { "•" }.into();
                node.attributes.retain(|(name, _)| name != "value" && name != "autocomplete");
                node.attributes.push(("autocomplete".into(), "current-password".into()));
            }
        }
        hide(&spellings, &mut node.text);
        hide(&spellings, &mut node.value);
    }
}

/// Whether a password can be seen on the page, or selected there.
pub fn is_on_show(page: &Page) -> bool {
    let is_unmasked = |node: &&Node| node.is_visible && !node.has("type", "password");
    page.nodes
        .iter()
        .filter(is_unmasked)
        .any(|node| (node.is_password() && !node.value.is_empty()) || node.value.contains(BLANK))
}

pub fn hide_in(thread: &str, result: &mut WorkResult) {
    let spellings = spellings(thread, result.url.as_deref().unwrap_or_default());
    if result.rows.iter().flat_map(|rows| rows.rows.iter().flatten()).any(|cell| cell.contains(BLANK))
        && !spellings.is_empty()
    {
        result.note += "\nSome cells show ••••, where their text may have matched a password. Tell the user.";
    }
    let cells = result.rows.iter_mut().flat_map(|rows| rows.rows.iter_mut().flatten());
    let shown = result.submissions.iter_mut().map(|submission| &mut submission.shown);
    let texts = [&mut result.content].into_iter().chain(&mut result.url).chain(cells).chain(shown);
    let hits = result.hits.iter_mut().flat_map(|hit| [&mut hit.url, &mut hit.title, &mut hit.snippet]);
    let articles = result.articles.iter_mut().flat_map(|it| {
        let name = it.file.as_mut().map(|file| &mut file.name);
        [&mut it.url, &mut it.title, &mut it.text]
            .into_iter()
            .chain(&mut it.authors)
            .chain(&mut it.publisher)
            .chain(name)
    });
    texts.chain(hits).chain(articles).for_each(|text| hide(&spellings, text));
}
