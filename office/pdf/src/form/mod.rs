//! `office edit`: fills in the fields of a form.

mod appearance;
mod field;

use deskhand_office_core::cli::{Context, Flags};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::extension;
use deskhand_office_core::text::{count, listed, quoted};
use lopdf::{Document, Object, dictionary, text_string};
use serde::Deserialize;
use serde_json::Value;

pub use self::field::{Field, Kind, fields};
use self::field::{OFF, states};
use crate::fonts::{Fonts, Library};
use crate::write::{Painter, compressed, save};
use crate::{objects, open, usage};

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Operation {
    Fill { field: String, value: Value },
}

pub async fn edit(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let (mut flags, mut output) = (Flags::new("edit", words), None);
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--out" => output = Some(flags.value()?),
            _ => return Err(flags.unknown()),
        }
    }
    let [path, source] = &flags.paths[..] else { return Err(usage("edit takes a PDF and its operations")) };
    let output = output.as_ref().unwrap_or(path);
    if extension(output) != "pdf" {
        return Err(usage("the name after --out must end in .pdf"));
    }
    let mut pdf = open::for_changing(&context.input(path).await?)?;
    let all = fields(&pdf);
    let mut entries = Vec::new();
    for (Operation::Fill { field, value }, number) in context.operations(source).await?.into_iter().zip(1..) {
        let entry = find(&all, &field).and_then(|field| Ok((field, accepted(field, value)?)));
        entries.push(entry.map_err(|error| error.about(&format!("operation {number}")))?);
    }
    context.notes.extend(signature_note(&pdf));
    draw_texts(context, &mut pdf, &entries).await?;
    entries.iter().for_each(|(field, value)| store(&mut pdf, field, value));
    drop_stale_copies(&mut pdf);
    context.write(output, save(pdf)?).await?;
    Ok(format!("Wrote {output}: filled {}\n", count(entries.len(), "field")).into_bytes())
}

pub fn signature_note(pdf: &Document) -> Option<String> {
    let is_signed = fields(pdf).iter().any(|field| field.kind == Kind::Signature && !field.value.is_empty());
    is_signed.then(|| "the input has a digital signature, which is not valid in the new file".into())
}

/// By its whole name, or by an ending that no other field has.
fn find<'a>(all: &'a [Field], name: &str) -> Result<&'a Field> {
    let endings: Vec<&Field> = all.iter().filter(|field| field.name.ends_with(&format!(".{name}"))).collect();
    match (all.iter().find(|field| field.name == name), &endings[..]) {
        (Some(field), _) | (None, &[field]) => Ok(field),
        _ if all.is_empty() => Err(Error::new("the file has no form fields", "Write a new PDF from Markdown instead")),
        _ => {
            Err(Error::new(format!("no one field is named {}", quoted(name)), "List the fields with `office inspect`"))
        }
    }
}

/// The value as it is stored. An empty one clears the field.
fn accepted(field: &Field, value: Value) -> Result<String> {
    let refuse =
        |cause: String, next_step: &str| Err(Error::new(format!("{} {cause}", quoted(&field.name)), next_step));
    let is_button = matches!(field.kind, Kind::Checkbox | Kind::Radio);
    let text = match (value, &field.options[..]) {
        _ if field.is_read_only() || field.kind == Kind::Signature => {
            return refuse("is read-only or takes a signature".into(), "Leave it out");
        }
        (Value::Null, _) => String::new(),
        (Value::Bool(false), _) if is_button => String::new(),
        (Value::Bool(true), [(only, _)]) if is_button => only.clone(),
        (Value::String(text), _) => text,
        (value @ (Value::Number(_) | Value::Bool(_)), _) => value.to_string(),
        _ => return refuse("takes one value".into(), "Give text, a number, true, false or null"),
    };
    let is_match = |(stored, shown): &&(String, String)| *stored == text || *shown == text;
    match (field.options.iter().find(is_match), field.most_letters) {
        (Some((stored, _)), _) => Ok(stored.clone()),
        _ if !text.is_empty() && !field.accepts_other_text() => {
            let options = listed(field.options.iter().map(|(_, shown)| quoted(shown)), 30);
            refuse(format!("has no option {}", quoted(&text)), &format!("Give one of {options}"))
        }
        (_, Some(most)) if text.chars().count() > most => {
            refuse(format!("holds {}", count(most, "character")), "Shorten it")
        }
        _ if field.is_multiline() => Ok(text),
        _ => Ok(text.replace('\n', " ")),
    }
}

