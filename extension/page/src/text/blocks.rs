//! Cuts a page into headings, paragraphs, code and tables.

use super::spans::Span;
use super::survey::{Kind, Survey, heading_level, is_table};
use crate::Id;
use crate::rows::grid::{Grid, Slot};

/// Deeper lists and quotations are indented no further.
const MAX_INDENT: usize = 40;
/// A table with more than this in a cell reads better as paragraphs.
const MAX_CELL_LETTERS: u32 = 1500;
const MAX_HEADING_LETTERS: u32 = 150;

pub struct Block {
    pub content: Content,
    /// What its first line starts with: list markers and quotation signs.
    pub prefix: String,
    /// What its other lines start with.
    pub indent: String,
    /// The outermost list that it is in.
    pub list: Option<Id>,
    /// Only a `br` parts it from the block before.
    pub continues: bool,
}

pub enum Content {
    Paragraph(Vec<Span>),
    Heading(usize, Vec<Span>),
    Code { language: String, spans: Vec<Span> },
    Table { has_header: bool, rows: Vec<Vec<Vec<Span>>> },
}

/// An element that has been entered and not yet left.
#[derive(Clone, Default)]
struct Open {
    end: Id,
    indent: String,
    list: Option<Id>,
    heading: Option<usize>,
}

struct Reader<'a> {
    survey: &'a Survey<'a>,
    blocks: Vec<Block>,
    open: Vec<Open>,
    line: Vec<Span>,
    /// Markers of list items that have had no text yet, with their places in the indent.
    markers: Vec<(usize, String)>,
    /// For each open list, its end and the number of its next item if it is ordered.
    lists: Vec<(Id, Option<i64>)>,
    continues: bool,
}

/// The nodes that `is_dropped` marks are left out, with all that they hold.
pub fn read(survey: &Survey, is_dropped: &[bool]) -> Vec<Block> {
    let (blocks, open, line, markers, lists) = Default::default();
    let mut reader = Reader { survey, blocks, open, line, markers, lists, continues: false };
    let mut at = 0;
    while let Some(node) = survey.page.nodes.get(at) {
        reader.leave_up_to(at);
        at = if is_dropped.get(at) == Some(&true) {
            reader.line.push(survey.spacing(at, " "));
            node.end
        } else {
            reader.enter(at)
        };
    }
    reader.end_line();
    reader.blocks
}

