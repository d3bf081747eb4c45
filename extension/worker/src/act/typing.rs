//! Filling a field as a user would.

use deskhand_page::Id;
use serde_json::json;

use super::keys::Key;
use super::{Done, Expected, Step};
use crate::failure::{Failure, Result};
use crate::{chrome, secrets};

/// Longer text goes in a line at a time, with only its end typed.
const TYPED_LETTERS: usize = 200;
/// The inputs that are made of parts, which take typing differently in each locale.
const PICKERS: [(&str, &str); 7] = [
    ("date", "2026-03-14"),
    ("time", "14:30"),
    ("datetime-local", "2026-03-14T14:30"),
    ("month", "2026-03"),
    ("week", "2026-W11"),
    ("color", "#336699"),
    ("range", "40"),
];

impl Step<'_> {
    pub(super) async fn type_value(&mut self) -> Result<Done> {
        let (given, page) = (self.target()?, &self.outline.page);
        if page.nodes[given].tag == "select" {
            return self.select().await;
        }
        let takes_text =
            |id: &Id| (page.nodes[*id].is_editable() || page.nodes[*id].has("type", "range")) && page.shows(*id);
        let id = page.subtree(given).find(takes_text).or_else(|| page.ancestry(given).find(takes_text));
        let id =
            id.or(Some(given).filter(|id| matches!(page.nodes[*id].role(), "textbox" | "searchbox" | "spinbutton")));
        let no_text = "It takes no text. Click it, and type into the field that then appears.";
        let id = id.ok_or_else(|| Failure::error(no_text).quoting(self.line(given)))?;
        self.check_enabled(id)?;
        if page.nodes[id].is_password() {
            return self.type_password(id).await;
        }
        if secrets::is_placeholder(self.value()) {
            return Err(Failure::denied("A password goes only into a password field."));
        }
        self.disclose(Some(id)).await?;
        let kind = page.nodes[id].input_type();
        let value = match PICKERS.iter().find(|(picker, _)| *picker == kind) {
            Some((_, example)) => self.pick(id, example).await?,
            None => self.enter_text(id, self.value()).await?,
        };
        Ok(Done { line: format!("Typed into {}", self.label(id)), expected: Some(Expected::Value(value)) })
    }

    async fn empty(&self, id: Id) -> Result<()> {
        let page = &self.outline.page;
        if !self.focus(id).await? {
            return Err(
                Failure::passing("It does not take the keyboard. A dialog may be in the way.").quoting(self.line(id))
            );
        }
        // Some fields are read-only until they have the keyboard.
        if self.on(id, "isReadOnly", json!([])).await? == true {
            return Err(Failure::error("It is read-only. Click it: it may open a picker.").quoting(self.line(id)));
        }
        self.job.commit().await?;
        self.tab.with(|tab| tab.has_input = true);
        if !page.value(id).is_empty()
            || self.on(id, "valueOf", json!([])).await?.as_str().is_some_and(|it| !it.is_empty())
        {
            self.strike(&Key::named(if chrome::is_mac() { "Meta+a" } else { "Control+a" }), None).await?;
            self.strike(&Key::named("Backspace"), None).await?;
        }
        Ok(())
    }

    /// Gives the text as the field can hold it. No Enter key is pressed, since that could send it.
    pub(super) async fn enter_text(&self, id: Id, text: &str) -> Result<String> {
        self.empty(id).await?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = if self.outline.page.nodes[id].tag == "input" {
            text.trim_end_matches('\n').replace('\n', " ")
        } else {
            text
        };
        let letters = text.chars().count();
        let inserted =
            if letters > TYPED_LETTERS { text.char_indices().nth(letters - 1).map_or(0, |(at, _)| at) } else { 0 };
        for line in text[..inserted].split_inclusive('\n') {
            self.insert(line.trim_end_matches('\n')).await?;
            if line.ends_with('\n') {
                self.type_letter(id, '\n').await?;
            }
        }
        for letter in text[inserted..].chars() {
            self.type_letter(id, letter).await?;
        }
        Ok(text)
    }

    async fn insert(&self, text: &str) -> Result<()> {
        self.tab
            .input(None, "Input.insertText", Vec::from_iter((!text.is_empty()).then(|| json!({"text": text}))))
            .await
    }

    async fn type_letter(&self, id: Id, letter: char) -> Result<()> {
        self.tab.check_no_dialog()?;
        match letter {
            '\n' if self.outline.page.nodes[id].tag != "textarea" => {
                self.strike(&Key::default(), Some("insertParagraph")).await
            }
            '\n' => self.strike(&Key::default(), Some("insertLineBreak")).await,
            ' ' if self.on(id, "isTyping", json!([])).await.is_ok_and(|is_typing| is_typing == false) => {
                Err(Failure::error("The page moved the keyboard to a button, so typing stopped. Read the page again."))
            }
            _ if letter.is_control() => self.insert(&letter.to_string()).await,
            _ => self.strike(&Key::of(letter), None).await,
        }
    }

    /// Sets the value, then steps it up and down so that the page gets real events for it.
    async fn pick(&self, id: Id, example: &str) -> Result<String> {
        let value = self.value().trim();
        self.focus(id).await?;
        self.job.commit().await?;
        self.tab.with(|tab| tab.has_input = true);
        if example.contains('-') && value.len() == 8 && value.bytes().all(|byte| byte.is_ascii_digit()) {
            // The browser's locale orders the parts, and the report shows what it made of them.
            for digit in value.chars() {
                self.strike(&Key::of(digit), None).await?;
            }
            return Ok(value.into());
        }
        let taken = self.on(id, "setValue", json!([value, false])).await?;
        let Some(wanted) = taken.as_str() else {
            return Err(
                Failure::error(format!("This field takes a value in the form {example}.")).quoting(self.line(id))
            );
        };
        for keys in [["ArrowUp", "ArrowDown"], ["ArrowDown", "ArrowUp"]].iter().filter(|_| !wanted.is_empty()) {
            for key in keys {
                self.strike(&Key::named(key), None).await?;
            }
            if self.on(id, "valueOf", json!([])).await? == wanted && !wanted.starts_with('#') {
                return Ok(value.into());
            }
            self.on(id, "setValue", json!([value, false])).await?;
        }
        self.on(id, "setValue", json!([value, true])).await?;
        Ok(value.into())
    }

    async fn type_password(&self, id: Id) -> Result<Done> {
        if self.value().is_empty() {
            self.empty(id).await?;
            return Ok(format!("Cleared {}", self.label(id)).into());
        }
        let (page, site) = (&self.outline.page, self.site(id));
        // A frame with no address of its own may be anyone's.
        if !page.frame_of(id).url.starts_with("http") {
            return Err(Failure::denied("That field is in a frame of no known site. Use hand_over."));
        }
        let password = secrets::password(self.job, &site, &page.name(id), self.value()).await?;
        self.empty(id).await?;
        // It goes in whole, just after this test, so that a page cannot steer a part of it into another field.
        if self.on(id, "takesPassword", json!([site])).await? != true {
            return Err(Failure::error("The password field changed, so nothing was typed. Read the page again."));
        }
        self.insert(&password).await?;
        self.strike(&Key::named("End"), None).await?;
        Ok(format!("Typed {{{{password}}}}, which the user gave on a card, into {} filled", self.label(id)).into())
    }
}
