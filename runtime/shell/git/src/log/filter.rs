//! The options that pick commits by what is written in them.

use std::ops::RangeInclusive;

use deskhand_shell_kit::Options;
use deskhand_shell_patterns::{Dialect, Regex, Syntax};

use crate::Result;
use crate::dates::seconds_at;
use crate::mailmap::Mailmap;
use crate::objects::{Commit, Person};
use crate::repo::Repo;

pub struct Filter<'a> {
    options: &'a Options,
    pub mailmap: Mailmap,
    pub dates: RangeInclusive<i64>,
    authors: Vec<Regex>,
    committers: Vec<Regex>,
    messages: Vec<Regex>,
}

/// The syntax that `-E`, `-F` and `-P` choose.
pub fn syntax(options: &Options) -> Syntax {
    match options.last_of(&["E", "F", "P", "basic-regexp"]) {
        Some("E") => Syntax::Extended,
        Some("F") => Syntax::Fixed,
        Some("P") => Syntax::Perl,
        _ => Syntax::Basic,
    }
}

impl<'a> Filter<'a> {
    pub async fn new(repo: &Repo<'_>, options: &'a Options) -> Result<Self> {
        let dialect = Dialect { is_multiline: true, ..syntax(options).into() }.ignoring_case(options.has("i"));
        let regexes = |name| -> Result<_> { options.values(name).map(|text| Ok(Regex::new(text, dialect)?)).collect() };
        let limit = |name, none| options.value(name).map_or(Ok(none), |text| seconds_at(repo, text));
        Ok(Self {
            options,
            mailmap: Mailmap::read(repo).await,
            dates: limit("since", i64::MIN)?..=limit("until", i64::MAX)?,
            authors: regexes("author")?,
            committers: regexes("committer")?,
            messages: regexes("grep")?,
        })
    }

    pub fn passes(&self, commit: &Commit) -> Result<bool> {
        let options = self.options;
        let hits = |regexes: &[Regex], text: &str| -> Result<usize> {
            regexes.iter().map(|regex| Ok(usize::from(regex.is_match(text.as_bytes())?))).sum()
        };
        let is_by = |regexes: &[Regex], person: &Person| -> Result<bool> {
            Ok(regexes.is_empty() || hits(regexes, &self.mailmap.proper(person).identity())? > 0)
        };
        let needed = if options.has("all-match") { self.messages.len() } else { 1 };
        let parents =
            options.number("min-parents")?.unwrap_or(0)..=options.number("max-parents")?.unwrap_or(usize::MAX);
        Ok(self.dates.contains(&commit.committer.seconds)
            && parents.contains(&commit.parents.len())
            && !options.has(if commit.parents.len() > 1 { "no-merges" } else { "merges" })
            && is_by(&self.authors, &commit.author)?
            && is_by(&self.committers, &commit.committer)?
            && (self.messages.is_empty()
                || (hits(&self.messages, &commit.message)? >= needed) != options.has("invert-grep")))
    }
}