impl Reader<'_> {
    fn leave_up_to(&mut self, at: Id) {
        while self.open.last().is_some_and(|open| open.end <= at) {
            self.end_line();
            self.open.pop();
            let depth = self.open.last().map_or(0, |open| open.indent.len());
            self.markers.retain(|(place, _)| *place < depth);
            self.continues = false;
        }
        while self.lists.pop_if(|(end, _)| *end <= at).is_some() {}
    }

    /// Gives the node to look at next.
    fn enter(&mut self, id: Id) -> Id {
        let survey = self.survey;
        let node = &survey.page.nodes[id];
        if node.tag == "br" && node.is_visible && self.open.last().is_none_or(|open| open.heading.is_none()) {
            self.continues = self.end_line();
            return node.end;
        }
        let is_list = node.role() == "list" && survey.shows(id);
        if is_list {
            let start = node.attribute("start").and_then(|start| start.parse().ok()).unwrap_or(1);
            self.lists.push((node.end, (node.tag == "ol").then_some(start)));
        }
        let grid = if is_table(node) && survey.shows(id) { self.readable_grid(id) } else { None };
        let heading = heading_level(node).filter(|_| survey.size(id).text > 0);
        if survey.breaks_line(id) || heading.is_some() || grid.is_some() {
            self.begin(id, heading);
        }
        if let Some(grid) = grid {
            self.add_table(&grid);
        } else if node.tag == "pre" && survey.breaks_line(id) {
            let mut spans = survey.spans(id);
            // Line numbers and "Copy" buttons are no part of the code.
            spans.retain(|it| it.style.kind != Kind::Added && (it.style.link.is_some() || !it.style.is_pressable));
            self.add(Content::Code { language: self.language(id), spans }, true);
        } else {
            return survey.add_span(id, &mut self.line);
        }
        node.end
    }

    fn begin(&mut self, id: Id, heading: Option<usize>) {
        let node = &self.survey.page.nodes[id];
        let mut open = Open { end: node.end, ..self.open.last().cloned().unwrap_or_default() };
        let size = self.survey.size(id);
        if open.heading.is_some()
            && size.text <= MAX_HEADING_LETTERS
            && size.headings + size.tables + size.listings == 0
        {
            // The parts of a heading make one line.
            return self.line.push(self.survey.spacing(id, " "));
        }
        self.end_line();
        self.continues = false;
        open.heading = heading;
        let has_room = open.indent.len() < MAX_INDENT;
        if node.role() == "listitem" {
            open.list = open.list.or(node.parent);
            let marker = self.marker(id);
            if has_room {
                let place = open.indent.len();
                open.indent += &" ".repeat(marker.len());
                self.markers.push((place, marker));
            }
        } else if node.tag == "blockquote" && has_room {
            open.indent += "> ";
        }
        self.open.push(open);
    }

    fn marker(&mut self, item: Id) -> String {
        let Some((_, Some(next))) = self.lists.last_mut() else { return "- ".into() };
        let given = self.survey.page.nodes[item].attribute("value").and_then(|value| value.parse().ok());
        let number = given.unwrap_or(*next);
        *next = number.saturating_add(1);
        format!("{number}. ")
    }

    /// Gives whether there was any text.
    fn end_line(&mut self) -> bool {
        if self.line.iter().all(Span::is_blank) {
            self.line.clear();
            return false;
        }
        let spans = std::mem::take(&mut self.line);
        let is_seen = spans.iter().any(|span| span.is_seen() && !span.is_blank());
        match self.open.last().and_then(|open| open.heading) {
            Some(level) => self.add(Content::Heading(level, spans), is_seen),
            None => self.add(Content::Paragraph(spans), is_seen),
        }
        true
    }

    fn add(&mut self, content: Content, takes_markers: bool) {
        let Open { indent, list, .. } = self.open.last().cloned().unwrap_or_default();
        let mut prefix = indent.clone();
        if takes_markers {
            for (place, marker) in self.markers.drain(..) {
                prefix.replace_range(place..place + marker.len(), &marker);
            }
        }
        self.blocks.push(Block { content, prefix, indent, list, continues: std::mem::take(&mut self.continues) });
    }

    fn readable_grid(&self, table: Id) -> Option<Grid> {
        let fits = |cell: Id| self.survey.size(cell).text <= MAX_CELL_LETTERS && self.survey.size(cell).listings == 0;
        let grid = Grid::of(self.survey, table)?;
        let sum = |nodes: &mut dyn Iterator<Item = Id>| nodes.map(|id| self.survey.size(id).text).sum::<u32>();
        // An ARIA grid may hold a toolbar or a message as well as cells.
        let is_all_cells = sum(&mut grid.cells().chain(grid.caption)) == self.survey.size(table).text;
        (grid.width > 1 && is_all_cells && grid.cells().all(fits)).then_some(grid)
    }

    fn add_table(&mut self, grid: &Grid) {
        if let Some(caption) = grid.caption {
            self.line = self.survey.spans(caption);
            self.end_line();
        }
        let spans = |slot: &Slot| slot.own().map(|id| self.survey.spans(id)).unwrap_or_default();
        let rows = grid.rows.iter().map(|row| row.slots.iter().map(spans).collect()).collect();
        self.add(Content::Table { has_header: grid.rows.first().is_some_and(|row| row.is_header), rows }, true);
    }

    fn language(&self, pre: Id) -> String {
        let nodes = self.survey.page.nodes[self.survey.page.subtree(pre)].iter().take(3);
        let mut classes = nodes.filter_map(|node| node.attribute("class")).flat_map(str::split_whitespace);
        let name = classes.find_map(|class| class.strip_prefix("language-").or(class.strip_prefix("lang-")));
        name.unwrap_or_default().chars().take_while(char::is_ascii_alphanumeric).collect()
    }
}
