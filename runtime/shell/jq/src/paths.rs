//! Reading, setting and deleting the parts of a value.

use std::mem::take;
use std::ops::Range;
use std::rc::Rc;

use crate::value::{Answer, MAX_DEPTH, MAX_ITEMS, Map, Stop, Value};

pub fn index(target: &Value, key: &Value) -> Answer {
    Ok(match (target, key) {
        (Value::Object(map), Value::String(key)) => map.get(key).cloned().unwrap_or_default(),
        (Value::Array(items), Value::Number(at)) => position(*at, items.len())
            .filter(|_| at.fract() == 0.0)
            .and_then(|at| items.get(at))
            .cloned()
            .unwrap_or_default(),
        (Value::Array(items), Value::Object(bounds)) => items[slice(bounds, items.len(), "array")?].to_vec().into(),
        (Value::String(text), Value::Object(bounds)) => {
            let range = slice(bounds, text.chars().count(), "string")?;
            text.chars().skip(range.start).take(range.len()).collect::<String>().into()
        }
        (Value::Array(items), Value::Array(run)) => {
            (0..items.len()).filter(|at| !run.is_empty() && items[*at..].starts_with(run)).collect()
        }
        (Value::Null, Value::String(_) | Value::Number(_) | Value::Object(_))
        | (Value::Null | Value::Array(_), Value::Big(_)) => Value::Null,
        _ => return Err(cannot_index(target, key)),
    })
}

fn cannot_index(target: &Value, key: &Value) -> Stop {
    match key.text() {
        Some(key) if key.len() < 30 => format!("Cannot index {} with string \"{key}\"", target.kind()).into(),
        _ => format!("Cannot index {} with {}", target.kind(), key.kind()).into(),
    }
}

/// A negative index counts from the end.
fn position(index: f64, length: usize) -> Option<usize> {
    let index = if index < 0.0 { index.trunc() + length as f64 } else { index };
    (index >= 0.0).then_some(index as usize)
}

fn slice(bounds: &Map, length: usize, kind: &str) -> Answer<Range<usize>> {
    let bound = |name: &str, default: usize| match bounds.get(name).map(|bound| (bound, bound.number())) {
        Some((Value::Null, _)) => Ok(default as f64),
        Some((_, Some(at))) => Ok((if at < 0.0 { at + length as f64 } else { at }).clamp(0.0, length as f64)),
        _ => Err(format!("Start and end indices of an {kind} slice must be numbers")),
    };
    let start = bound("start", 0)? as usize;
    Ok(start..start.max(bound("end", length)?.ceil() as usize))
}

pub fn keys_of(path: &Value) -> Answer<&[Value]> {
    path.array().ok_or_else(|| "Path must be specified as an array".into())
}

pub fn get(root: Value, path: &[Value]) -> Answer {
    path.iter().try_fold(root, |value, key| index(&value, key))
}

/// As [`get`], but it leaves null in the part's place where it can, so that the part may be changed in place.
pub fn extract(mut root: &mut Value, mut path: &[Value]) -> Answer {
    while let [key, rest @ ..] = path {
        let found = match (&*root, key) {
            (Value::Object(map), Value::String(key)) => map.get_index_of(key),
            (Value::Array(items), Value::Number(at)) => position(*at, items.len()).filter(|at| *at < items.len()),
            _ => None,
        };
        root = match (root, found) {
            (Value::Object(map), Some(at)) => &mut Rc::make_mut(map).items[at],
            (Value::Array(items), Some(at)) => &mut Rc::make_mut(items).items[at],
            (root, _) => return get(root.clone(), path),
        };
        path = rest;
    }
    Ok(take(root))
}

pub fn set(mut root: Value, path: &[Value], new: Value) -> Answer {
    if path.len() > MAX_DEPTH {
        return Err("Path too deep".into());
    }
    set_in(&mut root, path, new)?;
    root.checked()
}

