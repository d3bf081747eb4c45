//! Paragraphs as we hold them, and as `a:p` elements.

use deskhand_office_core::dom::Element;
use deskhand_office_core::markdown::Style;

use super::lines::may_break;
use super::{Languages, Level};
use crate::geometry::units;

/// The children of `a:pPr`, in the schema's order.
const PARAGRAPH_ORDER: [&str; 9] =
    ["lnSpc", "spcBef", "spcAft", "buFont", "buNone", "buChar", "tabLst", "defRPr", "extLst"];
/// The attribute that holds a link's address until its slide has a relationship for it.
pub const LINK_ADDRESS: &str = "pendingAddress";
const RUN_ORDER: [&str; 10] =
    ["ln", "solidFill", "latin", "ea", "cs", "sym", "hlinkClick", "hlinkMouseOver", "rtl", "extLst"];
const LARGEST_NUMBER: u64 = 32_767;

#[derive(Clone, Default)]
pub struct Run {
    /// A `\n` breaks the line.
    pub text: String,
    pub style: Style,
    pub link: Option<String>,
    /// The number of the footnote that this is the mark of.
    pub source: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Marker {
    #[default]
    None,
    Bullet,
    Number(u64),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Body,
    Subheading,
    Quote,
    Code,
}

#[derive(Clone, Default)]
pub struct Paragraph {
    pub runs: Vec<Run>,
    pub depth: usize,
    pub marker: Marker,
    /// Whether it goes on with a list item, and so is set in as far as the item's text.
    pub is_in_item: bool,
    pub role: Role,
}

pub fn plain(runs: &[Run]) -> String {
    runs.iter().filter(|run| run.source.is_none()).map(|run| run.text.as_str()).collect()
}

/// Cuts text in two near its middle: after a sentence if possible, else between words.
pub fn halve(runs: &[Run]) -> Option<[Vec<Run>; 2]> {
    let letters: Vec<char> = runs.iter().flat_map(|run| run.text.chars()).collect();
    let cost = |&at: &usize| {
        let ends_sentence = matches!(letters[..at], [.., '.' | '!' | '?', ' '] | [.., '。' | '！' | '？' | '\n']);
        let fault = [!may_break(letters[at - 1], letters[at]), !ends_sentence].into_iter().filter(|it| *it).count();
        at.abs_diff(letters.len() / 2) + fault * letters.len() / 5
    };
    let mut left = (1..letters.len()).min_by_key(cost)?;
    let mut halves = [Vec::new(), Vec::new()];
    for run in runs {
        let cut = run.text.char_indices().nth(left).map_or(run.text.len(), |(at, _)| at);
        left = left.saturating_sub(run.text.chars().count());
        for (half, text) in halves.iter_mut().zip([&run.text[..cut], &run.text[cut..]]) {
            half.extend((!text.is_empty()).then(|| Run { text: text.into(), ..run.clone() }));
        }
    }
    Some(halves)
}

/// Gives a paragraph a bullet where its template has none.
pub fn show_bullet(properties: &mut Element, level: &Level, depth: usize) {
    hang(properties, level.size * depth as f64, level.size);
    properties.remove(|child| child.local_name().starts_with("bu"));
    properties.insert_in_order(Element::new("a:buFont").with("typeface", "Arial"), &PARAGRAPH_ORDER);
    properties.insert_in_order(Element::new("a:buChar").with("char", "•"), &PARAGRAPH_ORDER);
}

/// Replaces a child of an `a:rPr`.
pub(super) fn put_in_run(properties: &mut Element, child: Element) {
    properties.remove(|other| other.local_name() == child.local_name());
    properties.insert_in_order(child, &RUN_ORDER);
}

fn hang(properties: &mut Element, start: f64, width: f64) {
    properties.set("marL", units(start.max(0.0) + width));
    properties.set("indent", -units(width));
}

fn holding(name: &str, child: Element) -> Element {
    let mut element = Element::new(name);
    element.push(child);
    element
}

impl Run {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Adds this run's emphasis, link and language to an `a:rPr`. `line` is the text of its whole paragraph.
    pub fn format(&self, properties: &mut Element, line: &str, languages: &Languages) {
        let style = self.style;
        let attributes = [
            (style.bold, "b", "1"),
            (style.italic, "i", "1"),
            (style.underlined, "u", "sng"),
            (style.struck, "strike", "sngStrike"),
            (style.superscript, "baseline", "30000"),
            (style.subscript, "baseline", "-25000"),
        ];
        attributes.into_iter().filter(|(is_on, ..)| *is_on).for_each(|(_, name, value)| properties.set(name, value));
        languages.mark(properties, &self.text, line);
        if style.code {
            put_in_run(properties, Element::new("a:latin").with("typeface", "Consolas"));
        }
        if let Some(address) = &self.link {
            put_in_run(properties, Element::new("a:hlinkClick").with(LINK_ADDRESS, address));
        }
    }

