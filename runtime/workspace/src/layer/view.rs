//! Reading the layer. Paths are resolved, so none crosses a link.

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_process::{FileError, FileErrorKind, Stat};

use super::items::{Kind, MAX_LINKS, Place, Source};
use super::{NODE_MODULES, top};
use crate::folder::DIR;
use crate::{Workspace, path};

impl Workspace {
    /// Follows the links in a clean path. With `keeps_last`, a link at its end is left.
    pub(crate) async fn follow_links(&self, mut path: String, keeps_last: bool) -> Result<String, FileError> {
        for _ in 0..=MAX_LINKS {
            path = self.spell(path).await?;
            let crossed = self.layer.borrow().items().cross_link(&path);
            match crossed {
                Some((link, next)) if !(keeps_last && link == path) && self.has_home(link).await? => path = next,
                _ => return Ok(path),
            }
        }
        Err(FileError::new(FileErrorKind::Other, "Too many levels of symbolic links"))
    }

    /// A link is described, not followed.
    pub(crate) async fn lookup_in_layer(&self, path: &str) -> Result<Option<Stat>, FileError> {
        if !self.has_home(path).await? {
            return Ok(None);
        }
        let Place { kind, source, ms } = self.place(path);
        let file = |size, mode| Some(Stat { is_dir: false, size, modified_ms: ms, mode });
        match kind {
            Some(Kind::Dir(_)) => Ok(Some(Stat { modified_ms: ms, ..DIR })),
            Some(Kind::File(content)) => Ok(file(content.size, 0)),
            Some(Kind::Link(target)) => Ok(file(target.len() as u64, 0o777)),
            Some(Kind::Gone) => Ok(None),
            None => self.lookup_in_source(&source, ms).await,
        }
    }

    pub(super) async fn lookup_in_source(&self, source: &Source, ms: u64) -> Result<Option<Stat>, FileError> {
        match source {
            Source::Nothing => Ok(None),
            Source::Disk(path) => {
                // Finding a module tries many paths in each `node_modules` that might exist. This answers for them all.
                let has_top = self.folder.stat(top(path).unwrap_or(path)).await?.is_some();
                if has_top { self.folder.stat(path).await } else { Ok(None) }
            }
            Source::Package { integrity, inner } => {
                let index = self.layer.borrow_mut().index(integrity)?;
                let file = index.file(inner).map(|file| {
                    let mode = if file.is_executable { 0o755 } else { 0o644 };
                    Stat { is_dir: false, size: file.size, modified_ms: ms, mode }
                });
                Ok(file.or_else(|| index.dir(inner).map(|_| Stat { modified_ms: ms, ..DIR })))
            }
        }
    }

    pub(crate) async fn names_in_layer(&self, dir: &str) -> Result<BTreeMap<String, bool>, FileError> {
        let mut names = match self.place(dir).source {
            Source::Nothing => BTreeMap::new(),
            Source::Disk(dir) => self.folder.list(&dir).await?.names.clone(),
            Source::Package { integrity, inner } => {
                let index = self.layer.borrow_mut().index(&integrity)?;
                index.dir(&inner).into_iter().flatten().map(|(name, file)| (name.clone(), file.is_none())).collect()
            }
        };
        let layer = self.layer.borrow();
        let children = path::below(&layer.items().0, dir).filter(|(child, _)| path::parent(child) == dir);
        children.for_each(|(child, item)| lay_over(&mut names, path::name(child), &item.kind));
        Ok(names)
    }

    /// Corrects the names of a directory outside the layer by what the layer says of its `node_modules`.
    pub(crate) fn add_layer_name(&self, dir: &str, names: &mut BTreeMap<String, bool>) {
        if let Some(item) = self.layer.borrow().items().0.get(&path::join(dir, NODE_MODULES)) {
            lay_over(names, NODE_MODULES, &item.kind);
        }
    }

    /// Reads a file whole, or a range that is within it.
    pub(crate) async fn read_in_layer(&self, path: &str, range: Option<Range<u64>>) -> Result<Vec<u8>, FileError> {
        let stat = self.existing(path).await?;
        if stat.is_dir {
            return Err(FileErrorKind::IsDir.into());
        }
        let Place { kind, source, .. } = self.place(path);
        match (kind, source, range) {
            (Some(Kind::File(content)), _, range) => self.layer.borrow().get(&content, range.unwrap_or(0..stat.size)),
            (_, Source::Package { integrity, inner }, range) => {
                self.layer.borrow_mut().read(&integrity, &inner, range.unwrap_or(0..stat.size))
            }
            (_, Source::Disk(file), Some(range)) => self.folder.disk.read_range(path::display(&file), range).await,
            (_, Source::Disk(file), None) => self.folder.read(&file).await,
            (_, Source::Nothing, _) => Err(FileErrorKind::NotFound.into()),
        }
    }

    /// A link or a move must not make a private file readable. What came from a registry is no secret of the user's.
    pub(crate) fn is_private_in_layer(&self, path: &str) -> bool {
        let (layer, private) = (self.layer.borrow(), self.private.borrow());
        let steps = std::iter::successors(Some(path.to_string()), |path| Some(layer.items().cross_link(path)?.1));
        let path = steps.take(MAX_LINKS + 1).last().unwrap_or_default();
        match layer.items().place(&path).source {
            Source::Package { .. } => false,
            Source::Disk(origin) => private.covers(&origin) || origin != path && private.covers(&path),
            Source::Nothing => private.covers(&path),
        }
    }

    /// The browser hides modes, so a workspace's own command would never look executable.
    pub(crate) fn is_command_link(&self, path: &str) -> bool {
        path::parent(path).ends_with("/node_modules/.bin") && self.is_link(path)
    }

    pub(super) fn place(&self, path: &str) -> Place {
        self.layer.borrow().items().place(path)
    }

    /// Whether the directory that holds its `node_modules` exists. Deleting that directory leaves the layer as it is,
    /// so that Discard and Undo bring the packages back too.
    pub(super) async fn has_home(&self, path: &str) -> Result<bool, FileError> {
        let home = path::parent(top(path).unwrap_or(path));
        Ok(home != "/" && self.lookup_outside_layer(home).await?.is_some_and(|stat| stat.is_dir))
    }
}

fn lay_over(names: &mut BTreeMap<String, bool>, name: &str, kind: &Kind) {
    match kind {
        Kind::Gone => names.remove(name),
        kind => names.insert(name.into(), matches!(kind, Kind::Dir(_))),
    };
}
