//! What a paragraph's style makes of it.

use std::collections::HashMap;

use roxmltree::Node;

use deskhand_office_core::xml::Element;

/// Styles can be based on each other in a circle.
const LONGEST_CHAIN: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Body,
    Title,
    Heading(usize),
    Quote,
    Code,
}

#[derive(Default)]
pub struct Styles(HashMap<String, Style>);

struct Style {
    based_on: Option<String>,
    role: Option<Role>,
    list: Option<String>,
    level: Option<usize>,
}

impl Styles {
    pub fn read(root: Node) -> Self {
        let styles = root.all("style").filter_map(|style| {
            // Ids are translated with Word, but the names of built-in styles are always English.
            let name = style.value_at(&["name"]).unwrap_or("").to_lowercase();
            let role = match name.as_str() {
                "title" => Some(Role::Title),
                "quote" | "intense quote" | "block text" => Some(Role::Quote),
                "source code" | "html preformatted" => Some(Role::Code),
                _ => name.strip_prefix("heading ").and_then(|level| level.parse().ok()).map(Role::Heading),
            };
            let (list, level) = list_of(style);
            let based_on = style.value_at(&["basedOn"]).map(String::from);
            let definition =
                Style { based_on, role: role.or_else(|| outline(style)), list: list.map(String::from), level };
            Some((style.get("styleId")?.to_owned(), definition))
        });
        Self(styles.collect())
    }

    fn chain<'a>(&'a self, paragraph: Node) -> impl Iterator<Item = &'a Style> + Clone {
        let own = paragraph.value_at(&["pPr", "pStyle"]).and_then(|id| self.0.get(id));
        std::iter::successors(own, |style| self.0.get(style.based_on.as_ref()?)).take(LONGEST_CHAIN)
    }

    pub fn role(&self, paragraph: Node) -> Role {
        outline(paragraph).or_else(|| self.chain(paragraph).find_map(|style| style.role)).unwrap_or(Role::Body)
    }

    /// The list that a paragraph belongs to, and its level in it.
    pub fn list(&self, paragraph: Node) -> Option<(String, usize)> {
        let (list, level) = list_of(paragraph);
        let list = list.map(String::from).or_else(|| self.chain(paragraph).find_map(|style| style.list.clone()))?;
        Some((list, level.or_else(|| self.chain(paragraph).find_map(|style| style.level)).unwrap_or(0)))
    }
}

fn outline(node: Node) -> Option<Role> {
    let level: usize = node.value_at(&["pPr", "outlineLvl"])?.parse().ok()?;
    Some(if level < 9 { Role::Heading(level + 1) } else { Role::Body })
}

fn list_of<'a>(node: Node<'a, '_>) -> (Option<&'a str>, Option<usize>) {
    let level = node.value_at(&["pPr", "numPr", "ilvl"]).and_then(|level| level.parse().ok());
    (node.value_at(&["pPr", "numPr", "numId"]), level)
}
