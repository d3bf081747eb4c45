//! Telling a move from a deletion and an addition: the same content leaves one path and arrives at another.

use std::collections::{BTreeMap, HashMap};

use deskhand_process::ROOT;

use crate::state::{Fingerprint, Node, Step};
use crate::{Workspace, path};

/// The path that each moved file came from, by the path that it went to.
pub(crate) type Moves = BTreeMap<String, String>;

/// Chrome asks before it moves a file of a type that can run, and a worker's call then never returns.
const MOVABLE: &str = "csv tsv txt md json docx xlsx pptx pdf png jpg jpeg gif webp heic mp3 mp4 mov";

pub(crate) fn in_steps<'a>(steps: impl Iterator<Item = (&'a String, &'a Step)> + Clone) -> Moves {
    let gone = steps.clone().filter(|(_, step)| step.after.node == Node::Absent);
    let new = steps.filter(|(_, step)| step.before.node == Node::Absent);
    pair(gone.map(|(path, step)| (path, &step.before.print)), new.map(|(path, step)| (path, step.after.print.clone())))
}

/// `new` is not looked at unless a file is gone.
fn pair<'a>(
    gone: impl Iterator<Item = (&'a String, &'a Fingerprint)>,
    new: impl Iterator<Item = (&'a String, Fingerprint)>,
) -> Moves {
    let mut sources = HashMap::<(&str, &str), Vec<&String>>::new();
    for (path, print) in gone {
        if let Fingerprint::File(hash) = print {
            sources.entry((hash, path::name(path))).or_default().push(path);
        }
    }
    let (mut moves, mut renamed) = (Moves::new(), Vec::new());
    if sources.is_empty() {
        return moves;
    }
    let new: Vec<_> = new.collect();
    // Among files with equal content, one that keeps its name is the likeliest.
    for (to, print) in &new {
        let Fingerprint::File(hash) = print else { continue };
        match sources.get_mut(&(hash, path::name(to))).and_then(Vec::pop) {
            Some(from) => drop(moves.insert((*to).clone(), from.clone())),
            None if *print != Fingerprint::of(b"") => renamed.push((hash.as_str(), *to)),
            None => {}
        }
    }
    let mut by_content = HashMap::<&str, Vec<&String>>::new();
    let sorted: BTreeMap<_, _> = sources.into_iter().collect();
    sorted.into_iter().for_each(|((hash, _), paths)| by_content.entry(hash).or_default().extend(paths));
    moves.extend(
        renamed.into_iter().filter_map(|(hash, to)| Some((to.clone(), by_content.get_mut(hash)?.pop()?.clone()))),
    );
    moves
}

/// `chosen` with the other end of each move that it touches. Taking half a move would lose the file from view.
pub(crate) fn with_both_ends(chosen: Option<&[String]>, moves: &Moves) -> Option<Vec<String>> {
    let mut paths: std::collections::BTreeSet<_> = chosen?.iter().map(|path| path::from_project(path)).collect();
    let is_chosen = |path: &String| paths.contains(path) || path::ancestors(path).any(|dir| paths.contains(dir));
    let ends: Vec<_> = moves.iter().filter(|(to, from)| is_chosen(to) || is_chosen(from)).collect();
    paths.extend(ends.into_iter().flat_map(|(to, from)| [to.clone(), from.clone()]));
    Some(paths.into_iter().collect())
}

/// Whether the disk can be asked to move the file itself, which keeps its date and mode.
pub(crate) fn is_movable(to: &str) -> bool {
    MOVABLE.split(' ').any(|extension| extension == path::extension(to))
}

impl Workspace {
    pub(crate) fn drafted_moves(&self) -> Moves {
        let store = self.store.borrow();
        let draft = || path::below(&store.state.draft, ROOT);
        let gone = draft().filter(|(_, entry)| entry.now == Node::Absent).map(|(path, entry)| (path, &entry.base));
        let new = draft().filter(|(_, entry)| entry.base == Fingerprint::Absent);
        pair(gone, new.filter_map(|(path, entry)| Some((path, store.version(&entry.now).ok()?.print))))
    }

    /// Whether a file holds just what another file of its type held: it was moved or copied, not composed.
    pub async fn is_copy(&self, file: &str) -> bool {
        let Ok(print) = self.peek(file).await.map(|bytes| Fingerprint::of(&bytes)) else { return false };
        let state = &self.store.borrow().state;
        let drafted = state.draft.iter().map(|(path, entry)| (path, &entry.base));
        let journalled =
            state.journal.iter().flat_map(|entry| &entry.files).map(|(path, file)| (path, &file.step.before.print));
        drafted
            .chain(journalled)
            .chain(state.seen.all.values().flat_map(|sightings| &sightings.files))
            .any(|(other, known)| other != file && *known == print && path::extension(other) == path::extension(file))
    }
}
