//! `${name@letter}`, and prompts.

use deskhand_shell_formats::escapes::{self, Dialect};
use deskhand_shell_formats::time;
use deskhand_shell_kit::text;

use super::change_case;
use super::parameter::{Found, Target};
use crate::interpreter::{Interpreter, Ran};
use crate::syntax::Parser;
use crate::variables::{self, Value};

impl Interpreter {
    pub(super) async fn transform(&mut self, target: &Target<'_>, found: Found, letter: u8) -> Ran<Found> {
        match (letter, found) {
            (b'P', Found::One(text)) => Ok(Found::One(self.expand_prompt(&text).await?.into())),
            (b'P', Found::Many(all)) => {
                let mut expanded = Vec::new();
                for text in all {
                    expanded.push(self.expand_prompt(&text).await?);
                }
                Ok(Found::many(expanded))
            }
            (_, found) => self.describe(target, found, letter),
        }
    }

    fn describe(&self, target: &Target, found: Found, letter: u8) -> Ran<Found> {
        let name = &target.name;
        let letters = variables::letters(self.variables.attributes(name));
        let array = match self.value(name) {
            Value::Array(array) if target.is_star.is_some() => Some(array),
            _ => None,
        };
        let one = |text: String| Ok(Found::One(text.into()));
        match (letter, array, found) {
            (b'a', _, Found::Unset) => one(letters),
            (b'a', _, found) => found.map(|_| Ok(letters.clone())),
            (b'A', _, Found::Many(all)) if target.is_arguments() && !all.is_empty() => Ok(Found::many(
                ["set".into(), "--".into()].into_iter().chain(all.iter().map(|text| escapes::quoted(text))),
            )),
            (b'A', Some(array), _) => Ok(Found::many([
                "declare".into(),
                format!("-{letters}"),
                format!("{name}={}", variables::listed(&array)),
            ])),
            (b'A', _, Found::Unset) if !letters.is_empty() => one(format!("declare -{letters} {name}")),
            (b'A', _, found) => {
                let declare = if letters.is_empty() { String::new() } else { format!("declare -{letters} ") };
                found.map(|text| Ok(format!("{declare}{name}={}", escapes::quoted(text))))
            }
            (b'K', Some(array), _) if array.len() > 0 => {
                let pair =
                    |key, text: &str| format!("{} {} ", variables::quoted_key(&key), escapes::double_quoted(text));
                let pairs: String = array.entries().map(|(key, text)| pair(key, text)).collect();
                one(if array.is_associative() { pairs } else { pairs.trim_end().into() })
            }
            (b'k', Some(array), _) => {
                Ok(Found::many(array.entries().flat_map(|(key, text)| [key.to_string(), text.to_string()])))
            }
            (_, _, found) => found.map(|text| Ok(transformed(text, letter))),
        }
    }

    pub async fn expand_prompt(&mut self, prompt: &str) -> Ran<String> {
        let (mut decoded, mut rest) = (String::new(), prompt);
        while let Some((before, after)) = rest.split_once('\\') {
            let (text, length) = self.prompt_escape(after);
            decoded.extend([before, &text]);
            rest = &after[length..];
        }
        decoded.push_str(rest);
        match Parser::document(&decoded) {
            Ok(parts) => self.expand_text(&parts).await,
            Err(_) => Ok(decoded),
        }
    }

    /// What follows a backslash in a prompt, and its length.
    fn prompt_escape(&self, after: &str) -> (String, usize) {
        let now = |format| time::strftime(format, &time::at_ms(self.context.machine.host.now_ms(), &self.zone()));
        // The prompt is expanded next, and a directory's name must not be.
        let directory =
            self.abbreviated(&self.context.cwd).replace('\\', r"\\").replace('$', r"\$").replace('`', r"\`");
        if let Some((format, _)) = after.strip_prefix("D{").and_then(|rest| rest.split_once('}')) {
            return (now(format), format.len() + 3);
        }
        let text = match after.bytes().next() {
            Some(b'u') => "user".into(),
            Some(b'h' | b'H') => self.variables.text("HOSTNAME").unwrap_or_default().into(),
            Some(b'w') => directory,
            Some(b'W') => directory.rsplit('/').find(|name| !name.is_empty()).unwrap_or("/").into(),
            Some(b's') => "bash".into(),
            Some(b'v') => "5.2".into(),
            Some(b'd') => now("%a %b %d"),
            Some(b't') => now("%H:%M:%S"),
            Some(b'T') => now("%I:%M:%S"),
            Some(b'A') => now("%H:%M"),
            Some(b'$') => "\\$".into(),
            Some(b'[' | b']') => String::new(),
            Some(b'a' | b'e' | b'n' | b'r' | b'\\' | b'0'..=b'7') => {
                let mut bytes = Vec::new();
                let length = escapes::unescape_one(after.as_bytes(), Dialect::Format, &mut bytes).unwrap_or(0);
                return (text::decode(&bytes).into(), length);
            }
            _ => return ("\\".into(), 0),
        };
        (text, 1)
    }

    pub fn zone(&self) -> time::TimeZone {
        let exported = self.variables.get("TZ").filter(|variable| variable.is(variables::EXPORTED));
        let named = exported.and_then(|variable| variable.value.text());
        time::zone_named(&named.unwrap_or_else(|| self.context.machine.host.time_zone().into()))
    }
}

fn transformed(text: &str, letter: u8) -> String {
    match letter {
        b'E' => {
            let mut bytes = Vec::new();
            escapes::unescape(&text::encode(text), Dialect::AnsiC, &mut bytes);
            text::decode(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into()
        }
        b'U' => text.chars().map(|c| change_case(c, b'^')).collect(),
        b'L' => text.chars().map(|c| change_case(c, b',')).collect(),
        b'u' => text.char_indices().map(|(at, c)| if at == 0 { change_case(c, b'^') } else { c }).collect(),
        _ => escapes::quoted(text),
    }
}
