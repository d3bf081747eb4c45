//! Pairs deleted files with added ones that share enough of their bytes.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use deskhand_shell_diffs::edits::lines;

use crate::Result;
use crate::changes::Change;
use crate::objects::is_binary;
use crate::repo::Repo;

pub const USUAL_PERCENT: u64 = 50;
const MAX_PAIRS: usize = 1_000_000;
const PER_PERCENT: u64 = 600;
const IDENTICAL: u64 = 100 * PER_PERCENT + 1;

/// A file's size, and how many bytes it has of each short piece.
struct Sketch(u64, HashMap<u64, u64>);

impl Sketch {
    fn of(data: &[u8]) -> Self {
        let (mut pieces, is_text) = (HashMap::new(), !is_binary(data));
        for line in lines(data) {
            let plain = line.strip_suffix(b"\r\n").filter(|_| is_text).map(|body| [body, b"\n"].concat());
            for piece in plain.as_deref().unwrap_or(line).chunks(64) {
                let mut hasher = DefaultHasher::new();
                piece.hash(&mut hasher);
                *pieces.entry(hasher.finish()).or_default() += piece.len() as u64;
            }
        }
        Self(data.len() as u64, pieces)
    }

    fn score(&self, other: &Self, least: u64) -> u64 {
        let scaled = |bytes: u64| bytes * 100 * PER_PERCENT / self.0.max(other.0).max(1);
        if scaled(self.0.min(other.0)) < least {
            return 0;
        }
        scaled(self.1.iter().filter_map(|(piece, bytes)| Some(*bytes.min(other.1.get(piece)?))).sum())
    }
}

impl Repo<'_> {
    async fn sketch(&self, change: &Change, side: usize) -> Result<Option<Sketch>> {
        match self.content(change, side).await {
            Err(_) if self.is_private(&change.paths[side]).await => Ok(None),
            data => Ok(Some(Sketch::of(&data?)).filter(|_| change.files[side].is_regular())),
        }
    }

    pub async fn with_renames(&self, mut changes: Vec<Change>, least_percent: u64) -> Result<Vec<Change>> {
        let having = |changes: &[Change], letter| -> Vec<usize> {
            let is_open = |change: &Change| change.letter() == letter && change.files[0] != change.files[1];
            (0..changes.len()).filter(|at| is_open(&changes[*at])).collect()
        };
        let mut by_id = HashMap::<_, Vec<usize>>::new();
        for source in having(&changes, 'D') {
            by_id.entry(changes[source].files[0].id).or_default().push(source);
        }
        let identical = having(&changes, 'A').into_iter().flat_map(|target| {
            let sources = by_id.get(&changes[target].files[1].id).into_iter().flatten();
            sources.map(move |source| (IDENTICAL, *source, target))
        });
        let identical = identical.take(MAX_PAIRS).collect();
        pair(&mut changes, identical);

        let (sources, targets, least) = (having(&changes, 'D'), having(&changes, 'A'), least_percent * PER_PERCENT);
        if least_percent < 100 && (1..=MAX_PAIRS).contains(&sources.len().saturating_mul(targets.len())) {
            let (mut sketches, mut similar) = (Vec::new(), Vec::new());
            for target in targets {
                sketches.extend(self.sketch(&changes[target], 1).await?.map(|sketch| (target, sketch)));
            }
            for source in sources {
                let Some(old) = self.sketch(&changes[source], 0).await? else { continue };
                let scored = sketches.iter().map(|(target, new)| (old.score(new, least), source, *target));
                similar.extend(scored.filter(|(score, ..)| *score >= least));
            }
            pair(&mut changes, similar);
        }
        changes.retain(|change| change.files[0] != change.files[1] || ['R', 'U'].contains(&change.letter()));
        Ok(changes)
    }
}

/// Takes scores with their sources and targets. A source that is used is left with no file on either side.
fn pair(changes: &mut [Change], mut candidates: Vec<(u64, usize, usize)>) {
    candidates.sort_by_key(|&(score, source, target)| {
        let [from, to] = [source, target].map(|at| changes[at].paths[0].rsplit('/').next());
        (Reverse(score), from != to, target, source)
    });
    for (score, source, target) in candidates {
        if changes[source].files[0].mode != 0 && changes[target].similarity.is_none() {
            changes[target].files[0] = std::mem::take(&mut changes[source].files[0]);
            changes[target].paths[0] = changes[source].paths[0].clone();
            changes[target].similarity = Some(score / PER_PERCENT);
        }
    }
}
