//! `office inspect`: the addresses that `office edit` takes.

use std::ops::RangeInclusive;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;
use deskhand_office_core::text::{count, quoted};

use crate::address::{self, is_separator, number};
use crate::markup::{Markup, is_revision, run_text, shown, text, unwrapped};
use crate::styles::Styles;
use crate::word::Word;
use crate::{estimate, placeholders};

struct Listing {
    styles: Styles,
    wanted: RangeInclusive<usize>,
    lines: Vec<String>,
    /// Lines that are printed only if a wanted paragraph follows them.
    captions: Vec<String>,
    /// The last paragraph that was passed.
    paragraph: usize,
    tables: usize,
    comments: Vec<(String, usize)>,
    revisions: Vec<Revision>,
}

struct Revision {
    ids: Vec<String>,
    description: String,
    text: String,
}

pub fn inspect(bytes: &[u8], wanted: RangeInclusive<usize>) -> Result<String> {
    let mut word = Word::open(bytes)?;
    address::assign(&mut word)?;
    let mut listing = Listing {
        styles: Styles::of(&mut word)?,
        wanted,
        lines: Vec::new(),
        captions: Vec::new(),
        paragraph: 0,
        tables: 0,
        comments: Vec::new(),
        revisions: Vec::new(),
    };
    for story in word.stories()? {
        listing.captions = vec![format!("\n{} ({})", story.kind.to_uppercase(), story.part)];
        listing.walk(word.part(&story.part)?, "");
    }
    let size = format!("{}, {}", count(listing.paragraph, "paragraph"), count(listing.tables, "table"));
    let mut lines = vec![format!("{size}. {}", estimate::pages(&mut word)?)];
    let names = placeholders::in_document(&mut word)?;
    lines.extend((!names.is_empty()).then(|| format!("Placeholders: {}", placeholders::listed(&names))));
    let comments = word.copy_of("comments")?;
    let comments: Vec<_> = comments.all("comment").map(|comment| listing.comment(comment)).collect();
    let revisions = listing.revisions.iter().map(|Revision { ids, description, text }| {
        let text = if text.is_empty() { String::new() } else { format!(": {}", quoted(text)) };
        format!("id {}: {description}{text}", ids.join(", "))
    });
    lines.append(&mut listing.lines);
    for (title, entries) in [("COMMENTS", comments), ("TRACKED CHANGES", revisions.collect())] {
        lines.extend((!entries.is_empty()).then(|| format!("\n{title}\n{}", entries.join("\n"))));
    }
    Ok(lines.join("\n") + "\n")
}

impl Listing {
    fn walk(&mut self, parent: &Element, place: &str) {
        for child in parent.elements().filter(|child| child.local_name() != "Fallback" && !is_separator(child)) {
            if is_revision(child) {
                self.revision(child, parent);
            }
            let own = number(child).unwrap_or_default();
            let place = match child.kind() {
                "p" => {
                    self.paragraph(child, place);
                    place.into()
                }
                "tbl" => {
                    self.tables += 1;
                    let rows = count(unwrapped(child, &["tr"]).len(), "row");
                    self.captions.push(format!("table {own}: {rows}"));
                    format!("table {own} ")
                }
                "tr" => format!("{place}row {own} "),
                "tc" => {
                    let before = unwrapped(parent, &["tc"]).iter().position(|cell| std::ptr::eq(*cell, child));
                    format!("{place}column {} ", before.unwrap_or(0) + 1)
                }
                // A cell in a content control is counted from its row.
                "sdt" if parent.kind() == "tr" => {
                    let cells = unwrapped(parent, &["tc"]);
                    for cell in unwrapped(child, &["tc"]) {
                        let before = cells.iter().position(|other| std::ptr::eq(*other, cell));
                        self.walk(cell, &format!("{place}column {} ", before.unwrap_or(0) + 1));
                    }
                    continue;
                }
                "txbxContent" => "text box ".into(),
                "commentReference" => {
                    self.comments.extend(child.get("id").map(|id| (id.into(), self.paragraph)));
                    continue;
                }
                _ => place.into(),
            };
            self.walk(child, &place);
        }
    }

    fn paragraph(&mut self, paragraph: &Element, place: &str) {
        self.paragraph = number(paragraph).unwrap_or(self.paragraph);
        if !self.wanted.contains(&self.paragraph) {
            return self
                .captions
                .truncate(usize::from(self.captions.first().is_some_and(|line| line.starts_with('\n'))));
        }
        let has = |name| shown(paragraph).any(|found| found.local_name() == name);
        let features = [
            (self.styles.is_listed(paragraph), ", list"),
            (has("pic") || has("imagedata"), ", picture"),
            (has("chart"), ", chart"),
            (has("sectPr"), ", section break"),
        ];
        let features: String = features.iter().filter(|(is_there, _)| *is_there).map(|(_, name)| *name).collect();
        let style = if place.starts_with("table") { "" } else { self.styles.name_of(paragraph) };
        let label = format!("{place}{style}");
        let line = format!("{} [{}{features}] {}", self.paragraph, label.trim_end(), one_line(&text(paragraph)));
        self.lines.append(&mut self.captions);
        self.lines.push(line.trim_end().into());
    }

    fn revision(&mut self, revision: &Element, parent: &Element) {
        let kind = match revision.kind() {
            "ins" | "cellIns" => "inserted",
            "del" | "cellDel" => "deleted",
            "moveFrom" => "moved away",
            "moveTo" => "moved here",
            _ => "formatted",
        };
        let is_above_paragraph = matches!(parent.kind(), "trPr" | "tcPr" | "tblPr" | "tblGrid");
        let paragraph = self.paragraph + usize::from(is_above_paragraph);
        let description = format!("{kind} by {} in paragraph {paragraph}", revision.get("author").unwrap_or("someone"));
        let (id, text) =
            (revision.get("id").unwrap_or("?").into(), revision.within("r").map(run_text).collect::<String>());
        // Word starts a new revision wherever the format changes.
        match self.revisions.last_mut() {
            _ if !self.wanted.contains(&paragraph) => {}
            Some(last) if last.description == description => {
                last.ids.push(id);
                last.text += &text;
            }
            _ => self.revisions.push(Revision { ids: vec![id], description, text }),
        }
    }

    fn comment(&self, comment: &Element) -> String {
        let (id, author) = (comment.get("id").unwrap_or("?"), comment.get("author").unwrap_or("someone"));
        let anchor = self.comments.iter().find(|(known, _)| known == id);
        let anchor = anchor.map(|(_, paragraph)| format!(" on paragraph {paragraph}")).unwrap_or_default();
        let text = comment.within("p").map(text).collect::<Vec<_>>().join("\n");
        format!("id {id}: {author}{anchor}: {}", one_line(&text))
    }
}

/// Spelled as JSON spells it, so that it can be copied into an operation.
fn one_line(text: &str) -> String {
    text.replace('\n', r"\n").replace('\t', r"\t")
}
