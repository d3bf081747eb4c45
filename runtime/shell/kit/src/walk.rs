//! Walking directories depth first and in byte order, with many listings in flight.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{self, Poll};

use deskhand_process::{FileError, Stat};
use futures::future::LocalBoxFuture;
use futures::stream::{FuturesUnordered, StreamExt};

use crate::Context;

const MAX_IN_FLIGHT: usize = 32;
/// Listings that have been asked for and not yet reached.
const MAX_AHEAD: usize = 1024;

#[derive(Clone, Debug)]
pub struct Found {
    /// The root as it was given, then the names below it.
    pub path: String,
    /// The root has 0.
    pub depth: usize,
    pub is_dir: bool,
    /// Present for the root, and for all if the walk is [`Detail::Stats`].
    pub stat: Option<Stat>,
}

impl Found {
    pub fn name(&self) -> &str {
        let trimmed = self.path.trim_end_matches('/');
        if trimmed.is_empty() { "/" } else { trimmed.rsplit('/').next().unwrap_or(trimmed) }
    }
}

#[derive(Debug)]
pub enum Step {
    /// A file, or a directory before its contents.
    Found(Found),
    /// A directory that was entered, after its contents.
    Left(Found),
    /// A root that is not there, or a directory that could not be listed.
    Failed(String, FileError),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Names,
    /// Far slower: each file is opened for its size and time.
    Stats,
}

pub fn join(dir: &str, name: &str) -> String {
    [dir, if dir.is_empty() || dir.ends_with('/') { "" } else { "/" }, name].concat()
}

/// A stream of `root` and all below it. `enters` is asked about each directory, well before the walk gets there.
pub async fn walk<'a>(
    context: &'a Context,
    root: &str,
    detail: Detail,
    enters: impl Fn(&Found) -> bool + 'a,
) -> Walk<'a, Step> {
    let root = match context.stat(root).await {
        Ok(stat) => Step::Found(Found { path: root.into(), depth: 0, is_dir: stat.is_dir, stat: Some(stat) }),
        Err(error) => Step::Failed(root.into(), error),
    };
    Walk::new(vec![root], move |step| match step {
        Step::Found(dir) if dir.is_dir && enters(dir) => Some(Box::pin(contents(context, dir.clone(), detail))),
        _ => None,
    })
}

async fn contents(context: &Context, dir: Found, detail: Detail) -> Vec<Step> {
    let found = |name: &str, is_dir, stat| {
        Step::Found(Found { path: join(&dir.path, name), depth: dir.depth + 1, is_dir, stat })
    };
    let listed: Result<Vec<Step>, FileError> = match detail {
        Detail::Names => {
            let names = context.names(&dir.path).await;
            names.map(|names| names.iter().map(|(name, is_dir)| found(name, *is_dir, None)).collect())
        }
        Detail::Stats => context.list(&dir.path).await.map(|mut entries| {
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            entries.iter().map(|entry| found(&entry.name, entry.stat.is_dir, Some(entry.stat))).collect()
        }),
    };
    let mut steps = listed.unwrap_or_else(|error| vec![Step::Failed(dir.path.clone(), error)]);
    steps.push(Step::Left(dir));
    steps
}

pub type Listing<'a, T> = LocalBoxFuture<'a, Vec<T>>;
type Expand<'a, T> = Box<dyn Fn(&T) -> Option<Listing<'a, T>> + 'a>;
type Node<'a, T> = (T, Option<Rc<Branch<'a, T>>>);
type Arrival<'a, T> = LocalBoxFuture<'a, (Weak<Branch<'a, T>>, Vec<T>)>;

struct Branch<'a, T> {
    listing: RefCell<Option<Listing<'a, T>>>,
    children: RefCell<Option<Vec<Node<'a, T>>>>,
    /// Held from the time that it is asked for, so that the holders can be counted.
    ticket: RefCell<Option<Rc<()>>>,
}

/// A stream over any tree whose branches are slow to open. Use it directly to filter, sort or carry state by directory.
pub struct Walk<'a, T> {
    expand: Expand<'a, T>,
    /// What is still to come, the next one last.
    coming: Vec<Node<'a, T>>,
    /// The branch of the item that was given last.
    entering: Option<Rc<Branch<'a, T>>>,
    unasked: Vec<Weak<Branch<'a, T>>>,
    in_flight: FuturesUnordered<Arrival<'a, T>>,
    tickets: Rc<()>,
    lists_ahead: bool,
}

