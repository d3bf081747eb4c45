//! Accessible names, worked out from the tree. The browser's own are exact, but cost too much for a whole page.

use std::collections::HashMap;

use crate::{Id, Page, tidy};

const MAX_NAME_BYTES: usize = 300;

#[derive(Default)]
pub struct Index {
    /// Shadow roots may repeat an id, so each has a list.
    ids: HashMap<String, Vec<Id>>,
    labels: HashMap<Id, Vec<Id>>,
}

impl Page {
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for (id, node) in self.nodes.iter().enumerate() {
                if let Some(name) = node.attribute("id") {
                    index.ids.entry(name.into()).or_default().push(id);
                }
            }
            for label in (0..self.nodes.len()).filter(|id| self.nodes[*id].tag == "label") {
                if let Some(control) = self.control_in(&index, label) {
                    index.labels.entry(control).or_default().push(label);
                }
            }
            index
        })
    }

    fn nearest_in(&self, index: &Index, from: Id, name: &str) -> Option<Id> {
        let ids = index.ids.get(name)?;
        let at = ids.partition_point(|id| *id < from);
        let near = &ids[at.saturating_sub(1)..ids.len().min(at + 1)];
        let in_frame = || near.iter().copied().filter(|id| self.nodes[*id].frame == self.nodes[from].frame);
        self.ancestry(from).find_map(|scope| in_frame().find(|id| self.subtree(scope).contains(id)))
    }

    fn control_in(&self, index: &Index, label: Id) -> Option<Id> {
        match self.nodes[label].attribute("for") {
            Some(name) => self.nearest_in(index, label, name),
            None => self.subtree(label).find(|id| {
                self.nodes[*id].is(&["input", "select", "textarea", "button"]) && !self.nodes[*id].has("type", "hidden")
            }),
        }
    }

    /// The element with that `id` attribute, as seen from the node `from`.
    pub fn by_id(&self, from: Id, name: &str) -> Option<Id> {
        self.nearest_in(self.index(), from, name)
    }

    /// The control that a `label` stands for.
    pub fn control_of(&self, label: Id) -> Option<Id> {
        self.control_in(self.index(), label)
    }

    pub fn labels(&self, id: Id) -> &[Id] {
        self.index().labels.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The text of the elements that an attribute such as `aria-describedby` names.
    pub fn referenced(&self, id: Id, attribute: &str) -> String {
        let names = self.nodes[id].attribute(attribute).unwrap_or_default().split_whitespace();
        let texts: Vec<_> =
            names.filter_map(|name| self.by_id(id, name)).map(|other| self.content(other, None)).collect();
        tidy(&texts.join(" "))
    }

    pub fn name(&self, id: Id) -> String {
        let node = &self.nodes[id];
        let attribute = |name| tidy(node.attribute(name).unwrap_or_default());
        let own = || match node.input_type().as_str() {
            "submit" if node.attribute("value").is_none() => "Submit".into(),
            "reset" if node.attribute("value").is_none() => "Reset".into(),
            "submit" | "reset" | "button" => attribute("value"),
            _ if self.is_named_by_content(id) => self.content(id, None),
            _ => attribute("alt"),
        };
        let labels =
            || self.labels(id).iter().map(|label| self.content(*label, Some(id))).collect::<Vec<_>>().join(" ");
        let sources: [&dyn Fn() -> String; _] = [
            &|| self.referenced(id, "aria-labelledby"),
            &|| attribute("aria-label"),
            &labels,
            &own,
            &|| attribute("title"),
            &|| attribute("placeholder"),
            &|| attribute("aria-placeholder"),
            &|| attribute("data-placeholder"),
        ];
        sources.iter().map(|source| source()).find(|name| !name.trim().is_empty()).unwrap_or_default()
    }

    /// What a screen reader makes of the inside of a node.
    fn content(&self, id: Id, without: Option<Id>) -> String {
        let is_hidden_whole = !self.shows(id);
        let (mut text, mut at, mut block_ends) = (String::new(), id, Vec::new());
        while at < self.nodes[id].end && text.len() < MAX_NAME_BYTES * 4 {
            let node = &self.nodes[at];
            while block_ends.pop_if(|end| *end <= at).is_some() {
                text.push(' ');
            }
            let is_skipped = Some(at) == without
                || node.is(&["select", "textarea", "::marker"])
                || (at != id && node.has("aria-hidden", "true"));
            let label = node.attribute("aria-label").or(node.attribute("alt")).filter(|label| !label.trim().is_empty());
            let label = label.filter(|_| node.is_visible || is_hidden_whole);
            if is_skipped || label.is_some() {
                text += &format!(" {} ", label.filter(|_| !is_skipped).unwrap_or_default());
                at = node.end;
                continue;
            }
            if node.is_block || node.tag == "br" {
                text.push(' ');
                block_ends.push(node.end);
            }
            let is_svg_title = node.parent.is_some_and(|parent| self.nodes[parent].tag == "title");
            if node.text.trim().is_empty() {
                text += if node.text.is_empty() || text.ends_with(' ') { "" } else { " " };
            } else if node.is_visible || is_hidden_whole || is_svg_title {
                text += &node.text;
            }
            at += 1;
        }
        let mut name = tidy(&text);
        name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
        name
    }
}
