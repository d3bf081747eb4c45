//! The format that a shape gives its text, and the height of that text.

use deskhand_office_core::dom::Element;
use deskhand_office_core::text::is_east_asian;

use super::font::{Doubt, Font};
use super::lines::{self, Glyph};
use crate::geometry::{Rect, number, points};

const LINE_HEIGHT: f64 = 1.2;
/// Microsoft YaHei and its like set their lines further apart.
const EAST_ASIAN_LINE_HEIGHT: f64 = 1.32;

#[derive(Clone, Default)]
pub struct ThemeFonts {
    pub headings: String,
    pub body: String,
}

#[derive(Clone, Copy)]
enum Spacing {
    Lines(f64),
    Points(f64),
}

/// The format of the paragraphs at one depth of a list.
#[derive(Clone)]
pub struct Level {
    pub size: f64,
    pub margin: f64,
    pub indent: f64,
    pub has_bullet: bool,
    is_bold: bool,
    is_capitals: bool,
    tracking: f64,
    font: String,
    line: Spacing,
    before: Spacing,
    after: Spacing,
}

#[derive(Clone)]
pub struct Frame {
    pub levels: [Level; 9],
    /// Left, top, right and bottom.
    pub insets: [f64; 4],
    /// How far the text has been shrunk to fit, as a fraction.
    pub scale: f64,
    /// Whether the shape takes the height of its text.
    pub grows: bool,
    /// False for text that is vertical or in columns.
    pub is_measurable: bool,
    pub doubt: Doubt,
    wraps: bool,
    line_reduction: f64,
    fonts: ThemeFonts,
}

impl Spacing {
    fn read(element: &Element) -> Option<Self> {
        let lines = || Some(Self::Lines(number(element.child("spcPct")?, "val")? / 100_000.0));
        lines().or_else(|| Some(Self::Points(number(element.child("spcPts")?, "val")? / 100.0)))
    }

    fn height(self, line: f64) -> f64 {
        match self {
            Self::Lines(lines) => lines * line,
            Self::Points(points) => points,
        }
    }
}

impl Level {
    fn apply_paragraph(&mut self, properties: &Element) {
        self.margin = points(properties, "marL").unwrap_or(self.margin);
        self.indent = points(properties, "indent").unwrap_or(self.indent);
        for child in properties.elements() {
            match child.local_name() {
                "lnSpc" => self.line = Spacing::read(child).unwrap_or(self.line),
                "spcBef" => self.before = Spacing::read(child).unwrap_or(self.before),
                "spcAft" => self.after = Spacing::read(child).unwrap_or(self.after),
                "buNone" => self.has_bullet = false,
                "buChar" | "buBlip" | "buAutoNum" => self.has_bullet = true,
                "defRPr" => self.apply_run(child),
                _ => {}
            }
        }
    }

    fn apply_run(&mut self, properties: &Element) {
        self.size = number(properties, "sz").map_or(self.size, |size| size.max(100.0) / 100.0);
        self.tracking = number(properties, "spc").map_or(self.tracking, |tracking| tracking / 100.0);
        self.is_bold = properties.get("b").map_or(self.is_bold, |bold| matches!(bold, "1" | "true"));
        self.is_capitals = properties.get("cap").map_or(self.is_capitals, |capitals| capitals == "all");
        if let Some(font) = properties.child("latin").and_then(|latin| latin.get("typeface")) {
            self.font = font.into();
        }
    }
}

impl Frame {
    /// With the defaults of DrawingML.
    pub fn new(fonts: ThemeFonts, doubt: Doubt) -> Self {
        let level = Level {
            size: 18.0,
            margin: 0.0,
            indent: 0.0,
            has_bullet: false,
            is_bold: false,
            is_capitals: false,
            tracking: 0.0,
            font: "+mn-lt".into(),
            line: Spacing::Lines(1.0),
            before: Spacing::Points(0.0),
            after: Spacing::Points(0.0),
        };
        Self {
            levels: std::array::from_fn(|_| level.clone()),
            insets: [7.2, 3.6, 7.2, 3.6],
            scale: 1.0,
            grows: false,
            is_measurable: true,
            doubt,
            wraps: true,
            line_reduction: 0.0,
            fonts,
        }
    }

    /// Takes a list style, such as `lstStyle` or `bodyStyle`, over what came before.
    pub fn apply_list(&mut self, list: &Element) {
        for (level, depth) in self.levels.iter_mut().zip(1..) {
            if let Some(properties) = list.child(&format!("lvl{depth}pPr")) {
                level.apply_paragraph(properties);
            }
        }
    }

