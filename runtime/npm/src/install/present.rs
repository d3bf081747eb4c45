//! The packages that are there to be read, whether we installed them or the user did.

use std::collections::BTreeSet;
use std::rc::Rc;

use deskhand_shell_kit::system::Snapshot;
use futures::{StreamExt, stream};

use crate::call::Call;
use crate::json::Json;
use crate::location;
use crate::overrides::Scope;
use crate::package::{self, Kind, Package};
use crate::setup::Setup;
use crate::spec::{self, Spec};
use crate::tree::{Edge, Node, Tree};

const IN_FLIGHT: usize = 64;

pub async fn read(call: &Call<'_>, setup: &Setup, snapshot: &Snapshot) -> Tree {
    let mut tree = setup.folders.clone();
    let mut holders: Vec<String> =
        tree.iter().map(|(folder, _)| folder.into()).filter(|folder: &String| !location::is_outside(folder)).collect();
    while !holders.is_empty() {
        let found = stream::iter(&holders).map(|holder| children(call, holder)).buffered(IN_FLIGHT).concat().await;
        let packages = stream::iter(found).map(|location| package_at(call, location)).buffered(IN_FLIGHT);
        holders.clear();
        for (location, package) in packages.collect::<Vec<_>>().await.into_iter().flatten() {
            tree.insert(&location, setup.policy.node(Rc::new(package), Scope::default()));
            holders.push(location);
        }
    }
    for (location, target) in snapshot.links.iter().filter(|(location, _)| !location.contains("node_modules/.bin/")) {
        if let Some(node) = tree.get(target) {
            tree.insert(location, Node::link_to(target, node.package.clone()));
        }
    }
    setup.policy.spread_scopes(&mut tree);
    tree
}

async fn children(call: &Call<'_>, holder: &str) -> Vec<String> {
    let folders = async |below: &str| {
        let names = call.process.names(&call.project.path(&location::child(holder, below))).await.unwrap_or_default();
        names.into_iter().filter_map(|(name, is_dir)| is_dir.then_some(name)).collect::<Vec<_>>()
    };
    let mut names = folders("").await;
    for scope in names.extract_if(.., |name| name.starts_with('@')).collect::<Vec<_>>() {
        names.extend(folders(&scope).await.iter().map(|name| format!("{scope}/{name}")));
    }
    names.iter().filter(|name| spec::is_valid_name(name)).map(|name| location::child(holder, name)).collect()
}

async fn package_at(call: &Call<'_>, location: String) -> Option<(String, Package)> {
    let manifest =
        Json::parse(&call.process.read(&call.project.path(&format!("{location}/package.json"))).await.ok()?).ok()?;
    let name = manifest.get("name").text().or(location::split(&location).map(|(_, name)| name))?;
    let package = Package::from_manifest(name, &manifest, false);
    Some((location, package))
}

/// Whether the user has installed a command since the links were made. Reading every package would delay each script.
pub async fn has_unlinked_command(call: &Call<'_>, snapshot: &Snapshot) -> bool {
    let mut locations = BTreeSet::new();
    for (folder, member) in &call.project.members {
        for name in member.package().dependencies(true).into_keys().filter(|name| spec::is_valid_name(name)) {
            locations.extend([folder, ""].map(|holder| location::child(holder, name)));
        }
    }
    let found = stream::iter(locations).map(|location| package_at(call, location)).buffered(IN_FLIGHT);
    found.collect::<Vec<_>>().await.into_iter().flatten().any(|(location, package)| {
        let holder = location::split(&location).map_or("", |(holder, _)| holder);
        let is_linked =
            |command: &str| snapshot.links.contains_key(&location::child(holder, &format!(".bin/{command}")));
        package.name != super::OWN_COMMAND
            && package::bins(&package.name, &package.entry).iter().any(|(command, _)| !is_linked(command))
    })
}

/// An installed package does not say which archive or repository it came from.
pub fn accepts(edge: &Edge, node: &Node) -> bool {
    matches!(edge.spec, Spec::Archive(_) | Spec::Git) || edge.accepts(node)
}

/// Puts back the links to the project's own folders, which the browser does not show on a disk.
pub fn restore_links(tree: &mut Tree, setup: &Setup) {
    for (from, node) in setup.folders.iter() {
        for edge in node.edges.values() {
            if let Spec::Folder(folder) = &edge.spec
                && let Some(target) = setup.folders.get(folder).filter(|_| !tree.is_met(from, edge))
            {
                let location = location::child(from, &edge.name);
                tree.remove(&location);
                tree.insert(&location, Node::link_to(folder, target.package.clone()));
            }
        }
    }
}

/// Whether all that is needed is there, in the versions that the lock file names.
pub fn is_complete(call: &Call<'_>, setup: &Setup, tree: &Tree) -> bool {
    let locked = setup.locked_tree();
    let is_whole = |from: &str| {
        let Some(node) = tree.get(from) else { return false };
        let is_met = |edge: &Edge| match tree.find(from, &edge.name) {
            // Which peers there are is the lock file's to say.
            found if edge.kind.is_peer() => {
                found.is_some() || edge.kind == Kind::OptionalPeer || locked.find(from, &edge.name).is_none()
            }
            Some((_, found)) => accepts(edge, found) || edge.kind.is_optional(),
            None => {
                edge.kind.is_optional() && !location::is_local(from)
                    || locked.find(from, &edge.name).is_some_and(|(_, node)| node.package.is_for_a_platform())
            }
        };
        let is_locked = locked
            .get(from)
            .is_none_or(|locked| locked.package.version.is_none() || locked.package.version == node.package.version);
        is_locked && node.edges.values().filter(|edge| !call.config.omits(edge.kind)).all(is_met)
    };
    super::wanted(call, tree, &BTreeSet::new()).into_iter().all(is_whole)
}
