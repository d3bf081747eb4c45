//! Completes a tree until every edge is met, moving as little as it can and hoisting as far as it can.

mod peers;
mod placement;
mod prefetch;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::pin::pin;
use std::rc::Rc;

use deskhand_shell_kit::async_trait;
use futures::future::{Either, select};

use crate::error::{Error, Result};
use crate::json::collate;
use crate::location;
use crate::package::{Kind, Package};
use crate::policy::{Peers, Policy};
use crate::spec::{Spec, Wanted};
use crate::tree::{Edge, Node, Tree};
use prefetch::Prefetch;

/// Far more than the largest projects take. It stops a registry that invents packages without end.
const MAX_PLACEMENTS: usize = 100_000;

#[async_trait(?Send)]
pub trait Source {
    async fn published(&self, name: &str, wanted: &Wanted) -> Result<Rc<Package>>;
    async fn archive(&self, address: &str) -> Result<Rc<Package>>;
    async fn folder(&self, location: &str) -> Result<Rc<Package>>;
}

/// Gives the warnings. `starts` are the root and the workspaces.
pub async fn resolve(tree: &mut Tree, starts: &[&str], policy: &Policy, source: &dyn Source) -> Result<Vec<String>> {
    tree.prune(starts);
    let (prefetch, fetching) = Prefetch::start(tree, policy, source);
    let excused = absent_options(tree);
    let mut resolver = Resolver {
        tree,
        policy,
        source,
        prefetch,
        waiting: BTreeSet::new(),
        visited: HashSet::new(),
        excused,
        replacements: HashMap::new(),
        placements: 0,
        warnings: Vec::new(),
    };
    starts.iter().for_each(|start| resolver.enqueue(start));
    match select(pin!(resolver.run(starts)), pin!(fetching)).await {
        Either::Left((finished, _)) => finished?,
        Either::Right(((), running)) => running.await?,
    }
    Ok(resolver.warnings)
}

struct Resolver<'a> {
    tree: &'a mut Tree,
    policy: &'a Policy,
    source: &'a dyn Source,
    prefetch: Prefetch,
    waiting: BTreeSet<Turn>,
    visited: HashSet<String>,
    /// Edges that stay unmet, by location and name.
    excused: HashSet<(String, String)>,
    replacements: HashMap<String, u32>,
    placements: usize,
    warnings: Vec<String>,
}

/// Shallow packages choose first, and then the alphabet decides, so the result does not depend on the network.
#[derive(PartialEq, Eq)]
struct Turn(usize, String);

impl Ord for Turn {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0).then_with(|| collate(&self.1, &other.1))
    }
}

impl PartialOrd for Turn {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Resolver<'_> {
    async fn run(&mut self, starts: &[&str]) -> Result<()> {
        loop {
            while let Some(Turn(_, from)) = self.waiting.pop_first() {
                self.visit(&from).await?;
            }
            // Pruning uncovers what a removed package had shadowed, so everything is looked at once more.
            self.tree.prune(starts);
            let unmet =
                self.tree.iter().filter(|(from, node)| node.edges.values().any(|edge| self.needs_work(from, edge)));
            let unmet: Vec<String> = unmet.map(|(from, _)| from.into()).collect();
            if unmet.is_empty() {
                return Ok(());
            }
            unmet.iter().for_each(|from| self.enqueue(from));
        }
    }

    fn enqueue(&mut self, location: &str) {
        self.waiting.insert(Turn(location::depth(location), location.into()));
    }

    fn needs_work(&self, from: &str, edge: &Edge) -> bool {
        let is_bundled =
            |node: &Node| node.is_bundled || (node.package.bundles(&edge.name) && !location::is_local(from));
        !self.tree.is_met(from, edge)
            && !self.tree.get(from).is_none_or(is_bundled)
            && !self.excused.contains(&(from.into(), edge.name.clone()))
    }

    async fn visit(&mut self, from: &str) -> Result<()> {
        let Some(node) = self.tree.get(from).cloned() else { return Ok(()) };
        self.visited.insert(from.into());
        let mut edges: Vec<&Edge> = node.edges.values().collect();
        edges.sort_by(|left, right| collate(&left.name, &right.name));
        edges.iter().filter(|edge| self.needs_work(from, edge)).for_each(|edge| self.prefetch.ask(edge));
        for edge in &edges {
            let is_replaced = self.tree.get(from).is_none_or(|now| !Rc::ptr_eq(&now.edges, &node.edges));
            if is_replaced {
                return Ok(());
            }
            if self.needs_work(from, edge) {
                self.meet(from, edge).await?;
            }
        }
        edges.iter().for_each(|edge| self.follow(from, edge));
        if let Some(target) = node.link.filter(|target| !self.visited.contains(target)) {
            self.enqueue(&target);
        }
        Ok(())
    }

    /// Goes on to where an edge leads, and hands its scope down.
    fn follow(&mut self, from: &str, edge: &Edge) {
        let Some((location, node)) = self.tree.find(from, &edge.name) else { return };
        let (location, is_plain) = (location.to_string(), node.link.is_none() && !node.is_bundled);
        if is_plain && self.policy.overrides.is_narrower(edge.scope, node.scope) {
            self.tree.insert(&location, self.policy.node(node.package.clone(), edge.scope));
        } else if self.visited.contains(&location) {
            return;
        }
        self.enqueue(&location);
    }

