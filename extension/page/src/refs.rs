//! Numbers for elements. A number outlasts a re-render or goes stale, and never comes to mean another element.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::{Id, Outline, Page, tidy};

const KEPT: usize = 2_000;
const ANCHOR_BYTES: usize = 60;
/// How many nodes of a row are searched for words that tell it from its neighbours.
const ROW_NODES: usize = 300;

#[derive(Default, Serialize, Deserialize)]
pub struct Refs {
    last: u32,
    known: BTreeMap<u32, Known>,
}

#[derive(Serialize, Deserialize)]
struct Known {
    backend: u32,
    identity: Identity,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Identity {
    kind: Signature,
    name: String,
    anchor: Option<Anchor>,
    has_twins: bool,
}

/// What an element shares with its re-rendered self, its name aside.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Signature {
    frame: String,
    document: u32,
    tag: String,
    /// A link's address, or else the route: apps reuse one button for whichever record is on show.
    place: String,
}

/// Words that are found within the ancestor so many levels up.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Anchor {
    words: Vec<String>,
    levels: usize,
    /// Of all the row's words. Another node must match this too, since a row on another page may begin the same.
    digest: u64,
}

#[derive(Debug, PartialEq)]
pub enum RefError {
    Unknown,
    /// It holds the name that the element had.
    Stale(String),
}

impl Refs {
    pub fn number(&mut self, outline: &Outline, id: Id) -> u32 {
        let (identity, backend) = (outline.identity(id), outline.page.nodes[id].backend);
        let is_distinct = identity.anchor.is_some() || !identity.has_twins;
        let mut same = self.known.iter_mut().rev().filter(|(_, known)| known.identity == identity);
        if let Some((number, known)) =
            same.find(|(_, known)| known.backend == backend || (is_distinct && outline.locate(known) == Some(id)))
        {
            known.backend = backend;
            return *number;
        }
        self.last += 1;
        self.known.insert(self.last, Known { backend, identity });
        if self.known.len() > KEPT {
            self.known.pop_first();
        }
        self.last
    }

    pub fn resolve(&self, outline: &Outline, number: u32) -> Result<Id, RefError> {
        match self.known.get(&number) {
            Some(known) => outline.locate(known).ok_or_else(|| RefError::Stale(known.identity.name.clone())),
            None if (1..=self.last).contains(&number) => Err(RefError::Stale(String::new())),
            None => Err(RefError::Unknown),
        }
    }

    /// For when a frame loads another document.
    pub fn forget_frame(&mut self, frame: &str) {
        self.known.retain(|_, known| known.identity.kind.frame != frame);
    }
}

impl Outline {
    /// Words near an element that tell it from others of the same name.
    pub fn distinction(&self, id: Id) -> Option<String> {
        let twins = self.twins(id, &self.page.name(id));
        self.anchor(id, &twins).filter(|_| twins.len() > 1).map(|mut anchor| anchor.words.swap_remove(0))
    }

    fn identity(&self, id: Id) -> Identity {
        let name = self.page.name(id);
        let twins = self.twins(id, &name);
        Identity { kind: self.signature(id), anchor: self.anchor(id, &twins), has_twins: twins.len() > 1, name }
    }

    fn signature(&self, id: Id) -> Signature {
        let (node, frame) = (&self.page.nodes[id], self.page.frame_of(id));
        let place = match node.attribute("href").filter(|href| href.len() > 1 && !href.starts_with("javascript:")) {
            Some(href) => href.into(),
            None if node.is_field() => route(&frame.url) + node.attribute("name").unwrap_or_default(),
            None => route(&frame.url) + &self.title,
        };
        let document = self.page.nodes[frame.document].backend;
        Signature { frame: frame.id.clone(), document, tag: node.tag.clone(), place }
    }

    /// The nodes of that tag and name in a frame, in document order.
    fn alike(&self, frame: &str, tag: &str, name: &str) -> Vec<Id> {
        let page = &self.page;
        let fits = |id: &Id| page.nodes[*id].tag == tag && page.frame_of(*id).id == frame;
        let elements: Vec<_> = self.named.get(name).into_iter().flatten().copied().filter(fits).collect();
        if !elements.is_empty() {
            return elements;
        }
        let mut others = self.others.borrow_mut();
        let named = others.entry(tag.into()).or_insert_with(|| {
            let mut named = HashMap::<_, Vec<_>>::new();
            let shown = (0..page.nodes.len()).filter(|id| page.nodes[*id].tag == tag && page.nodes[*id].is_visible);
            shown.for_each(|id| named.entry(page.name(id)).or_default().push(id));
            named
        });
        named.get(name).into_iter().flatten().copied().filter(fits).collect()
    }

    /// It is among them itself.
    fn twins(&self, id: Id, name: &str) -> Vec<Id> {
        let mut twins = self.alike(&self.page.frame_of(id).id, &self.page.nodes[id].tag, name);
        if let Err(at) = twins.binary_search(&id) {
            twins.insert(at, id);
        }
        twins
    }