impl<'a, T: 'a> Walk<'a, T> {
    /// `expand` gives the future children of an item, or `None` for a leaf.
    pub fn new(roots: Vec<T>, expand: impl Fn(&T) -> Option<Listing<'a, T>> + 'a) -> Self {
        let mut walk = Self {
            expand: Box::new(expand),
            coming: Vec::new(),
            entering: None,
            unasked: Vec::new(),
            in_flight: FuturesUnordered::new(),
            tickets: Rc::default(),
            lists_ahead: true,
        };
        walk.coming = walk.nodes(roots);
        walk
    }

    /// Lists each directory only on reaching it, for a caller that changes the tree as it goes.
    pub fn in_turn(self) -> Self {
        Self { lists_ahead: false, ..self }
    }

    /// Leaves out all that is below the item given last, and its [`Step::Left`].
    pub fn prune(&mut self) {
        self.entering = None;
    }

    fn nodes(&mut self, items: Vec<T>) -> Vec<Node<'a, T>> {
        let node = |item| {
            let branch = (self.expand)(&item).map(|listing| {
                Rc::new(Branch { listing: Some(listing).into(), children: None.into(), ticket: None.into() })
            });
            self.unasked.extend(branch.iter().map(Rc::downgrade));
            (item, branch)
        };
        items.into_iter().rev().map(node).collect()
    }

    fn ask(&self, branch: &Rc<Branch<'a, T>>) {
        if let Some(listing) = branch.listing.take() {
            branch.ticket.replace(Some(self.tickets.clone()));
            let branch = Rc::downgrade(branch);
            self.in_flight.push(Box::pin(async move { (branch, listing.await) }));
        }
    }

    fn ask_ahead(&mut self) {
        while self.lists_ahead
            && self.in_flight.len() < MAX_IN_FLIGHT
            && Rc::strong_count(&self.tickets) < MAX_AHEAD
            && let Some(branch) = self.unasked.pop()
        {
            branch.upgrade().inspect(|branch| self.ask(branch));
        }
    }
}

impl<T> Unpin for Walk<'_, T> {}

impl<'a, T: 'a> futures::Stream for Walk<'a, T> {
    type Item = T;

    fn poll_next(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Option<T>> {
        let walk = self.get_mut();
        walk.entering.as_ref().inspect(|branch| walk.ask(branch));
        walk.ask_ahead();
        while let Poll::Ready(Some((branch, items))) = walk.in_flight.poll_next_unpin(task) {
            if let Some(branch) = branch.upgrade() {
                branch.children.replace(Some(walk.nodes(items)));
            }
            walk.ask_ahead();
        }
        if let Some(branch) = &walk.entering {
            let Some(children) = branch.children.take() else { return Poll::Pending };
            walk.coming.extend(children);
        }
        let (item, branch) = walk.coming.pop().unzip();
        walk.entering = branch.flatten();
        Poll::Ready(item)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::future::poll_fn;
    use std::task::Poll;

    use futures::StreamExt;
    use futures::executor::block_on;

    use super::Walk;

    /// Walks all strings of up to three of `abc`, where listings come back out of order.
    fn visit(in_turn: bool, pruned: &str) -> (Vec<String>, usize) {
        let (open, most_open) = (&Cell::new(0), &Cell::new(0));
        let list = move |name: String| async move {
            open.set(open.get() + 1);
            most_open.set(most_open.get().max(open.get()));
            let mut turns = 200 - name.bytes().last().unwrap_or(100);
            poll_fn(|task| {
                task.waker().wake_by_ref();
                turns -= 1;
                if turns == 0 { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
            open.set(open.get() - 1);
            ["a", "b", "c"].map(|letter| format!("{name}{letter}")).to_vec()
        };
        let walk = Walk::new(vec![String::new()], |name| (name.len() < 3).then(|| Box::pin(list(name.clone())) as _));
        let mut walk = if in_turn { walk.in_turn() } else { walk };
        let mut seen = Vec::new();
        while let Some(name) = block_on(walk.next()) {
            if name == pruned {
                walk.prune();
            }
            seen.push(name);
        }
        (seen, most_open.get())
    }

    #[test]
    fn listing_ahead_keeps_the_order() {
        let ((ahead, most_open), (in_turn, one)) = (visit(false, "b"), visit(true, "b"));
        assert!(ahead.is_sorted());
        assert_eq!((ahead.len(), &ahead), (40 - 12, &in_turn));
        assert!(most_open > 3 && one == 1);
    }
}