fn set_in(target: &mut Value, path: &[Value], new: Value) -> Answer<()> {
    let [key, rest @ ..] = path else {
        *target = new;
        return Ok(());
    };
    match (&*target, key) {
        (Value::Null, Value::String(_)) => *target = Map::default().into(),
        (Value::Null, Value::Number(_) | Value::Object(_)) => *target = Vec::new().into(),
        _ => {}
    }
    let depth = rest.len() + new.depth();
    match (&mut *target, key) {
        (Value::Object(map), Value::String(key)) => {
            let map = Rc::make_mut(map);
            map.deepen(depth);
            set_in(map.items.entry(key.clone()).or_default(), rest, new)
        }
        (Value::Array(items), Value::Number(at)) => {
            let (at, items) =
                (position(*at, items.len()).ok_or("Out of bounds negative array index")?, Rc::make_mut(items));
            if at >= MAX_ITEMS {
                return Err("Array index too large".into());
            }
            items.items.resize(items.len().max(at + 1), Value::Null);
            items.deepen(depth);
            set_in(&mut items.items[at], rest, new)
        }
        (Value::Array(items), Value::Object(bounds)) => {
            let range = slice(bounds, items.len(), "array")?;
            let mut part = items[range.clone()].to_vec().into();
            set_in(&mut part, rest, new)?;
            let replacement = part.array().ok_or("A slice of an array can only be assigned another array")?;
            Rc::make_mut(items).items.splice(range, replacement.iter().cloned());
            items.deepen(depth);
            Ok(())
        }
        _ => Err(index(target, key)
            .err()
            .unwrap_or_else(|| format!("Cannot update field at {} index of {}", key.kind(), target.kind()).into())),
    }
}

/// Each path is taken as it stands before any is deleted.
pub fn delete(root: Value, paths: &[Value]) -> Answer {
    let keys = |path| Value::array(path).ok_or_else(|| format!("Path must be specified as array, not {}", path.kind()));
    let mut paths = paths.iter().map(keys).collect::<Result<Vec<_>, _>>()?;
    paths.sort_unstable();
    match paths.first() {
        None => Ok(root),
        Some([]) => Ok(Value::Null),
        _ if paths.iter().any(|path| path.len() > MAX_DEPTH) => Err("Path too deep".into()),
        _ => delete_below(root, &paths, 0),
    }
}

fn delete_below(mut target: Value, paths: &[&[Value]], level: usize) -> Answer {
    let mut doomed = Vec::new();
    for group in paths.chunk_by(|left, right| left[level] == right[level]) {
        let key = &group[0][level..=level];
        if group[0].len() == level + 1 {
            doomed.push(&key[0]);
            continue;
        }
        match extract(&mut target, key)? {
            Value::Null => {}
            part => set_in(&mut target, key, delete_below(part, group, level + 1)?)?,
        }
    }
    match &mut target {
        _ if doomed.is_empty() => {}
        Value::Null => {}
        Value::Object(map) => {
            let name = |key| Value::text(key).ok_or_else(|| format!("Cannot delete {} field of object", key.kind()));
            let (names, map) =
                (doomed.into_iter().map(name).collect::<Result<Vec<_>, _>>()?, &mut Rc::make_mut(map).items);
            match names[..] {
                [only] => drop(map.shift_remove(only)),
                _ => map.retain(|key, _| names.binary_search(&&**key).is_err()),
            }
        }
        Value::Array(items) => {
            let mut is_kept = vec![true; items.len()];
            for key in doomed {
                let range = match key {
                    Value::Number(at) => {
                        position(*at, items.len()).filter(|at| *at < items.len()).map_or(0..0, |at| at..at + 1)
                    }
                    Value::Object(bounds) => slice(bounds, items.len(), "array")?,
                    _ => return Err(format!("Cannot delete {} element of array", key.kind()).into()),
                };
                is_kept[range].fill(false);
            }
            let mut is_kept = is_kept.into_iter();
            Rc::make_mut(items).items.retain(|_| is_kept.next() == Some(true));
        }
        _ => return Err(format!("Cannot delete fields from {}", target.kind()).into()),
    }
    Ok(target)
}