    fn anchor(&self, id: Id, twins: &[Id]) -> Option<Anchor> {
        let page = &self.page;
        let at = twins.binary_search(&id).ok()?;
        let Some((levels, row)) = row_among(page, twins, at) else {
            let holds_a_record = |id: &Id| {
                let node = &page.nodes[*id];
                node.is_dialog() || matches!(node.role(), "row" | "listitem" | "article")
            };
            let mut rows = page.ancestry(id).enumerate().skip(1).take(12).filter(|(_, id)| holds_a_record(id));
            return rows.find_map(|(levels, row)| {
                let before = words(page, row, id).take_while(|(node, _)| *node < id).map(|(_, words)| words);
                Some(Anchor { words: vec![most_telling(before)?.swap_remove(0)], levels, digest: 0 })
            });
        };
        // A few rows on either side show which words every row has.
        let others = (at.saturating_sub(3)..twins.len().min(at + 4)).filter(|other| *other != at);
        let rows = others.filter_map(|other| Some((row_among(page, twins, other)?.1, twins[other])));
        let common: Vec<_> = rows.flat_map(|(row, twin)| words(page, row, twin)).map(|(_, words)| words).collect();
        let own = words(page, row, id).map(|(_, words)| words).filter(|words| !common.contains(words));
        Some(Anchor { words: most_telling(own)?, levels, digest: digest(page, row, id) })
    }

    fn locate(&self, Known { backend, identity }: &Known) -> Option<Id> {
        let page = &self.page;
        let is_anchored = |id: Id| {
            identity.anchor.as_ref().is_none_or(|anchor| {
                let row = page.ancestry(id).nth(anchor.levels);
                let holds = |row: Id, wanted: &String| {
                    // A plain search rules out nearly every row, and costs far less.
                    let start = wanted.split(' ').next().unwrap_or_default();
                    let may_hold =
                        !start.is_ascii() || page.nodes[near(page, row, id)].iter().any(|it| it.text.contains(start));
                    may_hold && words(page, row, id).any(|(_, words)| words == *wanted)
                };
                row.is_some_and(|row| anchor.words.iter().all(|wanted| holds(row, wanted)))
            })
        };
        let fits = |id: &Id| is_anchored(*id) && self.signature(*id) == identity.kind;
        let mut found = self.alike(&identity.kind.frame, &identity.kind.tag, &identity.name);
        found.retain(fits);
        if let Some(same) = found.iter().find(|id| page.nodes[**id].backend == *backend) {
            return Some(*same);
        }
        // A field's name often takes in its own error or placeholder.
        let mut fields = (0..page.nodes.len()).filter(|id| page.nodes[*id].backend == *backend);
        let renamed = fields.find(|id| {
            let name = || page.name(*id);
            page.nodes[*id].is_field() && fits(id) && page.is_operable(*id) && name().contains(&identity.name)
        });
        // A menu that has closed is not the one that opens next, though it may say the same.
        let is_still_there = page.nodes.iter().any(|node| {
            node.backend == *backend && page.frames[node.frame].id == identity.kind.frame && node.bounds.is_none()
        });
        found.retain(|id| !is_still_there && page.closest(*id, |node| node.role() == "menu").is_none());
        let is_same_row = |id: &Id| {
            let row = |anchor: &Anchor| page.ancestry(*id).nth(anchor.levels).map(|row| digest(page, row, *id));
            identity.anchor.as_ref().is_some_and(|anchor| row(anchor) == Some(anchor.digest))
        };
        found.retain(|id| !identity.has_twins || is_same_row(id));
        renamed.or(if let [only] = found[..] { Some(only) } else { None })
    }
}

/// The largest ancestor of one twin that holds no other, and how far up it is.
fn row_among(page: &Page, twins: &[Id], at: usize) -> Option<(usize, Id)> {
    let neighbours = [at.checked_sub(1), Some(at + 1)].map(|other| twins.get(other?).copied());
    neighbours.iter().flatten().next()?;
    let is_alone = |id: &Id| neighbours.iter().flatten().all(|other| !page.subtree(*id).contains(other));
    page.ancestry(twins[at]).take_while(is_alone).enumerate().last()
}

fn near(page: &Page, row: Id, element: Id) -> std::ops::Range<Id> {
    row.max(element.saturating_sub(ROW_NODES))..page.nodes[row].end.min(element + ROW_NODES)
}

/// Each piece of text in `row` but outside `element`.
fn words(page: &Page, row: Id, element: Id) -> impl Iterator<Item = (Id, String)> {
    near(page, row, element)
        .filter(move |id| page.nodes[*id].is_visible && !page.subtree(element).contains(id))
        .filter_map(|id| {
            let mut words = tidy(&page.nodes[id].text);
            words.truncate(words.floor_char_boundary(ANCHOR_BYTES));
            words.contains(char::is_alphanumeric).then_some((id, words))
        })
}

/// A short number may be only the row's position, which another record can take.
fn is_position(words: &str) -> bool {
    words.len() < 4 && !words.contains(char::is_alphabetic)
}

/// One or two. The second is never an amount, which acting on the row may change.
fn most_telling(words: impl Iterator<Item = String>) -> Option<Vec<String>> {
    let mut words: Vec<_> = words.collect();
    words.sort_by_key(|words| is_position(words));
    let is_steady = |words: &&String| {
        let is_amount = words.split(['.', ',']).skip(1).any(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
        !is_position(words) && !is_amount
    };
    Some([words.first()?].into_iter().chain(words[1..].iter().find(is_steady)).cloned().collect())
}

fn digest(page: &Page, row: Id, element: Id) -> u64 {
    let mut hasher = DefaultHasher::new();
    words(page, row, element).filter(|(_, words)| !is_position(words)).for_each(|(_, words)| words.hash(&mut hasher));
    hasher.finish()
}

/// The route, with the part of the query that picks a record.
fn route(url: &str) -> String {
    let (address, fragment) = url.split_once('#').unwrap_or((url, ""));
    let mut route = String::new();
    for part in [address, if fragment.contains('/') { fragment } else { "" }] {
        let (path, query) = part.split_once('?').unwrap_or((part, ""));
        route += path;
        route.extend(query.split('&').filter(|pair| pair.to_ascii_lowercase().contains("id=")));
    }
    route
}
