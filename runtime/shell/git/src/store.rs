//! The object database: loose objects, and packs that are read a window at a time.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use deskhand_shell_kit::{Context, Failure, MAX_HELD_BYTES};
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::objects::{Id, Kind, Object};
use crate::{Result, damaged};

const WINDOW_BYTES: u64 = 128 << 10;
const CACHE_BYTES: usize = 96 << 20;
const IDS_START: u64 = 8 + 256 * 4;
/// Git itself writes no chain longer than 4,095.
const MAX_DELTAS: usize = 10_000;

/// A file by its number, and a window or an offset in it.
type Place = (usize, u64);

pub struct Store {
    files: Context,
    dir: String,
    /// Each pack's index, then its data. A pack goes by the number of its index.
    paths: Vec<String>,
    windows: RefCell<HashMap<Place, Rc<Vec<u8>>>>,
    unpacked: RefCell<HashMap<Place, Object>>,
    cached_bytes: Cell<usize>,
    /// The least length of a short id, if one was asked for.
    pub digits: Cell<Option<usize>>,
    /// The loose objects, by their first byte.
    loose: RefCell<HashMap<u8, BTreeSet<String>>>,
}

impl Store {
    pub async fn open(files: Context, dir: String) -> Self {
        let names = files.names(&format!("{dir}/pack")).await.unwrap_or_default();
        let stems = names.iter().filter_map(|(name, _)| name.strip_suffix(".idx"));
        let paths = stems.flat_map(|stem| ["idx", "pack"].map(|end| format!("{dir}/pack/{stem}.{end}"))).collect();
        Self {
            files,
            dir,
            paths,
            windows: RefCell::default(),
            unpacked: RefCell::default(),
            cached_bytes: Cell::new(0),
            digits: Cell::new(None),
            loose: RefCell::default(),
        }
    }

    fn make_room(&self, bytes: usize) {
        if self.cached_bytes.replace(self.cached_bytes.get() + bytes) > CACHE_BYTES {
            self.windows.take();
            self.unpacked.take();
            self.cached_bytes.set(bytes);
        }
    }

    /// The window that holds `at`, and where that is in it.
    async fn window(&self, file: usize, at: u64) -> Result<(Rc<Vec<u8>>, usize)> {
        let (key, within, path) = ((file, at / WINDOW_BYTES), (at % WINDOW_BYTES) as usize, &self.paths[file]);
        if !self.windows.borrow().contains_key(&key) {
            let bytes = self
                .files
                .read_range(path, key.1 * WINDOW_BYTES, WINDOW_BYTES as u32)
                .await
                .map_err(Failure::about(path))?;
            self.make_room(bytes.len());
            self.windows.borrow_mut().insert(key, bytes.into());
        }
        let window = self.windows.borrow()[&key].clone();
        if within < window.len() { Ok((window, within)) } else { Err(damaged(path)) }
    }

    async fn bytes<const N: usize>(&self, file: usize, at: u64) -> Result<[u8; N]> {
        let (mut bytes, mut filled) = ([0; N], 0);
        while filled < N {
            let (window, within) = self.window(file, at + filled as u64).await?;
            let length = (N - filled).min(window.len() - within);
            bytes[filled..filled + length].copy_from_slice(&window[within..within + length]);
            filled += length;
        }
        Ok(bytes)
    }

    async fn number(&self, file: usize, at: u64) -> Result<u64> {
        Ok(u32::from_be_bytes(self.bytes(file, at).await?).into())
    }

    async fn id_at(&self, pack: usize, position: u64) -> Result<Id> {
        self.bytes(pack, IDS_START + 20 * position).await.map(Id)
    }

