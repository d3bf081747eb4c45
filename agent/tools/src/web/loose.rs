//! Arguments as models write them: numbers in quotes, booleans as words, and `null` or `""` for what is left out.

use serde_json::{Map, Value};

pub type Fields = Map<String, Value>;

/// The first of `names` that is given. Those after the first are what other tools call it.
pub fn field<'a>(fields: &'a Fields, names: &[&str]) -> Option<&'a Value> {
    names.iter().filter_map(|name| fields.get(*name)).find(|value| !value.is_null())
}

/// As it was written, even if it is empty.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Array(items) if items.len() == 1 => scalar(&items[0]),
        _ => None,
    }
}

pub fn text(fields: &Fields, names: &[&str]) -> Result<Option<String>, String> {
    let Some(value) = field(fields, names) else { return Ok(None) };
    let text = scalar(value).ok_or_else(|| format!("`{}` must be a string", names[0]))?;
    Ok(Some(text.trim().to_string()).filter(|text| !text.is_empty()))
}

/// A name from a fixed list, without its case and the marks between its words.
pub fn keyword(fields: &Fields, names: &[&str]) -> Result<Option<String>, String> {
    Ok(text(fields, names)?.map(|word| word.to_lowercase().replace(['_', '-', ' '], "")))
}

/// Nothing is numbered 0, which models write for a number that they do not mean to give.
pub fn number<T: TryFrom<u64>>(fields: &Fields, names: &[&str]) -> Result<Option<T>, String> {
    let Some(text) = text(fields, names)? else { return Ok(None) };
    let wrong = || format!("`{}` must be a whole number, such as 12", names[0]);
    match whole_number(&text).ok_or_else(wrong)? {
        0 => Ok(None),
        number => T::try_from(number).map(Some).map_err(|_| wrong()),
    }
}

/// Reads `12`, `12.0`, `[12]`, `#12`, `e12` and `ref=12`.
pub fn whole_number(text: &str) -> Option<u64> {
    let bare =
        text.trim_matches(['[', ']', ' ']).trim_start_matches("ref").trim_start_matches(['=', '_', '#', 'e', ' ']);
    bare.strip_suffix(".0").unwrap_or(bare).parse().ok()
}

pub fn flag(fields: &Fields, names: &[&str]) -> Result<bool, String> {
    match keyword(fields, names)?.as_deref() {
        Some("true" | "yes" | "1") => Ok(true),
        Some("false" | "no" | "0") | None => Ok(false),
        Some(_) => Err(format!("`{}` must be true or false", names[0])),
    }
}

/// A list, one item without its list, or the JSON of either in a string.
pub fn list(value: &Value) -> Vec<Value> {
    let unquoted = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    match unquoted.filter(|inner| inner.is_array() || inner.is_object()).unwrap_or_else(|| value.clone()) {
        Value::Array(items) => items,
        item => vec![item],
    }
}
