//! What an installer asks for: the cache, and reading and switching a project's snapshot.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_process::{FileError, FileErrorKind, FileReply, PackageOp, ROOT, Snapshot, absolute};

use super::contents::MAX_PATH_BYTES;
use super::items::{Changes, Item, Kind, Source, dirs_above};
use super::{Layer, NODE_MODULES, is_in_packages, top};
use crate::{Workspace, path};

/// Packages and links by absolute path.
type Placed = BTreeMap<String, Kind>;

impl Workspace {
    pub(crate) async fn packages(&self, op: PackageOp) -> Result<FileReply, FileError> {
        let ms = self.clock.now_ms();
        match op {
            PackageOp::Cached(integrities) => {
                let mut layer = self.layer.borrow_mut();
                Ok(FileReply::Cached(integrities.iter().map(|integrity| layer.claim(integrity, ms)).collect()))
            }
            PackageOp::Store(package) => {
                self.check_writable(&path::join(ROOT, NODE_MODULES))?;
                self.layer.borrow_mut().store(package, ms).map(|()| FileReply::Done)
            }
            PackageOp::Snapshot { root } => self.snapshot(&self.resolve(&root).await?).await.map(FileReply::Snapshot),
            PackageOp::Switch { root, snapshot, is_clean } => {
                let _writing = self.writing.lock().await;
                self.switch(&self.resolve(&root).await?, snapshot, is_clean).await.map(|()| FileReply::Done)
            }
        }
    }

    async fn snapshot(&self, root: &str) -> Result<Snapshot, FileError> {
        let mut snapshot = Snapshot::default();
        for top in self.tops_of(root) {
            if !self.has_home(&top).await? {
                continue;
            }
            let layer = self.layer.borrow();
            for (place, item) in layer.items().tree(&top).filter(|(place, item)| is_placed(&layer, place, item)) {
                let key = path::relative(root, place);
                if let Kind::Link(target) = &item.kind {
                    snapshot.links.insert(key, path::relative(root, &absolute(path::parent(place), target)));
                } else if let Some(integrity) = item.integrity() {
                    snapshot.packages.insert(key, integrity.clone());
                }
            }
        }
        snapshot.hides_disk = self.place(&path::join(root, NODE_MODULES)).source == Source::Nothing;
        Ok(snapshot)
    }

    async fn switch(&self, root: &str, snapshot: Snapshot, is_clean: bool) -> Result<(), FileError> {
        if is_in_packages(root) {
            return Err(invalid("Nothing can be installed from inside node_modules. Go to the project's directory"));
        }
        let own_top = path::join(root, NODE_MODULES);
        self.check_top(&own_top).await?;
        let hides_disk = snapshot.hides_disk;
        let wanted = self.placed(root, snapshot).await?;
        let mut tops: BTreeSet<_> = wanted.keys().filter_map(|place| top(place).map(String::from)).collect();
        for top in &tops {
            self.check_top(top).await?;
        }
        tops.extend(self.tops_of(root).into_iter().chain([own_top]));
        let (mut layer, ms) = (self.layer.borrow_mut(), self.clock.now_ms());
        let switch = Switch { layer: &layer, root, wanted: &wanted, hides_disk, is_clean, ms };
        let changes = tops.iter().flat_map(|top| switch.changes(top)).collect();
        // The packages must be safe before any record names them.
        layer.flush()?;
        layer.change(changes, ms)?;
        layer.flush()
    }

    async fn placed(&self, root: &str, snapshot: Snapshot) -> Result<Placed, FileError> {
        let mut placed = Placed::new();
        for (key, integrity) in snapshot.packages {
            if !self.layer.borrow_mut().claim(&integrity, self.clock.now_ms()) {
                let message = format!("The package for {key} is not in the cache. Install again");
                return Err(FileError::new(FileErrorKind::NotFound, message));
            }
            let source = Source::Package { integrity, inner: String::new() };
            placed.insert(self.spell(absolute(root, &key)).await?, Kind::Dir(Some(source)));
        }
        for (key, target) in snapshot.links {
            let place = self.spell(absolute(root, &key)).await?;
            let target = path::relative(path::parent(&place), &absolute(root, &target));
            placed.insert(place, Kind::Link(target));
        }
        for place in placed.keys() {
            let is_below_link = dirs_above(place).any(|dir| matches!(placed.get(dir), Some(Kind::Link(_))));
            if is_below_link || top(place).is_none_or(|top| top == place) || place.len() > MAX_PATH_BYTES {
                let place = path::display(place);
                return Err(invalid(&format!("{place} is no place for a package. Check the names in the lock file")));
            }
        }
        Ok(placed)
    }

