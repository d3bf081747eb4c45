//! A location is a package's path from the project's root, as in a lock file. The root's own is empty.

pub const MODULES: &str = "node_modules";

/// Where `name` goes in the `node_modules` of `holder`.
pub fn child(holder: &str, name: &str) -> String {
    if holder.is_empty() { format!("{MODULES}/{name}") } else { format!("{holder}/{MODULES}/{name}") }
}

/// The holder and name of a package in a `node_modules`. A folder of the user's own has none.
pub fn split(location: &str) -> Option<(&str, &str)> {
    location.rsplit_once("/node_modules/").or_else(|| Some(("", location.strip_prefix("node_modules/")?)))
}

pub fn is_local(location: &str) -> bool {
    split(location).is_none()
}

pub fn is_outside(location: &str) -> bool {
    location == ".." || location.starts_with("../") || location.starts_with('/')
}

/// The next place in whose `node_modules` Node would look.
pub fn above(location: &str) -> Option<&str> {
    match split(location) {
        Some((holder, _)) => Some(holder),
        None if location.is_empty() || is_outside(location) => None,
        None => Some(location.rsplit_once('/').map_or("", |(parent, _)| parent)),
    }
}

/// The location itself, and then each place above it.
pub fn ancestry(location: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(location), |location| above(location))
}

pub fn is_within(location: &str, holder: &str) -> bool {
    holder.is_empty() || location.strip_prefix(holder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn depth(location: &str) -> usize {
    location.matches("node_modules/").count()
}

/// Keeps any `..` that leads out of the root. An absolute path stays as it is.
pub fn join(folder: &str, path: &str) -> String {
    if path.starts_with('/') {
        return deskhand_shell_kit::system::absolute("/", path);
    }
    let mut names: Vec<&str> = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            name => names.push(name),
        }
    }
    names.join("/")
}

/// The way from one folder to another. Both are absolute, or both are locations.
pub fn relative(from: &str, to: &str) -> String {
    let names = |path| str::split(path, '/').filter(|name| !name.is_empty());
    let shared = names(from).zip(names(to)).take_while(|(from, to)| from == to).count();
    names(from).skip(shared).map(|_| "..").chain(names(to).skip(shared)).collect::<Vec<_>>().join("/")
}
