//! The repository's settings. The user's global ones are outside the folder, and so unseen.

use std::iter::Peekable;
use std::str::Chars;

/// In the file's order. A key without a value means true.
#[derive(Default)]
pub struct Config(pub Vec<(String, Option<String>)>);

/// Only a subsection keeps its case.
pub fn normal_key(key: &str) -> String {
    match key.find('.').zip(key.rfind('.')) {
        Some((first, last)) => key[..first].to_lowercase() + &key[first..last] + &key[last..].to_lowercase(),
        None => key.to_lowercase(),
    }
}

pub fn is_true(value: &str) -> bool {
    !["false", "no", "off", "0", ""].contains(&value.to_lowercase().as_str())
}

impl Config {
    pub fn parse(text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        let (mut entries, mut section, mut rest) = (Vec::new(), String::new(), text.chars().peekable());
        while let Some(first) = rest.next() {
            if first == '[' {
                section = read_section(&mut rest);
            } else if first == '#' || first == ';' {
                rest.find(|c| *c == '\n');
            } else if first.is_ascii_alphabetic() {
                let mut name = String::from(first);
                name.extend(std::iter::from_fn(|| rest.next_if(|c| c.is_ascii_alphanumeric() || *c == '-')));
                while rest.next_if(|c| [' ', '\t'].contains(c)).is_some() {}
                let value = rest.next_if_eq(&'=').map(|_| read_value(&mut rest));
                entries.push((format!("{section}.{}", name.to_lowercase()), value));
            }
        }
        Self(entries)
    }

    /// `key` is as [`normal_key`] gives it.
    pub fn all(&self, key: &str) -> Vec<&str> {
        self.0.iter().filter(|(name, _)| name == key).map(|(_, value)| value.as_deref().unwrap_or("true")).collect()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(is_true)
    }
}

fn read_section(rest: &mut Peekable<Chars>) -> String {
    let (mut section, mut is_quoted) = (String::new(), false);
    while let Some(c) = rest.next().filter(|c| *c != '\n' && (is_quoted || *c != ']')) {
        match c {
            '"' => {
                is_quoted = !is_quoted;
                section.extend(is_quoted.then_some('.'));
            }
            '\\' => section.extend(rest.next()),
            _ if is_quoted => section.push(c),
            _ => section.extend((!c.is_whitespace()).then(|| c.to_ascii_lowercase())),
        }
    }
    section
}

fn read_value(rest: &mut Peekable<Chars>) -> String {
    let (mut value, mut spaces, mut is_quoted) = (String::new(), String::new(), false);
    while let Some(c) = rest.next_if(|c| *c != '\n' && (is_quoted || !['#', ';'].contains(c))) {
        if c.is_ascii_whitespace() && !is_quoted {
            spaces.extend((!value.is_empty()).then_some(c));
            continue;
        }
        value.extend(spaces.drain(..));
        match c {
            '"' => is_quoted = !is_quoted,
            '\\' => value.extend(match rest.next() {
                Some('n') => Some('\n'),
                Some('t') => Some('\t'),
                Some('b') => Some('\x08'),
                other => other.filter(|c| *c != '\n'),
            }),
            _ => value.push(c),
        }
    }
    value
}
