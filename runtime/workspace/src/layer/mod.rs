//! The packages layer: everything at or below a directory named `node_modules`.
//!
//! It lies over the disk's own `node_modules`, which it never changes, and takes no part in the draft or the journal.

mod contents;
mod edit;
mod install;
mod items;
mod moves;
mod storage;
mod view;

pub(crate) use contents::MAX_PATH_BYTES;
pub(crate) use storage::Layer;

const NODE_MODULES: &str = "node_modules";

/// The outermost `node_modules` that `path` is, or is in.
pub(crate) fn top(path: &str) -> Option<&str> {
    let mut ends = path.match_indices("/node_modules").map(|(at, name)| at + name.len());
    ends.find(|end| matches!(path.as_bytes().get(*end), None | Some(b'/'))).map(|end| &path[..end])
}

/// Whether this absolute path belongs to the layer.
pub fn is_in_packages(path: &str) -> bool {
    top(path).is_some()
}

/// Whether a disk that ignores case would take `name` for `node_modules`, and how the layer spells it.
pub(crate) fn spelling(name: &str) -> Option<&'static str> {
    name.eq_ignore_ascii_case(NODE_MODULES).then_some(NODE_MODULES)
}
