//! A package and its peers must see one another, so they are chosen and placed together.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::Resolver;
use crate::error::Result;
use crate::location;
use crate::package::Kind;
use crate::tree::{Edge, Node};

/// By the name that each is installed under.
pub type PeerSet = BTreeMap<String, Node>;

impl Resolver<'_> {
    /// A peer that cannot be loaded is left out. Its own turn comes, and reports why.
    pub(super) async fn peer_set(&mut self, from: &str, edge: &Edge, candidate: Node) -> PeerSet {
        let source =
            self.tree.get(self.lowest_holder(from, &edge.name)).map(|node| node.edges.clone()).unwrap_or_default();
        let mut waiting: VecDeque<Edge> = candidate.peers().cloned().collect();
        let mut set = PeerSet::from([(edge.name.clone(), candidate)]);
        while let Some(peer) = waiting.pop_front() {
            let declared = source.get(&peer.name).filter(|declared| declared.kind != Kind::OptionalPeer);
            if set.contains_key(&peer.name) || (peer.kind == Kind::OptionalPeer && declared.is_none()) {
                continue;
            }
            let Some(chosen) = self.choose_peer(from, &peer, declared).await else { continue };
            waiting.extend(chosen.peers().cloned());
            set.insert(peer.name, chosen);
        }
        set
    }

    /// What the dependent package asks for itself comes first, since the peer is to be shared with it.
    async fn choose_peer(&mut self, from: &str, peer: &Edge, declared: Option<&Edge>) -> Option<Node> {
        let suits = |node: &Node| peer.accepts(node) && declared.is_none_or(|declared| declared.accepts(node));
        if let Some((_, present)) = self.tree.find(from, &peer.name).filter(|(_, node)| suits(node) && !node.is_bundled)
        {
            return Some(present.clone());
        }
        let Some(declared) = declared else { return self.load(peer).await.ok() };
        let own = self.load(declared).await.ok()?;
        if suits(&own) {
            return Some(own);
        }
        Some(self.load(peer).await.ok().filter(suits).unwrap_or(own))
    }

    pub(super) fn place_set(&mut self, from: &str, edge: &Edge, set: &PeerSet) -> Result<()> {
        let mut waiting = VecDeque::from([(from.to_string(), edge.clone())]);
        let mut placed = BTreeSet::new();
        while let Some((from, edge)) = waiting.pop_front() {
            if !self.needs_work(&from, &edge) || !placed.insert(edge.name.clone()) {
                continue;
            }
            let Some(candidate) = set.get(&edge.name) else { continue };
            if !edge.accepts(candidate) && placed.len() > 1 {
                // What the dependent package asked for goes in, and this edge then has its own turn.
                continue;
            }
            let Some(location) = self.place(&from, &edge, candidate, set) else {
                let is_ours = self.is_brought_by_project(&from);
                self.conflict(&from, &edge, is_ours)?;
                continue;
            };
            let peers = candidate.peers().filter(|peer| peer.kind == Kind::Peer);
            waiting.extend(peers.map(|peer| (location.clone(), peer.clone())));
        }
        Ok(())
    }

    /// A package cannot hold its own peer, which would then be hidden from whoever it shares it with.
    pub(super) fn lowest_holder<'a>(&self, from: &'a str, name: &str) -> &'a str {
        location::ancestry(from).find(|place| self.may_hold(place, name)).unwrap_or("")
    }

    pub(super) fn may_hold(&self, place: &str, name: &str) -> bool {
        self.tree.get(place).is_some_and(|node| location::is_local(place) || !node.has_peer(name))
    }

    /// The package, all that have it as a peer, and so on; and the locations that depend on any of those outright.
    pub(super) fn peer_group(&self, location: &str) -> (BTreeSet<String>, BTreeSet<String>) {
        let (mut members, mut dependents) = (BTreeSet::new(), BTreeSet::new());
        let mut waiting = vec![location.to_string()];
        while let Some(member) = waiting.pop() {
            let Some((holder, name)) = location::split(&member).filter(|_| members.insert(member.clone())) else {
                continue;
            };
            for (from, edge) in self.tree.edges_to(holder, name) {
                if edge.kind.is_peer() && !location::is_local(from) {
                    waiting.push(from.into());
                } else {
                    dependents.insert(from.to_string());
                }
            }
        }
        (members, dependents)
    }

    fn is_brought_by_project(&self, location: &str) -> bool {
        location::is_local(location) || self.peer_group(location).1.iter().any(|from| location::is_local(from))
    }
}
