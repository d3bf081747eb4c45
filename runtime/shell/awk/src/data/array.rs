//! Associative arrays.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use deskhand_shell_formats::printf::push_integer;
use deskhand_shell_kit::Failure;
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::number::NumberFormat;
use super::text::Text;
use super::value::Value;
use super::{memory, order};

/// Dropping an array recurses through those in it.
const MAX_DEPTH: u16 = 1_000;

/// A subscript. It is an `Integer` whenever it can be, so that `1` and `"1"` are the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Integer(i32),
    Text(Text),
}

impl Key {
    #[inline]
    pub fn of(value: Value, format: &NumberFormat) -> Self {
        match value {
            Value::Number(number) if f64::from(number as i32) == number => Self::Integer(number as i32),
            other => other.into_text(format).into(),
        }
    }

    pub fn text(&self) -> Text {
        match self {
            Self::Text(text) => text.clone(),
            Self::Integer(integer) => {
                let mut bytes = Vec::new();
                push_integer(&mut bytes, (*integer).into());
                bytes.into()
            }
        }
    }

    fn hashed(&self) -> u32 {
        FixedState::default().hash_one(self) as u32
    }
}

impl From<Text> for Key {
    #[inline]
    fn from(text: Text) -> Self {
        let integer = match *text {
            [b'0'] => Some(0),
            [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => {
                str::from_utf8(&text).ok().and_then(|text| text.parse().ok())
            }
            _ => None,
        };
        integer.map_or(Self::Text(text), Self::Integer)
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Text::from(name).into()
    }
}

impl From<usize> for Key {
    fn from(index: usize) -> Self {
        Self::Integer(index as i32)
    }
}

#[derive(Default)]
pub struct Array {
    is_used: Cell<bool>,
    depth: u16,
    pub elements: RefCell<Elements>,
}

impl Array {
    /// It counts as an untyped variable until it is first used as an array.
    pub fn placeholder(parent: Option<&Self>) -> Result<Rc<Self>, Failure> {
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        if depth > MAX_DEPTH {
            return Err(format!("arrays are nested more than {MAX_DEPTH} deep").into());
        }
        memory::check(0)?;
        let array = Self { is_used: false.into(), depth, elements: RefCell::default() };
        Ok(Rc::new(array))
    }

    pub fn of(elements: impl IntoIterator<Item = (Key, Value)>) -> Rc<Self> {
        let array = Self { is_used: true.into(), ..Self::default() };
        elements.into_iter().for_each(|(key, value)| array.set(key, value));
        Rc::new(array)
    }

    pub fn is_used(&self) -> bool {
        self.is_used.get()
    }

    pub fn mark_used(&self) {
        self.is_used.set(true);
    }

    pub fn len(&self) -> usize {
        self.elements.borrow().len()
    }

    pub fn get(&self, key: &Key) -> Option<Value> {
        self.elements.borrow().get(key).cloned()
    }

    pub fn set(&self, key: Key, value: Value) {
        *self.elements.borrow_mut().entry(key) = value;
    }

    pub fn clear(&self) {
        self.elements.borrow_mut().clear();
    }

    /// `value`, with any array in it copied to be an element of this one.
    pub fn adopt(&self, value: Value) -> Result<Value, Failure> {
        let Some(source) = value.array() else {
            return Ok(if let Value::Array(_) = value { Value::Untyped } else { value });
        };
        let copy = Self::placeholder(Some(self))?;
        copy.mark_used();
        let keys = source.elements.borrow().keys();
        for key in keys {
            let element = copy.adopt(source.get(&key).unwrap_or_default())?;
            copy.set(key, element);
        }
        Ok(Value::Array(copy))
    }
}

struct Entry {
    key: Key,
    value: Value,
    hash: u32,
    /// When it was added.
    turn: u32,
}

pub struct Elements {
    /// The elements from 1 on, if they came in turn from the start.
    listed: Vec<Value>,
    entries: Vec<Entry>,
    index: HashTable<u32>,
    turns: u32,
    /// With `peak`, it decides the order of the keys.
    kind: order::Kind,
    peak: usize,
}

/// The table takes its tags from the top bits.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Default for Elements {
    fn default() -> Self {
        memory::hold(size_of::<Array>());
        let kind = order::Kind::Natural;
        Self { listed: Vec::new(), entries: Vec::new(), index: HashTable::new(), turns: 0, kind, peak: 0 }
    }
}

impl Elements {
    pub fn len(&self) -> usize {
        self.listed.len() + self.entries.len()
    }

    #[inline]
    fn list_position(&self, key: &Key) -> Option<usize> {
        let Key::Integer(integer) = key else { return None };
        Some((*integer as usize).wrapping_sub(1)).filter(|at| *at < self.listed.len())
    }

