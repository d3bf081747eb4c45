//! Clean absolute paths, such as `/workspace/a/b.txt`.

use std::collections::BTreeMap;

use deskhand_process::{ROOT, TMP, absolute};
use unicode_normalization::UnicodeNormalization;

pub fn parent(path: &str) -> &str {
    match path.rfind('/') {
        Some(slash) if slash > 0 => &path[..slash],
        _ => "/",
    }
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn join(dir: &str, name: &str) -> String {
    format!("{}/{name}", dir.trim_end_matches('/'))
}

/// The extension in lower case, or nothing.
pub fn extension(path: &str) -> String {
    name(path).rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
}

/// Whether `path` is below `dir`.
pub fn is_under(path: &str, dir: &str) -> bool {
    path.strip_prefix(dir.trim_end_matches('/')).is_some_and(|rest| rest.len() > 1 && rest.starts_with('/'))
}

/// The directories above `path`, nearest first, without `/`.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |path| Some(parent(path))).take_while(|path| *path != "/")
}

/// The absolute form of a path that a user or a model gave.
pub fn from_project(path: &str) -> String {
    absolute(ROOT, path)
}

/// The form that users and models are shown: relative to the project, if it is in it.
pub fn display(path: &str) -> &str {
    in_project(path).unwrap_or(path)
}

/// The way from the directory `from` to `to`, such as `../b/c`.
pub(crate) fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| path.split('/').filter(|name| !name.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let names = [&vec![".."; from.len() - shared], &to[shared..]].concat();
    if names.is_empty() { ".".into() } else { names.join("/") }
}

pub(crate) fn in_project(path: &str) -> Option<&str> {
    if path == ROOT { Some("") } else { path.strip_prefix(ROOT)?.strip_prefix('/') }
}

pub(crate) fn is_mount(path: &str) -> bool {
    ["/", ROOT, TMP].contains(&path)
}

/// The form under which a disk that ignores case finds a name. macOS also ignores how an accent is composed.
pub(crate) fn fold(path: &str) -> String {
    if path.is_ascii() { path.to_ascii_lowercase() } else { path.to_lowercase().nfc().collect() }
}

pub(crate) fn below<'a, T>(
    map: &'a BTreeMap<String, T>,
    dir: &str,
) -> impl Iterator<Item = (&'a String, &'a T)> + use<'a, T> {
    // `0` is the character after `/`.
    map.range(format!("{dir}/")..format!("{dir}0"))
}
