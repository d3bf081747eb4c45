//! Keys as the events that a US keyboard would give.

use serde_json::{Value, json};

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

const NAMED: [(&str, u32); 14] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Insert", 45),
    ("Delete", 46),
];

/// Each key's sign, its sign with Shift, its code and its number.
const SIGNS: [(char, char, &str, u32); 12] = [
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

fn shifted(letter: char) -> char {
    let sign = SIGNS.iter().find(|(plain, ..)| *plain == letter).map(|(_, shifted, ..)| *shifted);
    let digit = letter.to_digit(10).and_then(|digit| SHIFTED_DIGITS.chars().nth(digit as usize));
    sign.or(digit).unwrap_or(letter.to_ascii_uppercase())
}

#[derive(Debug, Default, PartialEq)]
pub struct Key {
    pub key: String,
    code: String,
    number: u32,
    text: String,
    modifiers: u8,
}

impl Key {
    pub fn of(letter: char) -> Self {
        let upper = letter.to_ascii_uppercase();
        let sign = SIGNS.iter().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&letter));
        let (code, number, is_shifted) = match (sign, SHIFTED_DIGITS.find(letter)) {
            _ if letter.is_ascii_alphabetic() => (format!("Key{upper}"), upper as u32, letter == upper),
            _ if letter.is_ascii_digit() => (format!("Digit{letter}"), letter as u32, false),
            (Some((plain, _, code, number)), _) => (code.to_string(), *number, letter != *plain),
            (_, Some(digit)) => (format!("Digit{digit}"), '0' as u32 + digit as u32, true),
            _ => (String::new(), 0, false),
        };
        Self { key: letter.into(), code, number, text: letter.into(), modifiers: if is_shifted { SHIFT } else { 0 } }
    }

    pub fn named(name: &str) -> Self {
        Self::parse(name).unwrap_or_default()
    }

    /// As in `Enter`, `a` or `Control+Shift+Tab`.
    pub fn parse(chord: &str) -> Option<Self> {
        let (mut rest, mut modifiers) = (chord, 0);
        while let Some((held, after)) = rest.split_once('+').filter(|(held, _)| !held.is_empty()) {
            modifiers |= match held.trim().to_ascii_lowercase().as_str() {
                "alt" | "option" => ALT,
                "control" | "ctrl" => CONTROL,
                "meta" | "cmd" | "command" => META,
                "shift" => SHIFT,
                _ => return None,
            };
            rest = after;
        }
        let name = match rest.trim().to_ascii_lowercase().as_str() {
            _ if rest == "\r" || rest == "\n" => "enter".into(),
            "return" => "enter".into(),
            "esc" => "escape".into(),
            "del" => "delete".into(),
            arrow @ ("left" | "up" | "right" | "down") => format!("arrow{arrow}"),
            name => name.to_string(),
        };
        let function = name.strip_prefix('f').and_then(|number| number.parse().ok()).filter(|it| (1..=12).contains(it));
        let named = NAMED
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(&name))
            .map(|(known, at)| (known.to_string(), *at));
        let mut key = match (named.or(function.map(|it: u32| (format!("F{it}"), 111 + it))), rest.parse::<char>()) {
            (Some((key, number)), _) => Self {
                text: if key == "Enter" { "\r" } else { "" }.into(),
                code: key.clone(),
                key,
                number,
                modifiers: 0,
            },
            _ if name == "space" => Self::of(' '),
            (_, Ok(letter)) if letter.is_control() => return None,
            (_, Ok(letter)) if modifiers & SHIFT != 0 => Self::of(shifted(letter)),
            (_, Ok(letter)) if modifiers != 0 => Self::of(letter.to_ascii_lowercase()),

            (_, Ok(letter)) => Self::of(letter),
            _ => return None,
        };
        key.modifiers |= modifiers;
        if modifiers & !SHIFT != 0 {
            key.text.clear();
        }
        Some(key)
    }

    pub fn is_shortcut(&self) -> bool {
        self.modifiers & (CONTROL | META) != 0
    }

    /// A chord whose meaning is the site's own, and may be to send or to delete.
    pub fn is_site_shortcut(&self) -> bool {
        let edits = self.is_shortcut() && self.code.strip_prefix("Key").is_some_and(|it| "ABCFIKUXYZ".contains(it));
        self.modifiers & !SHIFT != 0 && self.key.chars().count() == 1 && !edits
    }

    pub fn pastes(&self) -> bool {
        (self.is_shortcut() && self.code == "KeyV") || (self.modifiers & SHIFT != 0 && self.key == "Insert")
    }

    /// Down, then up. `command` is an editing command, which macOS does not derive from the key.
    pub fn events(&self, command: Option<&str>) -> Vec<Value> {
        let command = command.or((self.is_shortcut() && self.code == "KeyA").then_some("selectAll"));
        let up = json!({
            "type": "keyUp", "key": self.key, "code": self.code, "windowsVirtualKeyCode": self.number, "modifiers": self.modifiers,
        });
        let mut down = up.clone();
        down["type"] = json!(if self.text.is_empty() { "rawKeyDown" } else { "keyDown" });
        (down["text"], down["commands"]) = (json!(self.text), json!(Vec::from_iter(command)));
        vec![down, up]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_known_by_each_of_its_names() {
        for (one, other) in [
            ("Enter", "return"),
            ("Enter", "\n"),
            ("Shift+Enter", "Shift+\r"),
            ("#", "Shift+3"),
            ("ArrowDown", "down"),
            ("Space", " "),
            ("ctrl+A", "Control+a"),
        ] {
            assert_eq!(Key::parse(one).unwrap(), Key::parse(other).unwrap(), "{other:?}");
        }
        assert_eq!(Key::parse("Control++").unwrap().code, "Equal");
        assert_eq!(Key::parse("F12").unwrap().number, 123);
        assert_eq!([Key::parse("hello"), Key::parse("Hyper+a"), Key::parse("")], [None, None, None]);
    }

    #[test]
    fn a_shortcut_types_nothing() {
        assert_eq!(Key::named("Shift+a").events(None)[0]["text"], "A");
        assert_eq!(Key::named("Control+Enter").events(None)[0]["text"], "");
        assert!(Key::named("cmd+V").pastes() && Key::named("Shift+Insert").pastes() && !Key::named("v").pastes());
    }
}
