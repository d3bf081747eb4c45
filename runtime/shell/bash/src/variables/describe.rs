//! Variables as text that a shell reads back.

use deskhand_shell_formats::escapes::{double_quoted, quoted_if_needed};

use super::{ATTRIBUTES, Array, Attributes, Key, Value, Variable};

pub fn letters(attributes: Attributes) -> String {
    ATTRIBUTES.iter().filter(|(_, attribute)| attributes & attribute != 0).map(|(letter, _)| letter).collect()
}

/// As `declare -p` shows it.
pub fn declaration(name: &str, variable: &Variable) -> String {
    let letters = if variable.attributes == 0 { "-".into() } else { letters(variable.attributes) };
    match (&variable.value, variable.value.text()) {
        (Value::Array(array), _) => format!("declare -{letters} {name}={}", listed(array)),
        (_, Some(text)) => format!("declare -{letters} {name}={}", double_quoted(&text)),
        (_, None) => format!("declare -{letters} {name}"),
    }
}

pub fn listed(array: &Array) -> String {
    let entries = array.entries().map(|(key, value)| format!("[{}]={}", quoted_key(&key), double_quoted(value)));
    let end = if array.is_associative() && array.len() > 0 { " " } else { "" };
    format!("({}{end})", entries.collect::<Vec<_>>().join(" "))
}

pub fn quoted_key(key: &Key) -> String {
    match key {
        Key::Name(name) if name == "@" || quoted_if_needed(name) != *name => double_quoted(name),
        key => key.to_string(),
    }
}
