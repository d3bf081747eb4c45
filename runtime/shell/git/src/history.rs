//! Walks commits from the newest to the oldest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::Result;
use crate::objects::{Commit, Id};
use crate::repo::Repo;

/// Commits that are looked at after the answer seems known, in case a clock was wrong.
const SLACK: usize = 5;

#[derive(Default)]
pub struct Queue {
    heap: BinaryHeap<(i64, Reverse<usize>, Id)>,
    seen: HashSet<Id>,
}

impl Queue {
    pub async fn add(&mut self, repo: &Repo<'_>, id: Id) -> Result<()> {
        let commit = repo.commit(id).await?;
        if self.seen.insert(commit.id) {
            self.heap.push((commit.committer.seconds, Reverse(self.seen.len()), commit.id));
        }
        Ok(())
    }

    pub async fn next(&mut self, repo: &Repo<'_>) -> Result<Option<Commit>> {
        Ok(if let Some((.., id)) = self.heap.pop() { Some(repo.commit(id).await?) } else { None })
    }
}

pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 2;
const BELOW_BASE: u8 = 4;

impl Repo<'_> {
    /// Which of two commits reach each commit, as far down as their histories differ, and their newest common one.
    pub async fn sides(&self, left: Id, right: Id) -> Result<(HashMap<Id, u8>, Option<Id>)> {
        let (mut marks, mut heap, mut bases, mut slack) =
            (HashMap::<Id, u8>::new(), BinaryHeap::new(), Vec::new(), SLACK);
        let mut reached = vec![(left, LEFT), (right, RIGHT)];
        loop {
            for (id, mark) in reached.drain(..) {
                let commit = self.commit(id).await?;
                let known = marks.entry(commit.id).or_default();
                if *known | mark != *known {
                    *known |= mark;
                    heap.push((commit.committer.seconds, commit.id, commit.parents));
                }
            }
            slack = if heap.iter().all(|(_, id, _)| marks[id] & BELOW_BASE != 0) { slack - 1 } else { SLACK };
            let Some((_, id, parents)) = heap.pop().filter(|_| slack > 0) else { break };
            let is_base = marks[&id] == LEFT | RIGHT;
            bases.extend(is_base.then_some(id));
            reached
                .extend(parents.into_iter().map(|parent| (parent, marks[&id] | if is_base { BELOW_BASE } else { 0 })));
        }
        let base = bases.into_iter().find(|id| marks[id] & BELOW_BASE == 0);
        Ok((marks, base))
    }
}
