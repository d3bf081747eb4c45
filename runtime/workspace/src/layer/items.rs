//! What the layer has at each path. These types are a stored format.

use std::collections::BTreeMap;

use deskhand_process::absolute;
use serde::{Deserialize, Serialize};

use super::top;
use crate::path;
use crate::state::Content;

/// As on Unix, a path may cross only so many links, which ends any walk that goes round them.
pub const MAX_LINKS: usize = 8;

/// What shows at a path, and below it, wherever the layer has no item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    Nothing,
    /// A path in the user's folder. It differs from the item's own after a move.
    Disk(String),
    /// `inner` is empty for the package itself, or else starts with a slash.
    Package {
        integrity: String,
        inner: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// With `None`, it carries on the source of the directory above.
    Dir(Option<Source>),
    File(Content),
    /// The target is relative to the link's directory, so that a project can move.
    Link(String),
    /// Hides what the source has here.
    Gone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub kind: Kind,
    pub ms: u64,
    /// On an outermost `node_modules`: the way from it to the root whose snapshot fills it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
}

/// Items to set or clear, in order.
pub type Changes = Vec<(String, Option<Item>)>;

/// Each directory between an item and its outermost `node_modules` is an item too.
#[derive(Clone, Default)]
pub struct Items(pub BTreeMap<String, Item>);

/// What the items say of one path.
pub struct Place {
    /// Its own item, if it has one.
    pub kind: Option<Kind>,
    pub source: Source,
    /// The time of the nearest item that gives it content.
    pub ms: u64,
}

impl Source {
    /// `rest` is empty, or starts with a slash.
    pub fn join(&self, rest: &str) -> Self {
        match self {
            Self::Nothing => Self::Nothing,
            Self::Disk(dir) => Self::Disk([dir, rest].concat()),
            Self::Package { integrity, inner } => {
                Self::Package { integrity: integrity.clone(), inner: [inner, rest].concat() }
            }
        }
    }
}

impl Item {
    pub fn new(kind: Kind, ms: u64) -> Self {
        Self { kind, ms, root: None }
    }

    /// The cached package that it shows, in whole or in part.
    pub fn integrity(&self) -> Option<&String> {
        if let Kind::Dir(Some(Source::Package { integrity, .. })) = &self.kind { Some(integrity) } else { None }
    }
}

impl Items {
    /// Crosses no link: nothing is below one.
    pub fn place(&self, path: &str) -> Place {
        let (mut source, mut start, mut ms, mut own) = (None, 0, 0, None);
        for (step, item) in self.along(path) {
            match &item.kind {
                Kind::Dir(None) => {}
                Kind::Dir(Some(given)) => (source, start, ms) = (Some(given), step.len(), item.ms),
                _ => (source, ms) = (Some(&Source::Nothing), item.ms),
            }
            own = (step.len() == path.len()).then_some(item);
        }
        Place {
            kind: own.map(|item| item.kind.clone()),
            source: source.map_or_else(|| Source::Disk(path.into()), |source| source.join(&path[start..])),
            ms: own.map_or(ms, |item| item.ms),
        }
    }

    /// The first link on the way to `path`, and where `path` leads through it.
    pub fn cross_link<'a>(&self, path: &'a str) -> Option<(&'a str, String)> {
        self.along(path).find_map(|(step, item)| {
            let Kind::Link(target) = &item.kind else { return None };
            Some((step, absolute(path::parent(step), &[target, &path[step.len()..]].concat())))
        })
    }

    /// The item at `path`, and all below it.
    pub fn tree<'a>(&'a self, path: &str) -> impl Iterator<Item = (&'a String, &'a Item)> + use<'a> {
        self.0.get_key_value(path).into_iter().chain(path::below(&self.0, path))
    }

    /// Each outermost `node_modules`.
    pub fn tops(&self) -> impl Iterator<Item = (&String, &Item)> {
        self.0.iter().filter(|(path, _)| top(path) == Some(path))
    }

    /// The changes that leave `item` at `path`, and nothing below it.
    pub fn replacing(&self, path: &str, item: Option<Item>, ms: u64) -> Changes {
        let missing = dirs_above(path).filter(|dir| item.is_some() && !self.0.contains_key(*dir));
        let mut changes: Changes = missing.map(|dir| (dir.into(), Some(Item::new(Kind::Dir(None), ms)))).collect();
        changes.extend(path::below(&self.0, path).map(|(path, _)| (path.clone(), None)));
        changes.push((path.into(), item));
        changes
    }

    /// The items from the outermost `node_modules` down to `path`, as far as they go.
    fn along<'a, 'b>(&'a self, path: &'b str) -> impl Iterator<Item = (&'b str, &'a Item)> {
        let start = top(path).map_or(usize::MAX, str::len);
        let ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
        ends.filter(move |end| *end >= start).map_while(|end| Some((&path[..end], self.0.get(&path[..end])?)))
    }
}

/// The directories above `path` that are in the layer, nearest first.
pub fn dirs_above(path: &str) -> impl Iterator<Item = &str> {
    let start = top(path).map_or(usize::MAX, str::len);
    path::ancestors(path).take_while(move |dir| dir.len() >= start)
}
