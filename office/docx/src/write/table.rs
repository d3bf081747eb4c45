//! Tables: a header that repeats on each page, numbers on the right, and columns as wide as their content needs.

use pulldown_cmark::Alignment;
use unicode_width::UnicodeWidthStr;

use super::Writer;
use super::blocks::Paragraph;
use super::language::reads_leftward;
use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::{Span, Table, plain_text};
use deskhand_office_core::table::{is_number, is_total_label};
use deskhand_office_core::text::is_east_asian;

/// The width of an average bold character in a cell, and of the cell's two margins.
const CHARACTER: usize = 112;
const PADDING: usize = 240;
/// A table this short moves to the next page whole.
const UNBROKEN_ROWS: usize = 12;

impl Writer<'_, '_> {
    pub(super) fn table(&mut self, table: &Table, indent: usize) -> Result<()> {
        let texts: Vec<Vec<String>> =
            table.rows.iter().map(|row| row.iter().map(|cell| plain_text(cell)).collect()).collect();
        let widths = widths(&texts, self.room(indent));
        let alignments: Vec<_> =
            (0..widths.len()).map(|column| alignment(table.alignments[column], &texts[1..], column)).collect();
        let has_header = table.rows[0].iter().any(|cell| !cell.is_empty());
        let last = table.rows.len() - 1;
        let has_total = last > 1 && is_total_label(&texts[last][0]);

        let is_reversed = reads_leftward(&texts.concat().concat());
        let direction = if is_reversed { "<w:bidiVisual/>" } else { "" };
        let has_our_style = self.look.table_style.is_none();
        let table_style = self.look.table_style.clone().unwrap_or_else(|| self.look.id("ReportTable"));
        let grid: String = widths.iter().map(|width| format!(r#"<w:gridCol w:w="{width}"/>"#)).collect();
        let look = 0x600 + 0x20 * u32::from(has_header) + 0x40 * u32::from(has_total);
        self.xml += &format!(
            r#"<w:tbl><w:tblPr><w:tblStyle w:val="{table_style}"/>{direction}<w:tblW w:w="{}" w:type="dxa"/>
            <w:tblInd w:w="{indent}" w:type="dxa"/><w:tblLayout w:type="fixed"/><w:tblLook w:val="{look:04X}"/>
            </w:tblPr><w:tblGrid>{grid}</w:tblGrid>"#,
            widths.iter().sum::<usize>()
        );
        for (index, row) in table.rows.iter().enumerate().filter(|&(index, _)| index > 0 || has_header || last == 0) {
            let style = match index {
                0 if has_our_style => "TableHeading",
                _ if index == 0 || (index == last && has_total) => "TableTotal",
                _ => "TableText",
            };
            // A row that might be taller than a page has to be allowed to split.
            let is_short = texts[index].iter().zip(&widths).all(|(text, width)| text.width() * CHARACTER < width * 15);
            let (unsplit, repeated) =
                (if is_short { "<w:cantSplit/>" } else { "" }, if index == 0 { "<w:tblHeader/>" } else { "" });
            self.xml += &format!("<w:tr><w:trPr>{unsplit}{repeated}</w:trPr>");
            let keep_with_next = index < last && is_short && (last <= UNBROKEN_ROWS || index < 2 || index + 1 == last);
            for ((cell, &width), &alignment) in row.iter().zip(&widths).zip(&alignments) {
                self.cell(
                    cell,
                    width,
                    index == 0 && has_our_style,
                    Paragraph {
                        style,
                        keep_with_next,
                        alignment,
                        is_reversed: is_reversed.then_some(true),
                        ..Paragraph::default()
                    },
                )?;
            }
            self.xml += "</w:tr>";
        }
        self.xml += "</w:tbl>";
        Ok(())
    }

    fn cell(&mut self, spans: &[Span], width: usize, is_header: bool, paragraph: Paragraph) -> Result<()> {
        // The table's style says the same, but a viewer that ignores it would show white text on white.
        let header =
            format!(r#"<w:shd w:val="clear" w:color="auto" w:fill="{}"/><w:vAlign w:val="bottom"/>"#, self.look.accent);
        self.xml += &format!(
            r#"<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{}</w:tcPr>"#,
            if is_header { &header } else { "" }
        );
        self.open_paragraph(paragraph, &plain_text(spans));
        self.runs(spans, width.saturating_sub(PADDING).max(CHARACTER))?;
        self.xml += "</w:p></w:tc>";
        Ok(())
    }
}

fn alignment(written: Alignment, body: &[Vec<String>], column: usize) -> Option<&'static str> {
    let cells = || body.iter().map(|row| row[column].as_str()).filter(|text| text.chars().any(char::is_alphanumeric));
    match written {
        Alignment::Right => Some("right"),
        Alignment::Center => Some("center"),
        // Years or ranks in the first column label their rows.
        Alignment::None if column > 0 && cells().filter(|text| is_amount(text)).count() * 2 > cells().count() => {
            Some("right")
        }
        Alignment::None | Alignment::Left => None,
    }
}

/// A number, perhaps rough or with a short unit: "~40", "$1.2M", "3.5 pp", "120万".
fn is_amount(text: &str) -> bool {
    let text = text.trim_start_matches(['~', '≈', '<', '>', '±', '▲', '▼', ' ']);
    let bare = text.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '×');
    is_number(text) || (text[bare.len()..].chars().count() <= 4 && is_number(bare))
}

/// Every column first gets room for its longest word. What is left goes to those with the most text to wrap.
fn widths(texts: &[Vec<String>], room: usize) -> Vec<usize> {
    let measure = |column: usize, width: fn(&str) -> usize| {
        texts.iter().map(|row| width(&row[column])).max().unwrap_or(0).max(3) * CHARACTER + PADDING
    };
    let longest_word = |text: &str| {
        let words = text.split(|letter: char| letter.is_whitespace() || is_east_asian(letter));
        // Short cells, such as "1 200 €" or "New York", should not wrap at all.
        if text.width() <= 12 { text.width() } else { words.map(str::width).max().unwrap_or(0).clamp(8, 24) }
    };
    let longest_line = |text: &str| text.lines().map(str::width).max().unwrap_or(0).min(80);
    let columns = 0..texts[0].len();
    let least: Vec<usize> = columns.clone().map(|column| measure(column, longest_word)).collect();
    let most: Vec<usize> = columns.map(|column| measure(column, longest_line).max(least[column])).collect();
    let (all_least, all_most) = (least.iter().sum::<usize>(), most.iter().sum::<usize>());
    let width = |(least, most): (&usize, &usize)| match room {
        _ if all_most <= room => most * room / all_most,
        _ if all_least >= room => least * room / all_least,
        _ => least + (most - least) * (room - all_least) / (all_most - all_least),
    };
    least.iter().zip(&most).map(width).collect()
}
