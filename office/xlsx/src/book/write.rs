//! Writes a sheet's part. New text goes into the cells themselves, so the shared strings stay as they are.

use std::fmt::{Result, Write};

use deskhand_office_core::xml::{DECLARATION, escape};

use super::markup::encode_text;
use super::{Cell, Origin, Sheet};
use crate::address::{Area, Position};
use crate::value::Value;

pub fn sheet(sheet: &mut Sheet) -> Vec<u8> {
    let used = sheet.cells(Area::WHOLE).map(|(at, _)| at.area()).reduce(Area::joined);
    if let Some(dimension) = sheet.root.child_mut("dimension") {
        dimension.set("ref", used.unwrap_or(Position::FIRST.area()));
    }
    let mut xml = DECLARATION.to_string();
    root(&mut xml, sheet).expect("a string takes any text");
    xml.into_bytes()
}

fn root(xml: &mut String, sheet: &Sheet) -> Result {
    write!(xml, "<{}", sheet.root.name)?;
    attributes(xml, &sheet.root.attributes)?;
    xml.push('>');
    for section in sheet.root.elements() {
        if section.local_name() != "sheetData" {
            section.write(xml);
            continue;
        }
        xml.push_str("<sheetData>");
        for (&row, content) in &sheet.rows {
            write!(xml, "<row r=\"{row}\"")?;
            attributes(xml, &content.attributes)?;
            xml.push('>');
            for one in &content.cells {
                cell(xml, sheet, Position { row, column: one.column }, one)?;
            }
            xml.push_str("</row>");
        }
        xml.push_str("</sheetData>");
    }
    write!(xml, "</{}>", sheet.root.name)
}

fn attributes(xml: &mut String, all: &[(String, String)]) -> Result {
    all.iter().try_for_each(|(name, value)| write!(xml, " {name}=\"{}\"", escape(value)))
}

fn cell(xml: &mut String, sheet: &Sheet, at: Position, cell: &Cell) -> Result {
    write!(xml, "<c r=\"{at}\"")?;
    if cell.style != 0 {
        write!(xml, " s=\"{}\"", cell.style)?;
    }
    let kind = match (&cell.value, &cell.origin) {
        (Value::Text(_), Origin::SharedString(_)) => "s",
        (Value::Text(_), _) if cell.formula.is_some() => "str",
        (Value::Text(_), _) => "inlineStr",
        (Value::Bool(_), _) => "b",
        (Value::Error(_), _) => "e",
        (Value::Number(_) | Value::Empty, _) => "",
    };
    if !kind.is_empty() {
        write!(xml, " t=\"{kind}\"")?;
    }
    if let Some(mark) = cell.formula.as_ref().and_then(|formula| formula.spill_mark) {
        write!(xml, " cm=\"{mark}\"")?;
    }
    if let Origin::Metadata(index) = cell.origin {
        write!(xml, " vm=\"{index}\"")?;
    }
    if !cell.is_filled() {
        return xml.write_str("/>");
    }
    xml.push('>');
    if let Some(formula) = &cell.formula {
        xml.push_str("<f");
        if let Some(area) = sheet.arrays.get(&at) {
            write!(xml, " t=\"array\" ref=\"{area}\"")?;
        }
        attributes(xml, &formula.attributes)?;
        write!(xml, ">{}</f>", escape(&formula.text))?;
    }
    match (&cell.value, &cell.origin) {
        (Value::Empty, _) => {}
        (Value::Text(_), Origin::SharedString(index)) => write!(xml, "<v>{index}</v>")?,
        (Value::Text(text), _) if kind == "str" => write!(xml, "<v>{}</v>", escape(&encode_text(text)))?,
        (Value::Text(_), Origin::RichText(runs)) => write!(xml, "<is>{runs}</is>")?,
        (Value::Text(text), _) => {
            let space = if text.trim() == &**text && !text.contains('\n') { "" } else { " xml:space=\"preserve\"" };
            write!(xml, "<is><t{space}>{}</t></is>", escape(&encode_text(text)))?;
        }
        (Value::Bool(truth), _) => write!(xml, "<v>{}</v>", u8::from(*truth))?,
        (Value::Error(name), _) => write!(xml, "<v>{}</v>", escape(name))?,
        (number, _) => write!(xml, "<v>{number}</v>")?,
    }
    xml.write_str("</c>")
}
