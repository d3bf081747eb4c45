//! Rewrites a report's marks as Markdown footnotes, or adds the list that they point into.

use std::collections::{BTreeMap, BTreeSet};

use pulldown_cmark::{Event, Tag};

use crate::item::Item;
use crate::marks::{self, Cited, Group};
use crate::own_list;
use crate::style::{Style, Styler};
use crate::wording::Wording;
use crate::writer::Writer;

/// More than these crowd the text off its pages.
const MAX_FOOTNOTES: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Footnotes,
    Bibliography,
    /// The text stays as it is.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Document,
    Pdf,
    Deck,
    Markdown,
}

pub struct Options<'a> {
    /// By default, the one that suits the output and the marks.
    pub form: Option<Form>,
    /// By default, the one that is usual in the text's language.
    pub style: Option<Style>,
    pub language: Option<&'a str>,
    pub output: Output,
}

pub struct Report {
    pub markdown: String,
    pub form: Form,
    pub marks: usize,
    /// How many of the sources it cites.
    pub sources: usize,
    pub unverified: usize,
    /// The numbers that it cites and no source has.
    pub unknown: Vec<usize>,
    /// Whether it had a list of sources, which is replaced.
    pub had_list: bool,
}

/// `None` if the text cites nothing.
pub fn cite(markdown: &str, items: &[Item], options: &Options) -> Option<Report> {
    let mut sources: BTreeMap<_, _> = items.iter().filter_map(|item| Some((item.number?, item))).collect();
    if sources.is_empty() {
        // A reference manager's ids are not numbers.
        sources.extend((1..).zip(items));
    }
    let stripped = own_list::strip(&markdown.replace("\r\n", "\n"), &sources);
    let (text, is_deck) = (stripped.markdown.trim_end(), options.output == Output::Deck);
    let mut groups = marks::find(text);
    let form = options.form.unwrap_or_else(|| usual_form(options.output, &groups));
    // Only a deck shows its comments, and a comment cannot hold a footnote.
    groups.retain(|group| !group.place.is_in_comment || (is_deck && form == Form::Bibliography));
    let numbers: BTreeSet<usize> = groups.iter().flat_map(|group| &group.cited).map(|cited| cited.number).collect();
    let (known, unknown): (Vec<usize>, _) = numbers.iter().partition(|number| sources.contains_key(number));
    if numbers.is_empty() {
        return None;
    }
    for group in &mut groups {
        let mut flags = BTreeMap::<usize, bool>::new();
        for cited in &group.cited {
            *flags.entry(cited.number).or_default() |= cited.is_unverified || !sources.contains_key(&cited.number);
        }
        group.cited = flags.into_iter().map(|(number, is_unverified)| Cited { number, is_unverified }).collect();
    }
    let unverified = groups.iter().flat_map(|group| &group.cited).filter(|cited| cited.is_unverified).count();
    let marks = groups.iter().map(|group| group.cited.len()).sum();
    let had_list = stripped.had_list && form != Form::None;
    let report = |markdown| Some(Report { markdown, form, marks, sources: known.len(), unverified, unknown, had_list });
    if form == Form::None {
        return report(markdown.into());
    }
    let words = Wording::of(text, options.language);
    let style = options.style.unwrap_or(if words.is_chinese { Style::GbT7714 } else { Style::Apa });
    let mut writer = Writer::new(sources, words, Styler::new(style), options.output);
    if form == Form::Footnotes {
        return report(writer.with_footnotes(text, &groups));
    }
    let mut blocks = vec![writer.with_numbers(text, &groups)];
    if !stripped.ends_in_list {
        // After a rule, a heading of any level starts a slide.
        blocks.extend(is_deck.then(|| "---".into()));
        blocks.push(format!("{} {}", "#".repeat(section_level(text).max(1 + usize::from(is_deck))), words.heading));
    }
    blocks.extend(numbers.iter().map(|&number| format!("[{number}] {}", writer.reference(number))));
    blocks.extend((unverified > 0).then(|| words.explanation.into()));
    report(blocks.join("\n\n") + "\n")
}

/// A raised number after a figure in a table reads as an exponent.
fn usual_form(output: Output, groups: &[Group]) -> Form {
    let shown = || groups.iter().filter(|group| !group.place.is_in_comment);
    let suits_notes = shown().count() <= MAX_FOOTNOTES && !shown().any(|group| group.place.is_in_table);
    if suits_notes && matches!(output, Output::Document | Output::Pdf) { Form::Footnotes } else { Form::Bibliography }
}

/// The level of the main sections, below a title if there is one.
fn section_level(markdown: &str) -> usize {
    let levels = marks::parser(&markdown[marks::front_matter_length(markdown)..]).filter_map(|event| match event {
        Event::Start(Tag::Heading { level, .. }) => Some(level as usize),
        _ => None,
    });
    let levels: Vec<usize> = levels.collect();
    levels.strip_prefix(&[1]).unwrap_or(&levels).iter().copied().min().unwrap_or(2)
}
