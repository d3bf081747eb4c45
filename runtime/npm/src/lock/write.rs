//! A tree as a lock file, key for key in the order that npm writes.

use super::nested;
use crate::json::{Json, collate};
use crate::location;
use crate::package::Kind;
use crate::project::Project;
use crate::spec::Spec;
use crate::tree::Tree;

const FIRST_KEYS: [&str; 8] =
    ["name", "version", "lockfileVersion", "resolved", "integrity", "requires", "packages", "dependencies"];

pub fn document(tree: &Tree, project: &Project, has_nested: bool, has_addresses: bool) -> Json {
    let mut packages = packages(tree, &project.starts(), has_addresses);
    project.root().json.get("name").text().inspect(|name| packages.member("").set("name", *name));
    let mut document = Json::object();
    if let Some(root) = tree.get("") {
        document.set("name", root.package.name.as_str());
        root.package.entry.get("version").text().inspect(|version| document.set("version", *version));
    }
    document.set("lockfileVersion", Json::Number(if has_nested { 2 } else { 3 }.into()));
    document.set("requires", true);
    if has_nested {
        document.set("dependencies", nested::section(tree, &packages));
    }
    document.set("packages", packages);
    sort(&mut document);
    document
}

fn packages(tree: &Tree, starts: &[&str], has_addresses: bool) -> Json {
    let without = |skips: fn(Kind) -> bool| tree.reach(starts, |edge, _, _| !skips(edge.kind));
    let without_dev = without(|kind| kind == Kind::Dev);
    let without_optional = without(Kind::is_optional);
    let without_either = without(|kind| kind == Kind::Dev || kind.is_optional());
    let without_peers = without(Kind::is_peer);
    let entries = tree.iter().map(|(location, node)| {
        if let Some(target) = &node.link {
            return (location, Json::from_iter([("resolved", Json::from(target.as_str())), ("link", true.into())]));
        }
        let mut entry = node.package.entry.clone();
        if !location.is_empty() && node.package.name != folder_name(location) {
            entry.set("name", node.package.name.as_str());
        }
        if !has_addresses && is_from_registry(tree, location) {
            entry.remove("resolved");
        }
        let (is_dev, is_optional) = (!without_dev.contains(location), !without_optional.contains(location));
        let flags = [
            ("dev", is_dev),
            ("optional", is_optional),
            ("devOptional", !is_dev && !is_optional && !without_either.contains(location)),
            ("peer", !without_peers.contains(location)),
            ("inBundle", node.is_bundled),
        ];
        flags.into_iter().filter(|(_, is_set)| *is_set).for_each(|(flag, _)| entry.set(flag, true));
        (location, entry)
    });
    entries.collect()
}

fn is_from_registry(tree: &Tree, location: &str) -> bool {
    location::split(location).is_some_and(|(holder, name)| {
        tree.edges_to(holder, name).all(|(_, edge)| matches!(edge.spec, Spec::Registry { .. }))
    })
}

/// The name that a package at this location would be taken to have.
fn folder_name(location: &str) -> &str {
    let mut starts = location.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
    let (last, before) = (starts.next().unwrap_or(0), starts.next());
    let plain = &location[before.filter(|start| location[*start..].starts_with('@')).unwrap_or(last)..];
    location::split(location).map_or(plain, |(_, name)| name)
}

fn sort(json: &mut Json) {
    let Json::Object(object) = json else { return };
    object.values_mut().for_each(sort);
    let rank = |key: &str, value: &Json| {
        (value.is_object(), FIRST_KEYS.iter().position(|first| *first == key).unwrap_or(usize::MAX))
    };
    object.sort_by(|left, ours, right, theirs| {
        rank(left, ours).cmp(&rank(right, theirs)).then_with(|| collate(left, right))
    });
}