    /// The position of the first id that is not below `id`, and how many there are.
    async fn position(&self, pack: usize, id: Id) -> Result<(u64, u64)> {
        let count = self.number(pack, IDS_START - 4).await?;
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            if self.id_at(pack, middle).await? < id { low = middle + 1 } else { high = middle }
        }
        Ok((low, count))
    }

    async fn offset(&self, pack: usize, id: Id) -> Result<Option<u64>> {
        let (position, count) = self.position(pack, id).await?;
        if position == count || self.id_at(pack, position).await? != id {
            return Ok(None);
        }
        let short = self.number(pack, IDS_START + 24 * count + 4 * position).await?;
        let Some(long) = short.checked_sub(1 << 31) else { return Ok(Some(short)) };
        Ok(Some(u64::from_be_bytes(self.bytes(pack, IDS_START + 28 * count + 8 * long).await?) & (u64::MAX >> 1)))
    }

    pub async fn read(&self, id: Id) -> Result<Object> {
        self.files.machine.breathe().await;
        if id == Id::EMPTY_TREE {
            return Ok(Object { kind: Kind::Tree, data: Rc::default() });
        }
        for pack in (0..self.paths.len()).step_by(2) {
            if let Some(offset) = self.offset(pack, id).await? {
                return self.unpack(pack, offset).await;
            }
        }
        let hex = id.to_string();
        let packed = self
            .files
            .read(&format!("{}/{}/{}", self.dir, &hex[..2], &hex[2..]))
            .await
            .map_err(|error| format!("bad object {id}: {error}"))?;
        let parse = || {
            let mut data = decompress_to_vec_zlib_with_limit(&packed, MAX_HELD_BYTES).ok()?;
            let kind = Kind::ALL.into_iter().find(|kind| data.starts_with(kind.name().as_bytes()))?;
            data.drain(..=memchr::memchr(0, &data)?);
            Some(Object { kind, data: data.into() })
        };
        parse().ok_or_else(|| damaged(&format!("the object {id}")))
    }

    async fn unpack(&self, pack: usize, mut offset: u64) -> Result<Object> {
        let fault = || damaged(&self.paths[pack + 1]);
        let keep = |offset, kind, data: Vec<u8>| {
            self.make_room(data.len() + 64);
            let object = Object { kind, data: data.into() };
            self.unpacked.borrow_mut().insert((pack, offset), object.clone());
            object
        };
        let (mut deltas, mut held) = (Vec::new(), 0);
        let mut object = loop {
            if let Some(object) = self.unpacked.borrow().get(&(pack, offset)) {
                break object.clone();
            }
            // The checksum at the end of the pack leaves room to read this far.
            let head = self.bytes::<29>(pack + 1, offset).await?;
            let (form, mut rest) = (head[0] >> 4 & 7, &head[1..]);
            let size = u64::from(head[0] & 15)
                | if head[0] < 0x80 { 0 } else { low_first_number(&mut rest).ok_or_else(fault)? << 4 };
            let base = match form {
                6 => high_first_number(&mut rest).and_then(|back| offset.checked_sub(back)),
                7 => self.offset(pack, rest.split_off(..20).and_then(Id::from_start).ok_or_else(fault)?).await?,
                _ => None,
            };
            held += size;
            if held > MAX_HELD_BYTES as u64 {
                return Err(Failure::too_large("an object of the repository"));
            }
            let data = self.inflate(pack + 1, offset + (head.len() - rest.len()) as u64, size as usize).await?;
            match base {
                None if (1..=4).contains(&form) => break keep(offset, Kind::ALL[usize::from(form) - 1], data),
                Some(base) if deltas.len() < MAX_DELTAS => deltas.push((std::mem::replace(&mut offset, base), data)),
                _ => return Err(fault()),
            }
        };
        for (offset, delta) in deltas.into_iter().rev() {
            object = keep(offset, object.kind, apply_delta(&object.data, &delta).ok_or_else(fault)?);
        }
        Ok(object)
    }

    async fn inflate(&self, file: usize, mut at: u64, size: usize) -> Result<Vec<u8>> {
        let (mut data, mut filled, mut inflater) = (vec![0; size], 0, Box::<DecompressorOxide>::default());
        let flags = inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER
            | inflate_flags::TINFL_FLAG_HAS_MORE_INPUT
            | inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        loop {
            let (window, within) = self.window(file, at).await?;
            let (status, read, written) = decompress(&mut inflater, &window[within..], &mut data, filled, flags);
            (at, filled) = (at + read as u64, filled + written);
            match status {
                TINFLStatus::Done if filled == size => return Ok(data),
                TINFLStatus::NeedsMoreInput | TINFLStatus::HasMoreOutput if read > 0 => {}
                _ => return Err(damaged(&self.paths[file])),
            }
        }
    }

    /// Ids among which are the nearest on each side of `id`, and how many objects are packed.
    async fn neighbours(&self, id: Id) -> Result<(BTreeSet<String>, u64)> {
        let first = id.0[0];
        if !self.loose.borrow().contains_key(&first) {
            let names = self.files.names(&format!("{}/{first:02x}", self.dir)).await.unwrap_or_default();
            self.loose.borrow_mut().insert(first, names.iter().map(|(name, _)| format!("{first:02x}{name}")).collect());
        }
        let (mut ids, mut total) = (self.loose.borrow()[&first].clone(), 0);
        for pack in (0..self.paths.len()).step_by(2) {
            let (position, count) = self.position(pack, id).await?;
            total += count;
            for position in position.saturating_sub(1)..count.min(position + 2) {
                ids.insert(self.id_at(pack, position).await?.to_string());
            }
        }
        Ok((ids, total))
    }

    pub async fn with_prefix(&self, prefix: &str) -> Result<Option<Id>> {
        let Some(lowest) = Id::parse(&format!("{prefix:0<40}")).filter(|_| prefix.len() >= 4) else { return Ok(None) };
        let mut ids = self.neighbours(lowest).await?.0.into_iter().filter(|id| id.starts_with(prefix));
        let id = ids.next().and_then(|id| Id::parse(&id));
        if ids.next().is_some() { Err(format!("short object ID {prefix} is ambiguous").into()) } else { Ok(id) }
    }

    /// The shortest start of `id` that is its alone, and no shorter than suits the repository's size.
    pub async fn short(&self, id: Id) -> Result<String> {
        let (hex, (others, total)) = (id.to_string(), self.neighbours(id).await?);
        let shared = others
            .iter()
            .filter_map(|other| other.bytes().zip(hex.bytes()).position(|(a, b)| a != b))
            .max()
            .unwrap_or(0);
        let usual = (64 - total.leading_zeros()).div_ceil(2).max(7) as usize;
        Ok(hex[..self.digits.get().unwrap_or(usual).max(shared + 1).clamp(4, 40)].into())
    }
}

