//! Ways through a PDF's objects that follow references, and end even where those form a loop.

use std::collections::{HashMap, HashSet};

use hayro::kurbo::Rect;
use lopdf::{Dictionary, Document, Object, ObjectId, decode_text_string};

use crate::write::Bookmark;

const DEEPEST: usize = 40;

pub fn get<'a>(pdf: &'a Document, owner: &'a Dictionary, key: &str) -> Option<&'a Object> {
    owner.get_deref(key.as_bytes(), pdf).ok()
}

pub fn dictionary<'a>(pdf: &'a Document, owner: &'a Dictionary, key: &str) -> Option<&'a Dictionary> {
    get(pdf, owner, key)?.as_dict().ok()
}

pub fn array<'a>(pdf: &'a Document, owner: &'a Dictionary, key: &str) -> &'a [Object] {
    get(pdf, owner, key).and_then(|value| value.as_array().ok()).map_or(&[], Vec::as_slice)
}

pub fn references(pdf: &Document, owner: &Dictionary, key: &str) -> Vec<ObjectId> {
    array(pdf, owner, key).iter().filter_map(|item| item.as_reference().ok()).collect()
}

pub fn floats(pdf: &Document, owner: &Dictionary, key: &str) -> Vec<f64> {
    array(pdf, owner, key).iter().filter_map(|item| resolved(pdf, item).as_float_f64().ok()).collect()
}

pub fn rectangle(pdf: &Document, annotation: &Dictionary) -> Option<Rect> {
    let [left, bottom, right, top] = floats(pdf, annotation, "Rect")[..] else { return None };
    Some(Rect::new(left, bottom, right, top).abs())
}

pub fn resolved<'a>(pdf: &'a Document, value: &'a Object) -> &'a Object {
    pdf.dereference(value).map_or(value, |(_, value)| value)
}

/// A page or field, and then each of its parents.
pub fn lineage<'a>(pdf: &'a Document, node: &'a Dictionary) -> impl Iterator<Item = &'a Dictionary> {
    std::iter::successors(Some(node), |node| dictionary(pdf, node, "Parent")).take(DEEPEST)
}

pub fn inherited<'a>(pdf: &'a Document, node: &'a Dictionary, key: &str) -> Option<&'a Object> {
    lineage(pdf, node).find_map(|node| get(pdf, node, key))
}

pub fn text(value: &Object) -> Option<String> {
    let text = match value {
        Object::Name(name) => String::from_utf8_lossy(name).into_owned(),
        // The decoder of the legacy encoding drops line ends.
        Object::String(bytes, _) if bytes.is_ascii() => String::from_utf8_lossy(bytes).into_owned(),
        _ => decode_text_string(value).ok()?,
    };
    Some(text.replace("\r\n", "\n").replace('\r', "\n").replace(['\0', '\u{feff}'], ""))
}

pub fn set(pdf: &mut Document, id: ObjectId, key: &str, value: impl Into<Object>) {
    if let Ok(owner) = pdf.get_dictionary_mut(id) {
        owner.set(key, value);
    }
}

pub fn remove(pdf: &mut Document, id: ObjectId, key: &str) {
    if let Ok(owner) = pdf.get_dictionary_mut(id) {
        owner.remove(key.as_bytes());
    }
}

/// The places that links and bookmarks may refer to by name.
pub struct Destinations(HashMap<Vec<u8>, Object>);

impl Destinations {
    pub fn of(pdf: &Document) -> Self {
        let mut named = HashMap::new();
        let Ok(catalog) = pdf.catalog() else { return Self(named) };
        let listed = dictionary(pdf, catalog, "Dests").into_iter().flat_map(Dictionary::iter);
        named.extend(listed.map(|(name, place)| (name.clone(), place.clone())));
        let mut pending =
            Vec::from_iter(dictionary(pdf, catalog, "Names").and_then(|names| dictionary(pdf, names, "Dests")));
        let mut seen = HashSet::new();
        while let Some(node) = pending.pop() {
            let pairs = array(pdf, node, "Names").chunks_exact(2);
            named.extend(
                pairs.filter_map(|pair| Some((resolved(pdf, &pair[0]).as_str().ok()?.to_vec(), pair[1].clone()))),
            );
            let kids = references(pdf, node, "Kids").into_iter().filter(|kid| seen.insert(*kid));
            pending.extend(kids.filter_map(|kid| pdf.get_dictionary(kid).ok()));
        }
        Self(named)
    }

    /// The page in this file that a link or bookmark leads to, and the whole destination.
    pub fn target(&self, pdf: &Document, owner: &Dictionary) -> Option<(ObjectId, Object)> {
        let action = dictionary(pdf, owner, "A")
            .filter(|action| get(pdf, action, "S").and_then(text).as_deref() == Some("GoTo"));
        let place = match get(pdf, owner, "Dest").or_else(|| get(pdf, action?, "D"))? {
            Object::Name(name) | Object::String(name, _) => resolved(pdf, self.0.get(name)?),
            place => place,
        };
        let place = place.as_dict().ok().and_then(|wrapper| get(pdf, wrapper, "D")).unwrap_or(place);
        Some((place.as_array().ok()?.first()?.as_reference().ok()?, place.clone()))
    }

    /// Each with its page.
    pub fn bookmarks(&self, pdf: &Document) -> Vec<(ObjectId, Bookmark)> {
        let follow = |item: &Dictionary, key: &[u8]| item.get(key).and_then(Object::as_reference).ok();
        let root = pdf.catalog().ok().and_then(|catalog| dictionary(pdf, catalog, "Outlines"));
        let mut pending = vec![(root.and_then(|root| follow(root, b"First")), 1)];
        let (mut bookmarks, mut seen) = (Vec::new(), HashSet::new());
        while let Some((id, level)) = pending.pop() {
            let Some(item) = id.filter(|id| seen.insert(*id)).and_then(|id| pdf.get_dictionary(id).ok()) else {
                continue;
            };
            pending.extend([(follow(item, b"Next"), level), (follow(item, b"First"), DEEPEST.min(level + 1))]);
            let title = get(pdf, item, "Title").and_then(text).unwrap_or_default();
            bookmarks.extend(
                self.target(pdf, item).map(|(page, destination)| (page, Bookmark { level, title, destination })),
            );
        }
        bookmarks
    }
}
