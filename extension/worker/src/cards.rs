//! Asking the user, in a window of the extension's own origin that no site and no app can reach into.

use std::hash::{DefaultHasher, Hash, Hasher};

use deskhand_bridge::stored::{Answer, Card, Choice, answer_key, card_key};
use deskhand_protocol::Message;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::{chrome, state};

const POLL_MS: u32 = 80;
const SIZE: (i64, i64) = (460, 560);

pub fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn card(title: Message) -> Card {
    let choices = vec![(Choice::Allow, Message::new("card-allow")), (Choice::Deny, Message::new("card-deny"))];
    Card { title, explanation: None, facts: Vec::new(), warning: None, takes_password: false, choices }
}

pub trait Wording {
    fn explained(self, explanation: Message) -> Self;

    /// An empty value is left out.
    fn fact(self, label: Message, value: impl Into<String>) -> Self;

    /// Adds a button, or rewords one.
    fn choice(self, choice: Choice, label: Message) -> Self;
}

impl Wording for Card {
    fn explained(self, explanation: Message) -> Self {
        Self { explanation: Some(explanation), ..self }
    }

    fn fact(mut self, label: Message, value: impl Into<String>) -> Self {
        self.facts.extend(Some((label, value.into())).filter(|(_, value)| !value.is_empty()));
        self
    }

    fn choice(mut self, choice: Choice, label: Message) -> Self {
        self.choices.retain(|(other, _)| *other != choice);
        self.choices.push((choice, label));
        self.choices.sort_by_key(|(choice, _)| *choice as u8);
        self
    }
}

/// Dropping the future closes the card. After a restart, the same `occasion` and card find the window that is still open.
pub async fn ask(occasion: &str, card: Card) -> Result<Answer> {
    struct Open(String);
    impl Drop for Open {
        fn drop(&mut self) {
            close(&self.0);
        }
    }
    let open = Open(format!("{:x}", digest(&(occasion, json!(card).to_string()))));
    let id = &open.0;
    let window = || state::with(|state| state.cards.get(id).copied());
    if window().is_none() {
        chrome::store("session", &card_key(id), &card).await?;
        let shown = show(id).await?;
        state::with(|state| state.cards.insert(id.clone(), shown));
        state::save().await;
    }
    loop {
        let window = window().ok_or_else(|| Failure::error("The task was stopped while a card was open."))?;
        let is_open = chrome::call("chrome.windows.get", json!([window])).await.is_ok();
        match chrome::load::<Answer>("session", &answer_key(id)).await {
            Some(answer) if card.choices.iter().any(|(choice, _)| *choice == answer.choice) => return Ok(answer),
            None if is_open => chrome::sleep(POLL_MS).await,
            _ => return Ok(Answer { choice: Choice::Deny, password: String::new() }),
        }
    }
}

async fn show(id: &str) -> Result<i64> {
    let (width, height) = SIZE;
    let mut options = json!({"url": format!("card.html#{id}"), "type": "popup", "width": width, "height": height});
    let plain = options.clone();
    let behind = chrome::call("chrome.windows.getLastFocused", json!([])).await.unwrap_or_default();
    if let [Some(left), Some(top), Some(wide)] = ["left", "top", "width"].map(|side| behind[side].as_i64()) {
        (options["left"], options["top"]) = (json!(left + (wide - width - 24).max(0)), json!(top + 80));
    }
    let window = match chrome::call("chrome.windows.create", json!([options])).await {
        Ok(window) => window,
        // The browser refuses a place that is mostly off the screen.
        Err(_) => chrome::call("chrome.windows.create", json!([plain])).await?,
    };
    Ok(window["id"].as_i64().unwrap_or_default())
}

fn close(id: &str) {
    chrome::forget(&[&card_key(id), &answer_key(id)]);
    if let Some(window) = state::with(|state| state.cards.remove(id)) {
        chrome::fire("chrome.windows.remove", json!([window]));
        wasm_bindgen_futures::spawn_local(state::save());
    }
}

pub fn close_all() {
    state::with(|state| state.cards.keys().cloned().collect::<Vec<_>>()).iter().for_each(|id| close(id));
}
