//! Lines up two lists: of words, paragraphs, rows or slides.

use std::hash::Hash;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

/// How far ahead an item is looked for among the changed ones.
const LOOK_AHEAD: usize = 12;
const LEAST_LIKENESS: f32 = 0.4;

/// Indices into the old and the new list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pair {
    Removed(usize),
    Added(usize),
    /// Equal, or alike enough to be one item that was edited.
    Both(usize, usize),
}

/// Every index of both lists, once and in order. `likeness` runs from 0 to 1, and is asked only of unequal items.
pub fn align<T: Eq + Hash>(old: &[T], new: &[T], likeness: impl Fn(usize, usize) -> f32) -> Vec<Pair> {
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(old.len()) };
    input.update_before(old.iter());
    input.update_after(new.iter());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let (mut pairs, mut next) = (Vec::new(), (0, 0));
    for hunk in diff.hunks() {
        let removed = hunk.before.start as usize..hunk.before.end as usize;
        let mut added = hunk.after.start as usize..hunk.after.end as usize;
        pairs.extend((next.0..removed.start).zip(next.1..).map(|(old, new)| Pair::Both(old, new)));
        next = (removed.end, added.end);
        for old in removed {
            let scored = added.clone().take(LOOK_AHEAD).map(|new| (likeness(old, new), new));
            let best = scored.reduce(|best, other| if other.0 > best.0 { other } else { best });
            match best.filter(|(score, _)| *score >= LEAST_LIKENESS) {
                Some((score, new)) if !(old + 1..next.0).take(LOOK_AHEAD).any(|later| likeness(later, new) > score) => {
                    pairs.extend((added.start..new).map(Pair::Added).chain([Pair::Both(old, new)]));
                    added.start = new + 1;
                }
                _ => pairs.push(Pair::Removed(old)),
            }
        }
        pairs.extend(added.map(Pair::Added));
    }
    pairs.extend((next.0..old.len()).zip(next.1..).map(|(old, new)| Pair::Both(old, new)));
    pairs
}

/// The share of two sorted lists that is in both.
pub fn overlap(one: &[u64], other: &[u64]) -> f32 {
    let (mut shared, mut rest) = (0, other.iter().peekable());
    for item in one {
        while rest.next_if(|next| *next < item).is_some() {}
        shared += usize::from(rest.next_if_eq(&item).is_some());
    }
    (2 * shared) as f32 / (one.len() + other.len()).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_appears_once_and_in_order() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let [old, new] = [(); 2].map(|()| (0..random.usize(..30)).map(|_| random.u8(..9)).collect::<Vec<_>>());
            let (mut olds, mut news) = (Vec::new(), Vec::new());
            for pair in align(&old, &new, |one, other| f32::from(u8::from(old[one] / 2 == new[other] / 2))) {
                match pair {
                    Pair::Removed(one) => olds.push(one),
                    Pair::Added(other) => news.push(other),
                    Pair::Both(one, other) => {
                        assert_eq!(old[one] / 2, new[other] / 2);
                        olds.push(one);
                        news.push(other);
                    }
                }
            }
            assert!(olds.into_iter().eq(0..old.len()) && news.into_iter().eq(0..new.len()), "{old:?} {new:?}");
        }
    }
}
