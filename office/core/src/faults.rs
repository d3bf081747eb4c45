//! The faults of a package that make Office offer to repair it, whatever its format.

use std::collections::HashSet;

use crate::dom::Element;
use crate::editor::{CONTENT_TYPES, Editor, RELATIONSHIPS};
use crate::error::Result;
use crate::format::extension;

/// A larger part is left to the checker of its format, which can stream it.
const MAX_PARSED_BYTES: usize = 20_000_000;

pub fn in_package(bytes: &[u8]) -> Result<Vec<String>> {
    let mut editor = Editor::open(bytes)?;
    let types = editor.xml(CONTENT_TYPES)?;
    let declared = |attribute: &str| {
        types.elements().filter_map(|entry| entry.get(attribute)).map(str::to_lowercase).collect::<Vec<_>>()
    };
    let (extensions, overrides) = (declared("Extension"), declared("PartName"));
    let mut faults: Vec<_> =
        repeated(extensions.iter().chain(&overrides)).map(|name| format!("{name} has two content types")).collect();
    let parts: Vec<_> =
        editor.names().iter().filter(|name| !name.ends_with('/') && *name != CONTENT_TYPES).cloned().collect();
    for part in [String::new()].iter().chain(&parts) {
        let links = editor.links(part)?;
        let shown = if part.is_empty() { "the package" } else { part };
        let dangling = links
            .iter()
            .filter(|(link, is_external)| !is_external && link.kind != "hyperlink" && !editor.has(&link.target));
        faults.extend(dangling.map(|(link, _)| format!("{shown} refers to {}, which is missing", link.target)));
        faults.extend(
            repeated(links.iter().map(|(link, _)| &link.id))
                .map(|id| format!("{shown} has two relationships with the id {id}")),
        );
        // Office itself leaves these behind, and ignores them.
        if part.is_empty() || part.starts_with("[trash]") {
            continue;
        }
        if !extensions.contains(&extension(part)) && !overrides.contains(&format!("/{}", part.to_lowercase())) {
            faults.push(format!("{part} has no content type"));
        }
        if extension(part) != "xml" || part.starts_with("customXml") || editor.bytes(part)?.len() > MAX_PARSED_BYTES {
            continue;
        }
        match editor.xml(part) {
            Ok(root) => {
                let unknown = used_ids(&root).filter(|id| !links.iter().any(|(link, _)| link.id == *id));
                faults.extend(unknown.map(|id| format!("{part} uses the relationship {id}, which it does not have")));
            }
            Err(_) => faults.push(format!("{part} is not well-formed XML")),
        }
    }
    faults.dedup();
    Ok(faults)
}

/// Each item that has come before.
pub fn repeated<T: Eq + std::hash::Hash + Copy>(items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let mut seen = HashSet::new();
    items.filter(move |item| !seen.insert(*item))
}

fn used_ids(root: &Element) -> impl Iterator<Item = &str> {
    let attributes = || root.descendants().flat_map(|element| &element.attributes);
    let declarations = attributes().filter(|(_, value)| value == RELATIONSHIPS);
    let prefixes: HashSet<_> = declarations.filter_map(|(name, _)| name.strip_prefix("xmlns:")).collect();
    let is_reference = move |name: &str| name.split_once(':').is_some_and(|(prefix, _)| prefixes.contains(prefix));
    attributes().filter(move |(name, id)| is_reference(name) && !id.is_empty()).map(|(_, id)| id.as_str())
}