async fn draw_texts(context: &mut Context<'_>, pdf: &mut Document, entries: &[(&Field, String)]) -> Result<()> {
    let written = || entries.iter().filter(|(field, _)| matches!(field.kind, Kind::Text | Kind::Choice));
    if written().next().is_none() {
        return Ok(());
    }
    let draw_all = |fonts: &Fonts| {
        let widgets = written().flat_map(|(field, value)| field.widgets.iter().map(move |id| (*field, *id, value)));
        let drawn = widgets.filter_map(|(field, id, value)| {
            Some((field, appearance::draw(pdf, field, id, field.shown(value), fonts)?))
        });
        drawn.collect::<Vec<_>>()
    };
    let mut library = Library::default();
    let appearances = library.supply(context.system, &mut context.notes, draw_all).await?;
    let (mut painter, resources) = (Painter::new(&library), pdf.new_object_id());
    for (field, mut appearance) in appearances {
        if !appearance.fits {
            context.notes.push(format!("the text of {} does not fit its box; shorten it", quoted(&field.name)));
        }
        appearance.description.set("Resources", resources);
        let content = [b"/Tx BMC q\n", &painter.paint(&appearance.marks, appearance.height)[..], b"Q EMC"].concat();
        let drawing = pdf.add_object(compressed(appearance.description, content));
        objects::set(pdf, appearance.widget, "AP", dictionary! { "N" => drawing });
    }
    let fonts = painter.embed_fonts(pdf)?;
    pdf.set_object(resources, dictionary! { "Font" => fonts });
    Ok(())
}

fn store(pdf: &mut Document, field: &Field, value: &str) {
    let mut stored = text_string(value);
    if matches!(field.kind, Kind::Checkbox | Kind::Radio) {
        stored = OFF.into();
        for &id in &field.widgets {
            let is_chosen = |state: &&Vec<u8>| String::from_utf8_lossy(state) == value;
            let state = pdf.get_dictionary(id).ok().and_then(|widget| states(pdf, widget).find(is_chosen));
            let state = state.cloned().map(Object::Name);
            stored = state.clone().unwrap_or(stored);
            objects::set(pdf, id, "AS", state.unwrap_or(OFF.into()));
        }
    }
    let is_own_field = |id: &&_| pdf.get_dictionary(**id).is_ok_and(|widget| widget.has(b"T") || widget.has(b"V"));
    let holders: Vec<_> = field.widgets.iter().filter(is_own_field).copied().chain([field.id]).collect();
    for id in holders {
        objects::set(pdf, id, "V", stored.clone());
        // These would show the old value: as rich text, and as the index of an option.
        objects::remove(pdf, id, "RV");
        objects::remove(pdf, id, "I");
    }
}

/// Acrobat would show the XFA form's old values, and reject rights that were signed for other bytes.
fn drop_stale_copies(pdf: &mut Document) {
    let Ok(catalog) = pdf.catalog_mut() else { return };
    catalog.remove(b"Perms");
    match catalog.get_mut(b"AcroForm") {
        Ok(Object::Dictionary(form)) => drop(form.remove(b"XFA")),
        Ok(&mut Object::Reference(id)) => objects::remove(pdf, id, "XFA"),
        _ => {}
    }
    // The file is saved as one revision.
    pdf.trailer.remove(b"Prev");
    pdf.trailer.remove(b"XRefStm");
}
