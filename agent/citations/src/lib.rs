//! Finds the passage behind each `[n]` of a Markdown text, and tests that its figures, dates and quotations are there.
//!
//! A citation that passes is not thereby true: the check shows that the source has such a passage, and no more.

mod arithmetic;
mod asides;
mod blocks;
mod claims;
mod derived;
mod facts;
mod marks;
mod nearest;
mod page;
mod quotations;
mod reading;
mod reworded;
mod series;
mod strangers;
mod subjects;
mod support;
mod tables;
mod verdicts;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use deskhand_protocol::{Check, Source, SourceState};

pub use asides::is_advice;
pub use claims::{cited_marks, without_references};
pub use marks::unescape_marks;
use page::Page;
use reading::Term;
use subjects::Search;
use support::Support;

/// The outcome for one number of one mark.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub number: usize,
    /// Its sentence or row, as plain text.
    pub claim: String,
    /// The part of the claim that was tested, which for a row ends at its last mark.
    pub tested: String,
    pub passage: Option<String>,
    pub check: Check,
    pub remark: Option<Remark>,
    /// Present where wording or language differs, so that a reader could judge better: the passage and its neighbours.
    pub to_judge: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    UnknownSource,
    OnlyListed,
    FailedSource,
    /// Each of these has the figure or date as the claim spells it.
    Absent(String),
    OtherUnit(String),
    OtherSubject(String),
    OtherPeriod(String),
    Misquoted(String),
    /// The passage denies the claim, or has it the other way round.
    Opposite,
    /// The source never names what the claim is about.
    Unnamed,
    NoPassage,
    /// The claim calls the source undated, and it has a date.
    Dated,
    /// The arithmetic of a derived figure.
    Working(String),
}

/// A conversation's sources. Each is indexed when it is first cited.
pub struct Checker<'a>(BTreeMap<usize, (&'a Source, &'a str, OnceCell<Page<'a>>)>);

impl<'a> Checker<'a> {
    pub fn new(sources: impl IntoIterator<Item = (&'a Source, &'a str)>) -> Self {
        Self(sources.into_iter().map(|(source, text)| (source.number, (source, text, OnceCell::new()))).collect())
    }

    /// In the order of the text.
    pub fn check(&self, markdown: &str) -> Vec<Finding> {
        let claims = claims::claims(markdown);
        let cited = |claim: &claims::Claim| {
            let numbers = claim.marks.iter().flat_map(|mark| &mark.numbers);
            numbers.filter_map(|number| Some((*number, self.page(*number).ok()?))).collect::<BTreeMap<_, _>>()
        };
        let pages: Vec<_> = claims.iter().map(cited).collect();
        let is_known_name =
            |term: &Term| self.0.values().filter_map(|entry| entry.2.get()).any(|page| page.names.contains(&term.id));
        let mut supports: Vec<_> = (claims.iter().zip(pages))
            .map(|(claim, pages)| {
                let search = |(number, page)| (number, Search::new(claim, page, &is_known_name));
                Support::new(claim, pages.into_iter().map(search).collect())
            })
            .collect();
        derived::derive_missing(&mut supports);
        supports.iter().flat_map(|support| verdicts::findings(support, self)).collect()
    }

    fn page(&self, number: usize) -> Result<&Page<'a>, Remark> {
        let (source, text, page) = self.0.get(&number).ok_or(Remark::UnknownSource)?;
        match source.state {
            SourceState::Listed => Err(Remark::OnlyListed),
            SourceState::Failed => Err(Remark::FailedSource),
            SourceState::Read => Ok(page.get_or_init(|| Page::new(source, text))),
        }
    }
}

/// The number and the plain claim of each citation, in the order of [`Checker::check`].
pub fn citations(markdown: &str) -> Vec<(usize, String)> {
    let of_claim = |claim: claims::Claim| {
        let text = verdicts::shown(claim.text);
        claim.marks.into_iter().flat_map(|mark| mark.numbers).map(move |number| (number, text.clone()))
    };
    claims::claims(markdown).into_iter().flat_map(of_claim).collect()
}

/// Spells each citation `[n unverified]` or `[n]`. `is_unverified` gets its number and plain claim, and returns `None`
/// to leave it as it is.
pub fn mark_unverified(markdown: &str, is_unverified: &dyn Fn(usize, &str) -> Option<bool>) -> String {
    let (mut marked, mut done) = (String::new(), 0);
    for claim in claims::claims(markdown) {
        let text = verdicts::shown(claim.text);
        for mark in &claim.marks {
            marked += &markdown[done..claim.start + mark.span.start];
            marked += &marks::respell(&claim.text[mark.span.clone()], &mark.numbers, |n| is_unverified(n, &text));
            done = claim.start + mark.span.end;
        }
    }
    marked + &markdown[done..]
}