fn low_first_number(rest: &mut &[u8]) -> Option<u64> {
    let length = rest.iter().take(8).position(|byte| *byte < 0x80)? + 1;
    Some(rest.split_off(..length)?.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}

pub fn high_first_number(rest: &mut &[u8]) -> Option<u64> {
    let length = rest.iter().take(8).position(|byte| *byte < 0x80)? + 1;
    Some(rest.split_off(..length)?.iter().fold(0, |above, byte| (above << 7 | u64::from(byte & 0x7f)) + 1) - 1)
}

fn apply_delta(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    low_first_number(&mut delta).filter(|size| *size == base.len() as u64)?;
    let size = low_first_number(&mut delta).filter(|size| *size <= MAX_HELD_BYTES as u64)? as usize;
    let mut result = Vec::with_capacity(size);
    while let Some(&step) = delta.split_off_first() {
        let mut field = |bits: std::ops::Range<u8>| {
            let mut present = bits.enumerate().filter(|(_, bit)| step >> bit & 1 == 1);
            present.try_fold(0, |value, (place, _)| Some(value | usize::from(*delta.split_off_first()?) << (8 * place)))
        };
        let piece = if step >= 0x80 {
            let (start, length) = (field(0..4)?, field(4..7)?);
            base.get(start..)?.get(..if length == 0 { 1 << 16 } else { length })?
        } else {
            delta.split_off(..usize::from(step))?
        };
        result.extend_from_slice(Some(piece).filter(|piece| result.len() + piece.len() <= size)?);
    }
    (result.len() == size).then_some(result)
}
