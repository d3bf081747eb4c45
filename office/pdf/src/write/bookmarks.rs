//! The outline that a viewer shows beside the pages.

use lopdf::{Dictionary, Document, Object, ObjectId, dictionary, text_string};

pub struct Bookmark {
    pub level: usize,
    pub title: String,
    pub destination: Object,
}

pub fn add_bookmarks(pdf: &mut Document, catalog: &mut Dictionary, bookmarks: &[Bookmark]) {
    if !bookmarks.is_empty() {
        let root = pdf.new_object_id();
        let mut outline = dictionary! { "Type" => "Outlines" };
        add_children(pdf, root, &mut outline, bookmarks);
        pdf.set_object(root, outline);
        catalog.set("Outlines", root);
    }
}

fn add_children(pdf: &mut Document, parent_id: ObjectId, parent: &mut Dictionary, bookmarks: &[Bookmark]) {
    let (mut branches, mut rest) = (Vec::new(), bookmarks);
    while let Some((first, after)) = rest.split_first() {
        let (below, siblings) = after.split_at(after.iter().take_while(|next| next.level > first.level).count());
        branches.push((pdf.new_object_id(), first, below));
        rest = siblings;
    }
    let (Some(first), Some(last)) = (branches.first(), branches.last()) else { return };
    parent.set("First", first.0);
    parent.set("Last", last.0);
    parent.set("Count", bookmarks.len() as i64);
    for (index, (id, bookmark, below)) in branches.iter().enumerate() {
        let mut item = dictionary! {
            "Title" => text_string(&bookmark.title), "Parent" => parent_id, "Dest" => bookmark.destination.clone(),
        };
        for (key, neighbour) in [("Prev", index.wrapping_sub(1)), ("Next", index + 1)] {
            if let Some((neighbour, ..)) = branches.get(neighbour) {
                item.set(key, *neighbour);
            }
        }
        add_children(pdf, *id, &mut item, below);
        pdf.set_object(*id, item);
    }
}
