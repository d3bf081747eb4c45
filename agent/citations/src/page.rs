//! A source's text as passages, indexed by their terms and amounts.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use deskhand_protocol::Source;

use crate::blocks::{Block, blocks, sentences};
use crate::quotations::Letters;
use crate::reading::atoms::is_han;
use crate::reading::{Amount, Class, Date, Fact, Reading, Term, add_terms, read, rows};

/// These bound the work for one claim, however long the page is.
const POSTINGS: usize = 1_000;
const EQUAL_AMOUNTS: usize = 200;
const RELATED: usize = 12;
const SHOWN_BYTES: usize = 1_500;

pub struct Passage {
    pub span: Range<usize>,
    pub reading: Reading,
    /// The same for all of a paragraph or a table.
    pub block: usize,
    /// The passages of its heading and of its table's caption.
    pub heading: Option<usize>,
    pub caption: Option<usize>,
    pub is_row: bool,
    /// The last passage before it that has a date.
    last_dated: Option<usize>,
}

pub struct Page<'a> {
    pub text: &'a str,
    pub passages: Vec<Passage>,
    /// Its title and first heading.
    pub title: Reading,
    /// Who published it, where and when.
    pub imprint: Reading,
    pub published: Option<Date>,
    /// Capitalised within a sentence.
    pub names: HashSet<u64>,
    /// The name that its title starts with.
    pub subject: Option<u64>,
    pub is_chinese: bool,
    postings: HashMap<u64, Vec<usize>>,
    months: HashMap<(u16, u8), Vec<usize>>,
    /// Sorted values, each with its passage and fact.
    amounts: Vec<(f64, usize, usize)>,
    first_dated: Option<usize>,
    letters: OnceCell<Letters>,
}

pub fn is_chinese(text: &str) -> bool {
    let sample = || text.chars().take(20_000);
    sample().filter(|letter| is_han(*letter)).count() * 4 > sample().filter(char::is_ascii_alphabetic).count()
}

impl<'a> Page<'a> {
    pub fn new(source: &Source, text: &'a str) -> Self {
        let by = [source.publisher.as_deref(), source.date.as_deref()].into_iter().flatten();
        let by: Vec<_> =
            by.chain(source.authors.iter().map(String::as_str)).chain(source.address.split('/').nth(2)).collect();
        let mut page = Self {
            text,
            passages: passages(text),
            title: rows::read_head(&source.title),
            imprint: rows::read_head(&by.join(", ")),
            published: source.date.as_deref().and_then(|date| read(date).dates().next()),
            names: HashSet::new(),
            subject: None,
            is_chinese: is_chinese(text),
            postings: HashMap::new(),
            months: HashMap::new(),
            amounts: Vec::new(),
            first_dated: None,
            letters: OnceCell::new(),
        };
        let mut last_dated = None;
        for (at, passage) in page.passages.iter_mut().enumerate() {
            passage.last_dated = last_dated;
            if passage.reading.dates().any(|date| date.year > 0) {
                (last_dated, page.first_dated) = (Some(at), page.first_dated.or(Some(at)));
            }
            for date in passage.reading.dates().filter(|date| date.month > 0) {
                page.months.entry((date.year, date.month)).or_default().push(at);
            }
            for term in &passage.reading.terms {
                page.postings.entry(term.id).or_default().push(at);
                if term.class == Class::Name && passage.heading != Some(at) {
                    page.names.insert(term.id);
                }
            }
            for (index, amount) in passage.reading.facts.iter().enumerate().filter_map(|(i, f)| Some((i, f.amount()?)))
            {
                let in_base = (amount.factor() != 1.0).then(|| amount.number.value * amount.factor());
                page.amounts.extend(amount.values().chain(in_base).map(|value| (value, at, index)));
            }
        }
        page.amounts.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(first) = page.passages.first().filter(|first| first.heading == Some(0)) {
            add_terms(&mut page.title.terms, &first.reading.terms);
            page.title.facts.extend(first.reading.facts.iter().take(4).cloned());
        }
        // A title's first word is a name if the page uses it, and never in lower case.
        if let Some(first) = page.title.terms.first().filter(|first| first.class == Class::Opening) {
            let uses = page.postings.get(&first.id).into_iter().flatten();
            let mut uses =
                uses.flat_map(|at| &page.passages[*at].reading.terms).filter(|term| term.id == first.id).peekable();
            page.subject = (uses.peek().is_some() && uses.all(Term::is_name)).then_some(first.id);
        }
        page
    }

    pub fn letters(&self) -> &Letters {
        self.letters.get_or_init(|| Letters::new(self.passages.iter().map(|passage| &self.text[passage.span.clone()])))
    }

    /// A heading, or the title on a line of its own.
    pub fn is_heading(&self, at: usize) -> bool {
        let passage = &self.passages[at];
        let is_title = at == 0 && passage.reading.facts.iter().all(|fact| fact.amount().is_none());
        passage.heading == Some(at) || is_title && self.passages.len() > 1 && passage.reading.terms == self.title.terms
    }

    pub fn has(&self, term: &Term) -> bool {
        self.postings.contains_key(&term.id) || term.is_in(&self.title.terms)
    }

