//! An answer's marks, as controls that lead to their passages.
//!
//! The check says where the marks are. Each is swapped for a token, which is found again once the text is parsed.

use std::hash::{DefaultHasher, Hash, Hasher};

use ammonia::clean_text as escape;
use deskhand_protocol::{Check, Ending, Message};
use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Block, blocks};
use crate::logic::{
    catalogue::{Text, t},
    citations::{self, Destination},
};

/// Punctuation, as a bracket is, so that emphasis beside a token ends where it did.
const TOKEN_END: char = '⟧';

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub number: usize,
    /// Its place in the ending's citations, if it was checked.
    pub citation: Option<usize>,
    check: Option<Check>,
}

/// The blocks of an answer, and their marks. A control's `data-mark` is its place in that list.
pub fn cited_blocks(source: &str, ending: &Ending) -> (Vec<Block>, Vec<Mark>) {
    // No text holds its own hash, so none can forge a token.
    let mut hasher = DefaultHasher::new();
    source.hash(&mut hasher);
    let opening = format!("⟦{:x}:", hasher.finish());
    let (mut swapped, mut done, mut numbers) = (String::new(), 0, Vec::new());
    for (span, cited) in deskhand_citations::cited_marks(source) {
        swapped += source.get(done..span.start).unwrap_or_default();
        for number in cited {
            swapped += &format!("{opening}{}{TOKEN_END}", numbers.len());
            numbers.push(number);
        }
        done = span.end;
    }
    let mut blocks = blocks(&(swapped + &source[done..]));
    let tokens = Tokens { opening, marks: paired(&numbers, ending), ending };
    blocks.iter_mut().for_each(|block| tokens.replace(block));
    (blocks, tokens.marks)
}

/// If another version checked the answer and found other marks, none may borrow the check of its neighbour.
fn paired(numbers: &[usize], ending: &Ending) -> Vec<Mark> {
    let checked = ending.citations.iter().take_while(|citation| citation.file.is_none());
    let agrees = checked.map(|citation| &citation.number).eq(numbers);
    let mark = |(index, &number): (usize, &usize)| Mark {
        number,
        citation: agrees.then_some(index),
        check: agrees.then(|| ending.citations[index].check),
    };
    numbers.iter().enumerate().map(mark).collect()
}

struct Tokens<'a> {
    opening: String,
    marks: Vec<Mark>,
    ending: &'a Ending,
}

impl Tokens<'_> {
    /// Each stretch of `text`, with the index of the mark before it.
    fn split<'t>(&self, text: &'t str) -> impl Iterator<Item = (Option<usize>, &'t str)> {
        let mut parts = text.split(self.opening.as_str());
        let first = parts.next().map(|text| (None, text));
        let rest = parts.filter_map(|part| part.split_once(TOKEN_END));
        first
            .into_iter()
            .chain(rest.map(|(index, text)| (index.parse().ok().filter(|at| *at < self.marks.len()), text)))
    }

    fn as_text(&self, text: &str) -> String {
        let spelled = |index: usize| format!("[{}]", self.marks[index].number);
        self.split(text).map(|(mark, text)| mark.map(spelled).unwrap_or_default() + text).collect()
    }

    /// Leaves a footnote reference, which the parser never makes, for each control. None can be in code or a link.
    fn replace(&self, Block { events, controls }: &mut Block) {
        let mut shielded = 0;
        for mut event in std::mem::take(events) {
            match &mut event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    *dest_url = self.as_text(dest_url).into();
                    shielded += 1;
                }
                Event::Start(Tag::CodeBlock(_)) => shielded += 1,
                Event::End(TagEnd::CodeBlock | TagEnd::Link | TagEnd::Image) => shielded -= 1,
                Event::Text(text) | Event::Html(text) if shielded == 0 => {
                    for (mark, text) in self.split(text) {
                        controls.extend(mark.map(|index| self.marks[index].html(index, self.ending)));
                        events.extend(mark.map(|_| Event::FootnoteReference("".into())));
                        events.extend((!text.is_empty()).then(|| Event::Text(text.to_string().into())));
                    }
                    continue;
                }
                Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => *text = self.as_text(text).into(),
                _ => {}
            }
            events.push(event);
        }
    }
}

