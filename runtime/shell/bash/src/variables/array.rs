//! Indexed and associative arrays.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use deskhand_shell_kit::text;

use crate::limits::WORD_OVERHEAD;

const FIRST_BUCKETS: u32 = 1024;

#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    Index(i64),
    Name(String),
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => index.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Array {
    entries: Entries,
    length: usize,
    bytes: usize,
}

#[derive(Clone, PartialEq)]
enum Entries {
    Indexed(BTreeMap<i64, Rc<String>>),
    /// Laid out as Bash's hash table is, since scripts print its order. A bucket is read from its end.
    Associative {
        buckets: BTreeMap<u32, Vec<(String, Rc<String>)>>,
        count: u32,
    },
}

impl Array {
    pub fn new(is_associative: bool) -> Self {
        let entries = match is_associative {
            true => Entries::Associative { buckets: BTreeMap::new(), count: FIRST_BUCKETS },
            false => Entries::Indexed(BTreeMap::new()),
        };
        Self { entries, length: 0, bytes: 0 }
    }

    pub fn of(values: impl IntoIterator<Item = String>) -> Self {
        let entries: BTreeMap<_, _> = (0..).zip(values.into_iter().map(Rc::new)).collect();
        let bytes = entries.values().map(|value| value.len() + WORD_OVERHEAD).sum();
        Self { length: entries.len(), bytes, entries: Entries::Indexed(entries) }
    }

    pub fn is_associative(&self) -> bool {
        matches!(self.entries, Entries::Associative { .. })
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The index after the last.
    pub fn end(&self) -> i64 {
        match &self.entries {
            Entries::Indexed(entries) => entries.last_key_value().map_or(0, |(last, _)| last.saturating_add(1)),
            Entries::Associative { .. } => self.length as i64,
        }
    }

    pub fn get(&self, key: &Key) -> Option<&Rc<String>> {
        match (&self.entries, key) {
            (Entries::Indexed(entries), Key::Index(index)) => entries.get(index),
            (Entries::Indexed(_), Key::Name(_)) => None,
            (Entries::Associative { .. }, Key::Index(index)) => self.get(&Key::Name(index.to_string())),
            (Entries::Associative { buckets, count }, Key::Name(name)) => {
                buckets.get(&(hash(name) % count))?.iter().find(|(known, _)| known == name).map(|(_, value)| value)
            }
        }
    }

    pub fn set(&mut self, key: Key, text: Rc<String>, appends: bool) {
        let mut fresh = |key_bytes: usize| {
            self.bytes += key_bytes + WORD_OVERHEAD + text.len();
            text.clone()
        };
        let (known, length) = (self.length, &mut self.length);
        let value = match (&mut self.entries, key) {
            (Entries::Indexed(entries), Key::Index(index)) => entries.entry(index).or_insert_with(|| {
                *length += 1;
                fresh(0)
            }),
            (Entries::Indexed(_), Key::Name(_)) => return,
            (Entries::Associative { buckets, count }, key) => {
                let name = if let Key::Name(name) = key { name } else { key.to_string() };
                let hashed = hash(&name);
                let bucket = buckets.get(&(hashed % *count));
                let at = bucket.and_then(|bucket| bucket.iter().position(|(known, _)| *known == name));
                if at.is_none() && *length >= 2 * *count as usize {
                    *count *= 4;
                    for entry in std::mem::take(buckets).into_values().flat_map(|bucket| bucket.into_iter().rev()) {
                        buckets.entry(hash(&entry.0) % *count).or_default().push(entry);
                    }
                }
                let bucket = buckets.entry(hashed % *count).or_default();
                let at = at.unwrap_or_else(|| {
                    *length += 1;
                    let value = fresh(name.len() + WORD_OVERHEAD);
                    bucket.reserve_exact(1);
                    bucket.push((name, value));
                    bucket.len() - 1
                });
                &mut bucket[at].1
            }
        };
        if self.length == known {
            self.bytes -= value.len();
            if appends {
                Rc::make_mut(value).push_str(&text)
            } else {
                *value = text
            }
            self.bytes += value.len();
        }
    }

    pub fn remove(&mut self, key: &Key) {
        let freed = match (&mut self.entries, key) {
            (Entries::Indexed(entries), Key::Index(index)) => entries.remove(index).map(|value| value.len()),
            (Entries::Associative { buckets, count }, Key::Name(name)) => {
                buckets.get_mut(&(hash(name) % *count)).and_then(|bucket| {
                    let (_, value) = bucket.remove(bucket.iter().position(|(known, _)| known == name)?);
                    Some(value.len() + name.len() + WORD_OVERHEAD)
                })
            }
            _ => None,
        };
        if let Some(freed) = freed {
            (self.length, self.bytes) = (self.length - 1, self.bytes - freed - WORD_OVERHEAD);
        }
    }

    /// The elements from an index on, which in an associative array counts elements.
    pub fn entries_from(&self, start: i64) -> Box<dyn Iterator<Item = (Key, &Rc<String>)> + '_> {
        match &self.entries {
            Entries::Indexed(entries) => Box::new(entries.range(start..).map(|(at, value)| (Key::Index(*at), value))),
            Entries::Associative { buckets, .. } => {
                let entries = buckets.values().flat_map(|bucket| bucket.iter().rev());
                Box::new(entries.skip(start as usize).map(|(name, value)| (Key::Name(name.clone()), value)))
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, &Rc<String>)> {
        self.entries_from(0)
    }
}

/// FNV-1, over signed bytes.
fn hash(name: &str) -> u32 {
    text::encode(name).iter().fold(2_166_136_261, |hash: u32, byte| hash.wrapping_mul(16_777_619) ^ *byte as i8 as u32)
}