    #[inline]
    fn find(&self, key: &Key, hash: u32) -> Option<usize> {
        self.index.find(widened(hash), |at| self.entries[*at as usize].key == *key).map(|at| *at as usize)
    }

    pub fn get(&self, key: &Key) -> Option<&Value> {
        match self.list_position(key) {
            Some(at) => Some(&self.listed[at]),
            None => self.find(key, key.hashed()).map(|at| &self.entries[at].value),
        }
    }

    /// Adds the element if it is missing.
    #[inline]
    pub fn entry(&mut self, key: Key) -> &mut Value {
        if let Some(at) = self.list_position(&key) {
            return &mut self.listed[at];
        }
        let hash = key.hashed();
        match self.find(&key, hash) {
            Some(at) => &mut self.entries[at].value,
            None => self.add(key, hash),
        }
    }

    fn add(&mut self, key: Key, hash: u32) -> &mut Value {
        if self.len() == 0 {
            (self.kind, self.peak, self.turns) = (order::Kind::of(&key), 0, 0);
        }
        self.peak = self.peak.max(self.len() + 1);
        let is_early = !self.listed.is_empty() || self.entries.len() < 2;
        if self.kind == order::Kind::Natural && is_early && key == Key::from(self.listed.len() + 1) {
            memory::hold(size_of::<Value>());
            return self.listed.push_mut(Value::Untyped);
        }
        self.add_unlisted(key, hash)
    }

    fn add_unlisted(&mut self, key: Key, hash: u32) -> &mut Value {
        memory::hold(size_of::<Entry>());
        self.index
            .insert_unique(widened(hash), self.entries.len() as u32, |at| widened(self.entries[*at as usize].hash));
        self.turns = self.turns.wrapping_add(1);
        &mut self.entries.push_mut(Entry { key, value: Value::Untyped, hash, turn: self.turns }).value
    }

    /// Replaces everything with the elements from 1 on.
    pub fn fill(&mut self, values: impl Iterator<Item = Value>) {
        self.clear();
        self.kind = order::Kind::Natural;
        self.listed.extend(values);
        memory::hold(self.bytes());
    }

    pub fn remove(&mut self, key: &Key) {
        if let Some(at) = self.list_position(key) {
            let later = self.listed.split_off(at);
            memory::release(later.len() * size_of::<Value>());
            for (offset, value) in later.into_iter().enumerate().skip(1) {
                let key = Key::from(at + offset + 1);
                let hash = key.hashed();
                *self.add_unlisted(key, hash) = value;
            }
        } else if let Ok(found) =
            self.index.find_entry(widened(key.hashed()), |at| self.entries[*at as usize].key == *key)
        {
            let at = found.remove().0;
            memory::release(size_of::<Entry>());
            self.entries.swap_remove(at as usize);
            let last = self.entries.len() as u32;
            if let Some(moved) = self.entries.get(at as usize)
                && let Some(slot) = self.index.find_mut(widened(moved.hash), |slot| *slot == last)
            {
                *slot = at;
            }
        }
    }

    pub fn clear(&mut self) {
        memory::release(self.bytes());
        self.listed.clear();
        self.listed.shrink_to(64);
        (self.entries, self.index) = Default::default();
    }

    fn bytes(&self) -> usize {
        self.listed.len() * size_of::<Value>() + self.entries.len() * size_of::<Entry>()
    }

    /// In gawk's order.
    pub fn keys(&self) -> Vec<Key> {
        let listed = (1..=self.listed.len()).map(Key::from);
        if self.entries.is_empty() {
            return listed.collect();
        }
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| entry.turn);
        let keys = listed.chain(entries.into_iter().map(|entry| entry.key.clone()));
        order::arrange(keys.collect(), self.kind, self.peak)
    }
}

impl Drop for Elements {
    fn drop(&mut self) {
        memory::release(self.bytes() + size_of::<Array>());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::{Elements, Key, Value};

    #[test]
    fn it_holds_what_a_map_would() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let (mut elements, mut map) = (Elements::default(), BTreeMap::new());
            for turn in 0..200usize {
                let name =
                    if random.u8(..9) == 0 { format!("k{}", random.u8(..4)) } else { random.i8(-1..9).to_string() };
                if random.u8(..3) == 0 {
                    elements.remove(&name.as_str().into());
                    map.remove(&name);
                } else {
                    *elements.entry(name.as_str().into()) = turn.into();
                    map.insert(name, Some(turn as f64));
                }
                let pair = |key: &Key| (key.text().to_string(), elements.get(key).map(Value::number));
                assert_eq!(elements.keys().iter().map(pair).collect::<BTreeMap<_, _>>(), map);
                assert_eq!(elements.len(), map.len());
            }
        }
    }
}
