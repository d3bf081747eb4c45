//! Matches the styles that we write with a document's own, and adds ours where it has none.

use std::collections::HashMap;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;
use deskhand_office_core::xml::escape;

use super::language::Languages;
use crate::markup::{Markup, fragment, text};
use crate::styles::Styles;
use crate::word::Word;

/// The colour of headings and tables in `styles.xml`, and the lighter one that goes with it.
const OUR_ACCENTS: [&str; 2] = ["1F3864", "2F5496"];
const NEUTRAL_ACCENT: &str = "404040";
/// Less text than this, in bytes, may be a cover page or a letterhead.
const SAMPLE_OF_PROSE: usize = 200;

pub struct Look {
    pub styles: Styles,
    /// Dark enough for white text.
    pub accent: String,
    /// A style that the document's author made or used for tables.
    pub table_style: Option<String>,
    ours: Vec<Element>,
    /// The document's id for each of ours.
    ids: HashMap<String, String>,
    added: Vec<Element>,
}

impl Look {
    pub fn of(word: &mut Word, languages: &Languages) -> Result<Self> {
        let styles = Styles::of(word)?;
        let heading = styles.named("heading 1").unwrap_or("");
        let colour = styles.inherited(heading, &["rPr", "color"]).find_map(|colour| colour.get("val"));
        let accent = colour.filter(|colour| is_dark(colour)).unwrap_or(NEUTRAL_ACCENT).to_owned();
        let ours = languages.fill_in(include_str!("styles.xml"));
        let ours = OUR_ACCENTS.iter().fold(ours, |xml, colour| xml.replace(colour, &accent));

        let definitions = word.copy_of("styles")?;
        let is_custom_table =
            |style: &&Element| style.get("type") == Some("table") && style.get("customStyle").is_some();
        let custom = definitions.all("style").filter(is_custom_table).find_map(|style| style.get("styleId"));
        let body = &*word.body()?;
        let used = body.within("tblStyle").find_map(|style| style.get("val"));
        let table_style = used.or(custom).filter(|id| styles.has(id) && styles.named("Report Table") != Some(id));

        let mut ids = HashMap::from([("Normal".to_owned(), styles.default_id().to_owned())]);
        ids.extend(body_style(body, &styles).map(|id| ("BodyText".into(), id)));
        ids.retain(|_, id| !id.is_empty());
        Ok(Self {
            table_style: table_style.map(escape),
            styles,
            accent,
            ours: fragment(&ours)?,
            ids,
            added: Vec::new(),
        })
    }

    pub fn use_for_body(&mut self, id: &str) {
        self.ids.extend(self.styles.has(id).then(|| ("BodyText".into(), id.into())));
    }

    /// The document's id for one of our styles, escaped.
    pub fn id(&mut self, ours: &str) -> String {
        escape(&self.adopt(ours))
    }

    fn adopt(&mut self, ours: &str) -> String {
        if let Some(id) = self.ids.get(ours) {
            return id.clone();
        }
        let Some(mut style) = self.ours.iter().find(|style| style.get("styleId") == Some(ours)).cloned() else {
            return ours.into();
        };
        let existing = self.styles.named(style.value(&["name"]).unwrap_or("")).map(String::from);
        let mut id = existing.clone().unwrap_or_else(|| ours.into());
        while existing.is_none() && self.styles.has(&id) {
            id.push('0');
        }
        self.ids.insert(ours.into(), id.clone());
        if existing.is_none() {
            style.set("w:styleId", &id);
            for link in style.elements_mut().filter(|link| matches!(link.kind(), "basedOn" | "next")) {
                let target = self.adopt(link.get("val").unwrap_or(""));
                link.set("w:val", target);
            }
            self.styles.add(style.clone());
            self.added.push(style);
        }
        id
    }

    pub fn save(self, word: &mut Word) -> Result<()> {
        for style in self.added {
            let part = word.ensure("styles")?;
            word.part(&part)?.push(style);
        }
        Ok(())
    }
}

/// The style that a document's prose is in, unless "Body Text" is better or it has no space between paragraphs.
fn body_style(body: &Element, styles: &Styles) -> Option<String> {
    let mut lengths = std::collections::BTreeMap::new();
    for paragraph in body.all("p").filter(|paragraph| styles.is_prose(paragraph)) {
        *lengths.entry(styles.id_of(paragraph)).or_insert(0) += text(paragraph).len();
    }
    let used = lengths.into_iter().filter(|(_, length)| *length >= SAMPLE_OF_PROSE).max_by_key(|(_, length)| *length);
    let id = used.map(|(id, _)| id).or(styles.named("Body Text")).unwrap_or(styles.default_id());
    let is_set = |kind, attribute| {
        styles
            .inherited(id, &["pPr", kind])
            .find_map(|found| found.number(attribute))
            .is_some_and(|length| length > 0.0)
    };
    (is_set("spacing", "after") || is_set("spacing", "before") || is_set("ind", "firstLine")).then(|| id.into())
}

fn is_dark(colour: &str) -> bool {
    let channels = u32::from_str_radix(colour, 16).ok().filter(|_| colour.len() == 6).map(u32::to_be_bytes);
    channels.is_some_and(|[_, red, green, blue]| 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) < 1350)
}
