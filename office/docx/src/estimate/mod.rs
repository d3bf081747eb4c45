//! Estimates where the pages break, for a writer who was asked for "one page" and for the table of contents.

mod lines;

use std::collections::HashMap;
use std::fmt;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;
use deskhand_office_core::text::count;

use crate::markup::{Markup, runs, unwrapped};
use crate::page::{Page, sections};
use crate::styles::Styles;
use crate::word::Word;

const CELL_MARGINS: f64 = 220.0;
const ROW_BORDER: f64 = 10.0;
const NOTE_SEPARATOR: f64 = 200.0;

pub struct Pages {
    count: usize,
    /// How much of the last page is used, from 0 to 1.
    last: f64,
    /// The page that each bookmark is on.
    pub bookmarks: HashMap<String, usize>,
}

/// A paragraph, or a row of a table as one tall line.
#[derive(Default)]
struct Block<'a> {
    before: f64,
    after: f64,
    lines: usize,
    line: f64,
    /// What its footnotes take at the foot of the page.
    notes: f64,
    /// What a repeated header takes if this row starts a page.
    header: f64,
    keeps_with_next: bool,
    starts_page: bool,
    ends_page: bool,
    bookmarks: Vec<&'a str>,
}

struct Measurer<'a> {
    styles: &'a Styles,
    footnotes: HashMap<&'a str, &'a Element>,
    page: Page,
}

pub fn pages(word: &mut Word) -> Result<Pages> {
    let (styles, footnotes) = (Styles::of(word)?, word.copy_of("footnotes")?);
    let footnotes = footnotes.elements().filter_map(|note| Some((note.get("id")?, note))).collect();
    let mut measurer = Measurer { styles: &styles, footnotes, page: Page::of(None) };
    let mut pages = Pages { count: 1, last: 0.0, bookmarks: HashMap::new() };
    for (section, content) in sections(word.body()?) {
        if pages.last > 0.0 && section.and_then(|section| section.value(&["type"])) != Some("continuous") {
            (pages.count, pages.last) = (pages.count + 1, 0.0);
        }
        measurer.page = Page::of(section);
        let blocks = measurer.blocks(&content, measurer.page.text_width);
        pages.fill(&blocks, measurer.page.text_height * measurer.page.columns);
    }
    Ok(pages)
}

impl Pages {
    fn fill(&mut self, blocks: &[Block], height: f64) {
        let (mut used, mut after, mut has_notes) = (self.last * height, 0.0_f64, false);
        let mut must_break = false;
        for (index, block) in blocks.iter().enumerate() {
            // The space between two paragraphs is the larger of theirs, not the sum.
            let mut gap = after.max(block.before);
            let needed = gap + unbreakable(&blocks[index..], height);
            let fits = used + needed <= height || needed > height;
            if must_break || (used > 0.0 && (block.starts_page || !fits)) {
                (self.count, used, has_notes) = (self.count + 1, block.header, false);
                gap = if must_break { block.before } else { 0.0 };
            }
            self.bookmarks.extend(block.bookmarks.iter().map(|name| (name.to_string(), self.count)));
            used += gap + block.notes + if block.notes > 0.0 && !has_notes { NOTE_SEPARATOR } else { 0.0 };
            has_notes |= block.notes > 0.0;
            let fitting = ((height - used) / block.line.max(1.0)).max(0.0) as usize;
            if fitting >= block.lines {
                used += block.height();
            } else {
                // The last line is not left alone on the next page.
                let carried = (block.lines - fitting).max(2).min(block.lines) as f64 * block.line;
                let turned = (carried / height).floor().min(10_000.0) as usize + usize::from(used > gap);
                (self.count, used, has_notes) = (self.count + turned, carried % height, false);
            }
            (after, must_break) = (block.after, block.ends_page);
        }
        self.last = (used / height).min(1.0);
    }
}

/// The height of what has to be on one page with the start of the first block.
fn unbreakable(blocks: &[Block], page_height: f64) -> f64 {
    let mut height = 0.0;
    for (index, block) in blocks.iter().enumerate() {
        height += block.notes + if index > 0 { block.before.max(blocks[index - 1].after) } else { 0.0 };
        if !block.keeps_with_next || height > page_height {
            return height + block.line * if block.lines > 3 { 2.0 } else { block.lines as f64 };
        }
        height += block.height();
    }
    height
}

impl Block<'_> {
    fn height(&self) -> f64 {
        self.lines as f64 * self.line
    }
}

