//! The word lists. All languages are searched at once, because a page's `lang` may be wrong.
//!
//! A list has lines of `section: entry, entry`, and an indented line continues the one before. An entry matches whole
//! words, or with `*` at an end, part of one. In an unspaced script it matches anywhere, or with `=` before it, only a
//! whole run. [`Tags`] says what the sections mean.

use std::sync::LazyLock;

use super::{Tags, fold, is_unspaced};

macro_rules! lists {
    ($($name:literal)*) => { [$(include_str!(concat!("../../words/", $name, ".txt"))),*] };
}

const LISTS: [&str; 16] =
    lists!("symbols" "en" "zh-TW" "zh-CN" "ja" "ko" "es" "fr" "de" "pt-BR" "it" "ru" "vi" "id" "th" "tr");

const TOPICS: Tags = Tags::of(&[
    Tags::ERASING,
    Tags::MONEY,
    Tags::GRANTING,
    Tags::SENDING,
    Tags::PUBLISHING,
    Tags::PROFILE,
    Tags::GRAVE,
    Tags::WARNING,
    Tags::NOTICE,
    Tags::TOTAL,
    Tags::SUBTOTAL,
    Tags::COOKIES,
]);
const FIELDS: Tags = Tags::of(&[
    Tags::PERSONAL,
    Tags::PHONE,
    Tags::IDENTITY,
    Tags::CARD,
    Tags::SECRET,
    Tags::MESSAGE,
    Tags::QUERY,
    Tags::IMPERSONAL,
]);

// Each is built when it is first needed: the app wants only the last.
static LABEL_WORDS: LazyLock<Table> = LazyLock::new(|| Table::new(|section| !section.has(TOPICS | FIELDS)));
static TOPIC_WORDS: LazyLock<Table> = LazyLock::new(|| Table::new(|section| section.has(TOPICS)));
static FIELD_WORDS: LazyLock<Table> = LazyLock::new(|| Table::new(|section| section.has(FIELDS)));

/// A known word. Its bounds leave out the spaces around it.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub start: usize,
    pub end: usize,
    pub tags: Tags,
}

/// The words of a folded label, in order. A phrase hides the shorter entries in it.
pub fn label_hits(folded: &str) -> Vec<Hit> {
    LABEL_WORDS.hits(folded)
}

pub fn field_tags(folded: &str) -> Tags {
    FIELD_WORDS.hits(folded).iter().map(|hit| hit.tags).collect()
}

/// Here entries may overlap: "will be deleted" both warns and speaks of erasing.
pub fn topic_tags(folded: &str) -> Tags {
    folded.char_indices().flat_map(|(at, _)| TOPIC_WORDS.prefixes(&folded[at..])).map(|(_, tags)| *tags).collect()
}

/// Sorted, so that the entries with the same start are together.
struct Table(Vec<(String, Tags)>);

impl Table {
    fn new(is_wanted: fn(Tags) -> bool) -> Self {
        let mut entries = Vec::new();
        for list in LISTS {
            let rules = lines(list).filter(|(section, _)| *section == "grammar");
            let grammar: Tags = rules.filter_map(|(_, rule)| Tags::named(rule)).collect();
            for (section, entry) in lines(list) {
                if let Some(tags) = Tags::named(section).filter(|tags| is_wanted(*tags)) {
                    entries.push((pattern(entry), tags | grammar));
                }
            }
        }
        entries.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        entries.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            kept.1 = if is_same { kept.1 | later.1 } else { kept.1 };
            is_same
        });
        Self(entries)
    }

    /// The entries that `text` starts with, shortest first.
    fn prefixes<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a (String, Tags)> {
        let narrowed = text.bytes().enumerate().scan(self.0.as_slice(), |rest, (at, byte)| {
            let letter = |entry: &(String, Tags)| entry.0.as_bytes().get(at).copied();
            *rest = &rest[rest.partition_point(|entry| letter(entry) < Some(byte))..];
            *rest = &rest[..rest.partition_point(|entry| letter(entry) == Some(byte))];
            rest.first().map(|entry| (at, entry))
        });
        narrowed.filter(|(at, entry)| entry.0.len() == at + 1).map(|(_, entry)| entry)
    }

    fn hits(&self, folded: &str) -> Vec<Hit> {
        let mut hits: Vec<Hit> = Vec::new();
        for (at, _) in folded.char_indices() {
            if hits.last().is_some_and(|last| at < last.end) {
                continue;
            }
            if let Some((entry, tags)) = self.prefixes(&folded[at..]).last() {
                let start = at + usize::from(entry.starts_with(' '));
                let end = at + entry.trim_end().len();
                // A stem takes the rest of its word with it.
                let is_stem = !entry.ends_with(|last| last == ' ' || is_unspaced(last));
                let rest = if is_stem { folded[end..].find(' ').unwrap_or_default() } else { 0 };
                hits.push(Hit { start, end: end + rest, tags: *tags });
            }
        }
        hits
    }
}

/// Each entry of a list, with its section.
fn lines(list: &str) -> impl Iterator<Item = (&str, &str)> {
    let rows = list.lines().filter(|line| !line.starts_with('#')).scan("", |section, line| {
        let (name, entries) = line.split_once(':').filter(|_| !line.starts_with(' ')).unwrap_or((*section, line));
        *section = name;
        Some((name, entries))
    });
    rows.flat_map(|(name, entries)| entries.split(',').map(move |entry| (name, entry.trim())))
        .filter(|(_, entry)| !entry.is_empty())
}

fn pattern(entry: &str) -> String {
    let folded = fold(entry);
    let is_open = |edge: Option<char>| !entry.starts_with('=') && edge.is_some_and(|it| it == '*' || is_unspaced(it));
    let started = if is_open(entry.chars().next()) { folded.trim_start() } else { &folded };
    let is_mark = |letter| letter == ' ' || ('\u{300}'..='\u{36f}').contains(&letter);
    if is_open(entry.chars().next_back()) { started.trim_end_matches(is_mark) } else { started }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_is_known_and_every_entry_can_match() {
        for (section, entry) in LISTS.into_iter().flat_map(lines) {
            assert!(Tags::named(if section == "grammar" { entry } else { section }).is_some(), "{section}");
            assert!(!pattern(entry).trim().is_empty() && !pattern(entry).contains(','), "{section}: {entry}");
        }
    }

    #[test]
    fn every_language_has_every_section() {
        let optional = ["grammar", "determiner"];
        for list in &LISTS[2..] {
            for (section, _) in lines(LISTS[1]).filter(|(section, _)| !optional.contains(section)) {
                assert!(lines(list).any(|(name, _)| name == section), "{section}: {:?}", list.lines().next());
            }
        }
    }
}
