//! What a document says of itself in the parts that are not shown.

use super::{Document, Snapshot};
use crate::Head;

pub(super) fn read(snapshot: &Snapshot, document: &Document) -> Head {
    let nodes = &document.nodes;
    let is = |at: usize, tag| nodes.node_name.get(at).is_some_and(|it| snapshot.text(*it).eq_ignore_ascii_case(tag));
    let attribute = |at: usize, name: &str| {
        let pairs = nodes.attributes.get(at)?.as_chunks::<2>().0;
        pairs.iter().find(|[known, _]| snapshot.text(*known) == name).map(|[_, value]| snapshot.text(*value))
    };
    let mut head = Head::default();
    for (at, parent) in nodes.parent_index.iter().enumerate() {
        let Ok(parent) = usize::try_from(*parent) else { continue };
        if is(at, "meta") {
            // In the body, an `itemprop` may describe a comment or a teaser.
            let item = attribute(at, "itemprop").filter(|_| is(parent, "head"));
            let name = attribute(at, "property").or(attribute(at, "name")).or(item);
            head.metas.extend(name.zip(attribute(at, "content")).map(|(name, it)| (name.to_lowercase(), it.into())));
        } else if is(parent, "script") && attribute(parent, "type").is_some_and(|it| it.contains("ld+json")) {
            head.json_ld.extend(nodes.node_value.get(at).map(|text| snapshot.text(*text).into()));
        }
    }
    head
}
