//! Builtins for arrays and objects.

use super::Table;
use crate::value::{Answer, MAX_ITEMS, Map, Value, sorted_entries, too_large};
use crate::{operators, paths};

pub const TABLE: Table = &[
    ("length", 0, |_, input, _| length(&input)),
    ("keys", 0, |_, input, _| match &input {
        Value::Object(map) => Ok(sorted_entries(map).into_iter().map(|(key, _)| Value::String(key.clone())).collect()),
        _ => keys(&input).map(Value::from),
    }),
    ("keys_unsorted", 0, |_, input, _| keys(&input).map(Value::from)),
    ("has", 1, |_, input, arguments| has(&input, &arguments[0]).map(Value::Bool)),
    ("contains", 1, |_, input, arguments| match &arguments[0] {
        part if part.kind() == input.kind() && part.is_true() == input.is_true() => Ok(contains(&input, part).into()),
        part => Err(input.refused_with(part, "cannot have their containment checked")),
    }),
    ("add", 0, |_, input, _| input.iterable()?.cloned().try_fold(Value::Null, operators::add)),
    ("to_entries", 0, |_, input, _| {
        let entry = |(key, value): (Value, &Value)| Value::object([("key", key), ("value", value.clone())]);
        Ok(keys(&input)?.into_iter().zip(input.children()).map(entry).collect())
    }),
    ("from_entries", 0, |_, input, _| input.iterable()?.map(entry).collect::<Answer<Map>>().map(Value::from)),
    ("flatten", 0, |_, input, _| flatten(&input, f64::INFINITY)),
    ("flatten", 1, |_, input, arguments| {
        flatten(
            &input,
            arguments[0].number().filter(|depth| *depth >= 0.0).ok_or("flatten depth must not be negative")?,
        )
    }),
    ("reverse", 0, |_, input, _| match &input {
        Value::String(text) if !text.is_empty() => Ok(text.chars().rev().collect::<String>().into()),
        _ => (0..length(&input)?.number().unwrap_or(0.0) as usize)
            .rev()
            .map(|at| paths::index(&input, &at.into()))
            .collect(),
    }),
    ("sort", 0, |_, input, _| {
        let mut items = input.array().ok_or_else(|| input.refused("cannot be sorted, as it is not an array"))?.to_vec();
        items.sort();
        Ok(items.into())
    }),
    ("unique", 0, |_, input, _| {
        let mut pairs = sorted(&input, &input)?;
        pairs.dedup_by_key(|(key, _)| *key);
        Ok(items_of(&pairs))
    }),
    ("_sort_by", 1, |_, input, arguments| Ok(items_of(&sorted(&input, &arguments[0])?))),
    ("_group_by", 1, |_, input, arguments| {
        Ok(sorted(&input, &arguments[0])?.chunk_by(|left, right| left.0 == right.0).map(items_of).collect())
    }),
    ("min", 0, |_, input, _| extreme(&input, &input, false)),
    ("max", 0, |_, input, _| extreme(&input, &input, true)),
    ("_min_by", 1, |_, input, arguments| extreme(&input, &arguments[0], false)),
    ("_max_by", 1, |_, input, arguments| extreme(&input, &arguments[0], true)),
    ("bsearch", 1, |_, input, arguments| {
        let items = input.array().ok_or_else(|| input.refused("cannot be searched from"))?;
        Ok(items.binary_search(&arguments[0]).map_or_else(|place| -1.0 - place as f64, |at| at as f64).into())
    }),
    ("indices", 1, |_, input, arguments| match (&input, &arguments[0]) {
        (Value::String(text), Value::String(part)) => Ok(super::strings::indices(text, part)),
        (Value::Array(_), item) if item.array().is_none() => paths::index(&input, &vec![item.clone()].into()),
        (_, key) => paths::index(&input, key),
    }),
];

fn length(value: &Value) -> Answer {
    Ok(match value {
        Value::Null => 0.0.into(),
        Value::String(text) => text.chars().count().into(),
        Value::Array(items) => items.len().into(),
        Value::Object(map) => map.len().into(),
        _ => value.number().ok_or_else(|| value.refused("has no length"))?.abs().into(),
    })
}