    /// Takes a `txBody` over what came before.
    pub fn apply_body(&mut self, body: &Element) {
        if let Some(list) = body.child("lstStyle") {
            self.apply_list(list);
        }
        let Some(properties) = body.child("bodyPr") else { return };
        for (inset, name) in self.insets.iter_mut().zip(["lIns", "tIns", "rIns", "bIns"]) {
            *inset = points(properties, name).unwrap_or(*inset);
        }
        self.wraps = properties.get("wrap").map_or(self.wraps, |wrap| wrap != "none");
        self.is_measurable = properties.get("vert").map_or(self.is_measurable, |direction| direction == "horz")
            && properties.get("numCol").is_none_or(|columns| columns == "1");
        if let Some(fit) = properties.elements().find(|child| child.local_name().to_lowercase().ends_with("autofit")) {
            self.grows = fit.local_name() == "spAutoFit";
            self.scale = number(fit, "fontScale").map_or(1.0, |scale| scale / 100_000.0);
            self.line_reduction = number(fit, "lnSpcReduction").map_or(0.0, |reduction| reduction / 100_000.0);
        }
    }

    pub fn scaled(&self, scale: f64) -> Self {
        Self { scale, line_reduction: 0.0, ..self.clone() }
    }

    pub fn padding(&self) -> f64 {
        self.insets[1] + self.insets[3]
    }

    /// The height that a shape of this width needs for these `a:p` elements.
    pub fn height<'a>(&self, paragraphs: impl IntoIterator<Item = &'a Element>, width: f64) -> f64 {
        let heights = paragraphs.into_iter().enumerate().map(|(index, paragraph)| {
            let (before, rest) = self.paragraph_height(paragraph, width);
            if index == 0 && self.doubt == Doubt::Small { rest } else { before + rest }
        });
        self.padding() + heights.sum::<f64>()
    }

    /// The largest scale at which the paragraphs fit, or `smallest` if there is none.
    pub fn largest_fit(&self, paragraphs: &[Element], rect: Rect, smallest: f64) -> f64 {
        let mut scales = (1..=20).rev().map(|twentieths| f64::from(twentieths) / 20.0).filter(|it| *it > smallest);
        scales.find(|scale| self.scaled(*scale).height(paragraphs, rect.width) <= rect.height).unwrap_or(smallest)
    }

    /// The space before a paragraph, and the height of the rest of it.
    fn paragraph_height(&self, paragraph: &Element, width: f64) -> (f64, f64) {
        let level = self.level_of(paragraph);
        let (glyphs, size) = self.glyphs(paragraph, &level);
        let room = width - self.insets[0] - self.insets[2] - level.margin - level.indent.max(0.0);
        let count = lines::count(&glyphs, if self.wraps { room } else { f64::INFINITY });
        let is_tall = self.doubt == Doubt::Large && glyphs.iter().any(|glyph| is_east_asian(glyph.letter));
        let single = size * if is_tall { EAST_ASIAN_LINE_HEIGHT } else { LINE_HEIGHT };
        let line = level.line.height(single) * (1.0 - self.line_reduction);
        (level.before.height(single), count as f64 * line + level.after.height(single))
    }

    /// The width of a shape that breaks no word of the paragraph, and of one that breaks no line.
    pub fn widths(&self, paragraph: &Element) -> (f64, f64) {
        let (glyphs, _) = self.glyphs(paragraph, &self.level_of(paragraph));
        let word = lines::words(&glyphs).map(lines::inked_width).fold(0.0, f64::max);
        let line = glyphs.split(|glyph| glyph.letter == '\n').map(lines::inked_width).fold(0.0, f64::max);
        let padding = self.insets[0] + self.insets[2] + 1.0;
        (word + padding, line + padding)
    }

    pub fn level_of(&self, paragraph: &Element) -> Level {
        let Some(properties) = paragraph.child("pPr") else { return self.levels[0].clone() };
        let mut level = self.levels[number(properties, "lvl").map_or(0, |depth| depth as usize).min(8)].clone();
        level.apply_paragraph(properties);
        level
    }

    /// Also returns the largest size.
    fn glyphs(&self, paragraph: &Element, level: &Level) -> (Vec<Glyph>, f64) {
        let (mut glyphs, mut largest) = (Vec::new(), None::<f64>);
        let styled = |properties: Option<&Element>| {
            let mut style = level.clone();
            properties.into_iter().for_each(|properties| style.apply_run(properties));
            style
        };
        for run in paragraph.elements() {
            if run.local_name() == "br" {
                glyphs.push(Glyph { letter: '\n', width: 0.0 });
            }
            let Some(text) = run.child("t").map(Element::text) else { continue };
            let style = styled(run.child("rPr"));
            let name = match style.font.get(..3) {
                Some("+mj") => &self.fonts.headings,
                Some("+mn") => &self.fonts.body,
                _ => &style.font,
            };
            let (font, size) = (Font::named(name, style.is_bold, self.doubt), style.size * self.scale);
            // Quotation marks are full width in East Asian fonts.
            let has_wide_quotes = self.doubt == Doubt::Large && text.contains(is_east_asian);
            let ems =
                |letter| if has_wide_quotes && "“”‘’".contains(letter) { 1.0 } else { font.width(letter) };
            let text = if style.is_capitals { text.to_uppercase() } else { text };
            glyphs.extend(text.chars().map(|letter| Glyph { letter, width: ems(letter) * size + style.tracking }));
            largest = Some(largest.map_or(size, |largest| largest.max(size)));
        }
        (glyphs, largest.unwrap_or_else(|| styled(paragraph.child("endParaRPr")).size * self.scale))
    }
}
