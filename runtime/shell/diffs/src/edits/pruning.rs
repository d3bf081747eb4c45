//! The lines worth searching. One that the other text lacks is left out, and so is a frequent one, such as a blank
//! line, that lies among those: matching it would cut a rewritten block into pieces.

use super::{common_ends, rough_root};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Missing,
    Frequent,
    Ordinary,
}

/// Sorts `keys` by how often they occur in `other`.
fn kinds(keys: &[u32], other: &[u32], distinct: usize, frequent: usize) -> Vec<Kind> {
    let mut counts = vec![0; distinct];
    other.iter().for_each(|key| counts[*key as usize] += 1);
    let kind = |key: &u32| match counts[*key as usize] {
        0 => Kind::Missing,
        count if count >= frequent => Kind::Frequent,
        _ => Kind::Ordinary,
    };
    keys.iter().map(kind).collect()
}

pub fn as_git(keys: &[Vec<u32>; 2], distinct: usize) -> [Vec<usize>; 2] {
    let (start, end) = common_ends(&keys[0], &keys[1], 0);
    [0, 1].map(|side| {
        let length = keys[side].len();
        let kinds = kinds(&keys[side][start..length - end], &keys[1 - side], distinct, rough_root(length).min(1024));
        let is_kept = |at: &usize| match kinds[*at] {
            Kind::Frequent => {
                let (before, after) = (tally(kinds[..*at].iter().rev()), tally(kinds[at + 1..].iter()));
                before.0 == 0 || after.0 == 0 || before.0 + after.0 <= 3 * (before.1 + after.1 + 2)
            }
            kind => kind == Kind::Ordinary,
        };
        let middle = (0..kinds.len()).filter(is_kept).map(|at| start + at);
        (0..start).chain(middle).chain(length - end..length).collect()
    })
}

/// The missing and the frequent lines nearby, up to the first ordinary one.
fn tally<'a>(kinds: impl Iterator<Item = &'a Kind>) -> (usize, usize) {
    kinds.take(100).take_while(|kind| **kind != Kind::Ordinary).fold((0, 0), |(missing, frequent), kind| {
        if *kind == Kind::Missing { (missing + 1, frequent) } else { (missing, frequent + 1) }
    })
}

pub fn as_gnu(keys: &[Vec<u32>; 2], distinct: usize) -> [Vec<usize>; 2] {
    [0, 1].map(|side| {
        let many = 5 * rough_root(keys[side].len() / 256);
        let mut kinds = kinds(&keys[side], &keys[1 - side], distinct, many + 1);
        for run in kinds.split_mut(|kind| *kind == Kind::Ordinary) {
            let start = run.iter().position(|kind| *kind == Kind::Missing).unwrap_or(run.len());
            let end = run.iter().rposition(|kind| *kind == Kind::Missing).map_or(start, |last| last + 1);
            run[..start].fill(Kind::Ordinary);
            run[end..].fill(Kind::Ordinary);
            keep_some(&mut run[start..end]);
        }
        (0..kinds.len()).filter(|at| kinds[*at] == Kind::Ordinary).collect()
    })
}

/// In a run that starts and ends with missing lines, keeps the frequent ones that are many, together or near an end.
fn keep_some(run: &mut [Kind]) {
    let are_many = 4 * run.iter().filter(|kind| **kind == Kind::Frequent).count() > run.len();
    let together = rough_root(run.len() / 16) + 1;
    for group in run.split_mut(|kind| *kind == Kind::Missing).filter(|group| are_many || group.len() >= together) {
        group.fill(Kind::Ordinary);
    }
    keep_near_end(run.iter_mut());
    keep_near_end(run.iter_mut().rev());
}

fn keep_near_end<'a>(kinds: impl Iterator<Item = &'a mut Kind>) {
    let mut missing_in_a_row = 0;
    for (depth, kind) in kinds.enumerate() {
        if *kind != Kind::Missing {
            (*kind, missing_in_a_row) = (Kind::Ordinary, 0);
        } else if depth >= 8 || missing_in_a_row == 2 {
            return;
        } else {
            missing_in_a_row += 1;
        }
    }
}
