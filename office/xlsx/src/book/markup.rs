//! Small helpers for the XML of a workbook's parts.

use std::str::FromStr;

use deskhand_office_core::dom::Element;
use deskhand_office_core::editor::RELATIONSHIPS;
use deskhand_office_core::workbook::{self, escaped_letter};

use crate::address::Area;

pub const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

pub fn content_type(kind: &str) -> String {
    format!("application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml")
}

pub trait Markup: Sized {
    fn parsed<T: FromStr>(&self, attribute: &str) -> Option<T>;
    fn is_on(&self, attribute: &str) -> bool;
    fn area(&self, attribute: &str) -> Option<Area>;
    /// The elements inside the child of this name.
    fn list(&self, name: &str) -> impl Iterator<Item = &Self>;
    /// The child of this name, which is made if need be. `order` is the schema's sequence.
    fn ensure(&mut self, name: &str, order: &[&str]) -> &mut Self;
    fn holding(self, children: impl IntoIterator<Item = Self>) -> Self;
    fn with_text(self, text: &str) -> Self;
    /// Sets `count` to the number of its children.
    fn recount(&mut self);
    /// Lets elements without a prefix be added to a part whose own elements have one.
    fn with_default_namespace(self) -> Self;
    /// Sets `r:id`, and declares the prefix on the spot.
    fn linked(self, id: &str) -> Self;

    fn counted(mut self) -> Self {
        self.recount();
        self
    }
}

impl Markup for Element {
    fn parsed<T: FromStr>(&self, attribute: &str) -> Option<T> {
        self.get(attribute)?.parse().ok()
    }

    fn is_on(&self, attribute: &str) -> bool {
        matches!(self.get(attribute), Some("1" | "true"))
    }

    fn area(&self, attribute: &str) -> Option<Area> {
        Area::parse(self.get(attribute)?)
    }

    fn list(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.child(name).into_iter().flat_map(Self::elements)
    }

    fn ensure(&mut self, name: &str, order: &[&str]) -> &mut Self {
        if self.child(name).is_none() {
            self.insert_in_order(Self::new(name), order);
        }
        self.child_mut(name).expect("it was just added")
    }

    fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        children.into_iter().for_each(|child| self.push(child));
        self
    }

    fn with_text(mut self, text: &str) -> Self {
        self.set_text(text);
        self
    }

    fn recount(&mut self) {
        self.set("count", self.elements().count());
    }

    fn with_default_namespace(mut self) -> Self {
        let own = self.name.split_once(':').and_then(|(prefix, _)| self.get(&format!("xmlns:{prefix}")));
        if let Some(namespace) = own.map(String::from) {
            self.set("xmlns", namespace);
        }
        self
    }

    fn linked(self, id: &str) -> Self {
        self.with("xmlns:r", RELATIONSHIPS).with("r:id", id)
    }
}

pub fn decode_text(text: &str) -> String {
    workbook::decode_text(text).into_owned()
}

pub fn encode_text(text: &str) -> String {
    let mut encoded = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        if (letter < ' ' && !matches!(letter, '\n' | '\t')) || (letter == '_' && escaped_letter(&text[at..]).is_some())
        {
            encoded += &format!("_x{:04X}_", u32::from(letter));
        } else {
            encoded.push(letter);
        }
    }
    encoded
}
