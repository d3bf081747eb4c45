//! The grammar of a label: which word is its verb, and what that verb acts on.

use super::label::{Meaning, act};
use super::{RiskKind, context};
use crate::text::{BREAK, Hit, Tags, topic_tags, word_count};

const AGREEING: Tags = Tags::of(&[Tags::COMMIT, Tags::NEUTRAL, Tags::STEP]);
const CHANGING: Tags = Tags::of(&[Tags::STOP, Tags::WIPE, Tags::SAVE]);
const HARMLESS: Tags = Tags::of(&[Tags::BACK, Tags::VIEW, Tags::SEARCH, Tags::ABOUT]);
const HARMLESS_OBJECT: Tags = Tags::of(&[Tags::TRIVIAL, Tags::PLACE, Tags::VIEW, Tags::NOT]);

pub struct Clause<'a> {
    /// The whole folded label.
    folded: &'a str,
    start: usize,
    end: usize,
    hits: &'a [Hit],
    /// How many of the hits have at most one word before them.
    leading: usize,
}

pub fn clauses<'a>(folded: &'a str, hits: &'a [Hit]) -> Vec<Clause<'a>> {
    let mut cuts: Vec<_> = folded.match_indices([BREAK, '?']).map(|(at, _)| (at, at + 1)).collect();
    cuts.extend(hits.iter().filter(|hit| hit.tags.has(Tags::AND)).map(|hit| (hit.start, hit.end)));
    cuts.push((folded.len(), folded.len()));
    cuts.sort_unstable();
    let clause = |start: &mut usize, (end, next): (usize, usize)| {
        let within = hits.partition_point(|hit| hit.start < *start)..hits.partition_point(|hit| hit.start < end);
        let (start, hits) = (std::mem::replace(start, next), hits.get(within).unwrap_or_default());
        let early =
            hits.iter().take(3).take_while(|hit| word_count(folded.get(start..hit.start).unwrap_or_default()) <= 1);
        Some(Clause { folded, start, end, hits, leading: early.count() })
    };
    cuts.into_iter().scan(0, clause).collect()
}

