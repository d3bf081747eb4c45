//! The shape of a history that has been read whole.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::objects::{Commit, Id};

pub struct Node {
    pub commit: Commit,
    /// The parents that the walk went on to.
    pub followed: Vec<Id>,
    /// It did nothing to the paths.
    pub is_idle: bool,
    pub is_shown: bool,
}

/// Puts no commit before any of its children. Unless it goes `by_date`, it finishes one line before the next.
pub fn children_first(nodes: Vec<Node>, by_date: bool) -> Vec<Node> {
    let mut children = HashMap::<Id, usize>::new();
    nodes.iter().flat_map(|node| &node.followed).for_each(|parent| *children.entry(*parent).or_default() += 1);
    let mut freed: Vec<Id> = nodes.iter().map(|node| node.commit.id).filter(|id| !children.contains_key(id)).collect();
    if !by_date {
        freed.reverse();
    }
    let mut waiting: HashMap<Id, Node> = nodes.into_iter().map(|node| (node.commit.id, node)).collect();
    let (mut ready, mut sorted, mut turn) = (BinaryHeap::new(), Vec::new(), 0);
    loop {
        for node in freed.drain(..).filter_map(|id| waiting.get(&id)) {
            turn += 1;
            ready.push((if by_date { node.commit.committer.seconds } else { turn }, Reverse(turn), node.commit.id));
        }
        let Some(node) = ready.pop().and_then(|(.., id)| waiting.remove(&id)) else { return sorted };
        for parent in &node.followed {
            let count = children.entry(*parent).and_modify(|count| *count -= 1).or_default();
            freed.extend((*count == 0).then_some(*parent));
        }
        sorted.push(node);
    }
}

/// Replaces each idle parent with its nearest ancestor that is not. `nodes` has children first.
pub fn rewrite_parents(nodes: &mut [Node], only_first: bool) {
    let mut stand_ins = HashMap::<Id, Option<Id>>::new();
    for node in nodes.iter_mut().rev() {
        let mut parents = Vec::new();
        for parent in node.followed.iter().filter_map(|id| stand_ins.get(id).copied().unwrap_or(Some(*id))) {
            parents.extend((!parents.contains(&parent)).then_some(parent));
        }
        if node.is_idle {
            stand_ins.insert(node.commit.id, parents.first().copied());
        }
        parents.extend(node.commit.parents.iter().skip(1).filter(|_| only_first));
        node.commit.parents = parents;
    }
}
