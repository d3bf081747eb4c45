//! XML as a tree that can be changed and written back with its prefixes, declarations and order intact.
//!
//! Office refers to prefixes from inside attribute values (`mc:Ignorable`), so a writer must never rename or drop one.
//! Lookups take a local name, which makes every choice of prefix read alike.

use quick_xml::Reader;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use crate::error::{Error, Result};
use crate::xml::{DECLARATION, MAX_DEPTH, escape};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    /// With its prefix.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Reads a part or a fragment. Prefixes need not be declared. Comments are dropped.
    pub fn parse(text: &str) -> Result<Self> {
        let mut reader = Reader::from_str(text);
        let mut open = vec![Self::default()];
        loop {
            let node = match reader.read_event().map_err(Error::damaged)? {
                Event::Start(_) if open.len() > MAX_DEPTH => {
                    return Err(Error::damaged("its XML is nested too deeply"));
                }
                Event::Start(tag) => {
                    open.push(Self::from_tag(&tag)?);
                    continue;
                }
                Event::Empty(tag) => Node::Element(Self::from_tag(&tag)?),
                Event::End(_) => Node::Element(open.pop().unwrap_or_default()),
                Event::Text(text) => Node::Text(String::from_utf8_lossy(&text).replace("\r\n", "\n")),
                Event::CData(text) => Node::Text(String::from_utf8_lossy(&text).into()),
                Event::GeneralRef(name) => Node::Text(match name.resolve_char_ref().map_err(Error::damaged)? {
                    Some(letter) => letter.into(),
                    None => resolve_xml_entity(&String::from_utf8_lossy(&name))
                        .ok_or_else(|| Error::damaged("its XML has an unknown entity"))?
                        .into(),
                }),
                Event::Eof => break,
                _ => continue,
            };
            let children = &mut open.last_mut().ok_or_else(|| Error::damaged("its XML closes too much"))?.children;
            match (children.last_mut(), node) {
                (Some(Node::Text(text)), Node::Text(more)) => text.push_str(&more),
                (_, node) => children.push(node),
            }
        }
        let top = open.pop().filter(|_| open.is_empty()).ok_or_else(|| Error::damaged("its XML is cut short"))?;
        let root =
            top.children.into_iter().find_map(|node| if let Node::Element(root) = node { Some(root) } else { None });
        root.ok_or_else(|| Error::damaged("a part is empty"))
    }

    fn from_tag(tag: &BytesStart) -> Result<Self> {
        let mut element = Self::new(&String::from_utf8_lossy(tag.name().as_ref()));
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(Error::damaged)?;
            let value = unescape(&String::from_utf8_lossy(&attribute.value)).map_err(Error::damaged)?.into_owned();
            element.attributes.push((String::from_utf8_lossy(attribute.key.as_ref()).into(), value));
        }
        Ok(element)
    }

    pub fn local_name(&self) -> &str {
        local(&self.name)
    }

    /// An attribute by its exact name or, failing that, by its local name.
    pub fn get(&self, name: &str) -> Option<&str> {
        let exact = self.attributes.iter().find(|(known, _)| known == name);
        let alike = || self.attributes.iter().find(|(known, _)| local(known) == name && !known.starts_with("xmlns"));
        exact.or_else(alike).map(|(_, value)| value.as_str())
    }

    /// `name` is exact, with its prefix.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        match self.attributes.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((name.into(), value.to_string())),
        }
    }

    pub fn unset(&mut self, name: &str) {
        self.attributes.retain(|(known, _)| known != name);
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set(name, value);
        self
    }

    pub fn elements(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.children.iter().filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None })
    }

    pub fn elements_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Self> {
        self.children.iter_mut().filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.elements().find(|child| child.local_name() == name)
    }

    pub fn child_mut(&mut self, name: &str) -> Option<&mut Self> {
        self.elements_mut().find(|child| child.local_name() == name)
    }

    pub fn push(&mut self, child: Self) {
        self.children.push(Node::Element(child));
    }

    /// Inserts `child` where the schema wants it. `order` has the local names of the schema's sequence.
    pub fn insert_in_order(&mut self, child: Self, order: &[&str]) {
        let rank = |element: &Self| order.iter().position(|name| *name == element.local_name());
        let comes_later = |node: &Node| matches!(node, Node::Element(other) if rank(other) > rank(&child));
        let at = self.children.iter().position(comes_later).unwrap_or(self.children.len());
        self.children.insert(at, Node::Element(child));
    }

    pub fn remove(&mut self, mut unwanted: impl FnMut(&Self) -> bool) {
        self.children.retain(|node| !matches!(node, Node::Element(child) if unwanted(child)));
    }

    /// This element and all below it, in document order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|next| pending.extend(next.elements().rev())))
    }

    /// Visits this element, then all below it.
    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Self)) {
        visitor(self);
        self.elements_mut().for_each(|child| child.visit_mut(visitor));
    }

    /// All the text in and below it.
    pub fn text(&self) -> String {
        let text = |node: &Node| match node {
            Node::Element(element) => element.text(),
            Node::Text(text) => text.clone(),
        };
        self.children.iter().map(text).collect()
    }

    pub fn set_text(&mut self, text: &str) {
        self.children = vec![Node::Text(text.into())];
    }

    /// As a whole part, with the XML declaration.
    pub fn to_part(&self) -> Vec<u8> {
        let mut xml = DECLARATION.to_string();
        self.write(&mut xml);
        xml.into_bytes()
    }

    pub fn write(&self, xml: &mut String) {
        xml.extend(["<", &self.name]);
        for (name, value) in &self.attributes {
            // A parser turns a bare line break in an attribute into a space.
            xml.extend([" ", name, "=\"", &escape(value).replace('\n', "&#10;").replace('\t', "&#9;"), "\""]);
        }
        if self.children.is_empty() {
            return xml.push_str("/>");
        }
        xml.push('>');
        for node in &self.children {
            match node {
                Node::Element(element) => element.write(xml),
                Node::Text(text) => xml.push_str(&escape(text)),
            }
        }
        xml.extend(["</", &self.name, ">"]);
    }
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::Element;

    #[test]
    fn a_part_is_written_back_as_it_was_read() {
        let xml = r#"<x:a xmlns:x="u" xmlns:unused="v" b="1 &amp; 2&#10;"><x:t xml:space="preserve"> é &lt; b </x:t><c/></x:a>"#;
        let (root, mut written) = (Element::parse(xml).unwrap(), String::new());
        root.write(&mut written);
        assert_eq!((written.as_str(), root.text().as_str(), root.get("b")), (xml, " é < b ", Some("1 & 2\n")));
    }

    #[test]
    fn a_child_goes_where_the_schema_wants_it() {
        let mut root = Element::parse("<r><a/><unknown/><c/></r>").unwrap();
        root.insert_in_order(Element::new("x:b"), &["a", "b", "c"]);
        assert_eq!(root.elements().map(Element::local_name).collect::<Vec<_>>(), ["a", "unknown", "b", "c"]);
    }

    #[test]
    fn broken_xml_is_an_error() {
        for xml in ["", "<a>", "<a></b>", "</a>", "<a>&nope;</a>", &"<a>".repeat(10_000)] {
            assert!(Element::parse(xml).is_err());
        }
    }
}
