//! Packages at their locations, and Node's way of finding one from another.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use crate::location;
use crate::overrides::Scope;
use crate::package::{Kind, Package};
use crate::spec::{self, Spec};

#[derive(Clone, Debug)]
pub struct Edge {
    pub name: String,
    pub kind: Kind,
    /// As it was asked for, after any override.
    pub text: String,
    pub spec: Spec,
    /// A version that is content as well, and is taken first: a peer that a lock file of another tool names.
    pub favourite: Option<String>,
    /// Whether another tool's lock file decided it.
    pub is_pinned: bool,
    /// What that file says the archive's hash is.
    pub integrity: Option<String>,
    pub is_overridden: bool,
    pub scope: Scope,
}

impl Edge {
    pub fn accepts(&self, node: &Node) -> bool {
        let package = &node.package;
        match &self.spec {
            Spec::Registry { name, wanted } => {
                let is_named = *name == self.name || *name == package.name;
                let is_favourite = self.favourite.as_deref() == Some(package.version_text());
                is_named && (is_favourite || wanted.accepts(package.version.as_ref()))
            }
            Spec::Folder(folder) => node.link.as_ref() == Some(folder),
            Spec::Archive(address) => package.resolved() == Some(address),
            Spec::Git => package.resolved().is_some_and(spec::is_git),
            Spec::Unusable(_) => false,
        }
    }

    pub fn describe(&self) -> String {
        format!("{}{}@\"{}\"", if self.kind.is_peer() { "peer " } else { "" }, self.name, self.text)
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub package: Rc<Package>,
    /// The location that it stands for. The node there has the edges.
    pub link: Option<String>,
    /// Whether it comes inside the archive of a package above it.
    pub is_bundled: bool,
    pub scope: Scope,
    pub edges: Rc<BTreeMap<String, Edge>>,
}

impl Node {
    pub fn link_to(target: &str, package: Rc<Package>) -> Self {
        Self { package, link: Some(target.into()), is_bundled: false, scope: Scope::default(), edges: Rc::default() }
    }

    pub fn peers(&self) -> impl Iterator<Item = &Edge> {
        self.edges.values().filter(|edge| edge.kind.is_peer())
    }

    pub fn has_peer(&self, name: &str) -> bool {
        self.edges.get(name).is_some_and(|edge| edge.kind.is_peer())
    }
}

#[derive(Clone, Default)]
pub struct Tree {
    nodes: BTreeMap<String, Node>,
    /// For each name, the locations that have an edge with it.
    askers: HashMap<String, BTreeSet<String>>,
    /// For each name, the locations that have it.
    copies: HashMap<String, BTreeSet<String>>,
}

impl Tree {
    pub fn get(&self, location: &str) -> Option<&Node> {
        self.nodes.get(location)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.nodes.iter().map(|(location, node)| (location.as_str(), node))
    }

    /// What is in `node_modules`, without the project's own folders.
    pub fn installed(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.iter().filter(|(location, _)| !location::is_local(location))
    }

    /// Leaves what is nested there in place.
    pub fn insert(&mut self, location: &str, node: Node) {
        self.take(location);
        for name in node.edges.keys() {
            self.askers.entry(name.clone()).or_default().insert(location.into());
        }
        if let Some((_, name)) = location::split(location) {
            self.copies.entry(name.into()).or_default().insert(location.into());
        }
        self.nodes.insert(location.into(), node);
    }

    fn take(&mut self, location: &str) {
        for name in self.nodes.remove(location).iter().flat_map(|node| node.edges.keys()) {
            self.askers.get_mut(name).map(|askers| askers.remove(location));
        }
        location::split(location).and_then(|(_, name)| self.copies.get_mut(name)).map(|copies| copies.remove(location));
    }

    pub fn copies(&self, name: &str) -> impl Iterator<Item = &str> {
        self.copies.get(name).into_iter().flatten().map(String::as_str)
    }

    /// Removes what is nested there too.
    pub fn remove(&mut self, location: &str) {
        self.nested(location).iter().for_each(|nested| self.take(nested));
        self.take(location);
    }

    pub fn nested(&self, location: &str) -> Vec<String> {
        let start = location::child(location, "");
        let later = self.nodes.range(start.clone()..).map(|(location, _)| location);
        later.take_while(|location| location.starts_with(&start)).cloned().collect()
    }

    pub fn retain(&mut self, keeps: impl Fn(&str, &Node) -> bool) {
        let unwanted = self.iter().filter(|(location, node)| !keeps(location, node));
        let unwanted: Vec<String> = unwanted.map(|(location, _)| location.into()).collect();
        unwanted.iter().for_each(|location| self.remove(location));
    }

    /// What `require(name)` finds from a location.
    pub fn find(&self, from: &str, name: &str) -> Option<(&str, &Node)> {
        let found =
            location::ancestry(from).find_map(|holder| self.nodes.get_key_value(&location::child(holder, name)));
        found.map(|(location, node)| (location.as_str(), node))
    }

    pub fn is_met(&self, from: &str, edge: &Edge) -> bool {
        self.find(from, &edge.name).map_or(edge.kind == Kind::OptionalPeer, |(_, node)| edge.accepts(node))
    }

    /// The edges that would lead to `name` in the `node_modules` of `holder`, whether or not it is there.
    pub fn edges_to<'a>(&'a self, holder: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a Edge)> {
        let askers = self.askers.get(name).into_iter().flat_map(move |askers| askers.range(holder.to_string()..));
        let below = askers.take_while(move |from| from.starts_with(holder));
        let reaching = below.filter(move |from| {
            let stops = |place: &&str| *place == holder || self.nodes.contains_key(&location::child(place, name));
            location::ancestry(from).find(stops) == Some(holder)
        });
        reaching.filter_map(move |from| Some((from.as_str(), self.nodes.get(from)?.edges.get(name)?)))
    }

    /// The locations that `starts` lead to through the edges that `follows` allows.
    pub fn reach<'a>(&'a self, starts: &[&'a str], follows: impl Fn(&Edge, &str, &Node) -> bool) -> BTreeSet<&'a str> {
        let (mut reached, mut waiting) = (BTreeSet::new(), starts.to_vec());
        while let Some(from) = waiting.pop() {
            let Some(node) = self.nodes.get(from).filter(|_| reached.insert(from)) else { continue };
            waiting.extend(node.link.as_deref());
            for edge in node.edges.values() {
                let found = self.find(from, &edge.name).filter(|(location, node)| follows(edge, location, node));
                waiting.extend(found.map(|(location, _)| location));
            }
        }
        reached
    }

    /// A location, and all that cannot work without it. If none is the user's own, the whole set is optional.
    pub fn reliant_on(&self, location: &str) -> BTreeSet<String> {
        let (mut reliant, mut waiting) = (BTreeSet::new(), vec![location]);
        while let Some(next) = waiting.pop() {
            let Some((holder, name)) = reliant.insert(next.to_string()).then(|| location::split(next)).flatten() else {
                continue;
            };
            waiting
                .extend(self.edges_to(holder, name).filter(|(_, edge)| !edge.kind.is_optional()).map(|(from, _)| from));
        }
        reliant
    }

    /// Removes what nothing needs.
    pub fn prune(&mut self, starts: &[&str]) {
        let needed = self.reach(starts, |_, _, _| true);
        let needed: BTreeSet<String> = needed.into_iter().map(String::from).collect();
        self.retain(|location, node| node.is_bundled || needed.contains(location));
    }
}
