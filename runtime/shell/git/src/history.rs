//! Walks commits from the newest to the oldest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::Result;
use crate::color::{GREEN, Palette, RED};
use crate::objects::{Commit, Id};
use crate::repo::{Repo, short_name};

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
    /// Which of two sets of commits reach each commit, as far down as their histories differ, and their merge bases.
    pub async fn sides(&self, left: &[Id], right: &[Id]) -> Result<(HashMap<Id, u8>, Vec<Id>)> {
        let (mut marks, mut heap, mut bases, mut slack) =
            (HashMap::<Id, u8>::new(), BinaryHeap::new(), Vec::new(), SLACK);
        let mut reached: Vec<_> =
            left.iter().map(|id| (*id, LEFT)).chain(right.iter().map(|id| (*id, RIGHT))).collect();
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
            bases.extend((is_base && !bases.contains(&id)).then_some(id));
            reached
                .extend(parents.into_iter().map(|parent| (parent, marks[&id] | if is_base { BELOW_BASE } else { 0 })));
        }
        bases.retain(|id| marks[id] & BELOW_BASE == 0);
        Ok((marks, bases))
    }

    /// How many commits each has that the other lacks.
    pub async fn distance(&self, left: Id, right: Id) -> Result<[usize; 2]> {
        let marks = self.sides(&[left], &[right]).await?.0;
        Ok([LEFT, RIGHT].map(|side| marks.values().filter(|mark| **mark == side).count()))
    }

    pub async fn is_ancestor(&self, older: Id, newer: Id) -> Result<bool> {
        Ok(self.distance(older, newer).await?[0] == 0)
    }

    /// A branch's upstream, and how far ahead and behind it the branch is unless it is gone.
    pub async fn tracking(&self, branch: &str) -> Result<Option<Tracking>> {
        let Some(upstream) = self.upstream(branch) else { return Ok(None) };
        let distance = match self.refs.get(&format!("refs/heads/{branch}")).zip(self.refs.get(&upstream)) {
            Some((ours, theirs)) => Some(self.distance(*ours, *theirs).await?),
            None => None,
        };
        Ok(Some(Tracking { upstream: short_name(&upstream).into(), distance }))
    }
}

pub struct Tracking {
    pub upstream: String,
    pub distance: Option<[usize; 2]>,
}

impl Tracking {
    /// Such as `ahead 1, behind 2`.
    pub fn gap(&self, palette: Palette) -> String {
        let Some([ahead, behind]) = self.distance else { return "gone".into() };
        let parts = [("ahead", GREEN, ahead), ("behind", RED, behind)].into_iter().filter(|part| part.2 > 0);
        let parts = parts.map(|(word, color, count)| format!("{word} {}", palette.paint(color, &count.to_string())));
        parts.collect::<Vec<_>>().join(", ")
    }
}
