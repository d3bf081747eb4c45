//! Lays a Markdown document out as pages of marks.

mod blocks;
mod chart;
pub mod lines;
mod pages;
mod shape;
mod table;

use std::collections::HashMap;

use deskhand_office_core::language::EastAsian;
use deskhand_office_core::markdown::{Document, plain_text};
use deskhand_office_core::text::is_east_asian;
use pulldown_cmark::Alignment;

pub use self::blocks::Heading;
use self::blocks::{Column, Setter, heading_look};
pub use self::pages::Slab;
use self::pages::{Role, paginate};
pub use self::shape::{Look, Shaper};
use crate::fonts::{Family, Fonts};
use crate::marks::{ACCENT, INK, Kind, MUTED, Mark, RULE, Target, moved};
use crate::write::Picture;

pub const A4: (f32, f32) = (595.28, 841.89);
pub const LETTER: (f32, f32) = (612.0, 792.0);
const MARGIN: f32 = 68.0;
const ENTRY: Look = Look::sized(10.5, INK);

pub struct Options {
    pub paper: (f32, f32),
    pub language: Option<String>,
    pub contents: bool,
}

pub struct Layout {
    pub paper: (f32, f32),
    pub language: Option<String>,
    pub pages: Vec<Vec<Mark>>,
    /// Each with the index of its page, and how far down it is.
    pub headings: Vec<(Heading, usize, f32)>,
    pub warnings: Vec<String>,
}

pub fn typeset(document: &Document, pictures: &[Picture], options: &Options, fonts: &Fonts) -> Layout {
    let text = document.text();
    let detected = EastAsian::detect(&text);
    let is_mostly_wide = text.chars().filter(|&letter| is_east_asian(letter)).count() * 3 > text.chars().count();
    let language = options.language.clone().or(detected.filter(|_| is_mostly_wide).map(|han| han.tag().into()));
    let han = language.as_deref().and_then(EastAsian::from_tag).or(detected).map_or(Family::Simplified, Family::from);
    let shaper = Shaper { fonts, han };
    let mut setter = Setter { shaper, pictures, headings: Vec::new(), notes: HashMap::new(), warnings: Vec::new() };
    let (width, height) = (options.paper.0 - 2.0 * MARGIN, options.paper.1 - 2.0 * MARGIN);

    let mut slabs = title(&mut setter, document, width);
    let body = setter.blocks(&document.blocks, Column { width, look: Look::BODY, spacing: 8.0, list_depth: 0 });
    if options.contents && !setter.headings.is_empty() {
        slabs.extend(contents(&setter, language.as_deref().unwrap_or("en"), width));
    }
    slabs.extend(body);
    let pages = paginate(slabs, footnotes(&mut setter, document, width), height);
    let mut pages: Vec<Vec<Mark>> = pages.into_iter().map(|marks| moved(marks, MARGIN, MARGIN).collect()).collect();

    let mut places = vec![(0, MARGIN); setter.headings.len()];
    for (page, marks) in pages.iter().enumerate() {
        for mark in marks {
            if let Kind::Anchor(heading) = mark.kind {
                places[heading] = (page, mark.y);
            }
        }
    }
    let (count, running_title) = (pages.len(), plain_text(&document.title));
    for (index, marks) in pages.iter_mut().enumerate() {
        let number_entry = |mark: Mark| match mark.kind {
            Kind::PageOf(heading) => {
                let number = shaper.plain(&(places[heading].0 + 1).to_string(), ENTRY).lines(40.0, Alignment::Right);
                moved(Slab::stacked(number).marks, mark.x - 40.0, mark.y).collect()
            }
            _ => vec![mark],
        };
        *marks = marks.drain(..).flat_map(number_entry).collect();
        let look = Look::sized(8.0, MUTED);
        let title = shaper.plain(&running_title, look).lines(width - 60.0, Alignment::Left);
        let number = shaper.plain(&format!("{} / {count}", index + 1), look).lines(width, Alignment::Right);
        let has_room = index > 0 && title.len() == 1;
        for line in title.into_iter().filter(|_| has_room).chain(number) {
            marks.extend(moved(line.marks, MARGIN, MARGIN + height + 24.0));
        }
    }
    let headings = setter.headings.into_iter().zip(places).map(|(heading, (page, y))| (heading, page, y)).collect();
    Layout { paper: options.paper, language, pages, headings, warnings: setter.warnings }
}

