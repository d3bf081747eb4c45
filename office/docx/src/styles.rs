//! A document's styles, and the format that a paragraph inherits from them.

use std::collections::HashMap;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;

use crate::markup::Markup;
use crate::word::Word;

/// Styles can be based on each other in a circle.
const LONGEST_CHAIN: usize = 16;
/// Words in the names of styles that are for something other than running text.
const NOT_PROSE: [&str; 8] = ["title", "byline", "caption", "toc", "quote", "code", "figure", "spacer"];

pub struct Styles {
    by_id: HashMap<String, Element>,
    /// Ids are translated with Word, but the names of built-in styles are always English.
    id_by_name: HashMap<String, String>,
    default_id: String,
    defaults: Vec<Element>,
}

impl Styles {
    pub fn of(word: &mut Word) -> Result<Self> {
        let root = word.copy_of("styles")?;
        let is_default = |style: &&Element| {
            style.get("type") == Some("paragraph") && matches!(style.get("default"), Some("1" | "true" | "on"))
        };
        let mut styles = Self {
            by_id: HashMap::new(),
            id_by_name: HashMap::new(),
            default_id: root.all("style").find(is_default).and_then(|style| style.get("styleId")).unwrap_or("").into(),
            defaults: root.all("docDefaults").flat_map(Element::elements).cloned().collect(),
        };
        root.all("style").for_each(|style| styles.add(style.clone()));
        Ok(styles)
    }

    pub fn add(&mut self, style: Element) {
        let id = style.get("styleId").unwrap_or("").to_owned();
        self.id_by_name.insert(style.value(&["name"]).unwrap_or(&id).to_lowercase(), id.clone());
        self.by_id.insert(id, style);
    }

    pub fn has(&self, id: &str) -> bool {
        self.by_id.contains_key(id)
    }

    pub fn named(&self, name: &str) -> Option<&str> {
        self.id_by_name.get(&name.to_lowercase()).map(String::as_str)
    }

    pub fn default_id(&self) -> &str {
        &self.default_id
    }

    pub fn id_of<'a>(&'a self, paragraph: &'a Element) -> &'a str {
        paragraph.value(&["pPr", "pStyle"]).filter(|id| self.has(id)).unwrap_or(&self.default_id)
    }

    pub fn name_of<'a>(&'a self, paragraph: &'a Element) -> &'a str {
        self.by_id.get(self.id_of(paragraph)).and_then(|style| style.value(&["name"])).unwrap_or("Normal")
    }

    /// The property at `path` in a style, then in those that it is based on, then in the document's defaults.
    pub fn inherited<'a>(&'a self, id: &str, path: &[&str]) -> impl Iterator<Item = &'a Element> {
        let chain = std::iter::successors(self.by_id.get(id), |style| self.by_id.get(style.value(&["basedOn"])?));
        chain.take(LONGEST_CHAIN).chain(&self.defaults).filter_map(move |style| style.at(path))
    }

    /// A paragraph's own property, then those that it inherits.
    pub fn layers<'a>(&'a self, paragraph: &'a Element, path: &[&str]) -> impl Iterator<Item = &'a Element> {
        paragraph.at(path).into_iter().chain(self.inherited(self.id_of(paragraph), path))
    }

    pub fn is_listed(&self, paragraph: &Element) -> bool {
        self.layers(paragraph, &["pPr", "numPr", "numId"]).next().is_some_and(|list| list.get("val") != Some("0"))
    }

    pub fn is_prose(&self, paragraph: &Element) -> bool {
        let name = self.name_of(paragraph).to_lowercase();
        !(self.is_heading(paragraph) || self.is_listed(paragraph) || NOT_PROSE.iter().any(|other| name.contains(other)))
    }

    pub fn is_heading(&self, paragraph: &Element) -> bool {
        let level = self.layers(paragraph, &["pPr", "outlineLvl"]).find_map(|level| level.number("val"));
        level.is_some_and(|level| level < 9.0) || self.name_of(paragraph).to_lowercase().starts_with("heading ")
    }
}