impl Mark {
    pub fn name(&self) -> Message {
        let check = self.check.map_or_else(|| t("check-none"), citations::check_name);
        Message::new("mark-name").with("number", self.number).with("check", check)
    }

    fn html(&self, index: usize, ending: &Ending) -> String {
        let (class, label) = match self.check {
            Some(Check::Unverified) => {
                ("mark unverified", Message::new("mark-unverified").with("number", self.number).text())
            }
            Some(_) => ("mark", self.number.to_string()),
            None => ("mark unchecked", self.number.to_string()),
        };
        let passage = self.citation.and_then(|index| ending.citations[index].passage.as_deref());
        let source = citations::numbered(&ending.sources, self.number);
        let (tag, target) = match source.map(|source| citations::destination(source, passage)) {
            Some(Destination::Page(address)) => ("a", format!(r#"href="{}""#, escape(&address))),
            Some(Destination::File(path)) => ("button", format!(r#"type="button" data-file="{}""#, escape(&path))),
            Some(Destination::Nowhere) | None => ("button", r#"type="button""#.into()),
        };
        let (name, label) = (escape(&self.name().text()), escape(&label));
        format!(r#"<{tag} {target} class="{class}" data-mark="{index}" aria-label="{name}">{label}</{tag}>"#)
    }
}

#[cfg(test)]
mod tests {
    use deskhand_protocol::Citation;

    use super::*;
    use crate::logic::citations::tests::{citation, ending, source};

    fn render(text: &str, citations: Vec<Citation>) -> (String, Vec<Option<usize>>) {
        let sources = vec![source(1, "https://a.example/"), source(2, "a\"><b>.pdf")];
        let (blocks, marks) = cited_blocks(text, &ending(sources, citations));
        (blocks.iter().map(Block::html).collect(), marks.iter().map(|mark| mark.citation).collect())
    }

    #[test]
    fn each_mark_of_a_source_has_its_own_passage_and_check() {
        let found = Citation { passage: Some("Up".into()), ..citation(1, "It rose.", Check::Figures) };
        let others = [citation(1, "It fell.", Check::Unverified), citation(2, "It fell.", Check::Wording)];
        let (html, paired) =
            render("It rose [1].\n\n- It **fell**【1, 2】.", [found].into_iter().chain(others).collect());
        assert_eq!(paired, [Some(0), Some(1), Some(2)]);
        assert!(html.contains(r#"href="https://a.example/#:~:text=Up" class="mark" data-mark="0""#), "{html}");
        assert!(html.contains(r#"rel="noopener noreferrer">1 unverified</a>"#), "{html}");
        assert!(html.contains("data-file=\"a&quot;") && html.ends_with("2</button>.</li>\n</ul>\n"), "{html}");
    }

    #[test]
    fn code_and_other_brackets_are_left_alone() {
        let (html, paired) = render("`a[1]` in [2024]\n\n```\nb[1]\n```", vec![citation(1, "", Check::Figures)]);
        assert!(
            paired.is_empty() && html.contains("a[1]") && html.contains("[2024]") && html.contains("b[1]"),
            "{html}"
        );
    }

    #[test]
    fn every_spelling_of_a_mark_becomes_controls() {
        let citations = [1, 2, 1, 2, 2].map(|number| citation(number, "", Check::Figures)).into();
        let (html, paired) =
            render("**Up.**[1][2] Down [1-2]. Flat [2 unverified].\n\n[1]: https://b.example", citations);
        assert_eq!((paired.iter().flatten().count(), html.matches("data-mark").count()), (5, 5));
        assert!(html.contains("<strong>Up.</strong>") && !html.contains("b.example") && !html.contains('⟦'), "{html}");
    }

    #[test]
    fn a_mark_that_was_not_checked_borrows_no_check() {
        let (html, paired) = render("It fell [1]. It rose [1].", vec![citation(1, "It rose.", Check::Figures)]);
        assert_eq!(paired, [None, None]);
        assert!(html.contains("Source 1: Not checked"), "{html}");
    }

    #[test]
    fn a_cited_figure_is_still_aligned_as_a_figure() {
        let (html, _) = render("| Sum |\n|---|\n| 48,300 [1] |", vec![citation(1, "48,300", Check::Figures)]);
        assert!(html.contains(r#"<td class="right">"#), "{html}");
    }
}