    /// The passages that share the most with `terms`, best first. Rare terms count for more.
    pub fn related(&self, terms: &[Term]) -> Vec<usize> {
        let mut hits = Vec::new();
        let ids = terms.iter().flat_map(|term| [term.id].into_iter().chain(term.kin()));
        for postings in ids.filter_map(|id| self.postings.get(&id)) {
            let weight = (2.0 + self.passages.len() as f32 / postings.len() as f32).ln();
            hits.extend(postings.iter().take(POSTINGS).map(|at| (*at, weight)));
        }
        hits.sort_by_key(|hit| hit.0);
        let total = |hits: &[(usize, f32)]| (hits[0].0, hits.iter().map(|hit| hit.1).sum::<f32>());
        let mut scores: Vec<_> = hits.chunk_by(|a, b| a.0 == b.0).map(total).collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        scores.into_iter().take(RELATED).map(|(at, _)| at).collect()
    }

    /// The facts whose value `amount` may stand for, in its own unit or another.
    pub fn near_in_value(&self, amount: &Amount) -> Vec<(usize, &Fact)> {
        let ((low, high), factor) = (amount.range(), amount.factor());
        let converted = (factor != 1.0).then_some((low * factor, high * factor));
        let other = amount.number.other.map(|other| (other * (1.0 - 1e-9), other * (1.0 + 1e-9)));
        let within = |(low, high): (f64, f64)| {
            let rest = &self.amounts[self.amounts.partition_point(|entry| entry.0 < low)..];
            rest.iter().take(EQUAL_AMOUNTS).take_while(move |entry| entry.0 <= high)
        };
        let entries = [(low, high)].into_iter().chain(converted).chain(other).flat_map(within);
        entries.map(|(_, at, index)| (*at, &self.passages[*at].reading.facts[*index])).collect()
    }

    /// The passages that name a day of the month of `date`.
    pub fn of_month(&self, date: Date) -> &[usize] {
        self.months.get(&(date.year, date.month)).map_or(&[], |all| &all[..all.len().min(EQUAL_AMOUNTS)])
    }

    pub fn facts(&self, at: usize) -> impl Iterator<Item = (usize, &Fact)> {
        self.passages[at].reading.facts.iter().take(64).map(move |fact| (at, fact))
    }

    /// What a reader of the passage has in mind: the sentences around it, its caption, its heading and the title.
    pub fn setting(&self, at: usize) -> impl Iterator<Item = &Reading> {
        let passage = &self.passages[at];
        let around = (at.saturating_sub(3)..self.passages.len().min(at + 2))
            .filter(move |other| *other == at || !passage.is_row && self.passages[*other].block == passage.block);
        around.chain(passage.caption).chain(passage.heading).map(|at| &self.passages[at].reading).chain([&self.title])
    }

    pub fn sets(&self, at: usize, term: &Term) -> bool {
        self.setting(at).any(|reading| term.is_in(&reading.terms))
    }

    /// The dates that a passage with none of its own may be about.
    pub fn distant_dates(&self, at: usize) -> impl Iterator<Item = Date> {
        let dated = self.passages[at].last_dated.into_iter().chain(self.first_dated);
        dated.flat_map(|at| self.passages[at].reading.dates().take(8)).chain(self.imprint.dates())
    }

    /// Word for word, from the first of these passages to the last that is close to it.
    pub fn excerpt(&self, passages: &[usize]) -> Option<String> {
        let mut span = self.passages[*passages.first()?].span.clone();
        for other in passages.iter().map(|at| &self.passages[*at].span) {
            let joined = span.start.min(other.start)..span.end.max(other.end);
            if joined.len() <= SHOWN_BYTES / 2 {
                span = joined;
            }
        }
        let text = self.text[span].trim();
        Some(text[..text.floor_char_boundary(SHOWN_BYTES)].into())
    }
}

fn passages(text: &str) -> Vec<Passage> {
    let mut passages = Vec::<Passage>::new();
    let (mut heading, mut caption, mut heads, mut table) = (None, None, Vec::new(), 0);
    let mut measures = Reading::default();
    for (number, (block, span)) in blocks(text).into_iter().enumerate() {
        let body = &text[span.clone()];
        let passage = |span, reading, heading| Passage {
            span,
            reading,
            block: number,
            heading,
            caption: None,
            is_row: false,
            last_dated: None,
        };
        match block {
            Block::Heads => {
                caption = passages.len().checked_sub(1).filter(|last| !passages[*last].is_row);
                measures = caption.map(|at| rows::read_head(&text[passages[at].span.clone()])).unwrap_or_default();
                // A unit that belongs to a figure of the sentence before is not the table's.
                if measures.facts.iter().any(|fact| fact.amount().is_some_and(|amount| amount.number.value > 20.0)) {
                    measures = Reading::default();
                }
                (heads, table) = (rows::heads(body), number);
                // Without a rule under it, the first line may be a row like the others.
                let reading = rows::read_row(body, &[], &Reading::default());
                passages.push(Passage { caption, is_row: true, ..passage(span, reading, heading) });
            }
            Block::Row => {
                let reading = rows::read_row(body, &heads, &measures);
                passages.push(Passage { block: table, caption, is_row: true, ..passage(span, reading, heading) });
            }
            Block::Heading | Block::Paragraph | Block::Code => {
                if block == Block::Heading {
                    heading = Some(passages.len());
                }
                let mut subject = Vec::new();
                for part in sentences(body) {
                    let mut reading = read(&body[part.clone()]);
                    // "It handled…" is about whatever the sentence before named.
                    if reading.terms.iter().any(Term::is_name) {
                        subject = reading.terms.iter().copied().filter(Term::is_name).take(3).collect();
                    } else {
                        reading.facts.iter_mut().for_each(|fact| add_terms(&mut fact.about, &subject));
                    }
                    passages.push(passage(span.start + part.start..span.start + part.end, reading, heading));
                }
                heading = heading.filter(|at| *at < passages.len());
            }
        }
    }
    passages
}
