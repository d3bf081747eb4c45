//! The fields of a form, as they are found on its pages.

use std::collections::HashMap;

use lopdf::{Dictionary, Document, Object, ObjectId};

use crate::objects::{self, array, dictionary, inherited, references};

pub const OFF: &str = "Off";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Choice,
    Checkbox,
    Radio,
    Signature,
}

pub struct Field {
    /// The object that holds the value.
    pub id: ObjectId,
    pub name: String,
    pub label: Option<String>,
    pub kind: Kind,
    /// Empty if it has none.
    pub value: String,
    /// Each as it is stored, and as it is shown.
    pub options: Vec<(String, String)>,
    pub most_letters: Option<usize>,
    /// The index of the first page that shows it.
    pub page: usize,
    pub widgets: Vec<ObjectId>,
    flags: i64,
}

impl Field {
    pub fn is_read_only(&self) -> bool {
        self.has_flag(1)
    }

    pub fn is_multiline(&self) -> bool {
        self.has_flag(13)
    }

    pub fn accepts_other_text(&self) -> bool {
        self.kind == Kind::Text || self.has_flag(19)
    }

    /// The number of boxes, where there is one for each letter.
    pub fn comb(&self) -> Option<usize> {
        self.most_letters.filter(|_| self.has_flag(25))
    }

    /// Bits count from 1, as in the standard.
    fn has_flag(&self, bit: u32) -> bool {
        self.flags >> (bit - 1) & 1 == 1
    }

    pub fn shown<'a>(&'a self, value: &'a str) -> &'a str {
        self.options.iter().find(|(stored, _)| stored == value).map_or(value, |(_, shown)| shown)
    }
}

pub fn fields(pdf: &Document) -> Vec<Field> {
    let (mut fields, mut by_name) = (Vec::<Field>::new(), HashMap::new());
    for (page, id) in pdf.page_iter().enumerate() {
        for widget in pdf.get_dictionary(id).map(|page| references(pdf, page, "Annots")).unwrap_or_default() {
            let Some(field) = field(pdf, widget, page) else { continue };
            let index = *by_name.entry(field.name.clone()).or_insert(fields.len());
            match fields.get_mut(index) {
                Some(known) => {
                    known.widgets.push(widget);
                    for option in field.options {
                        known.options.extend((!known.options.contains(&option)).then_some(option));
                    }
                }
                None => fields.push(field),
            }
        }
    }
    fields
}

fn field(pdf: &Document, widget_id: ObjectId, page: usize) -> Option<Field> {
    let widget = pdf.get_dictionary(widget_id).ok()?;
    let text = |key: &str| inherited(pdf, widget, key).and_then(objects::text);
    let number = |key: &str| inherited(pdf, widget, key).and_then(|value| value.as_i64().ok());
    let flags = number("Ff").unwrap_or(0);
    let kind = match (text("FT")?.as_str(), flags >> 15 & 3) {
        ("Tx", _) => Kind::Text,
        ("Ch", _) => Kind::Choice,
        ("Btn", 0) => Kind::Checkbox,
        ("Btn", 1) => Kind::Radio,
        ("Sig", _) => Kind::Signature,
        _ => return None,
    };
    let is_button = matches!(kind, Kind::Checkbox | Kind::Radio);
    let texts = |value: &Object| match objects::resolved(pdf, value) {
        Object::Array(items) => items.iter().filter_map(|item| objects::text(objects::resolved(pdf, item))).collect(),
        value => Vec::from_iter(objects::text(value)),
    };
    let value = match inherited(pdf, widget, "V") {
        Some(Object::Dictionary(_)) if kind == Kind::Signature => "signed".into(),
        value => {
            value.map(|value| texts(value).join(", ")).filter(|value| !is_button || value != OFF).unwrap_or_default()
        }
    };
    let options: Vec<Vec<String>> = match objects::lineage(pdf, widget).find(|node| node.has(b"Opt")) {
        _ if is_button => states(pdf, widget).map(|state| vec![String::from_utf8_lossy(state).into_owned()]).collect(),
        Some(owner) => array(pdf, owner, "Opt").iter().map(texts).collect(),
        None => Vec::new(),
    };
    let names = objects::lineage(pdf, widget).filter_map(|node| objects::get(pdf, node, "T").and_then(objects::text));
    let parent = widget.get(b"Parent").and_then(Object::as_reference).ok();
    Some(Field {
        id: parent.filter(|_| !widget.has(b"T")).unwrap_or(widget_id),
        name: names.reduce(|name, parent| format!("{parent}.{name}"))?,
        label: text("TU").filter(|label| !label.trim().is_empty()),
        options: options.iter().filter_map(|pair| Some((pair.first()?.clone(), pair.last()?.clone()))).collect(),
        most_letters: number("MaxLen").and_then(|most| most.try_into().ok()).filter(|most| *most > 0),
        widgets: vec![widget_id],
        kind,
        value,
        page,
        flags,
    })
}

/// The names under which a checkbox or radio button is on.
pub fn states<'a>(pdf: &'a Document, widget: &'a Dictionary) -> impl Iterator<Item = &'a Vec<u8>> {
    let looks = dictionary(pdf, widget, "AP").and_then(|appearances| dictionary(pdf, appearances, "N"));
    looks.into_iter().flat_map(Dictionary::iter).map(|(name, _)| name).filter(|name| *name != OFF.as_bytes())
}
