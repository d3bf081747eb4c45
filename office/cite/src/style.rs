//! Formats one reference at a time, so that the order and the numbers stay the caller's.

use deskhand_office_core::markdown::print::{escape, link};
use deskhand_office_core::text::is_east_asian;
use hayagriva::archive::{ArchivedStyle, locales};
use hayagriva::citationberg::{self, FontStyle, IndependentStyle, Locale, LocaleCode};
use hayagriva::{BibliographyDriver, BibliographyRequest, CitationItem, CitationRequest, ElemChild};

use crate::item::{Item, shortened};

const LONGEST_SHORT_TITLE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Apa,
    Mla,
    Chicago,
    GbT7714,
    /// Only the address.
    Plain,
}

impl Style {
    pub const NAMES: &str = "apa, mla, chicago, gb-t-7714 or plain";

    pub fn named(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().replace(['-', '/', ' '], "").as_str() {
            "apa" => Self::Apa,
            "mla" => Self::Mla,
            "chicago" => Self::Chicago,
            "gbt7714" => Self::GbT7714,
            "plain" => Self::Plain,
            _ => return None,
        })
    }

    fn rules(self) -> Option<IndependentStyle> {
        let archived = match self {
            Self::Apa => ArchivedStyle::AmericanPsychologicalAssociation,
            Self::Mla => ArchivedStyle::ModernLanguageAssociation,
            Self::Chicago => ArchivedStyle::ChicagoAuthorDate,
            Self::GbT7714 => ArchivedStyle::Gb77142015Numeric,
            Self::Plain => return None,
        };
        match archived.get() {
            citationberg::Style::Independent(rules) => Some(rules),
            citationberg::Style::Dependent(_) => None,
        }
    }
}

pub struct Styler {
    style: Style,
    rules: Option<IndependentStyle>,
    locales: Vec<Locale>,
}

impl Styler {
    pub fn new(style: Style) -> Self {
        let rules = style.rules();
        Self { style, locales: if rules.is_some() { locales() } else { Vec::new() }, rules }
    }

    pub fn reference(&self, item: &Item) -> Reference {
        let mut reference = Reference::default();
        self.styled(item).iter().for_each(|child| reference.add(child));
        reference.0.iter_mut().filter(|piece| piece.link.is_none()).for_each(|piece| piece.text = tidied(&piece.text));
        // Whatever the style, the reader must be able to find the source.
        let place = item.url.as_ref().or(item.path.as_ref()).unwrap_or(&item.title);
        let is_given = match item.url {
            Some(_) => reference.0.iter().any(|piece| piece.link.is_some()),
            None => !reference.0.is_empty() && *place == item.title,
        };
        if !is_given {
            reference.push(if reference.0.is_empty() { "" } else { " " }, false, None);
            reference.push(place, false, item.url.clone());
        }
        reference
    }

    fn styled(&self, item: &Item) -> Vec<ElemChild> {
        let Some(rules) = &self.rules else { return Vec::new() };
        // GB/T 7714 words each entry in its own language: 等 or "et al."
        let is_chinese = self.style == Style::GbT7714 && item.title.chars().any(is_east_asian);
        let locale = Some(LocaleCode(if is_chinese { "zh-CN" } else { "en-US" }.into()));
        let mut driver = BibliographyDriver::new();
        let cited = vec![CitationItem::with_entry(&item.csl)];
        driver.citation(CitationRequest::new(cited, rules, locale.clone(), &self.locales, None));
        let rendered = driver.finish(BibliographyRequest::new(rules, locale, &self.locales));
        rendered.bibliography.into_iter().flat_map(|list| list.items).flat_map(|entry| entry.content.0).collect()
    }
}

/// Where a date has only its year, the library leaves the punctuation of the rest: `(2025,)` and `“Title.”.`
fn tidied(text: &str) -> String {
    text.replace(",).", ").").replace(".”.", ".”")
}

#[derive(Default)]
pub struct Reference(Vec<Piece>);

struct Piece {
    text: String,
    is_italic: bool,
    link: Option<String>,
}

impl Reference {
    /// For a source that has been given in full before.
    pub(crate) fn short(item: &Item) -> Self {
        let is_wide = item.title.chars().any(is_east_asian);
        let mut reference = Self::default();
        if let Some(maker) = item.maker.as_ref().filter(|maker| **maker != item.title) {
            reference.push(&format!("{}, ", shortened(maker, LONGEST_SHORT_TITLE)), false, None);
        }
        let title = shortened(&item.title, LONGEST_SHORT_TITLE);
        reference.push(&title, !is_wide, item.url.clone());
        reference.push(if title.ends_with(['.', '?', '!', '…', '。', '？']) { "" } else { "." }, false, None);
        reference
    }

    fn add(&mut self, child: &ElemChild) {
        match child {
            ElemChild::Text(run) => {
                // Chinese has no italics.
                let is_italic = run.formatting.font_style == FontStyle::Italic && !run.text.chars().any(is_east_asian);
                self.push(&run.text, is_italic, None);
            }
            ElemChild::Elem(element) => element.children.0.iter().for_each(|child| self.add(child)),
            ElemChild::Markup(text) => self.push(text, false, None),
            ElemChild::Link { text, url } => self.push(&text.text, false, Some(url.clone())),
            ElemChild::Transparent { .. } => {}
        }
    }

    fn push(&mut self, text: &str, is_italic: bool, link: Option<String>) {
        let has_ended = self.0.last().is_some_and(|last| last.link.is_none() && last.text.ends_with(['?', '!']));
        let text = text.strip_prefix('.').filter(|_| has_ended).unwrap_or(text);
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.is_italic == is_italic && last.link == link => last.text.push_str(text),
            _ => self.0.push(Piece { text: text.into(), is_italic, link }),
        }
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|piece| piece.text.as_str()).collect::<String>().trim().into()
    }

    pub(crate) fn markdown(&self) -> String {
        let mut markdown = String::new();
        for piece in &self.0 {
            let mut text = escape(&piece.text);
            let words = text.trim();
            if piece.is_italic && !words.is_empty() {
                text = text.replacen(words, &format!("*{words}*"), 1);
            }
            match &piece.link {
                Some(address) => {
                    // A link after "!" would be a picture.
                    markdown.extend(markdown.ends_with('!').then_some(' '));
                    markdown += &link(&text, &address.replace('\\', "%5C"));
                }
                None => markdown += &text,
            }
        }
        markdown.trim().into()
    }
}
