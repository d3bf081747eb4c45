//! The links of a tree: to the project's own folders, and from each `.bin` to a command.

use std::collections::{BTreeMap, BTreeSet};

use crate::location;
use crate::package;
use crate::tree::Tree;

/// The package `esbuild` only starts a native program, and the shell has a command that stands in for it.
pub const OWN_COMMAND: &str = "esbuild";

pub fn of(tree: &Tree, wanted: &BTreeSet<&str>, with_commands: bool) -> BTreeMap<String, String> {
    let mut links = BTreeMap::new();
    let mut nodes: Vec<_> = tree.installed().filter(|(location, _)| wanted.contains(location)).collect();
    // Of two commands with one name, that of a direct dependency wins.
    nodes.sort_by_key(|(location, _)| {
        !location::split(location)
            .is_some_and(|(holder, name)| tree.get(holder).is_some_and(|node| node.edges.contains_key(name)))
    });
    for (location, node) in nodes {
        links.extend(node.link.clone().map(|target| (location.to_string(), target)));
        let Some((holder, _)) = location::split(location).filter(|_| with_commands && node.package.name != OWN_COMMAND)
        else {
            continue;
        };
        for (command, file) in package::bins(&node.package.name, &node.package.entry) {
            let target = location::join(node.link.as_deref().unwrap_or(location), &file);
            links.entry(location::child(holder, &format!(".bin/{command}"))).or_insert(target);
        }
    }
    links
}
