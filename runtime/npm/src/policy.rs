//! All that turns a package's dependencies into edges: overrides, workspaces, catalogs and another tool's lock file.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::json::Json;
use crate::location;
use crate::overrides::{Overrides, Scope};
use crate::package::{Kind, Package};
use crate::pins::Pins;
use crate::project::Tool;
use crate::spec::{self, Spec};
use crate::tree::{Edge, Node, Tree};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Peers {
    /// A conflict among the project's own dependencies is an error.
    #[default]
    Strict,
    /// A conflict is only a warning.
    Lenient,
    /// As in Yarn: they decide where packages go, but none is added.
    Provided,
    Ignored,
}

#[derive(Default)]
pub struct Policy {
    pub tool: Tool,
    pub peers: Peers,
    pub overrides: Overrides,
    pub pins: Pins,
    /// The location of each workspace, by name.
    pub workspaces: BTreeMap<String, String>,
    /// pnpm's named sets of ranges.
    pub catalogs: Json,
}

impl Policy {
    /// One of the user's own folders.
    pub fn local_node(&self, location: &str, package: Rc<Package>) -> Node {
        let mut edges = BTreeMap::new();
        // What lies outside the project has its own `node_modules`, which is not ours to fill.
        if !location::is_outside(location) {
            edges = self.edges(&package, Some(location), Scope::default());
        }
        if location.is_empty() && self.tool != Tool::Pnpm {
            for (name, folder) in &self.workspaces {
                let edge = self.edge(&package, Some(""), Scope::default(), name, &format!("file:{folder}"), Kind::Prod);
                edges.insert(name.clone(), Edge { spec: Spec::Folder(folder.clone()), ..edge });
            }
        }
        Node { package, link: None, is_bundled: false, scope: Scope::default(), edges: edges.into() }
    }

    pub fn node(&self, package: Rc<Package>, scope: Scope) -> Node {
        Node { edges: self.edges(&package, None, scope).into(), package, link: None, is_bundled: false, scope }
    }

    /// Gives the packages of a tree that was read from files the scopes that resolving it would have.
    pub fn spread_scopes(&self, tree: &mut Tree) {
        let mut waiting: Vec<String> = tree.iter().map(|(location, _)| location.into()).collect();
        while let Some(from) = waiting.pop() {
            for edge in tree.get(&from).map(|node| node.edges.clone()).unwrap_or_default().values() {
                if let Some((location, node)) = tree.find(&from, &edge.name)
                    && node.link.is_none()
                    && self.overrides.is_narrower(edge.scope, node.scope)
                {
                    let (location, is_bundled) = (location.to_string(), node.is_bundled);
                    tree.insert(&location, Node { is_bundled, ..self.node(node.package.clone(), edge.scope) });
                    waiting.push(location);
                }
            }
        }
    }

    fn edges(&self, package: &Package, folder: Option<&str>, scope: Scope) -> BTreeMap<String, Edge> {
        let declared = package.dependencies(self.peers != Peers::Ignored).into_iter();
        let edges = declared.map(|(name, (text, kind))| self.edge(package, folder, scope, name, text, kind));
        // pnpm drops a dependency whose override is a dash.
        edges.filter(|edge| edge.text != "-").map(|edge| (edge.name.clone(), edge)).collect()
    }

    fn edge(&self, from: &Package, folder: Option<&str>, scope: Scope, name: &str, asked: &str, kind: Kind) -> Edge {
        let listed = self.in_catalog(name, asked);
        let (replacement, scope) = self.overrides.apply(scope, name, listed);
        let text = replacement.map_or(listed, |replacement| self.in_catalog(name, replacement));
        // A path in an override starts from the root, where it was written.
        let mut spec = self.spec(name, text, if replacement.is_some() { Some("") } else { folder });
        let pin = self.pins.find(from, folder, name, [replacement.unwrap_or(asked), text, asked]);
        let (mut favourite, mut integrity) = (None, None);
        match (&pin, &spec) {
            (Some(pin), Spec::Registry { .. }) if kind.is_peer() && folder.is_none() => {
                (favourite, integrity) = (Some(pin.text.clone()), pin.integrity.clone());
            }
            (Some(pin), Spec::Registry { .. }) => {
                (spec, integrity) = (Spec::parse(name, &pin.text, Some("")), pin.integrity.clone());
            }
            (Some(pin), Spec::Archive(_)) => integrity = pin.integrity.clone(),
            _ => {}
        }
        let is_left_out = self.peers == Peers::Provided || (self.pins.knows(from, folder) && pin.is_none());
        let kind = if kind == Kind::Peer && is_left_out { Kind::OptionalPeer } else { kind };
        let (is_pinned, is_overridden) = (pin.is_some(), text != listed);
        Edge { name: name.into(), kind, text: text.into(), spec, favourite, is_pinned, integrity, is_overridden, scope }
    }

    fn in_catalog<'a>(&'a self, name: &str, text: &'a str) -> &'a str {
        let catalog = text.strip_prefix("catalog:").map(|catalog| if catalog.is_empty() { "default" } else { catalog });
        catalog.and_then(|catalog| self.catalogs.get(catalog).get(name).text()).unwrap_or(text)
    }

    fn spec(&self, name: &str, text: &str, folder: Option<&str>) -> Spec {
        if let Some(rest) = text.strip_prefix("workspace:") {
            let (alias, range) = spec::split(rest);
            return match self.workspaces.get(if range.is_empty() { name } else { alias }) {
                _ if rest.starts_with('.') => Spec::parse(name, rest, folder),
                Some(folder) if spec::is_valid_name(name) => Spec::Folder(folder.clone()),
                _ => Spec::Unusable("no workspace of this project has that name".into()),
            };
        }
        if text.starts_with("catalog:") {
            return Spec::Unusable("pnpm-workspace.yaml has no such entry in its catalogs".into());
        }
        if let Some(patched) = text.strip_prefix("patch:") {
            let unpatched = patched.split('#').next().unwrap_or(patched).replace("%3A", ":");
            return Spec::parse(name, spec::split(&unpatched).1, folder);
        }
        Spec::parse(name, text, folder)
    }
}
