//! Paragraphs, lists and tables.

use roxmltree::Node;

use super::Reader;
use super::numbering::Marker;
use super::runs::{self, is_hidden};
use super::styles::Role;
use deskhand_office_core::markdown::print::{self, escape};
use deskhand_office_core::xml::Element;

const MOST_COLUMNS: usize = 63;

#[derive(Default)]
struct Output {
    blocks: Vec<Block>,
    /// A cell can hold only lines, so headings and tables in it are flattened.
    in_cell: bool,
    /// The levels of the list items that are open, outermost first.
    open_levels: Vec<usize>,
}

enum Block {
    Other(String),
    Item(String),
    Code(String),
}

impl Reader {
    pub(super) fn blocks(&mut self, parent: Node) -> String {
        let mut output = Output::default();
        self.collect(parent, &mut output);
        let mut markdown = Vec::new();
        for run in output.blocks.chunk_by(|left, right| std::mem::discriminant(left) == std::mem::discriminant(right)) {
            let texts: Vec<&str> = run.iter().map(Block::text).collect();
            markdown.push(match run[0] {
                Block::Other(_) => texts.join("\n\n"),
                Block::Item(_) => texts.join("\n"),
                Block::Code(_) => {
                    let code = texts.join("\n");
                    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
                    let fence = "`".repeat(longest.max(2) + 1);
                    format!("{fence}\n{code}\n{fence}")
                }
            });
        }
        markdown.join("\n\n")
    }

    fn collect(&mut self, parent: Node, output: &mut Output) {
        for node in parent.children().filter(|node| !is_hidden(*node)) {
            match node.name() {
                "p" => self.paragraph(node, output),
                "tbl" => {
                    let rows = self.rows(node);
                    output.push(match output.in_cell {
                        true => rows.iter().map(|row| row.join(r" \| ")).collect::<Vec<_>>().join("<br>"),
                        false => print::table(&rows),
                    });
                }
                _ => self.collect(node, output),
            }
        }
    }

    fn paragraph(&mut self, paragraph: Node, output: &mut Output) {
        let role = if output.in_cell { Role::Body } else { self.styles.role(paragraph) };
        let content = runs::read(self, paragraph);
        let list = self.styles.list(paragraph).filter(|_| paragraph.at(&["pPr", "rPr", "del"]).is_none());
        let marker = list.and_then(|(list, level)| Some((self.numbering.next(&list, level)?, level)));
        let text = content.markdown();
        let labelled = || match &marker {
            Some((Marker::Label(label), _)) => format!("{} {text}", escape(label)),
            Some((Marker::Bullet, _)) => format!("• {text}"),
            None => text.clone(),
        };
        match (role, &marker) {
            (Role::Code, _) => output.blocks.push(Block::Code(content.plain())),
            _ if text.is_empty() => {}
            _ if output.in_cell => output.push(labelled()),
            (Role::Title, _) => {
                self.has_title = true;
                output.push(format!("# {text}"));
            }
            (Role::Heading(level), _) => {
                output.push(format!("{} {}", "#".repeat(level.clamp(1, 5) + usize::from(self.has_title)), labelled()));
            }
            (_, Some((marker, level))) => output.push_item(marker, *level, &text),
            (Role::Quote, _) => output.push(format!("> {}", print::paragraph(&text))),
            (Role::Body, _) => output.push(print::paragraph(&text)),
        }
        for graphic in content.graphics {
            output.push(if output.in_cell { graphic.replace('|', r"\|").replace('\n', "<br>") } else { graphic });
        }
        for text_box in content.text_boxes {
            self.collect(text_box, output);
        }
    }

    fn rows(&mut self, table: Node) -> Vec<Vec<String>> {
        let span =
            |value: Option<&str>| value.and_then(|span| span.parse::<usize>().ok()).unwrap_or(0).min(MOST_COLUMNS);
        let mut rows = Vec::new();
        for row in unwrapped(table, "tr").into_iter().filter(|row| row.at(&["trPr", "del"]).is_none()) {
            let mut cells = vec![String::new(); span(row.value_at(&["trPr", "gridBefore"]))];
            for cell in unwrapped(row, "tc") {
                let mut output = Output { in_cell: true, ..Output::default() };
                self.collect(cell, &mut output);
                cells.push(output.blocks.iter().map(Block::text).collect::<Vec<_>>().join("<br>"));
                cells.extend((1..span(cell.value_at(&["tcPr", "gridSpan"]))).map(|_| String::new()));
            }
            rows.push(cells);
        }
        rows
    }
}

/// The children called `name`, also those inside content controls.
fn unwrapped<'a, 'input>(parent: Node<'a, 'input>, name: &str) -> Vec<Node<'a, 'input>> {
    let nodes = parent.children().flat_map(|node| match node.name() {
        "sdt" | "sdtContent" | "customXml" => unwrapped(node, name),
        found if found == name => vec![node],
        _ => Vec::new(),
    });
    nodes.collect()
}

impl Block {
    fn text(&self) -> &str {
        let (Self::Other(text) | Self::Item(text) | Self::Code(text)) = self;
        text
    }
}

impl Output {
    fn push(&mut self, text: String) {
        self.open_levels.clear();
        self.blocks.extend((!text.is_empty()).then_some(Block::Other(text)));
    }

    fn push_item(&mut self, marker: &Marker, level: usize, text: &str) {
        let is_plain_number =
            |label: &str| label.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u16>().is_ok());
        let item = match marker {
            Marker::Label(label) if is_plain_number(label) => format!("{label} {}", print::paragraph(text)),
            // Markdown has no lists that count "a)" or "4.2".
            Marker::Label(label) => format!("- {} {text}", print::paragraph(&escape(label))),
            Marker::Bullet => format!("- {}", print::paragraph(text)),
        };
        // Indenting by the level itself would make code of an item whose parent level was skipped.
        self.open_levels.retain(|&open| open < level);
        self.blocks.push(Block::Item("    ".repeat(self.open_levels.len()) + &item));
        self.open_levels.push(level);
    }
}