    pub fn append_to(&self, paragraph: &mut Element, properties: &Element) {
        for (index, line) in self.text.split('\n').enumerate() {
            if index > 0 {
                paragraph.push(holding("a:br", properties.clone()));
            }
            if !line.is_empty() {
                let (mut run, mut text) = (holding("a:r", properties.clone()), Element::new("a:t"));
                text.set_text(line);
                run.push(text);
                paragraph.push(run);
            }
        }
    }
}

impl Paragraph {
    pub fn of(runs: Vec<Run>) -> Self {
        Self { runs, ..Self::default() }
    }

    pub fn xml(&self, levels: &[Level; 9], languages: &Languages) -> Element {
        let level = &levels[self.depth];
        let mut paragraph = holding("a:p", self.properties(level));
        let whole = plain(&self.runs);
        for run in &self.runs {
            let mut properties = Element::new("a:rPr");
            match self.role {
                Role::Body => {}
                Role::Subheading => {
                    properties.set("b", 1);
                    properties.push(holding("a:solidFill", Element::new("a:schemeClr").with("val", "accent1")));
                }
                Role::Quote => properties.set("i", 1),
                Role::Code => properties.set("sz", (level.size * 0.75).round().max(1.0) * 100.0),
            }
            run.format(&mut properties, &whole, languages);
            run.append_to(&mut paragraph, &properties);
        }
        paragraph
    }

    fn properties(&self, level: &Level) -> Element {
        let mut properties = Element::new("a:pPr");
        if self.depth > 0 {
            properties.set("lvl", self.depth);
        }
        let space_before =
            |points: f64| holding("a:spcBef", Element::new("a:spcPts").with("val", points.min(100.0).round() * 100.0));
        match self.role {
            Role::Code => properties.push(space_before(0.0)),
            Role::Subheading => properties.push(space_before(level.size * 0.8)),
            Role::Body | Role::Quote => {}
        }
        match self.marker {
            Marker::Bullet if level.has_bullet => {}
            Marker::Bullet => show_bullet(&mut properties, level, self.depth),
            Marker::Number(number) => {
                let start = if level.has_bullet { level.margin + level.indent } else { level.size * self.depth as f64 };
                hang(&mut properties, start, level.size * if number < 100 { 1.6 } else { 2.6 });
                properties.push(Element::new("a:buFont").with("typeface", "+mj-lt"));
                let scheme = ["arabicPeriod", "alphaLcPeriod"][self.depth % 2];
                let start = number.clamp(1, LARGEST_NUMBER);
                properties.push(Element::new("a:buAutoNum").with("type", scheme).with("startAt", start));
            }
            Marker::None if level.has_bullet || self.is_in_item || self.role == Role::Quote => {
                let is_set_in = self.is_in_item || self.role == Role::Quote;
                hang(&mut properties, if is_set_in { level.margin.max(level.size) } else { 0.0 }, 0.0);
                properties.push(Element::new("a:buNone"));
            }
            Marker::None => {}
        }
        properties
    }
}
