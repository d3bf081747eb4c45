//! Makes one PDF of chosen pages of others, with their links, bookmarks and form fields.

use std::collections::HashSet;

use deskhand_office_core::error::Result;
use lopdf::{Dictionary, Document, Object, ObjectId, dictionary, text_string};

use crate::objects::{self, Destinations, array, references};
use crate::write::{add_bookmarks, add_catalog, save};
use crate::{form, page_range};

/// Returns the file and its number of pages.
pub fn merge(mut sources: Vec<Document>, ranges: Option<&str>, notes: &mut Vec<String>) -> Result<(Vec<u8>, usize)> {
    let mut pdf = Document::with_version("1.7");
    for source in &mut sources {
        source.renumber_objects_with(pdf.max_id + 1);
        pdf.max_id = source.max_id;
    }
    let all: Vec<ObjectId> = sources.iter().flat_map(Document::page_iter).collect();
    let mut chosen: Vec<ObjectId> =
        page_range::select(ranges, all.len())?.into_iter().map(|index| all[index]).collect();
    let kept: HashSet<ObjectId> = chosen.iter().copied().collect();

    let (mut catalog, mut bookmarks, mut forms) = (Dictionary::new(), Vec::new(), Vec::new());
    for mut source in sources {
        notes.extend(form::signature_note(&source));
        let destinations = Destinations::of(&source);
        let found = destinations.bookmarks(&source).into_iter();
        bookmarks.extend(found.filter(|(page, _)| kept.contains(page)).map(|(_, bookmark)| bookmark));
        let (own, left_out): (Vec<_>, Vec<_>) = source.page_iter().partition(|page| kept.contains(page));
        own.iter().for_each(|page| detach(&mut source, *page, &destinations, &kept));
        forms.extend(trimmed_form(&mut source, &own));
        for key in ["OCProperties", "Lang"] {
            if let Ok(value) = source.catalog().and_then(|root| root.get(key.as_bytes()))
                && !catalog.has(key.as_bytes())
            {
                catalog.set(key, value.clone());
            }
        }
        // Whatever still refers to such a page must not carry its content into the new file.
        left_out.iter().for_each(|page| source.set_object(*page, Object::Null));
        pdf.objects.append(&mut source.objects);
    }

    let (tree, mut seen) = (pdf.new_object_id(), HashSet::new());
    for page in &mut chosen {
        // A page may be in the tree only once, and an annotation on only one page.
        if !seen.insert(*page) {
            let mut copy = pdf.get_dictionary(*page).cloned().unwrap_or_default();
            copy.remove(b"Annots");
            *page = pdf.add_object(copy);
        }
        objects::set(&mut pdf, *page, "Parent", tree);
    }
    if let Some(form) = joined_form(&mut pdf, forms) {
        catalog.set("AcroForm", form);
    }
    add_bookmarks(&mut pdf, &mut catalog, &bookmarks);
    add_catalog(&mut pdf, catalog, tree, &chosen);
    Ok((save(pdf)?, chosen.len()))
}

/// Makes a page stand without its file's page tree and table of names.
fn detach(pdf: &mut Document, id: ObjectId, destinations: &Destinations, kept: &HashSet<ObjectId>) {
    let Ok(mut page) = pdf.get_dictionary(id).cloned() else { return };
    for key in ["Resources", "MediaBox", "CropBox", "Rotate"] {
        let owner = objects::lineage(pdf, &page).find_map(|node| node.get(key.as_bytes()).ok());
        if let Some(value) = owner.cloned() {
            page.set(key, value);
        }
    }
    drop_unused_objects(pdf, id, &mut page);
    let mut annotations = array(pdf, &page, "Annots").to_vec();
    annotations.retain_mut(|annotation| {
        let Ok(link) = objects::resolved(pdf, annotation).as_dict() else { return false };
        let is_link = objects::get(pdf, link, "Subtype").and_then(objects::text).as_deref() == Some("Link");
        let Some((target, place)) = destinations.target(pdf, link).filter(|_| is_link) else { return true };
        let mut link = link.clone();
        link.remove(b"A");
        link.set("Dest", place);
        *annotation = pdf.add_object(link).into();
        kept.contains(&target)
    });
    page.set("Annots", annotations);
    page.remove(b"B");
    pdf.set_object(id, page);
}

/// Pages often share one list of pictures, which would bring along those of the pages that are left out.
fn drop_unused_objects(pdf: &Document, id: ObjectId, page: &mut Dictionary) {
    let Some(mut resources) = objects::dictionary(pdf, page, "Resources").cloned() else { return };
    let Some(mut drawings) = objects::dictionary(pdf, &resources, "XObject").cloned() else { return };
    let content = pdf.get_page_content(id);
    let is_named = |name: &[u8]| {
        let ends_name = |next: &u8| !next.is_ascii_alphanumeric();
        let mut names = content.split(|byte| *byte == b'/');
        !name.iter().all(u8::is_ascii_alphanumeric)
            || names.any(|rest| rest.strip_prefix(name).is_some_and(|rest| rest.first().is_none_or(ends_name)))
    };
    // A form with no resources of its own draws from the page's.
    let borrows = |drawing: &Object| {
        objects::resolved(pdf, drawing)
            .as_stream()
            .is_ok_and(|form| form.dict.has(b"BBox") && !form.dict.has(b"Resources"))
    };
    if !drawings.iter().any(|(_, drawing)| borrows(drawing)) {
        drawings.as_hashmap_mut().retain(|name, _| is_named(name));
        resources.set("XObject", drawings);
        page.set("Resources", resources);
    }
}

/// The file's form with only the fields that show on `pages`.
fn trimmed_form(pdf: &mut Document, pages: &[ObjectId]) -> Option<Dictionary> {
    let mut form = objects::dictionary(pdf, pdf.catalog().ok()?, "AcroForm")?.clone();
    let pages = pages.iter().filter_map(|page| pdf.get_dictionary(*page).ok());
    let mut pending: Vec<ObjectId> = pages.flat_map(|page| references(pdf, page, "Annots")).collect();
    let mut shown = HashSet::new();
    while let Some(id) = pending.pop() {
        if shown.insert(id) {
            pending.extend(pdf.get_dictionary(id).and_then(|field| field.get(b"Parent")?.as_reference()));
        }
    }
    let only_shown =
        |ids: Vec<ObjectId>| ids.into_iter().filter(|id| shown.contains(id)).map(Object::from).collect::<Vec<_>>();
    for id in &shown {
        if let Some(field) = pdf.get_dictionary(*id).ok().filter(|field| field.has(b"Kids")) {
            let kids = only_shown(references(pdf, field, "Kids"));
            objects::set(pdf, *id, "Kids", kids);
        }
    }
    let fields = only_shown(references(pdf, &form, "Fields"));
    form.remove(b"XFA");
    form.remove(b"CO");
    (!fields.is_empty()).then(|| {
        form.set("Fields", fields);
        form
    })
}

/// Fields of one name share their value, so those of each file go under a name of their own.
fn joined_form(pdf: &mut Document, mut forms: Vec<Dictionary>) -> Option<Dictionary> {
    if forms.len() > 1 {
        let mut groups: Vec<Object> = Vec::new();
        for (form, number) in forms.iter().zip(1..) {
            let kids = array(pdf, form, "Fields").to_vec();
            let group = pdf.add_object(dictionary! { "T" => text_string(&format!("form{number}")), "Kids" => kids });
            references(pdf, form, "Fields").into_iter().for_each(|field| objects::set(pdf, field, "Parent", group));
            groups.push(group.into());
        }
        forms[0].set("Fields", groups);
    }
    forms.into_iter().next()
}
