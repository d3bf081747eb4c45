//! Where one package goes: the highest `node_modules` in which it breaks nothing.

use std::collections::BTreeSet;

use super::Resolver;
use super::peers::PeerSet;
use crate::location;
use crate::package::Kind;
use crate::tree::{Edge, Node};

/// Peers that cannot all be content would otherwise turn one another out for ever.
const MAX_REPLACEMENTS: u32 = 8;

impl Resolver<'_> {
    /// Gives the location, or nothing if the candidate is a peer that has no place.
    pub(super) fn place(&mut self, from: &str, edge: &Edge, candidate: &Node, set: &PeerSet) -> Option<String> {
        let name = edge.name.as_str();
        let lowest = self.lowest_holder(from, name);
        let mut best = None;
        for holder in location::ancestry(lowest).filter(|place| self.tree.get(place).is_some()) {
            let fits = self.fits(holder, name, candidate, holder == lowest);
            if !self.may_hold(holder, name) && self.tree.get(&location::child(holder, name)).is_none() {
                continue;
            }
            if !fits || !self.peers_fit(holder, lowest, candidate, set, &mut BTreeSet::from([name])) {
                break;
            }
            best = Some(holder);
        }
        let is_own = !edge.kind.is_peer() || location::is_local(from);
        let holder = best.or_else(|| (is_own || self.fits(lowest, name, candidate, true)).then_some(lowest))?;
        Some(self.put(holder, name, candidate))
    }

    /// `must` says that there is no lower place, so that others have to make way if they can.
    fn fits(&self, holder: &str, name: &str, candidate: &Node, must: bool) -> bool {
        let location = location::child(holder, name);
        let existing = self.tree.get(&location);
        let own_edge = self.tree.get(holder).and_then(|node| node.edges.get(name));
        if own_edge.is_some_and(|edge| !edge.accepts(candidate))
            || existing.is_some_and(|node| node.is_bundled)
            || self.replacements.get(&location).is_some_and(|count| *count >= MAX_REPLACEMENTS)
        {
            return false;
        }
        let is_content =
            |from: &str, edge: &Edge| self.tree.find(from, name).is_some_and(|(_, node)| edge.accepts(node));
        let mut broken = self.tree.edges_to(holder, name).filter(|(from, edge)| {
            !edge.accepts(candidate)
                && (existing.is_some() || edge.kind == Kind::OptionalPeer || is_content(from, edge))
        });
        if must {
            return broken.all(|(from, edge)| {
                !edge.kind.is_peer() || !is_content(from, edge) || self.can_go_lower(from, holder, name)
            });
        }
        let is_older = existing.is_some_and(|node| {
            node.link.is_some()
                || node.package.name != candidate.package.name
                || candidate.package.version < node.package.version
        });
        let is_in_use = || self.tree.edges_to(holder, name).any(|(from, edge)| is_content(from, edge));
        !(is_older && is_in_use()) && broken.next().is_none()
    }

    /// Whether a package could take its peer `name` with it to somewhere below `holder`.
    fn can_go_lower(&self, location: &str, holder: &str, name: &str) -> bool {
        let is_lower = |from: &String| location::is_within(from, holder) && self.lowest_holder(from, name) != holder;
        is_lower(&location.to_string()) || self.peer_group(location).1.iter().all(is_lower)
    }

    fn peers_fit<'a>(
        &self,
        holder: &str,
        lowest: &str,
        node: &'a Node,
        set: &'a PeerSet,
        seen: &mut BTreeSet<&'a str>,
    ) -> bool {
        node.peers().all(|peer| {
            let found = self.tree.find(holder, &peer.name).map(|(_, found)| found);
            let chosen = set.get(&peer.name);
            // A peer that is shared with the dependent package must be the one that it will get.
            let declared = self.tree.get(lowest).and_then(|node| node.edges.get(&peer.name));
            let suits = |found: &Node| peer.accepts(found) && declared.is_none_or(|edge| edge.accepts(found));
            if !seen.insert(&peer.name) || found.is_some_and(suits) {
                return true;
            }
            let Some(chosen) = chosen else { return found.is_none() };
            let place = self.lowest_holder(holder, &peer.name);
            self.fits(place, &peer.name, chosen, holder == lowest) && self.peers_fit(place, lowest, chosen, set, seen)
        })
    }

    fn put(&mut self, holder: &str, name: &str, candidate: &Node) -> String {
        let location = location::child(holder, name);
        let upset = self.tree.edges_to(holder, name).filter(|(_, edge)| !edge.accepts(candidate));
        let upset: Vec<(String, bool)> = upset.map(|(from, edge)| (from.into(), edge.kind.is_peer())).collect();
        for (from, is_peer) in upset {
            if is_peer && self.lowest_holder(&from, name) == holder && self.can_go_lower(&from, holder, name) {
                self.turn_out(&from);
            }
            self.enqueue(&from);
        }
        if self.tree.get(&location).is_some() {
            *self.replacements.entry(location.clone()).or_default() += 1;
        }
        let node = self.loop_link(holder, candidate).unwrap_or_else(|| candidate.clone());
        let nested = self.tree.nested(&location);
        if node.link.is_some() || nested.iter().any(|nested| self.tree.get(nested).is_some_and(|node| node.is_bundled))
        {
            self.tree.remove(&location);
        }
        node.peers().for_each(|peer| self.tree.remove(&location::child(&location, &peer.name)));
        self.tree.insert(&location, node);
        self.placements += 1;
        self.excused.retain(|(from, _)| *from != location);
        self.drop_copies(holder, name);
        self.enqueue(&location);
        location
    }

    /// Those who depend on the group then place it again, lower down.
    fn turn_out(&mut self, location: &str) {
        let (members, dependents) = self.peer_group(location);
        for member in members {
            *self.replacements.entry(member.clone()).or_default() += 1;
            self.tree.remove(&member);
        }
        dependents.iter().for_each(|from| self.enqueue(from));
    }

    /// Versions that need one another in a ring would nest without end, so a package within itself is a link.
    fn loop_link(&self, holder: &str, candidate: &Node) -> Option<Node> {
        let is_same = |node: &Node| node.link.is_none() && node.package.is_same(&candidate.package);
        let mut above = location::ancestry(holder).filter(|place| !location::is_local(place));
        let target = above.find(|place| self.tree.get(place).is_some_and(is_same))?;
        Some(Node::link_to(target, candidate.package.clone()))
    }

    /// Removes lower copies whose dependents are as well served by the package that was just placed.
    fn drop_copies(&mut self, holder: &str, name: &str) {
        let placed = location::child(holder, name);
        let Some(node) = self.tree.get(&placed) else { return };
        let is_spare = |copy: &&str| {
            let (Some((lower, _)), Some(other)) = (location::split(copy), self.tree.get(copy)) else { return false };
            let uncovered = location::above(lower).and_then(|above| self.tree.find(above, name));
            uncovered.is_some_and(|(location, _)| location == placed)
                && !other.is_bundled
                && other.peers().next().is_none()
                && other.package.version <= node.package.version
                && self.tree.edges_to(lower, name).all(|(_, edge)| edge.accepts(node))
        };
        let spare: Vec<String> = self.tree.copies(name).filter(is_spare).map(String::from).collect();
        spare.iter().for_each(|copy| self.tree.remove(copy));
    }
}
