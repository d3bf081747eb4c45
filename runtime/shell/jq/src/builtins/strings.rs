//! Builtins for strings.

use super::Table;
use crate::value::{Answer, Value};
use crate::{json, operators};

pub const TABLE: Table = &[
    ("tostring", 0, |_, input, _| input.into_text()),
    ("tojson", 0, |_, input, _| input.json()),
    ("fromjson", 0, |_, input, _| {
        Ok(json::parse_one(input.text().ok_or_else(|| input.refused("only strings can be parsed"))?)?)
    }),
    ("tonumber", 0, |_, input, _| {
        let parsed = input.text().map_or(Ok(input.clone()), json::parse_one)?;
        if parsed.number().is_some() { Ok(parsed) } else { Err(input.refused("cannot be parsed as a number")) }
    }),
    ("format", 1, |_, input, arguments| super::format(input, &arguments[0])),
    ("utf8bytelength", 0, |_, input, _| {
        Ok(input.text().ok_or_else(|| input.refused("only strings have UTF-8 byte length"))?.len().into())
    }),
    ("explode", 0, |_, input, _| Ok(exploded(&input)?.chars().map(|c| c as usize).collect())),
    ("implode", 0, |_, input, _| {
        let character = |code: &Value| {
            let code = code
                .number()
                .ok_or_else(|| code.refused("can't be imploded, unicode codepoint needs to be numeric"))?;
            Ok(char::from_u32(code as u32).filter(|_| code >= 0.0).unwrap_or(char::REPLACEMENT_CHARACTER))
        };
        input
            .array()
            .ok_or("implode input must be an array")?
            .iter()
            .map(character)
            .collect::<Answer<String>>()
            .map(Value::from)
    }),
    ("ascii_downcase", 0, |_, input, _| Ok(exploded(&input)?.to_ascii_lowercase().into())),
    ("ascii_upcase", 0, |_, input, _| Ok(exploded(&input)?.to_ascii_uppercase().into())),
    ("trim", 0, |_, input, _| trimmed(&input, str::trim)),
    ("ltrim", 0, |_, input, _| trimmed(&input, str::trim_start)),
    ("rtrim", 0, |_, input, _| trimmed(&input, str::trim_end)),
    ("ltrimstr", 1, |_, input, arguments| {
        Ok(both(&input, arguments).and_then(|(text, part)| text.strip_prefix(part)).map_or(input.clone(), Value::from))
    }),
    ("rtrimstr", 1, |_, input, arguments| {
        Ok(both(&input, arguments).and_then(|(text, part)| text.strip_suffix(part)).map_or(input.clone(), Value::from))
    }),
    ("startswith", 1, |_, input, arguments| {
        Ok(both(&input, arguments)
            .map(|(text, part)| text.starts_with(part))
            .ok_or("startswith() requires string inputs")?
            .into())
    }),
    ("endswith", 1, |_, input, arguments| {
        Ok(both(&input, arguments)
            .map(|(text, part)| text.ends_with(part))
            .ok_or("endswith() requires string inputs")?
            .into())
    }),
    ("split", 1, |_, input, arguments| {
        Ok(both(&input, arguments)
            .map(|(text, separator)| operators::split(text, separator))
            .ok_or("split input and separator must be strings")?)
    }),
    ("join", 1, |_, input, arguments| join(&input, &arguments[0])),
];

fn both<'a>(input: &'a Value, arguments: &'a [Value]) -> Option<(&'a str, &'a str)> {
    input.text().zip(arguments[0].text())
}

fn exploded(input: &Value) -> Answer<&str> {
    Ok(input.text().ok_or("explode input must be a string")?)
}

fn trimmed(input: &Value, trim: fn(&str) -> &str) -> Answer {
    Ok(trim(input.text().ok_or("trim input must be a string")?).into())
}

pub fn concatenate(parts: &[Value]) -> Answer {
    parts.iter().cloned().try_fold("".into(), operators::add)
}

fn join(items: &Value, separator: &Value) -> Answer {
    items.iterable()?.enumerate().try_fold("".into(), |joined, (position, item)| {
        let joined = if position > 0 { operators::add(joined, separator.clone())? } else { joined };
        operators::add(
            joined,
            if matches!(item, Value::Bool(_) | Value::Number(_) | Value::Big(_)) { item.json()? } else { item.clone() },
        )
    })
}

/// In characters, as slices count.
pub fn indices(text: &str, part: &str) -> Value {
    let mut counted = Counted::default();
    text.match_indices(part).filter(|_| !part.is_empty()).map(|(at, _)| counted.characters_before(text, at)).collect()
}

/// Turns offsets in bytes into offsets in characters, without counting from the start each time.
#[derive(Default)]
pub struct Counted {
    bytes: usize,
    characters: usize,
}

impl Counted {
    pub fn characters_before(&mut self, text: &str, at: usize) -> usize {
        let between = text.get(self.bytes.min(at)..self.bytes.max(at)).map_or(0, |between| between.chars().count());
        self.characters = if at < self.bytes { self.characters - between } else { self.characters + between };
        self.bytes = at;
        self.characters
    }
}
