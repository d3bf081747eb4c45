//! `office edit`.
//!
//! Every change is first made as a tracked one. Without `--track`, it is then accepted at once.

mod comments;
mod delete;
mod insert;
mod locate;
mod operation;
mod replace;
mod revisions;
mod runs;
mod tables;
mod tidy;

use deskhand_office_core::cli::Context;
use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::markdown::parse_passage;
use deskhand_office_core::text::count;

use crate::markup::{Markup, element, is_revision, shown};
use crate::styles::Styles;
use crate::word::{CONTENT_TYPE, Word};
use crate::write::Images;
use crate::{address, estimate, placeholders};
pub use operation::Operation;
use operation::{Address, Text};
use revisions::Verdict;

/// Marks the revisions of this session, which get their ids when it ends.
const OURS: &str = "deskhand-new";
const SEE_INSPECT: &str = "See the text and its numbers with `office inspect`";

pub struct Session<'a> {
    word: Word<'a>,
    pen: Pen,
    tracks: bool,
    before: tidy::Snapshot,
}

/// What is needed to write a change.
pub struct Pen {
    author: String,
    styles: Styles,
}

impl Pen {
    /// An empty `ins` or `del`.
    fn revision(&self, kind: &str) -> Element {
        element(kind).with("w:author", &self.author).with(OURS, "")
    }

    /// Marks a paragraph's end, or a row, as inserted or deleted.
    fn mark(&self, block: &mut Element, kind: &str) {
        let (properties, later): (_, &[&str]) = match block.kind() {
            "p" => (block.properties().ensure("rPr", &["sectPr", "pPrChange"]), crate::markup::RUN_ORDER),
            _ => (block.properties(), &["ins", "del", "trPrChange"]),
        };
        if properties.child(kind).is_none() {
            properties.insert_in_order(self.revision(kind), later);
        }
    }
}

impl<'a> Session<'a> {
    pub fn open(bytes: &'a [u8], author: String, tracks: bool) -> Result<Self> {
        let mut word = Word::open_to_change(bytes)?;
        address::assign(&mut word)?;
        let before = tidy::Snapshot::take(&mut word)?;
        Ok(Self { pen: Pen { author, styles: Styles::of(&mut word)? }, word, tracks, before })
    }

    /// Word refuses a file whose extension does not match its content type.
    pub fn save_as(&mut self, from: &str, to: &str) -> Result<()> {
        let kind = match (from, to) {
            _ if from == to => return Ok(()),
            ("dotx", "docx") => "document",
            ("docx", "dotx") => "template",
            _ => return Err(Error::new("an edit keeps the kind of file", format!("End the name in .{from}"))),
        };
        self.word.editor.set_content_type(&self.word.main, &format!("{CONTENT_TYPE}.{kind}.main+xml"))
    }

    /// Returns what was done, for the report.
    pub async fn apply(&mut self, operation: Operation, context: &mut Context<'_>) -> Result<String> {
        let done = match operation {
            Operation::Replace { find, with, all, paragraph } => self.replace(&find, &with.0, all, paragraph.as_ref()),
            Operation::Set { paragraph, text } => self.set(&paragraph, &text.0),
            Operation::Fill { values } => self.fill(&values),
            Operation::Insert { markdown, after, before, like } => {
                let (passage, mut images) = (parse_passage(&markdown, &mut context.notes)?, Images::new());
                for path in &passage.images {
                    images.insert(path.clone(), context.bytes(path).await?);
                }
                self.insert(passage, images, after.as_ref(), before.as_ref(), like.as_ref())
            }
            Operation::Delete { paragraph: Some(first), through, table: None, row: None } => {
                self.delete(&first, through.as_ref())
            }
            Operation::Delete { paragraph: None, through: None, table: Some(table), row } => match row {
                Some(row) => self.delete_row(table, row),
                None => self.delete(&Address::Table { table }, None),
            },
            Operation::Delete { .. } => Err(Error::new(
                "it is not clear what to delete",
                r#"Give "paragraph" and perhaps "through", or "table" and perhaps "row""#,
            )),
            Operation::SetCell { table, row, column, text } => self.set_cell(table, row, column, &text.0),
            Operation::AddRows { table, rows, after } => self.add_rows(table, &rows, after),
            Operation::Comment { text, find, paragraph } => self.comment(&text, find.as_deref(), paragraph.as_ref()),
            Operation::DeleteComments { ids } => self.delete_comments(ids.as_deref()),
            Operation::Accept { ids, author } => self.settle(Verdict::Accept, ids.as_deref(), author.as_deref()),
            Operation::Reject { ids, author } => self.settle(Verdict::Reject, ids.as_deref(), author.as_deref()),
        }?;
        if !self.tracks {
            self.resolve(Verdict::Accept, &|revision| revision.get(OURS).is_some())?;
        }
        Ok(done)
    }

    fn settle(&mut self, verdict: Verdict, ids: Option<&[Text]>, author: Option<&str>) -> Result<String> {
        let has_id = |revision: &Element, id: &Text| revision.get("id") == Some(&id.0);
        for id in ids.unwrap_or_default() {
            if address::find(&mut self.word, |found| is_revision(found) && has_id(found, id))?.is_empty() {
                return Err(Error::new(format!("there is no tracked change {}", id.0), SEE_INSPECT));
            }
        }
        let settled = self.resolve(verdict, &|revision| {
            ids.is_none_or(|ids| ids.iter().any(|id| has_id(revision, id)))
                && author.is_none_or(|author| revision.get("author") == Some(author))
        })?;
        if settled == 0 && author.is_some() {
            return Err(Error::new("that author has no such tracked change", SEE_INSPECT));
        }
        let verb = if verdict == Verdict::Accept { "accepted" } else { "rejected" };
        Ok(format!("{verb} {}", count(settled, "tracked change")))
    }

    /// Returns how many revisions were `chosen`.
    fn resolve(&mut self, verdict: Verdict, chosen: &dyn Fn(&Element) -> bool) -> Result<usize> {
        let mut total = 0;
        for story in self.word.stories()? {
            let root = self.word.part(&story.part)?;
            let here = shown(root).filter(|found| is_revision(found) && chosen(found)).count();
            if here > 0 {
                revisions::resolve(root, verdict, chosen);
            }
            total += here;
        }
        Ok(total)
    }

    /// Returns the file, and a report on its length and on the placeholders that are left in it.
    pub fn finish(mut self) -> Result<(Vec<u8>, String)> {
        self.before.tidy(&mut self.word)?;
        let mut report = format!("{}\n{}", estimate::pages(&mut self.word)?, placeholders::left_over(&mut self.word)?);
        if !self.tracks && self.word.copy_of("settings")?.child("trackRevisions").is_some_and(Markup::is_on) {
            report += "This document has Track Changes on, but only edits made with --track are tracked.\n";
        }
        Ok((self.word.finish()?, report))
    }
}
