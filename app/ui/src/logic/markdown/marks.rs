//! An answer's marks, as controls that lead to their passages.

use ammonia::clean_text as escape;
use deskhand_protocol::{Check, Ending, Message};
use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Block, blocks};
use crate::logic::{
    catalogue::{Text, t},
    citations::{
        self, Destination,
        marks::{Found, extend_lead, find, pair},
    },
};

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub number: usize,
    /// Its place in the ending's citations, if it was checked.
    pub citation: Option<usize>,
    check: Option<Check>,
}

/// The blocks of an answer, and their marks. A control's `data-mark` is its place in that list.
pub fn cited_blocks(source: &str, ending: &Ending) -> (Vec<Block>, Vec<Mark>) {
    let mut blocks = blocks(source);
    let found: Vec<Vec<Found>> = blocks.iter_mut().map(|block| take_marks(&mut block.events, ending)).collect();
    let counts: Vec<usize> = found.iter().map(Vec::len).collect();
    let found: Vec<Found> = found.into_iter().flatten().collect();
    let mark = |(found, citation): (&Found, Option<usize>)| Mark {
        number: found.number,
        citation,
        check: citation.map(|index| ending.citations[index].check),
    };
    let marks: Vec<Mark> = found.iter().zip(pair(&found, &ending.citations)).map(mark).collect();
    let mut controls = marks.iter().enumerate().map(|(index, mark)| mark.html(index, ending));
    for (block, count) in blocks.iter_mut().zip(counts) {
        block.controls = controls.by_ref().take(count).collect();
    }
    (blocks, marks)
}

/// Leaves a footnote reference, which the parser never makes, in the place of each number.
fn take_marks(events: &mut Vec<Event<'static>>, ending: &Ending) -> Vec<Found> {
    let is_known = |number: &usize| {
        citations::numbered(&ending.sources, *number).is_some()
            || ending.citations.iter().any(|citation| citation.number == *number)
    };
    let (mut found, mut lead, mut shielded) = (Vec::new(), String::new(), 0);
    for event in std::mem::take(events) {
        match &event {
            Event::Start(Tag::CodeBlock(_) | Tag::Link { .. } | Tag::Image { .. }) => shielded += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Link | TagEnd::Image) => shielded -= 1,
            Event::Start(Tag::Paragraph | Tag::Item | Tag::TableCell) => lead.clear(),
            Event::Text(text) if shielded == 0 => {
                let mut done = 0;
                for (range, numbers) in find(text).into_iter().filter(|(_, numbers)| numbers.iter().any(is_known)) {
                    let before = &text[done..range.start];
                    extend_lead(&mut lead, before);
                    events.extend((!before.is_empty()).then(|| Event::Text(before.to_string().into())));
                    events.extend(numbers.iter().map(|_| Event::FootnoteReference("".into())));
                    found.extend(numbers.into_iter().map(|number| Found { number, lead: lead.clone() }));
                    done = range.end;
                }
                extend_lead(&mut lead, &text[done..]);
                events.extend((done < text.len()).then(|| Event::Text(text[done..].to_string().into())));
                continue;
            }
            Event::Text(text) | Event::Code(text) => extend_lead(&mut lead, text),
            _ => {}
        }
        events.push(event);
    }
    found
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
    fn a_mark_that_was_not_checked_borrows_no_check() {
        let text = "[1] Tea Board\n\nSee [1]. Exports of tea rose by 4% [1].";
        let (html, paired) = render(text, vec![citation(1, "Exports of tea rose by 4%.", Check::Figures)]);
        assert_eq!(paired, [None, None, Some(0)]);
        assert!(html.contains("Source 1: Not checked"), "{html}");
    }

    #[test]
    fn a_cited_figure_is_still_aligned_as_a_figure() {
        let (html, _) = render("| Sum |\n|---|\n| 48,300 [1] |", vec![citation(1, "48,300", Check::Figures)]);
        assert!(html.contains(r#"<td class="right">"#), "{html}");
    }
}
