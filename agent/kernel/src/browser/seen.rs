//! Whether what the model types into a page may come from the user's folder.

use std::collections::HashSet;

use deskhand_bridge::{Action, ActionKind};
use deskhand_process::{ROOT, TMP};
use deskhand_protocol::SOURCES_DIR;
use deskhand_tools::Outcome;
use deskhand_workspace::path;

use crate::Event;
use crate::event::ended_calls;

/// The tools whose results can show what is in the folder.
const FOLDER_TOOLS: [&str; 4] = ["read", "bash", "edit", "write"];
const PLACEHOLDER: &str = "{{password}}";
/// Model-written: answers that any form takes, and that tell nothing of a file.
const COMMONPLACE: [&str; 8] = ["true", "false", "none", "null", "other", "accept", "dismiss", "test"];
/// In bytes of letters and digits. Less than this occurs in any file by chance.
const TELLING_BYTES: usize = 4;
/// This much can be a file's content, reworded or encoded.
const LONG_BYTES: usize = 64;
const TOKEN_BYTES: usize = 20;
const MAX_KEPT_BYTES: usize = 8 << 20;

/// What the model has been shown of the folder.
#[derive(Default)]
pub struct Seen {
    text: String,
    has_read_files: bool,
    /// The lines of web sources, which a search of their copies shows and which are not the folder's.
    web_lines: HashSet<String>,
}

impl Seen {
    pub fn from_log(events: &[Event]) -> Self {
        let mut seen = Self::default();
        ended_calls(events).for_each(|(call, ended)| seen.add(&call.name, &ended.outcome, &ended.read));
        seen
    }

    pub fn add<'a>(&mut self, tool: &str, outcome: &Outcome, read: impl IntoIterator<Item = &'a String> + Copy) {
        for kept in &outcome.sources {
            if kept.source.is_on_web() {
                self.web_lines.extend(kept.text.lines().map(bare));
            } else {
                self.has_read_files = true;
                self.keep(&kept.text);
            }
        }
        if FOLDER_TOOLS.contains(&tool) {
            let attachments = path::join(TMP, "attachments");
            let is_users = |file: &String| path::is_under(file, ROOT) || path::is_under(file, &attachments);
            self.has_read_files |= read.into_iter().any(is_users);
            let has_copies = read.into_iter().any(|file| path::is_under(file, SOURCES_DIR));
            let lines = outcome.text.lines().filter(|line| !(has_copies && self.is_from_web(line)));
            self.keep(&lines.collect::<String>());
        }
    }

    fn keep(&mut self, text: &str) {
        if self.text.len() < MAX_KEPT_BYTES {
            self.text.extend([bare(text).as_str(), "\n"]);
        }
    }

    /// A search puts a path and a line number before each line.
    fn is_from_web(&self, line: &str) -> bool {
        let line =
            line.strip_prefix(SOURCES_DIR).and_then(|rest| rest.split_once(".md")).map_or(line, |(_, rest)| rest);
        let unnumbered = line.trim_start_matches([':', '-']).trim_start_matches(|letter: char| letter.is_ascii_digit());
        [line, unnumbered].iter().any(|line| self.web_lines.contains(&bare(line)))
    }

    /// Sets `is_from_folder`. `words` are the user's own.
    pub fn mark(&self, actions: &mut [Action], words: &[String]) {
        let own = own_text(words);
        let is_letter = |action: &Action| {
            action.action == ActionKind::Press && action.value.as_ref().is_some_and(|key| key.chars().count() == 1)
        };
        // Text can also be typed a key at a time.
        let keys: String =
            actions.iter().filter(|action| is_letter(action)).flat_map(|key| key.value.clone()).collect();
        let are_keys_from_folder = self.may_hold(&keys, &own);
        for action in actions {
            action.is_from_folder = match (action.action, &action.value) {
                (ActionKind::Type | ActionKind::Select | ActionKind::Dialog, Some(value)) => self.may_hold(value, &own),
                _ => are_keys_from_folder && is_letter(action),
            };
        }
    }

    fn may_hold(&self, value: &str, own: &str) -> bool {
        let whole = bare(value);
        let is_trivial = whole.len() < TELLING_BYTES || value == PLACEHOLDER || COMMONPLACE.contains(&whole.as_str());
        if is_trivial || own.contains(&whole) {
            return false;
        }
        let is_long = whole.len() >= LONG_BYTES;
        if self.text.len() >= MAX_KEPT_BYTES || self.text.contains(&whole) || is_long && self.has_read_files {
            return true;
        }
        // A number, an address or a token gives itself away inside other text too.
        let is_telling = |word: &str| {
            let letters = bare(word);
            let is_code = word.contains(|letter: char| letter.is_ascii_digit() || letter == '@');
            let is_token = self.has_read_files && letters.is_ascii() && letters.len() >= TOKEN_BYTES;
            let is_seen = || is_code && letters.len() > TELLING_BYTES && self.text.contains(&letters);
            (is_token || is_seen()) && !own.contains(&letters)
        };
        value.split_whitespace().take(LONG_BYTES).any(is_telling)
    }
}

/// The user's words, for [`bare`] values to be looked up in.
pub fn own_text(words: &[String]) -> String {
    words.iter().map(|text| bare(text)).collect::<Vec<_>>().join("\n")
}

/// Only the letters and digits, in lower case, since a form may want a value spaced in its own way.
pub fn bare(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