fn title(setter: &mut Setter, document: &Document, width: f32) -> Vec<Slab> {
    let look = Look { leading: 1.25, ..Look::sized(25.0, ACCENT).bold() };
    let mut slabs = setter.paragraph(&document.title, look, width, Alignment::None);
    let byline = [&document.author, &document.date].into_iter().flatten().cloned().collect::<Vec<_>>().join("  ·  ");
    for (text, size) in [(document.subtitle.as_deref().unwrap_or(""), 14.0), (&byline, 10.0)] {
        if !text.is_empty() {
            slabs.push(Slab::gap(5.0));
            slabs.extend(setter.shaper.plain(text, Look::sized(size, MUTED)).lines(width, Alignment::None));
        }
    }
    if !slabs.is_empty() {
        slabs.extend([Slab::of(11.0, vec![Mark::rectangle(0.0, 10.0, width, 1.0, ACCENT)]), Slab::gap(18.0)]);
    }
    slabs
}

fn contents(setter: &Setter, language: &str, width: f32) -> Vec<Slab> {
    let name = match language.to_lowercase().split('-').next().unwrap_or("") {
        "zh" if setter.shaper.han == Family::Traditional => "目錄",
        "zh" => "目录",
        "ja" => "目次",
        "ko" => "목차",
        "th" => "สารบัญ",
        "ar" => "المحتويات",
        "ru" => "Содержание",
        "uk" => "Зміст",
        "de" => "Inhalt",
        "fr" => "Sommaire",
        "es" | "pt" => "Índice",
        "it" => "Indice",
        _ => "Contents",
    };
    let mut slabs = setter.shaper.plain(name, heading_look(1)).lines(width, Alignment::None);
    for (index, heading) in setter.headings.iter().enumerate().filter(|(_, heading)| heading.level <= 3) {
        let indent = 14.0 * (heading.level as f32 - 1.0);
        let text = setter.shaper.plain(&heading.text, Look { bold: heading.level == 1, ..ENTRY });
        let mut lines = text.lines(width - indent - 36.0, Alignment::None);
        for line in &mut lines {
            line.indent(indent);
            let link = Kind::Link { target: Target::Heading(index), width, height: line.height };
            line.marks.push(Mark { x: 0.0, y: 0.0, kind: link });
        }
        let is_one_line = lines.len() == 1 && !text.right_to_left;
        if let Some(last) = lines.last_mut() {
            if let Some(baseline) = last.baseline.filter(|_| is_one_line) {
                let start = indent + text.width() + 6.0;
                last.marks.push(Mark::rectangle(start, baseline - 0.4, width - 22.0 - start, 0.4, RULE));
            }
            let y = (last.height - ENTRY.size * ENTRY.leading) / 2.0;
            last.marks.push(Mark { x: width, y, kind: Kind::PageOf(index) });
        }
        slabs.push(Slab::gap(if heading.level == 1 { 6.0 } else { 2.0 }));
        slabs.extend(lines);
    }
    let is_long = pages::height(&slabs) > 280.0;
    slabs.push(if is_long { Slab { role: Role::PageBreak, ..Slab::default() } } else { Slab::gap(24.0) });
    slabs
}

fn footnotes(setter: &mut Setter, document: &Document, width: f32) -> Vec<Vec<Slab>> {
    let column = Column { width, look: Look::sized(8.5, INK), spacing: 2.0, list_depth: 0 };
    let mut notes = Vec::new();
    // A footnote may call further ones.
    while let Some((label, _)) = setter.notes.iter().find(|(_, index)| **index == notes.len()) {
        let blocks = document.footnotes.get(label).map_or(&[][..], Vec::as_slice);
        let number = (notes.len() + 1).to_string();
        notes.push(setter.item(&number, blocks, 6.0 + 5.0 * number.len().max(2) as f32, column));
    }
    notes
}
