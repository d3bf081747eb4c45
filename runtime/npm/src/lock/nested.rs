//! The `dependencies` section: all of a version 1 file, and a second copy of the facts in version 2.

use crate::json::Json;
use crate::location;
use crate::spec;
use crate::tree::Tree;

/// Entries by location. They lack what that version did not record: commands, peers and platforms.
pub fn flatten(dependencies: &Json) -> Json {
    let mut packages = Json::object();
    let mut waiting = vec![(String::new(), dependencies)];
    while let Some((holder, dependencies)) = waiting.pop() {
        for (name, old) in dependencies.entries() {
            let mut location = location::child(&holder, name);
            let version = old.get("version").text().unwrap_or_default();
            let facts = [
                ("resolved", "resolved"),
                ("integrity", "integrity"),
                ("dependencies", "requires"),
                ("inBundle", "bundled"),
            ];
            let facts = facts.into_iter().map(|(key, old_key)| (key, old.get(old_key).clone()));
            let mut entry: Json = facts.filter(|(_, value)| !value.is_empty()).collect();
            match spec::Spec::parse(name, version, Some("")) {
                spec::Spec::Folder(folder) => {
                    packages.set(
                        &location,
                        Json::from_iter([("resolved", Json::from(folder.as_str())), ("link", true.into())]),
                    );
                    location = folder;
                }
                spec::Spec::Archive(_) | spec::Spec::Git => entry.set("resolved", version),
                _ => {
                    let (real, version) = version.strip_prefix("npm:").map_or((name, version), spec::split);
                    entry.set("name", real);
                    entry.set("version", version);
                }
            }
            packages.set(&location, entry);
            waiting.push((location, old.get("dependencies")));
        }
    }
    packages
}

pub fn section(tree: &Tree, packages: &Json) -> Json {
    let mut root = Json::object();
    for (location, node) in tree.installed() {
        let Some(names) = names_to(tree, location) else { continue };
        let (entry, package) = (packages.get(location), &node.package);
        let old = names.iter().rev().fold(&mut root, |old, name| old.member("dependencies").member(name));
        let is_published = |address: &&str| !address.starts_with("file:") && !spec::is_git(address);
        match (&node.link, package.resolved().filter(|address| !is_published(address))) {
            (Some(target), _) => old.set("version", format!("file:{target}")),
            (None, Some(address)) => old.set("version", address),
            _ if package.name != names[0] => old.set("version", format!("npm:{}", package.id())),
            _ => old.set("version", package.version_text()),
        }
        let edges = &tree.get(node.link.as_deref().unwrap_or(location)).unwrap_or(node).edges;
        let required =
            edges.values().filter(|edge| !edge.kind.is_peer()).map(|edge| (edge.name.as_str(), edge.text.as_str()));
        if !edges.is_empty() {
            old.set("requires", required.collect::<Json>());
        }
        let address = entry.get("resolved").text().filter(is_published).map(Json::from).unwrap_or_default();
        let facts = ["integrity", "dev", "optional", "devOptional", "peer"].map(|key| (key, entry.get(key)));
        for (key, value) in facts.into_iter().chain([("resolved", &address), ("bundled", entry.get("inBundle"))]) {
            if !value.is_empty() {
                old.set(key, value.clone());
            }
        }
    }
    root.remove("dependencies").unwrap_or_else(Json::object)
}

/// From the package outwards. A workspace stands under the name of its link.
fn names_to<'a>(tree: &'a Tree, location: &'a str) -> Option<Vec<&'a str>> {
    let (mut names, mut rest) = (Vec::new(), location);
    while let Some((holder, name)) = location::split(rest) {
        names.push(name);
        rest = holder;
    }
    if !rest.is_empty() {
        names.push(&tree.get(rest)?.package.name);
    }
    Some(names)
}
