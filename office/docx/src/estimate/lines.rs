//! How many lines a paragraph takes, and how tall they are. No font is at hand, so all are scaled from Calibri.

use deskhand_office_core::dom::Element;
use deskhand_office_core::text::is_east_asian;

use crate::markup::{Markup, UNITS_PER_TWIP, run_text, runs};
use crate::styles::Styles;

/// From the space to the tilde, in thousandths of the font's size. Measured on Carlito, which has Calibri's widths.
#[rustfmt::skip]
const WIDTHS: [u16; 95] = [
    226, 326, 401, 498, 507, 715, 682, 221, 303, 303, 498, 498, 250, 306, 252, 386, 507, 507, 507, 507, 507, 507, 507,
    507, 507, 507, 268, 268, 498, 498, 498, 463, 894, 579, 544, 533, 615, 488, 459, 631, 623, 252, 319, 520, 420, 855,
    646, 662, 517, 673, 543, 459, 487, 642, 567, 890, 519, 487, 468, 307, 386, 307, 498, 498, 291, 479, 525, 423, 525,
    498, 305, 471, 525, 229, 239, 455, 229, 799, 525, 527, 525, 525, 349, 391, 335, 525, 452, 715, 433, 453, 395, 314,
    460, 314, 498,
];
const EAST_ASIAN_HEIGHT: f64 = 1.45;
const SINGLE_SPACING: f64 = 240.0;

pub struct Lines {
    pub count: usize,
    pub height: f64,
}

/// A font's width beside Calibri's, and the height of its lines beside its size.
fn proportions(font: &str) -> (f64, f64) {
    match font {
        "" | "Calibri" | "Calibri Light" | "Carlito" => (1.0, 1.22),
        "Times New Roman" | "Garamond" | "Liberation Serif" => (0.98, 1.15),
        "Consolas" | "Courier New" => (1.35, 1.17),
        "Verdana" => (1.25, 1.22),
        _ => (1.09, 1.16),
    }
}

pub fn measure(styles: &Styles, paragraph: &Element, room: f64, line_pitch: Option<f64>) -> Lines {
    let style = styles.id_of(paragraph);
    let inherited = |kind, attribute| styles.inherited(style, &["rPr", kind]).find_map(|found| found.get(attribute));
    let size_of =
        |value: Option<&str>| value.and_then(|size| size.parse::<u16>().ok()).map(|size| f64::from(size) * 10.0);
    let (font, size) = (inherited("rFonts", "ascii").unwrap_or(""), size_of(inherited("sz", "val")).unwrap_or(200.0));
    let is_bold = styles.inherited(style, &["rPr", "b"]).next().is_some_and(Markup::is_on);
    let indent = |side| styles.layers(paragraph, &["pPr", "ind"]).find_map(|indent| indent.number(side));
    let list_level = paragraph.at(&["pPr", "numPr", "ilvl"]).and_then(|level| level.number("val"));
    let left = indent("left").or(list_level.map(|level| (level + 1.0) * 400.0)).unwrap_or(0.0);
    let room = (room - left - indent("right").unwrap_or(0.0)).max(size).max(1.0);

    let (mut count, mut line, mut word) = (1, indent("firstLine").unwrap_or(0.0), 0.0);
    let (mut tallest, mut pictures) = (0.0_f64, 0.0_f64);
    for run in runs(paragraph) {
        let size = size_of(run.value(&["rPr", "sz"])).unwrap_or(size);
        let (wide, tall) = proportions(run.at(&["rPr", "rFonts"]).and_then(|own| own.get("ascii")).unwrap_or(font));
        let wide = wide * if run.at(&["rPr", "b"]).map_or(is_bold, Markup::is_on) { 1.02 } else { 1.0 };
        let picture = run.at(&["drawing", "inline", "extent"]).and_then(|extent| extent.number("cy"));
        pictures = pictures.max(picture.unwrap_or(0.0) / UNITS_PER_TWIP);
        for letter in run_text(run).chars() {
            let is_square = is_east_asian(letter);
            tallest = tallest.max(size * if is_square { EAST_ASIAN_HEIGHT } else { tall });
            let thousandths = (letter as usize).checked_sub(32).and_then(|index| WIDTHS.get(index)).unwrap_or(&520);
            let width = if is_square { size } else { f64::from(*thousandths) * size * wide / 1000.0 };
            (line, word) = (line + width, word + width);
            if letter == '\n' {
                (count, line) = (count + 1, 0.0);
            } else if line > room && letter != ' ' {
                (count, line) = (count + 1, if word > room { width } else { word });
                word = line;
            }
            if is_square || letter.is_whitespace() || letter == '-' {
                word = 0.0;
            }
        }
    }
    let natural = if tallest > 0.0 { tallest } else { size * proportions(font).1 };
    let natural = line_pitch.map_or(natural, |pitch| (natural / pitch).ceil() * pitch);
    let spacing = styles.layers(paragraph, &["pPr", "spacing"]).find(|spacing| spacing.get("line").is_some());
    let amount = spacing.and_then(|spacing| spacing.number("line")).map_or(SINGLE_SPACING, f64::abs);
    let height = match spacing.and_then(|spacing| spacing.get("lineRule")) {
        Some("exact") => amount,
        Some("atLeast") => natural.max(amount),
        _ => natural * amount / SINGLE_SPACING,
    };
    Lines { count, height: height + (pictures - height).max(0.0) / count as f64 }
}
