//! The definitions behind bullets and numbers.

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;

use crate::markup::{Markup, element, fragment, valued};
use crate::styles::Styles;
use crate::word::Word;

pub const DEEPEST_LEVEL: usize = 8;
pub const INDENT: usize = 400;

const BULLETS: [&str; 2] = ["•", "–"];
const PART_ORDER: &[&str] = &["numPicBullet", "abstractNum", "num", "numIdMacAtCleanup"];

/// Each numbered list has a definition of its own. That is the one way of restarting that all programs honour.
pub struct Numbering {
    existing: Element,
    first_id: usize,
    /// The levels of each new list.
    lists: Vec<Vec<Level>>,
    bullets: Option<usize>,
}

struct Level {
    /// `None` for bullets.
    start: Option<u64>,
    /// The template's own level, from its style for such lists.
    model: Option<Element>,
}

impl Numbering {
    pub fn after(existing: &Element) -> Self {
        let ids = existing.elements().filter_map(|list| list.get("numId").or(list.get("abstractNumId"))?.parse().ok());
        let first_id = ids.filter(|id: &usize| *id < 2_000_000_000).max().unwrap_or(0) + 1;
        Self { existing: existing.clone(), first_id, lists: Vec::new(), bullets: None }
    }

    /// Returns the id for the list's paragraphs to refer to.
    pub fn start_list(&mut self, first: Option<u64>, used_level: usize, styles: &Styles) -> usize {
        if let (None, Some(id)) = (first, self.bullets) {
            return id;
        }
        let (id, style) =
            (self.first_id + self.lists.len(), if first.is_some() { "List Number" } else { "List Bullet" });
        let levels = (0..=DEEPEST_LEVEL).map(|level| Level {
            start: first.map(|first| if level == used_level { first } else { 1 }),
            model: self.level_of(&if level == 0 { style.into() } else { format!("{style} {}", level + 1) }, styles),
        });
        self.lists.push(levels.collect());
        self.bullets = self.bullets.or(first.is_none().then_some(id));
        id
    }

    fn level_of(&self, style: &str, styles: &Styles) -> Option<Element> {
        let setting = |name| styles.inherited(styles.named(style)?, &["pPr", "numPr", name]).next()?.get("val");
        let (id, level) = (setting("numId")?, setting("ilvl").unwrap_or("0"));
        let definition = self.existing.all("num").find(|list| list.get("numId") == Some(id))?.value(&["abstractNumId"]);
        let definition = self.existing.all("abstractNum").find(|found| found.get("abstractNumId") == definition)?;
        definition.all("lvl").find(|found| found.get("ilvl") == Some(level)).cloned()
    }

    pub fn save(self, word: &mut Word) -> Result<()> {
        if self.lists.is_empty() {
            return Ok(());
        }
        let part = word.ensure("numbering")?;
        let root = word.part(&part)?;
        for (id, levels) in (self.first_id..).zip(self.lists) {
            let mut definition = element("abstractNum").with("w:abstractNumId", id);
            definition.push(valued("multiLevelType", "multilevel"));
            for (index, level) in levels.into_iter().enumerate() {
                definition = definition.holding(level.definition(index)?);
            }
            root.insert_in_order(definition, PART_ORDER);
            root.insert_in_order(element("num").with("w:numId", id).holding([valued("abstractNumId", id)]), PART_ORDER);
        }
        Ok(())
    }
}

impl Level {
    fn definition(self, level: usize) -> Result<Vec<Element>> {
        let (start, own_number) = (self.start.unwrap_or(1), format!("%{}", level + 1));
        if let Some(mut model) = self.model {
            // A style that is a list by itself counts with its first level.
            if let Some(text) = model.at(&["lvlText"]).filter(|_| model.get("ilvl") == Some("0")) {
                let text = text.get("val").unwrap_or("").replace("%1", &own_number);
                *model.ensure("lvlText", &[]) = valued("lvlText", text);
            }
            model.remove(|setting| matches!(setting.kind(), "start" | "pStyle"));
            let settings = std::iter::once(valued("start", start)).chain(model.take_elements());
            return Ok(vec![element("lvl").with("w:ilvl", level).holding(settings)]);
        }
        let (format, text, hanging) = match self.start {
            Some(_) => ("decimal", own_number + ".", INDENT),
            None => ("bullet", BULLETS[level % BULLETS.len()].into(), 280),
        };
        fragment(&format!(
            r#"<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="{format}"/>
            <w:lvlText w:val="{text}"/><w:lvlJc w:val="left"/><w:pPr><w:ind w:left="{}" w:hanging="{hanging}"/>
            </w:pPr></w:lvl>"#,
            (level + 1) * INDENT
        ))
    }
}
