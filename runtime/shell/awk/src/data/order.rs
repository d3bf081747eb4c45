//! The order in which gawk's `for (key in array)` gives keys. Scripts print it unsorted, so we work it out.
//!
//! The first key picks one of three layouts. Keys that do not suit it go to a second table, which is listed first.

use std::collections::HashSet;

use super::array::Key;

const TABLE_SIZES: [usize; 9] = [13, 127, 1021, 8191, 131_071, 1_048_573, 8_388_593, 16_777_213, 33_554_393];
const MAX_CHAIN: usize = 10;
/// Natural numbers are kept in blocks until this many places in them are empty.
const MAX_WASTE: usize = 2048;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Natural,
    Integer,
    Text,
}

impl Kind {
    pub fn of(key: &Key) -> Self {
        match key {
            Key::Integer(0..) => Self::Natural,
            Key::Integer(_) => Self::Integer,
            Key::Text(_) => Self::Text,
        }
    }
}

/// `keys` are in the order of their arrival. A table does not shrink from its `peak` count.
pub fn arrange(keys: Vec<Key>, kind: Kind, peak: usize) -> Vec<Key> {
    let (mut own, others): (Vec<_>, Vec<_>) = match kind {
        Kind::Text => return chained(keys, text_hash, 1, peak),
        Kind::Integer => keys.into_iter().partition(|key| Kind::of(key) != Kind::Text),
        Kind::Natural => {
            let mut blocks = Blocks::default();
            keys.into_iter().partition(|key| blocks.admit(key))
        }
    };
    if kind == Kind::Natural {
        own.sort_by_key(integer);
    } else {
        own = chained(own, integer_hash, 2, if others.is_empty() { peak } else { 0 });
    }
    let mut all = match others.first() {
        None => return own,
        Some(Key::Text(_)) => arrange(others, Kind::Text, 0),
        Some(Key::Integer(_)) => arrange(others, Kind::Integer, 0),
    };
    all.append(&mut own);
    all
}

#[derive(Default)]
struct Blocks {
    starts: HashSet<u32>,
    capacity: usize,
    count: usize,
}

impl Blocks {
    fn admit(&mut self, key: &Key) -> bool {
        let Key::Integer(number @ 0..) = *key else { return false };
        let half = (number.max(1024).ilog2()).div_ceil(2);
        let size = |limit: u32| 1u32 << if half > limit { half.div_ceil(2) } else { half };
        if self.capacity + size(9) as usize > self.count + MAX_WASTE {
            return false;
        }
        if self.starts.insert(number as u32 & !(size(10) - 1)) {
            self.capacity += size(10) as usize;
        }
        self.count += 1;
        true
    }
}

/// Replays a chained hash table, in which a link holds `per_link` keys and new links go first.
fn chained(keys: Vec<Key>, hash: fn(&Key) -> u32, per_link: usize, peak: usize) -> Vec<Key> {
    let hashes: Vec<u32> = keys.iter().map(hash).collect();
    let mut listed: Vec<usize> = Vec::new();
    for size in TABLE_SIZES {
        let room = (MAX_CHAIN + 1) * size - 1;
        listed.extend(listed.len()..keys.len().min(room));
        let bucket = |at: &usize| hashes[*at] as usize % size;
        listed.sort_by_key(bucket);
        let chains = listed.chunk_by(|left, right| bucket(left) == bucket(right));
        listed = chains.flat_map(|chain| chain.chunks(per_link).rev().flatten()).copied().collect();
        if keys.len().max(peak) <= room {
            break;
        }
    }
    listed.into_iter().map(|at| keys[at].clone()).collect()
}

fn integer(key: &Key) -> i32 {
    if let Key::Integer(integer) = key { *integer } else { 0 }
}

fn integer_hash(key: &Key) -> u32 {
    [(3, 5), (4, 17), (25, 6)].into_iter().fold(integer(key).cast_unsigned(), |hash, (left, right)| {
        let mixed = hash ^ hash << left;
        mixed.wrapping_add(mixed >> right)
    })
}

fn text_hash(key: &Key) -> u32 {
    key.text()
        .iter()
        .fold(0, |hash: u32, byte| hash.wrapping_mul(65_599).wrapping_add_signed(byte.cast_signed().into()))
}
