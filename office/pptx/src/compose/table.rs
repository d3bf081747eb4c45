//! Tables: the widths of their columns, the heights of their rows, and their XML.

use deskhand_office_core::dom::Element;
use pulldown_cmark::Alignment;

use crate::deck::written;
use crate::geometry::units;
use crate::outline::Table;
use crate::text::{Frame, Languages, Paragraph, Run, plain};
use crate::theme::fill;

/// Office's "No Style, No Grid". The look is set on the cells, which every viewer then draws alike.
const NO_STYLE: &str = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}";
/// How far the type may shrink so that no word is broken.
const NARROWEST: f64 = 0.75;

pub struct Grid {
    pub header: Row,
    widths: Vec<f64>,
    alignments: Vec<&'static str>,
    size: f64,
    frame: Frame,
}

#[derive(Default)]
pub struct Row {
    cells: Vec<Element>,
    pub height: f64,
}

fn is_number(text: &str) -> bool {
    let digits = text.chars().filter(char::is_ascii_digit).count();
    digits > 0
        && text.chars().filter(|letter| letter.is_alphabetic()).count() <= digits.min(3)
        && !text.starts_with(char::is_alphabetic)
}

fn alignment(table: &Table, column: usize) -> &'static str {
    let texts: Vec<String> =
        table.rows.iter().skip(1).map(|row| plain(&row[column])).filter(|it| !it.is_empty()).collect();
    let is_numeric = column > 0 && texts.iter().filter(|text| is_number(text)).count() * 4 > texts.len() * 3;
    match table.alignments[column] {
        Alignment::Right => "r",
        Alignment::None if is_numeric => "r",
        Alignment::Center => "ctr",
        Alignment::Left | Alignment::None => "l",
    }
}

impl Grid {
    /// `frame` is that of a plain text box.
    pub fn new(table: &Table, width: f64, size: f64, frame: &Frame, languages: &Languages) -> Self {
        let alignments = (0..table.alignments.len()).map(|column| alignment(table, column)).collect();
        let mut grid = Self { header: Row::default(), widths: Vec::new(), alignments, size, frame: frame.clone() };
        let mut needs = grid.needs(table, size, languages);
        let least: f64 = needs.iter().map(|(least, _)| least).sum();
        if least > width {
            needs = grid.needs(table, size * (width / least * 0.97).max(NARROWEST), languages);
        }
        let (least, most) = needs.iter().fold((0.0, 0.0), |sums, need| (sums.0 + need.0, sums.1 + need.1));
        let share = |(own_least, own_most): &(f64, f64)| match () {
            () if most <= width => own_most + (width - most) / needs.len() as f64,
            () if least >= width => own_least * width / least,
            () => own_least + (own_most - own_least) * (width - least) / (most - least),
        };
        grid.widths = needs.iter().map(share).collect();
        grid.header = grid.row(&table.rows[0], true, languages);
        grid
    }

    /// Sets the size of the type, and returns the least and the most width that each column can use.
    fn needs(&mut self, table: &Table, size: f64, languages: &Languages) -> Vec<(f64, f64)> {
        self.size = ((size * 2.0).floor() / 2.0).max(1.0);
        self.frame.insets = [0.55, 0.35, 0.55, 0.35].map(|ems| ems * self.size);
        let need = |column: usize| {
            let cells = table
                .rows
                .iter()
                .enumerate()
                .map(|(index, row)| self.cell(&row[column], column, index == 0, languages));
            let (least, most) = cells
                .map(|cell| self.frame.widths(&cell))
                .fold((0.0, 0.0), |(least, most), own| (own.0.max(least), own.1.max(most)));
            // Short cells are kept on one line, and one long address does not take the whole table.
            (if most < self.size * 8.0 { most } else { least.clamp(self.size * 5.0, self.size * 14.0) }, most)
        };
        (0..self.alignments.len()).map(need).collect()
    }

    fn cell(&self, runs: &[Run], column: usize, is_header: bool, languages: &Languages) -> Element {
        let mut paragraph = Paragraph::of(runs.to_vec()).xml(&self.frame.levels, languages);
        paragraph.push(Element::new("a:endParaRPr"));
        paragraph.visit_mut(&mut |element| match element.local_name() {
            "pPr" => element.set("algn", self.alignments[column]),
            "rPr" | "endParaRPr" => {
                element.set("sz", self.size * 100.0);
                if is_header {
                    element.set("b", 1);
                    let mut colour = Element::new("a:solidFill");
                    colour.push(Element::new("a:schemeClr").with("val", "bg1"));
                    element.insert_in_order(colour, &["solidFill", "latin", "ea", "hlinkClick"]);
                }
            }
            _ => {}
        });
        paragraph
    }

    pub fn row(&self, cells: &[Vec<Run>], is_header: bool, languages: &Languages) -> Row {
        let cells: Vec<_> =
            cells.iter().enumerate().map(|(column, runs)| self.cell(runs, column, is_header, languages)).collect();
        let height =
            cells.iter().zip(&self.widths).map(|(cell, width)| self.frame.height([cell], *width)).fold(0.0, f64::max);
        Row { cells, height }
    }

    /// The `a:tbl` with the header and these rows.
    pub fn xml(&self, rows: &[&Row]) -> String {
        let [left, top, right, bottom] = self.frame.insets.map(units);
        let unruled = ["lnL", "lnR"].map(|side| format!(r#"<a:{side} w="0"><a:noFill/></a:{side}>"#)).concat();
        let faint = r#"<a:solidFill><a:schemeClr val="bg1"><a:lumMod val="80000"/></a:schemeClr></a:solidFill>"#;
        let ruled = ["lnT", "lnB"].map(|side| format!(r#"<a:{side} w="9525">{faint}</a:{side}>"#)).concat();
        let row = |row: &Row, background: &str| {
            let cell = |paragraph| {
                format!(
                    "<a:tc><a:txBody><a:bodyPr/>{}</a:txBody><a:tcPr marL=\"{left}\" marR=\"{right}\" marT=\"{top}\" \
                     marB=\"{bottom}\" anchor=\"ctr\">{unruled}{ruled}{background}</a:tcPr></a:tc>",
                    written(paragraph)
                )
            };
            format!(r#"<a:tr h="{}">{}</a:tr>"#, units(row.height), row.cells.iter().map(cell).collect::<String>())
        };
        format!(
            "<a:tbl><a:tblPr firstRow=\"1\"><a:tableStyleId>{NO_STYLE}</a:tableStyleId></a:tblPr>\
             <a:tblGrid>{}</a:tblGrid>{}{}</a:tbl>",
            self.widths.iter().map(|width| format!(r#"<a:gridCol w="{}"/>"#, units(*width))).collect::<String>(),
            row(&self.header, &fill("accent1")),
            rows.iter().map(|body| row(body, "<a:noFill/>")).collect::<String>(),
        )
    }
}
