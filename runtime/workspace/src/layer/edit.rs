//! Writing in the layer. The caller has resolved each path, and checked that it may be changed.

use deskhand_process::{FileError, TMP};

use super::items::{Changes, Item, Kind, Source};
use super::top;
use crate::store::SCRATCH_MS;
use crate::{Actor, Workspace, path};

impl Workspace {
    pub(crate) fn write_in_layer(&self, actor: &Actor, path: &str, bytes: &[u8]) -> Result<(), FileError> {
        let content = self.layer.borrow_mut().put(bytes)?;
        self.change_layer(self.setting(path, Some(Kind::File(content)))).inspect(|()| actor.note_written(path))
    }

    pub(crate) async fn append_in_layer(&self, actor: &Actor, path: String, bytes: &[u8]) -> Result<(), FileError> {
        if let Some(Kind::File(_)) = self.place(&path).kind {
            let appended = self.layer.borrow_mut().append(path.clone(), bytes, self.clock.now_ms());
            return appended.inspect(|()| actor.note_written(&path));
        }
        self.check_not_private(actor, &path)?;
        self.write_in_layer(actor, &path, &[&self.read_in_layer(&path, None).await?, bytes].concat())
    }

    /// `dirs` are new, and each is in the one before.
    pub(crate) fn make_dirs_in_layer(&self, dirs: &[&str]) -> Result<(), FileError> {
        let Some((outermost, inner)) = dirs.split_first() else { return Ok(()) };
        let (empty, ms) = (Kind::Dir(Some(Source::Nothing)), self.clock.now_ms());
        let mut changes = self.setting(outermost, Some(empty.clone()));
        changes.extend(inner.iter().map(|dir| (dir.to_string(), Some(Item::new(empty.clone(), ms)))));
        self.change_layer(changes)
    }

    pub(crate) async fn remove_in_layer(&self, actor: &Actor, path: &str) -> Result<(), FileError> {
        self.change_layer(self.removing(path).await).inspect(|()| actor.note_written(path))
    }

    /// Only what was written in the layer has a time of its own.
    pub(crate) fn set_modified_in_layer(&self, path: String, ms: u64) -> Result<(), FileError> {
        let item = self.layer.borrow().items().0.get(&path).cloned();
        item.map_or(Ok(()), |item| self.change_layer(vec![(path, Some(Item { ms, ..item }))]))
    }

    /// Makes the layer durable, and reclaims space. Failures are ignored: the next write reports a full disk.
    pub(crate) async fn save_layer(&self) {
        let _ = self.layer.borrow_mut().flush();
        if !self.layer.borrow().is_due_for_tidying() {
            return;
        }
        let now_ms = self.clock.now_ms();
        let old = |(top, item): (&String, &Item)| (item.ms + SCRATCH_MS < now_ms).then(|| top.clone());
        let old: Vec<_> = self.layer.borrow().items().tops().filter_map(old).collect();
        for top in old {
            let is_orphan = self.has_home(&top).await == Ok(false) && !self.is_drafted(path::parent(&top));
            if is_orphan || path::is_under(&top, TMP) {
                let _ = self.change_layer(self.setting(&top, None));
            }
        }
        let _ = self.layer.borrow_mut().tidy(now_ms);
    }

    /// The changes that leave nothing on view at `path`.
    pub(super) async fn removing(&self, path: &str) -> Changes {
        let beneath = if top(path) == Some(path) {
            Source::Disk(path.into())
        } else {
            let dir = path::parent(path);
            self.place(dir).source.join(&path[dir.len()..])
        };
        // What cannot be looked at is hidden too: removing it is how a damaged package is got rid of.
        let needs_hiding = self.lookup_in_source(&beneath, 0).await != Ok(None);
        self.setting(path, needs_hiding.then_some(Kind::Gone))
    }

    pub(super) fn setting(&self, path: &str, kind: Option<Kind>) -> Changes {
        let ms = self.clock.now_ms();
        self.layer.borrow().items().replacing(path, kind.map(|kind| Item::new(kind, ms)), ms)
    }

    pub(super) fn change_layer(&self, mut changes: Changes) -> Result<(), FileError> {
        let mut layer = self.layer.borrow_mut();
        changes.retain(|(path, item)| item.is_some() || layer.items().0.contains_key(path));
        layer.change(changes, self.clock.now_ms())
    }
}