    async fn check_top(&self, top: &str) -> Result<(), FileError> {
        self.check_writable(top)?;
        let message = format!("There is no directory {} to install in", path::parent(top));
        if self.has_home(top).await? { Ok(()) } else { Err(FileError::new(FileErrorKind::NotFound, message)) }
    }

    /// Each outermost `node_modules` that the snapshot of `root` fills.
    fn tops_of(&self, root: &str) -> Vec<String> {
        let layer = self.layer.borrow();
        let is_owned = |top: &str, item: &Item| item.root.as_ref().is_some_and(|way| absolute(top, way) == root);
        layer.items().tops().filter(|(top, item)| is_owned(top, item)).map(|(top, _)| top.clone()).collect()
    }
}

/// Whether the item is a link, or a package that needs no installing again.
fn is_placed(layer: &Layer, place: &str, item: &Item) -> bool {
    match &item.kind {
        Kind::Link(_) => true,
        Kind::Dir(Some(Source::Package { integrity, inner })) => {
            let manifest = layer.items().0.get(&path::join(place, "package.json"));
            inner.is_empty() && layer.has(integrity) && manifest.is_none_or(|item| item.kind != Kind::Gone)
        }
        _ => false,
    }
}

struct Switch<'a> {
    layer: &'a Layer,
    root: &'a str,
    wanted: &'a Placed,
    hides_disk: bool,
    is_clean: bool,
    ms: u64,
}

impl Switch<'_> {
    fn changes(&self, top: &str) -> Changes {
        let (old, new) = (self.layer.items(), self.items(top));
        let gone = old.tree(top).filter(|(path, _)| !new.contains_key(*path)).map(|(path, _)| (path.clone(), None));
        let mut changes: Changes = gone.collect();
        let changed = new.into_iter().filter(|(path, item)| old.0.get(path) != Some(item));
        changes.extend(changed.map(|(path, item)| (path, Some(item))));
        changes
    }

    /// All that is to be at and below one outermost `node_modules`.
    fn items(&self, top: &str) -> BTreeMap<String, Item> {
        let old = &self.layer.items().0;
        let kept = path::below(old, top).filter(|(path, item)| self.keeps(path, item));
        let mut items: BTreeMap<_, _> = kept.map(|(path, item)| (path.clone(), item.clone())).collect();
        for (place, kind) in path::below(self.wanted, top) {
            items.entry(place.clone()).or_insert_with(|| Item::new(kind.clone(), self.ms));
        }
        for path in items.keys().cloned().collect::<Vec<_>>() {
            for dir in dirs_above(&path).filter(|dir| *dir != top) {
                let item = items.entry(dir.into()).or_insert_with(|| Item::new(Kind::Dir(None), self.ms));
                if !matches!(item.kind, Kind::Dir(_)) {
                    item.kind = Kind::Dir(Some(Source::Nothing));
                }
            }
        }
        let kind = match old.get(top).map(|item| &item.kind) {
            _ if self.hides_disk && items.is_empty() => Kind::Gone,
            _ if self.hides_disk => Kind::Dir(Some(Source::Nothing)),
            Some(moved @ Kind::Dir(Some(Source::Disk(_)))) => moved.clone(),
            _ if items.is_empty() => return items,
            _ => Kind::Dir(None),
        };
        items.insert(top.into(), Item { kind, ms: self.ms, root: Some(path::relative(top, self.root)) });
        items
    }

    /// An item shares the fate of the nearest package or link, old or new, that it is in.
    fn keeps(&self, path: &str, item: &Item) -> bool {
        if self.is_clean || item.kind == Kind::Dir(None) {
            return false;
        }
        let items = &self.layer.items().0;
        let stays = |place: &str| match (items.get(place), self.wanted.get(place)) {
            (Some(old), Some(new)) => Some(old.kind == *new && is_placed(self.layer, place, old)),
            (None, Some(_)) => Some(false),
            (old, None) => {
                old.is_some_and(|old| old.integrity().is_some() || matches!(old.kind, Kind::Link(_))).then_some(false)
            }
        };
        let is_below_link = dirs_above(path).any(|dir| matches!(self.wanted.get(dir), Some(Kind::Link(_))));
        !is_below_link && [path].into_iter().chain(dirs_above(path)).find_map(stays).unwrap_or(true)
    }
}

fn invalid(message: &str) -> FileError {
    FileError::new(FileErrorKind::InvalidName, message)
}
