//! Moving within the layer, into it and out of it, and making or moving a directory that holds a `node_modules`.

use deskhand_process::{FileError, FileErrorKind};

use super::items::{Changes, Item, Kind, Place, Source};
use super::{NODE_MODULES, is_in_packages, top};
use crate::{Actor, Workspace, path};

impl Workspace {
    /// At least one end is in the layer. The caller has checked that `from` may replace what is at `to`.
    pub(crate) async fn rename_in_layer(&self, actor: &Actor, from: &str, to: &str) -> Result<(), FileError> {
        let is_dir = self.existing(from).await?.is_dir;
        let has_item = self.place(from).kind.is_some();
        if is_in_packages(from) && is_in_packages(to) && (is_dir || has_item) {
            let mut changes = self.removing(from).await;
            changes.extend(self.mirroring(actor, from, to)?);
            self.change_layer(changes)?;
            [from, to].into_iter().for_each(|path| actor.note_written(path));
            return Ok(());
        }
        if is_dir && is_in_packages(from) || self.is_link(from) {
            return Err(refusal(
                "Only a file can be moved out of node_modules, which is kept in the browser. Copy it with cp -r, or \
                remove it: npm install brings it back from the cache",
            ));
        }
        if is_dir {
            self.copy_tree_into_layer(actor, from, to).await?;
        } else {
            self.copy(actor, from.into(), to.into()).await?;
        }
        self.remove(actor, from.into(), true).await
    }

    /// Gives each directory that is about to be made the `node_modules` of the one that it is moved from, or none.
    ///
    /// Without this, a directory that was deleted and is made again would have its old packages.
    pub(crate) async fn furnish(&self, actor: &Actor, dirs: &[(Option<&str>, &str)]) -> Result<(), FileError> {
        let mut changes = Changes::new();
        for (from, to) in dirs {
            let (from, target) = (from.map(|from| path::join(from, NODE_MODULES)), path::join(to, NODE_MODULES));
            match from {
                Some(from) if self.lookup(&from).await?.is_some() => {
                    changes.extend(self.mirroring(actor, &from, &target)?);
                }
                // Only a directory that the draft deletes can be on the disk.
                _ if self.is_drafted(to) => changes.extend(self.removing(&target).await),
                _ => changes.extend(self.setting(&target, None)),
            }
        }
        self.change_layer(changes)
    }

    /// The changes that show at `to` what is at `from`. No content is copied, not even the disk's.
    fn mirroring(&self, actor: &Actor, from: &str, to: &str) -> Result<Changes, FileError> {
        let layer = self.layer.borrow();
        let Place { kind, source, ms } = layer.items().place(from);
        let kind = kind.filter(|kind| !matches!(kind, Kind::Dir(_))).unwrap_or(Kind::Dir(Some(source)));
        let root = layer.items().0.get(from).and_then(|item| item.root.clone()).filter(|_| top(to) == Some(to));
        let mut changes = layer.items().replacing(to, Some(Item { kind, ms, root }), self.clock.now_ms());
        for (source, item) in layer.items().tree(from) {
            let target = [to, &source[from.len()..]].concat();
            if matches!(item.kind, Kind::File(_)) && !self.private.borrow().covers(&target) {
                self.check_not_private(actor, source)?;
            }
            if source != from {
                changes.push((target, Some(item.clone())));
            }
        }
        Ok(changes)
    }

    async fn copy_tree_into_layer(&self, actor: &Actor, from: &str, to: &str) -> Result<(), FileError> {
        let (empty, ms) = (Kind::Dir(Some(Source::Nothing)), self.clock.now_ms());
        let mut changes = self.setting(to, Some(empty.clone()));
        for (source, is_dir) in self.removable_tree(from.into()).await? {
            let target = [to, &source[from.len()..]].concat();
            let kind = if is_dir {
                empty.clone()
            } else {
                let bytes = self.read(actor, &source).await?;
                Kind::File(self.layer.borrow_mut().put(&bytes)?)
            };
            let packages = path::join(&source, NODE_MODULES);
            if is_dir && self.lookup(&packages).await?.is_some() {
                let mut mirrored = self.mirroring(actor, &packages, &path::join(&target, NODE_MODULES))?;
                mirrored.retain(|(path, _)| path::is_under(path, &target));
                changes.extend(mirrored);
            }
            changes.push((target, Some(Item::new(kind, ms))));
        }
        self.change_layer(changes)
    }

    /// Resolves what is to be removed or moved. A link at the end is itself meant.
    pub(crate) async fn resolve_for_removal(&self, asked: &str) -> Result<String, FileError> {
        let asked = self.spell(path::from_project(asked)).await?;
        let path = self.follow_links(asked.clone(), true).await?;
        // A program that takes a link for a directory, and empties it, would delete the user's own sources.
        if is_in_packages(&asked) && !is_in_packages(&path) && self.lookup(&path).await?.is_some() {
            let real = path::display(&path);
            return Err(refusal(&format!(
                "It is reached through a link in node_modules. If you mean {real}, name that"
            )));
        }
        Ok(path)
    }

    pub(crate) fn is_link(&self, path: &str) -> bool {
        matches!(self.place(path).kind, Some(Kind::Link(_)))
    }
}

fn refusal(message: &str) -> FileError {
    FileError::new(FileErrorKind::Denied, message)
}
