//! Lines with their encoded keys, and putting them in order.

use std::cmp::Ordering;
use std::collections::VecDeque;

use deskhand_shell_kit::{Failure, MAX_HELD_BYTES};

use super::key::Keys;

const CHUNK_BYTES: usize = 7;
const MAX_LINES: usize = MAX_HELD_BYTES / size_of::<Entry>();

pub struct Table<'a> {
    keys: &'a Keys,
    lines: Slices,
    encoded: Slices,
}

struct Slices {
    bytes: Vec<u8>,
    bounds: Vec<u32>,
}

impl Slices {
    fn get(&self, index: u32) -> &[u8] {
        &self.bytes[self.bounds[index as usize] as usize..self.bounds[index as usize + 1] as usize]
    }
}

/// A line, with the part of its key that is being sorted on.
#[derive(Clone, Copy)]
struct Entry {
    chunk: u64,
    index: u32,
}

impl<'a> Table<'a> {
    /// `bytes` must be whole lines.
    pub fn new(bytes: Vec<u8>, end: u8, keys: &'a Keys) -> Result<Self, Failure> {
        let mut bounds = vec![0];
        bounds.extend(memchr::memchr_iter(end, &bytes).map(|at| at as u32 + 1).take(MAX_LINES));
        if bounds.len() > MAX_LINES {
            return Err(Failure::too_large("the index of the lines"));
        }
        let (lines, mut encoded) = (Slices { bytes, bounds }, Slices { bytes: Vec::new(), bounds: vec![0] });
        let mut scratch = Vec::new();
        for index in (0..lines.bounds.len() as u32 - 1).take_while(|_| !keys.is_empty()) {
            let line = lines.get(index);
            keys.encode(&line[..line.len() - 1], &mut scratch, &mut encoded.bytes);
            encoded.bounds.push(encoded.bytes.len() as u32);
            if encoded.bytes.len() > MAX_HELD_BYTES {
                return Err(Failure::too_large("the size of the keys"));
            }
        }
        Ok(Self { keys, lines, encoded })
    }

    pub fn len(&self) -> u32 {
        self.lines.bounds.len() as u32 - 1
    }

    pub fn line_with_end(&self, index: u32) -> &[u8] {
        self.lines.get(index)
    }

    pub fn line(&self, index: u32) -> &[u8] {
        let line = self.lines.get(index);
        &line[..line.len() - 1]
    }

    pub fn compare(&self, left: u32, right: u32) -> Ordering {
        let by_keys =
            if self.keys.is_empty() { Ordering::Equal } else { self.encoded.get(left).cmp(self.encoded.get(right)) };
        by_keys.then_with(|| match (self.keys.breaks_ties, self.keys.is_reversed) {
            (false, _) => Ordering::Equal,
            (true, false) => self.line(left).cmp(self.line(right)),
            (true, true) => self.line(right).cmp(self.line(left)),
        })
    }

    pub fn sorted(&self) -> Vec<u32> {
        let mut entries: Vec<_> = (0..self.len()).map(|index| Entry { chunk: 0, index }).collect();
        let break_ties = |tied: &mut [Entry]| {
            if !self.keys.breaks_ties {
                return tied.sort_unstable_by_key(|entry| entry.index);
            }
            sort_by_bytes(tied, |index| self.line(index), |_| ());
            if self.keys.is_reversed {
                tied.reverse();
            }
        };
        if self.keys.is_empty() {
            break_ties(&mut entries);
        } else {
            sort_by_bytes(&mut entries, |index| self.encoded.get(index), break_ties);
        }
        entries.iter().map(|entry| entry.index).collect()
    }

    /// Merges the files that end at these offsets, pair by pair.
    pub fn merged(&self, file_ends: &[usize]) -> Vec<u32> {
        let mut start = 0;
        let lines_up_to = |end: &usize| {
            let end = self.lines.bounds.partition_point(|bound| (*bound as usize) < *end) as u32;
            (std::mem::replace(&mut start, end)..end).collect()
        };
        let mut runs: Vec<VecDeque<u32>> = file_ends.iter().map(lines_up_to).collect();
        while runs.len() > 1 {
            runs = runs.chunks_mut(2).map(|pair| self.merge(pair)).collect();
        }
        runs.pop().unwrap_or_default().into()
    }

    fn merge(&self, pair: &mut [VecDeque<u32>]) -> VecDeque<u32> {
        let mut merged = VecDeque::new();
        while let [left, right] = pair
            && let (Some(first), Some(second)) = (left.front(), right.front())
        {
            merged.extend(if self.compare(*first, *second).is_le() { left } else { right }.pop_front());
        }
        pair.iter_mut().for_each(|rest| merged.append(rest));
        merged
    }
}

/// Sorts on a few bytes at a time, held as an integer, so that a comparison follows no pointer.
fn sort_by_bytes<'a>(entries: &mut [Entry], key: impl Fn(u32) -> &'a [u8], mut on_tie: impl FnMut(&mut [Entry])) {
    let mut pending = vec![(0..entries.len(), 0)];
    while let Some((range, depth)) = pending.pop() {
        let mut start = range.start;
        let part = &mut entries[range];
        part.iter_mut().for_each(|entry| entry.chunk = chunk(&key(entry.index)[depth..]));
        part.sort_unstable_by_key(|entry| entry.chunk);
        for run in part.chunk_by_mut(|left, right| left.chunk == right.chunk) {
            match run {
                [_] => {}
                [first, ..] if usize::from(first.chunk as u8) > CHUNK_BYTES => {
                    pending.push((start..start + run.len(), depth + CHUNK_BYTES));
                }
                _ => on_tie(run),
            }
            start += run.len();
        }
    }
}

/// The first seven bytes, then how many there are, counting up to eight.
fn chunk(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(eight) => u64::from_be_bytes(*eight) & !0xff | 8,
        None => bytes
            .iter()
            .zip((1..8).rev())
            .fold(bytes.len() as u64, |chunk, (byte, place)| chunk | u64::from(*byte) << (8 * place)),
    }
}