impl Clause<'_> {
    fn words_between(&self, start: usize, end: usize) -> usize {
        word_count(self.folded.get(start..end).unwrap_or_default())
    }

    /// The tags of the hit at `other`, if nothing lies between it and the one at `at`.
    fn neighbour(&self, at: usize, other: usize) -> Tags {
        let pair = self.hits.get(at.min(other)).zip(self.hits.get(at.max(other)));
        let touches = pair.is_some_and(|(left, right)| self.words_between(left.end, right.start) == 0);
        if touches { self.hits[other].tags } else { Tags::default() }
    }

    fn is_verb(&self, at: usize, is_link: bool) -> bool {
        let (tags, before, after) =
            (self.hits[at].tags, self.neighbour(at, at.wrapping_sub(1)), self.neighbour(at, at + 1));
        if act(tags).is_none() {
            // In "Give Sam edit rights" the verb is one that is not known.
            let is_late = at >= self.leading && !before.has(Tags::FILLER | Tags::NOT);
            let is_buried = is_late && !tags.has(Tags::VERB_LAST | Tags::SEARCH | Tags::ABOUT);
            return tags.has(AGREEING | CHANGING | Tags::ENTER) || (tags.has(HARMLESS) && !is_buried);
        }
        // "Order history" is a place, but "Delete history" and, on a button, "Send details" are commands.
        let can_qualify = match is_link {
            true => !tags.has(Tags::DELETE),
            false => tags.has(Tags::PAY | Tags::ORDER) && !after.has(Tags::GOODS),
        };
        let qualifies = match tags.has(Tags::NOUN_FIRST) {
            true => before.has(Tags::PLACE),
            false => after.has(Tags::PLACE) && can_qualify,
        };
        !qualifies && !before.has(Tags::DETERMINER)
    }

    /// The verb that governs the clause: the last in a language that ends with it, and otherwise the first.
    fn head(&self, is_link: bool) -> Option<usize> {
        let mut verbs = (0..self.hits.len()).filter(|at| self.is_verb(*at, is_link));
        let last = verbs.clone().next_back().filter(|at| self.ends_with_verb(*at));
        last.or_else(|| verbs.next())
    }

    fn ends_with_verb(&self, at: usize) -> bool {
        let hit = self.hits[at];
        hit.tags.has(Tags::VERB_LAST) && self.words_between(self.end_of_fillers(at), self.end) == 0
    }

    fn end_of_fillers(&self, at: usize) -> usize {
        let is_filler = |next: &usize| self.neighbour(next - 1, *next).has(Tags::FILLER | Tags::NOT);
        self.hits[(at + 1..self.hits.len()).take_while(is_filler).last().unwrap_or(at)].end
    }

    /// Whether its verb is where a command has it.
    pub fn is_led(&self) -> bool {
        self.head(true).is_some_and(|head| {
            let is_filler = |at: &usize| self.neighbour(at + 1, *at).has(Tags::FILLER);
            let first = (0..head).rev().take_while(is_filler).last().unwrap_or(head);
            self.ends_with_verb(head) || self.words_between(self.start, self.hits[first].start) == 0
        })
    }

    /// Where grammar fixes the main noun's position, a place anywhere else is the object of a verb that is not known.
    fn names_place(&self) -> bool {
        let is_place = |hit: &Hit, grammar| hit.tags.has(Tags::PLACE) && hit.tags.has(grammar);
        let leads = |hit: &Hit| is_place(hit, Tags::NOUN_FIRST) && self.words_between(self.start, hit.start) == 0;
        let ends = |hit: &Hit| is_place(hit, Tags::VERB_LAST) && self.words_between(hit.end, self.end) == 0;
        let is_free = |hit: &Hit| hit.tags.has(Tags::PLACE) && !hit.tags.has(Tags::VERB_LAST | Tags::NOUN_FIRST);
        self.hits.iter().any(is_free) || self.hits.first().is_some_and(leads) || self.hits.last().is_some_and(ends)
    }

    fn has_unknown_words(&self) -> bool {
        let starts = [self.start].into_iter().chain(self.hits.iter().map(|hit| hit.end));
        let ends = self.hits.iter().map(|hit| hit.start).chain([self.end]);
        starts.zip(ends).any(|(start, end)| self.words_between(start, end) > 0)
    }

    pub fn meaning(&self, is_link: bool) -> Meaning {
        let all: Tags = self.hits.iter().map(|hit| hit.tags).collect();
        let text = self.folded.get(self.start..self.end).unwrap_or_default();
        let topic = context::topic_kind(topic_tags(text));
        let Some(head) = self.head(is_link) else {
            return match topic {
                _ if all.has(Tags::MINIMAL | Tags::NOT) => Meaning::Back,
                // "14 replies" counts them, wherever the number stands.
                _ if all.has(Tags::PLACE) && text.contains(char::is_numeric) => Meaning::Place,
                _ if self.names_place() => Meaning::Place,
                _ if all.has(Tags::TRIVIAL) => Meaning::Adjust,
                Some(kind) if word_count(text) > 1 || matches!(kind, RiskKind::Pay | RiskKind::Delete) => {
                    Meaning::Approach(kind)
                }
                _ if word_count(text) > 0 => Meaning::Unknown,
                _ => Meaning::Empty,
            };
        };
        let verb = self.hits[head].tags;
        let is_negated = self.neighbour(head, head.wrapping_sub(1)).has(Tags::NOT)
            || (verb.has(Tags::VERB_LAST) && self.hits[head..].iter().any(|hit| hit.tags.has(Tags::NOT)));
        if is_negated || (all.has(Tags::MINIMAL) && verb.has(Tags::AUTHORISE | Tags::SAVE | AGREEING)) {
            return Meaning::Back;
        }
        let others = || self.hits.iter().enumerate().filter(move |(at, _)| *at != head);
        let objects: Tags = others().map(|(_, hit)| hit.tags).collect();
        // "Close order details" closes a panel.
        let is_held = objects.has(Tags::HOLDING) && !(verb.has(Tags::BACK) && objects.has(Tags::PLACE));
        let is_trivial = objects.has(Tags::TRIVIAL) && !objects.has(Tags::HOLDING | Tags::STORED);
        let is_deal = objects.has(Tags::DEAL);
        match act(verb) {
            _ if is_trivial && verb.has(Tags::DELETE | CHANGING) => Meaning::Adjust,
            Some(RiskKind::Send | RiskKind::Authorise) if is_deal => Meaning::Act(deal_kind(objects, topic)),
            Some(kind) => Meaning::Act(kind),
            None if verb.has(Tags::STOP) && is_held => Meaning::Act(RiskKind::Account),
            None if verb.has(Tags::WIPE) && objects.has(Tags::STORED | Tags::HOLDING) => Meaning::Act(RiskKind::Delete),
            None if verb.has(Tags::COMMIT) && is_deal => Meaning::Act(deal_kind(objects, topic)),
            None if verb.has(Tags::SEARCH) => Meaning::Search,
            None if verb.has(Tags::SAVE | Tags::ENTER) && is_deal => Meaning::Approach(deal_kind(objects, topic)),
            None if verb.has(Tags::SAVE | Tags::VIEW) && objects.has(Tags::AUDIENCE) => {
                Meaning::Approach(RiskKind::Publish)
            }
            None if verb.has(CHANGING) && !verb.has(Tags::BACK) && objects.has(Tags::SETTING | Tags::HOLDING) => {
                Meaning::Approach(RiskKind::Account)
            }
            // "Cancel" backs out, but "Cancel ride" ends something.
            None if verb.has(Tags::STOP) && !all.has(Tags::CLOSE | HARMLESS_OBJECT) && self.has_unknown_words() => {
                Meaning::Approach(RiskKind::Account)
            }
            None if verb.has(Tags::BACK) => Meaning::Back,
            None if verb.has(Tags::VIEW | Tags::ABOUT) => Meaning::View,
            None if verb.has(Tags::ENTER) => Meaning::Enter,
            None => match (act(objects), topic) {
                (Some(kind), _) | (_, Some(kind)) if verb.has(Tags::COMMIT) => Meaning::Act(kind),
                (Some(kind), _) | (_, Some(kind)) => Meaning::Approach(kind),
                _ if verb.has(Tags::SAVE) => Meaning::Save,
                _ if verb.has(Tags::STEP) => Meaning::Step,
                _ => Meaning::Neutral,
            },
        }
    }
}

fn deal_kind(objects: Tags, topic: Option<RiskKind>) -> RiskKind {
    topic.filter(|kind| *kind == RiskKind::Pay && !objects.has(Tags::ORDER)).unwrap_or(RiskKind::Order)
}