fn stacked(blocks: &[Block]) -> f64 {
    let add =
        |(height, after): (f64, f64), block: &Block| (height + after.max(block.before) + block.height(), block.after);
    let (height, after) = blocks.iter().fold((0.0, 0.0), add);
    height + after
}

impl Measurer<'_> {
    fn blocks<'a>(&self, content: &[&'a Element], room: f64) -> Vec<Block<'a>> {
        let mut blocks: Vec<Block> = Vec::new();
        for (index, element) in content.iter().enumerate() {
            if element.kind() == "tbl" {
                blocks.extend(self.rows(element, room));
                continue;
            }
            let mut block = self.paragraph(element, room);
            let follows_its_like = index > 0 && self.styles.id_of(content[index - 1]) == self.styles.id_of(element);
            if let Some(previous) =
                blocks.last_mut().filter(|_| follows_its_like && self.is_on(element, "contextualSpacing"))
            {
                (previous.after, block.before) = (0.0, 0.0);
            }
            blocks.push(block);
        }
        blocks
    }

    fn is_on(&self, paragraph: &Element, switch: &str) -> bool {
        self.styles.layers(paragraph, &["pPr", switch]).next().is_some_and(Markup::is_on)
    }

    fn paragraph<'a>(&self, paragraph: &'a Element, room: f64) -> Block<'a> {
        let lines = lines::measure(self.styles, paragraph, room, self.page.line_pitch);
        let space = |side, edge| {
            let space = self.styles.layers(paragraph, &["pPr", "spacing"]).find_map(|spacing| spacing.number(side));
            let border = self.styles.layers(paragraph, &["pPr", "pBdr", edge]).find_map(|line| line.number("space"));
            space.unwrap_or(0.0) + border.unwrap_or(0.0) * 20.0
        };
        let contents = || runs(paragraph).into_iter().flat_map(Element::elements);
        let marks = contents().filter(|content| content.kind() == "footnoteReference");
        let notes = marks.filter_map(|mark| self.footnotes.get(mark.get("id")?)).flat_map(|note| note.all("p"));
        let note_height = |note| {
            let lines = lines::measure(self.styles, note, self.page.text_width, None);
            let after = self.styles.layers(note, &["pPr", "spacing"]).find_map(|spacing| spacing.number("after"));
            lines.count as f64 * lines.height + after.unwrap_or(0.0)
        };
        Block {
            before: space("before", "top"),
            after: space("after", "bottom"),
            lines: lines.count,
            line: lines.height,
            notes: notes.map(note_height).sum(),
            header: 0.0,
            keeps_with_next: self.is_on(paragraph, "keepNext"),
            starts_page: self.is_on(paragraph, "pageBreakBefore"),
            ends_page: contents().any(|content| content.kind() == "br" && content.get("type") == Some("page")),
            bookmarks: paragraph.all("bookmarkStart").filter_map(|bookmark| bookmark.get("name")).collect(),
        }
    }

    fn rows<'a>(&self, table: &'a Element, room: f64) -> Vec<Block<'a>> {
        let (mut rows, mut header) = (Vec::new(), 0.0);
        for row in unwrapped(table, &["tr"]) {
            let least = row.at(&["trPr", "trHeight"]).and_then(|height| height.number("val")).unwrap_or(0.0);
            let mut block = Block { lines: 1, line: least, header, ..Block::default() };
            let cells = unwrapped(row, &["tc"]);
            for cell in &cells {
                let width = cell.at(&["tcPr", "tcW"]).filter(|width| width.get("type") == Some("dxa"));
                let width = width.and_then(|width| width.number("w")).unwrap_or(room / cells.len() as f64);
                let content = self.blocks(&unwrapped(cell, &["p", "tbl"]), width - CELL_MARGINS);
                block.line = block.line.max(stacked(&content) + ROW_BORDER);
                block.notes += content.iter().map(|inner| inner.notes).sum::<f64>();
                block.keeps_with_next |= content.first().is_some_and(|first| first.keeps_with_next);
            }
            if row.at(&["trPr", "tblHeader"]).is_some() {
                header += block.line;
            }
            rows.push(block);
        }
        rows
    }
}

impl fmt::Display for Pages {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = ((self.last * 20.0).round() * 5.0).max(5.0);
        let which = if self.count == 1 { "" } else { "the last " };
        write!(formatter, "Estimated length: {}, {which}about {percent}% full.", count(self.count, "page"))
    }
}