fn keys(value: &Value) -> Answer<Vec<Value>> {
    match value {
        Value::Object(map) => Ok(map.keys().cloned().map(Value::String).collect()),
        Value::Array(items) => Ok((0..items.len()).map(Value::from).collect()),
        _ => Err(value.refused("has no keys")),
    }
}

fn has(container: &Value, key: &Value) -> Answer<bool> {
    match (container, key) {
        (Value::Null, _) => Ok(false),
        (Value::Object(map), Value::String(key)) => Ok(map.contains_key(key)),
        (Value::Array(items), Value::Number(at)) => Ok((0.0..items.len() as f64).contains(at)),
        _ => Err(format!("Cannot check whether {} has a {} key", container.kind(), key.kind()).into()),
    }
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => {
            part.iter().all(|(key, part)| whole.get(key).is_some_and(|whole| contains(whole, part)))
        }
        (Value::Array(whole), Value::Array(part)) => {
            part.iter().all(|part| whole.iter().any(|whole| contains(whole, part)))
        }
        (Value::String(whole), Value::String(part)) => whole.contains(&**part),
        _ => whole == part,
    }
}

fn entry(entry: &Value) -> Answer<(crate::value::Text, Value)> {
    let Value::Object(map) = entry else {
        return Err(paths::index(entry, &"key".into()).err().unwrap_or("Cannot use null (null) as object key".into()));
    };
    let key =
        ["key", "Key", "name", "Name", "k", "K"].into_iter().find_map(|name| map.get(name).filter(|key| key.is_true()));
    let value = ["value", "Value", "v", "V"].into_iter().find_map(|name| map.get(name)).cloned().unwrap_or_default();
    match key.unwrap_or(&Value::Null) {
        Value::String(key) => Ok((key.clone(), value)),
        key => Err(format!("Cannot use {} as object key", key.described()).into()),
    }
}

fn flatten(value: &Value, depth: f64) -> Answer {
    fn gather(value: &Value, depth: f64, flat: &mut Vec<Value>) -> Answer<()> {
        for item in value.iterable()? {
            match item {
                _ if flat.len() == MAX_ITEMS => return Err(too_large("An array")),
                Value::Array(_) if depth != 0.0 => gather(item, depth - 1.0, flat)?,
                _ => flat.push(item.clone()),
            }
        }
        Ok(())
    }
    let mut flat = Vec::new();
    gather(value, depth, &mut flat).map(|()| flat.into())
}

/// Each key with its item.
fn sorted<'a>(items: &'a Value, keys: &'a Value) -> Answer<Vec<(&'a Value, &'a Value)>> {
    if items.iterable().map(|_| items.array().is_none())? {
        return Err(items.refused_with(keys, "cannot be sorted, as they are not both arrays"));
    }
    // `sort_by` wraps each key in an array. Where all hold one value, that step can be left out of each comparison.
    let are_single = keys.children().all(|key| matches!(key.array(), Some([_])));
    let unwrap = |key: &'a Value| key.child(0).filter(|_| are_single).unwrap_or(key);
    let mut pairs: Vec<_> = keys.children().map(unwrap).zip(items.children()).collect();
    pairs.sort_by_key(|(key, _)| *key);
    Ok(pairs)
}

fn items_of(pairs: &[(&Value, &Value)]) -> Value {
    pairs.iter().map(|(_, item)| (*item).clone()).collect()
}

fn extreme(items: &Value, keys: &Value, is_greatest: bool) -> Answer {
    let pairs = keys.children().zip(items.array().ok_or_else(|| items.refused_with(keys, "cannot be iterated over"))?);
    let found = if is_greatest { pairs.max_by_key(|(key, _)| *key) } else { pairs.min_by_key(|(key, _)| *key) };
    Ok(found.map(|(_, item)| item.clone()).unwrap_or_default())
}
