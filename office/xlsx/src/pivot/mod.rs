//! Pivot tables. Those made here are drawn anew when their source changes; Excel refreshes the others on opening.

mod draw;
mod summary;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{count, listed, quoted};
use serde::Deserialize;

pub use summary::Summary;

use crate::address::{Area, Position, quote_sheet, same_name};
use crate::book::markup::{MAIN, content_type};
use crate::book::{Book, Markup};
use crate::misuse;

/// Excel puts its user's name here when it refreshes, after which the layout may be anything.
const MAKER: &str = "Deskhand";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewPivot {
    source: String,
    pub at: String,
    rows: Vec<String>,
    #[serde(default)]
    columns: Vec<String>,
    values: Vec<Measure>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Measure {
    field: String,
    #[serde(default)]
    summary: Summary,
}

pub struct Pivot {
    part: String,
    root: Element,
    cache_part: String,
    cache: Element,
}

impl Pivot {
    pub fn area(&self) -> Area {
        self.root.child("location").and_then(|location| location.area("ref")).unwrap_or(Position::FIRST.area())
    }

    fn source(&self) -> Option<String> {
        source_formula(self.cache.child("cacheSource")?.child("worksheetSource")?)
    }

    pub fn description(&self) -> String {
        let source = self.source().unwrap_or_else(|| "outside data".into());
        format!("Pivot table {} at {}, of {source}", self.root.get("name").unwrap_or_default(), self.area())
    }
}

/// `None` if the source is in another workbook.
pub fn source_formula(source: &Element) -> Option<String> {
    let range =
        source.get("sheet").zip(source.get("ref")).map(|(sheet, area)| format!("{}!{area}", quote_sheet(sheet)));
    range.or_else(|| source.get("name").map(String::from)).filter(|_| source.get("id").is_none())
}

pub fn all_on(book: &mut Book, sheet: usize) -> Result<Vec<Pivot>> {
    let mut all = Vec::new();
    for part in book.related(&book.sheets[sheet].part.clone(), "pivotTable")? {
        if let Some(cache_part) = book.editor.related(&part, "pivotCacheDefinition")? {
            all.push(Pivot { root: book.editor.xml(&part)?, cache: book.editor.xml(&cache_part)?, part, cache_part });
        }
    }
    Ok(all)
}

impl NewPivot {
    /// Makes the parts with their fields chosen. [`refresh`] fills them in, once the source has its results.
    pub fn apply(self, book: &mut Book) -> Result<()> {
        if self.rows.is_empty() || self.values.is_empty() || self.columns.len() > usize::from(self.values.len() == 1) {
            return Err(misuse("a pivot takes rows and values, and one field as columns only if it has one value"));
        }
        let ((from, area), (home, place)) = (book.locate(&self.source)?, book.locate(&self.at)?);
        let area = book.sheets[from].filled(area).unwrap_or(area.row(area.top));
        let names = draw::field_names(&book.sheets[from], area)?;
        let field = |name: &String| {
            let unknown = || {
                Error::new(
                    format!("the source has no column {}", quoted(name)),
                    format!("Use one of {}", listed(&names, 40)),
                )
            };
            names.iter().position(|known| same_name(known, name)).ok_or_else(unknown)
        };
        let axes = self.rows.iter().chain(&self.columns).map(field).collect::<Result<Vec<_>>>()?;
        if deskhand_office_core::faults::repeated(axes.iter()).next().is_some() {
            return Err(misuse("a field can be among the rows and columns only once"));
        }
        let source = match book.scope().tables.iter().find(|table| {
            table.sheet == from && table.area.start() == area.start() && table.area.width() == area.width()
        }) {
            Some(table) if area.bottom >= table.data.bottom => {
                Element::new("worksheetSource").with("name", &table.name)
            }
            _ => Element::new("worksheetSource").with("ref", area).with("sheet", &book.sheets[from].name),
        };
        let cache = Element::new("pivotCacheDefinition")
            .with("xmlns", MAIN)
            .with("saveData", 0)
            .with("refreshOnLoad", 1)
            .with("refreshedBy", MAKER);
        let cache =
            cache.with("createdVersion", 6).with("refreshedVersion", 6).with("minRefreshableVersion", 3).holding([
                Element::new("cacheSource").with("type", "worksheet").holding([source]),
                Element::new("cacheFields")
                    .holding(names.iter().map(|name| Element::new("cacheField").with("name", name))),
            ]);
        let cache_part = book.editor.add(
            "xl/pivotCache/pivotCacheDefinition#.xml",
            &content_type("pivotCacheDefinition"),
            cache.to_part(),
        )?;
        let link = book.editor.relate(&book.part, "pivotCacheDefinition", &cache_part)?;
        let id =
            book.root.list("pivotCaches").filter_map(|cache| cache.parsed::<u64>("cacheId")).max().unwrap_or(0) + 1;
        book.section("pivotCaches").push(Element::new("pivotCache").with("cacheId", id).linked(&link));

        let mut root = Element::new("pivotTableDefinition")
            .with("xmlns", MAIN)
            .with("name", format!("Pivot{id}"))
            .with("cacheId", id);
        for (name, value) in [
            ("dataCaption", "Values"),
            ("createdVersion", "6"),
            ("updatedVersion", "6"),
            ("compact", "0"),
            ("compactData", "0"),
        ] {
            root.set(name, value);
        }
        let list = |name, fields: &[usize]| {
            Element::new(name).holding(fields.iter().map(|x| Element::new("field").with("x", x))).counted()
        };
        let (rows, columns) = axes.split_at(self.rows.len());
        root = root.holding([Element::new("location").with("ref", place.start()), list("rowFields", rows)]);
        if self.values.len() > 1 {
            // This stands for the names of the values.
            root.push(Element::new("colFields").holding([Element::new("field").with("x", -2)]).counted());
        } else if !columns.is_empty() {
            root.push(list("colFields", columns));
        }
        let mut measures = Element::new("dataFields");
        for Measure { field: name, summary } in &self.values {
            let measure = Element::new("dataField").with("name", summary.caption(name)).with("fld", field(name)?);
            measures.push(measure.with("subtotal", summary.name()).with("baseField", 0).with("baseItem", 0));
        }
        let style = Element::new("pivotTableStyleInfo")
            .with("name", "PivotStyleLight16")
            .with("showRowHeaders", 1)
            .with("showColHeaders", 1);
        let part = book.editor.add(
            "xl/pivotTables/pivotTable#.xml",
            &content_type("pivotTable"),
            root.holding([measures.counted(), style]).to_part(),
        )?;
        book.editor.relate(&part, "pivotCacheDefinition", &cache_part)?;
        book.editor.relate(&book.sheets[home].part, "pivotTable", &part).map(drop)
    }
}

/// Whether any cells were drawn.
pub fn refresh(book: &mut Book) -> Result<bool> {
    let (scope, mut has_drawn) = (book.scope(), false);
    for home in 0..book.sheets.len() {
        for mut pivot in all_on(book, home)? {
            let Some(source) = pivot.source() else { continue };
            let inputs = scope.expand(&source, home, Position::FIRST).inputs;
            // A table's name stands for its data, and the header above that names the fields.
            let has_changed = |(sheet, area): &(usize, Area)| {
                book.sheets[*sheet].has_changed(Area { top: area.top - u32::from(!source.contains('!')), ..*area })
            };
            if !pivot.is_new() && !inputs.iter().any(has_changed) {
                continue;
            }
            if pivot.cache.get("refreshedBy") == Some(MAKER) {
                let (from, area) = book.locate(&source)?;
                let description = pivot.description();
                draw::draw(book, home, &mut pivot, from, area).map_err(|error| error.about(&description))?;
                book.editor.put(&pivot.part, pivot.root.to_part());
                has_drawn = true;
            } else {
                pivot.cache.set("refreshOnLoad", 1);
                let place = book.sheets[home].label(pivot.area());
                book.notes.push(format!(
                    "warning: the pivot table at {place} keeps its old figures until Excel opens the file"
                ));
            }
            book.editor.put(&pivot.cache_part, pivot.cache.to_part());
        }
    }
    Ok(has_drawn)
}

/// Removes the pivot table that `at` lies in, and its cells.
pub fn delete(book: &mut Book, at: &str) -> Result<()> {
    let (home, place) = book.locate(at)?;
    let mut found = all_on(book, home)?;
    found.retain(|pivot| pivot.area().meets(place));
    let [pivot] = &found[..] else {
        let cause = format!("{} meets {}", book.sheets[home].label(place), count(found.len(), "pivot table"));
        return Err(Error::new(cause, "Give a cell of the one to delete; `office inspect` lists them"));
    };
    let name = pivot.root.get("name").unwrap_or_default();
    let names_it = |it: &Element| match it.local_name() {
        "pivotSource" => it.child("name").is_some_and(|source| source.text().ends_with(&format!("!{name}"))),
        kind => kind == "pivotTable" && it.get("name") == Some(name),
    };
    let mut users =
        [book.related(&book.part.clone(), "slicerCache")?, book.related(&book.part.clone(), "timelineCache")?].concat();
    for sheet in 0..book.sheets.len() {
        users.extend(book.charts(sheet)?);
    }
    for part in users {
        if book.editor.xml(&part)?.descendants().any(names_it) {
            let cause = format!("a pivot chart, slicer or timeline depends on {name}");
            return Err(Error::new(cause, "Delete the chart first, or make this change in Excel"));
        }
    }
    drop_caches(book, |_, other| other.part == pivot.part)?;
    let sheet = &mut book.sheets[home];
    // Its filters stand above it, and an empty row between.
    let (area, filters) = (pivot.area(), pivot.root.list("pageFields").count() as u32);
    let above = Position { row: area.top.saturating_sub(filters + 1).max(1), column: area.left };
    for area in [area].into_iter().chain((filters > 0).then(|| above.extended(filters as usize, 2))) {
        sheet.clear(area);
        sheet.cells_mut(area).for_each(|(_, cell)| cell.style = 0);
    }
    let links = book.editor.relationships(&sheet.part)?;
    links
        .iter()
        .filter(|link| link.target == pivot.part)
        .try_for_each(|link| book.editor.unrelate(&sheet.part, &link.id))
}

/// Removes the caches that only the pivot tables that go use. `goes` is given each with its sheet.
pub fn drop_caches(book: &mut Book, goes: impl Fn(usize, &Pivot) -> bool) -> Result<()> {
    let (mut unused, mut used) = (Vec::new(), Vec::new());
    for sheet in 0..book.sheets.len() {
        for pivot in all_on(book, sheet)? {
            if goes(sheet, &pivot) { &mut unused } else { &mut used }.push(pivot.cache_part);
        }
    }
    unused.retain(|cache| !used.contains(cache));
    for link in book.editor.relationships(&book.part)?.into_iter().filter(|link| unused.contains(&link.target)) {
        book.section("pivotCaches").remove(|cache| cache.get("id") == Some(&link.id));
        book.editor.unrelate(&book.part, &link.id)?;
    }
    book.root.remove(|child| child.local_name() == "pivotCaches" && child.elements().next().is_none());
    Ok(())
}