    async fn meet(&mut self, from: &str, edge: &Edge) -> Result<()> {
        if edge.kind == Kind::OptionalPeer && self.policy.peers != Peers::Strict {
            return self.conflict(from, edge, false);
        }
        let candidate = match self.load(edge).await {
            Ok(candidate) if edge.accepts(&candidate) => candidate,
            Ok(other) => {
                return Err(Error::new("ETARGET", format!("{} gave {}", edge.describe(), other.package.id())));
            }
            Err(error) if edge.kind.is_optional() && is_final(&error) => {
                self.warnings.push(format!("skipping optional dependency {}: {}", edge.name, error.message()));
                self.excused.insert((from.into(), edge.name.clone()));
                return Ok(());
            }
            Err(error) => {
                let error = error.with_line(&format!("{} is needed by {}", edge.describe(), self.name_of(from)));
                return self.do_without(from, error);
            }
        };
        let set = self.peer_set(from, edge, candidate).await;
        self.place_set(from, edge, &set)?;
        if self.placements > MAX_PLACEMENTS {
            return Err(Error::new("ERESOLVE", format!("gave up after placing {MAX_PLACEMENTS} packages")));
        }
        Ok(())
    }

    /// Takes out a package that cannot have what it needs, if only optional edges lead to it.
    fn do_without(&mut self, location: &str, error: Error) -> Result<()> {
        let reliant = self.tree.reliant_on(location);
        if !is_final(&error) || reliant.iter().any(|location| location::is_local(location)) {
            return Err(error);
        }
        self.warnings.push(format!("skipping optional dependency {}: {}", self.name_of(location), error.message()));
        for (holder, name) in reliant.iter().filter_map(|location| location::split(location)) {
            let optional = self.tree.edges_to(holder, name).filter(|(from, _)| !reliant.contains(*from));
            self.excused.extend(optional.map(|(from, _)| (from.into(), name.into())));
        }
        reliant.iter().for_each(|location| self.tree.remove(location));
        Ok(())
    }

    async fn load(&mut self, edge: &Edge) -> Result<Node> {
        let package = match &edge.spec {
            Spec::Registry { name, wanted } => self.source.published(name, &first_choice(edge, wanted)).await?,
            Spec::Archive(address) => self.source.archive(address).await?,
            Spec::Folder(folder) => return self.load_folder(folder).await,
            Spec::Git => return Err(Error::unsupported(NO_GIT)),
            Spec::Unusable(reason) => return Err(Error::new("EINVALIDSPEC", reason)),
        };
        let Some(integrity) = &edge.integrity else { return Ok(self.policy.node(package, edge.scope)) };
        let mut pinned = Package::clone(&package);
        pinned.entry.set("integrity", integrity.as_str());
        Ok(self.policy.node(pinned.into(), edge.scope))
    }

    async fn load_folder(&mut self, folder: &str) -> Result<Node> {
        if let Some(target) = self.tree.get(folder) {
            return Ok(Node::link_to(folder, target.package.clone()));
        }
        if !location::is_local(folder) {
            return Err(Error::unsupported("a folder inside node_modules cannot be linked. Move it out"));
        }
        let package = self.source.folder(folder).await?;
        self.tree.insert(folder, self.policy.local_node(folder, package.clone()));
        self.visited.remove(folder);
        Ok(Node::link_to(folder, package))
    }

    /// Leaves a peer edge unmet. That is an error if the project itself brought the two sides together.
    fn conflict(&mut self, from: &str, edge: &Edge, is_ours: bool) -> Result<()> {
        let found = self.tree.find(from, &edge.name).map_or("none".into(), |(_, node)| node.package.id());
        let message = format!("{} needs {}, but finds {found}", self.name_of(from), edge.describe());
        if is_ours && self.policy.peers == Peers::Strict {
            let advice = "Choose versions that fit together, or retry with --legacy-peer-deps or --force";
            return Err(Error::new("ERESOLVE", format!("unable to resolve dependency tree\n{message}\n{advice}")));
        }
        self.warnings.push(format!("ERESOLVE overriding peer dependency: {message}"));
        self.excused.insert((from.into(), edge.name.clone()));
        Ok(())
    }

    fn name_of(&self, location: &str) -> String {
        let node = self.tree.get(location).filter(|_| !location.is_empty());
        node.map_or("the project".into(), |node| node.package.id())
    }
}

pub const NO_GIT: &str = "git dependencies cannot be installed, since a browser cannot clone. Use a published version, \
    or put the code in the project and depend on it with file:";

/// A passing failure of the network must not leave a lock file that lacks a package.
fn is_final(error: &Error) -> bool {
    ["E404", "ETARGET", "EUNSUPPORTED", "EINVALIDSPEC", "ENOENT"].iter().any(|code| error.has_code(code))
}

fn first_choice(edge: &Edge, wanted: &Wanted) -> Wanted {
    edge.favourite.as_deref().and_then(Wanted::parse).unwrap_or_else(|| wanted.clone())
}

/// A lock file that was made without some optional package is taken at its word.
fn absent_options(tree: &Tree) -> HashSet<(String, String)> {
    let edges = tree.installed().flat_map(|(from, node)| node.edges.values().map(move |edge| (from, edge)));
    let absent = edges.filter(|(from, edge)| edge.kind == Kind::Optional && tree.find(from, &edge.name).is_none());
    absent.map(|(from, edge)| (from.into(), edge.name.clone())).collect()
}
