//! The resolver decides one edge at a time. This runs ahead of it, so that the answers are there when it asks.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};

use super::{MAX_PLACEMENTS, Source, first_choice};
use crate::package::Kind;
use crate::policy::Policy;
use crate::spec::Spec;
use crate::tree::{Edge, Node, Tree};

const IN_FLIGHT: usize = 32;

#[derive(Clone)]
pub struct Prefetch {
    sender: UnboundedSender<Edge>,
    asked: Rc<RefCell<HashSet<(String, String)>>>,
}

impl Prefetch {
    /// The future does the work for as long as it is polled.
    pub fn start<'a>(
        tree: &Tree,
        policy: &'a Policy,
        source: &'a dyn Source,
    ) -> (Self, impl Future<Output = ()> + use<'a>) {
        let mut present: HashMap<String, Vec<Node>> = HashMap::new();
        for (_, node) in tree.installed() {
            present.entry(node.package.name.clone()).or_default().push(node.clone());
        }
        let (sender, receiver) = unbounded();
        let prefetch = Self { sender, asked: Rc::default() };
        let further = prefetch.clone();
        let fetching = async move {
            let is_present = |edge: &Edge| present.get(&edge.name).into_iter().flatten().any(|node| edge.accepts(node));
            let fetch = async |edge: Edge| {
                let Spec::Registry { name, wanted } = &edge.spec else { return };
                // The resolver meets the same failure, and knows whether it matters.
                let Ok(package) = source.published(name, &first_choice(&edge, wanted)).await else { return };
                let node = policy.node(package, edge.scope);
                let is_ours =
                    |edge: &Edge| node.package.bundles(&edge.name) || policy.workspaces.contains_key(&edge.name);
                let needed = node.edges.values().filter(|edge| edge.kind != Kind::OptionalPeer);
                needed.filter(|edge| !is_present(edge) && !is_ours(edge)).for_each(|edge| further.ask(edge));
            };
            receiver.for_each_concurrent(IN_FLIGHT, |edge| fetch(edge)).await;
        };
        (prefetch, fetching)
    }

    pub fn ask(&self, edge: &Edge) {
        let mut asked = self.asked.borrow_mut();
        if asked.len() < MAX_PLACEMENTS && asked.insert((edge.name.clone(), edge.text.clone())) {
            // The receiver goes only when the resolver has finished.
            let _ = self.sender.unbounded_send(edge.clone());
        }
    }
}
