//! A table, in Excel's sense: a named range with named columns.

use deskhand_office_core::dom::Element;

use super::Markup;
use super::markup::{decode_text, encode_text};
use crate::address::{Area, Position};
use crate::formula::TableShape;

pub struct Table {
    pub part: String,
    pub root: Element,
}

impl Table {
    pub fn name(&self) -> &str {
        self.root.get("displayName").or(self.root.get("name")).unwrap_or_default()
    }

    pub fn area(&self) -> Area {
        self.root.area("ref").unwrap_or(Position::FIRST.area())
    }

    pub fn header(&self) -> Option<Area> {
        (self.root.get("headerRowCount") != Some("0")).then(|| self.area().row(self.area().top))
    }

    pub fn shape(&self, sheet: usize) -> TableShape {
        let area = self.area();
        let top = (area.top + u32::from(self.header().is_some())).min(area.bottom);
        let bottom = (area.bottom - u32::from(self.root.is_on("totalsRowCount"))).max(top);
        let columns = self.root.list("tableColumns").map(|column| decode_text(column.get("name").unwrap_or_default()));
        TableShape {
            name: self.name().into(),
            sheet,
            area,
            data: Area { top, bottom, ..area },
            columns: columns.collect(),
        }
    }

    pub fn column_mut(&mut self, index: usize) -> Option<&mut Element> {
        self.root.child_mut("tableColumns")?.elements_mut().nth(index)
    }
}

/// A column's name as its attribute holds it.
pub fn column_attribute(name: &str) -> String {
    encode_text(name).replace('\n', "_x000a_")
}
