//! Computes a pivot table in tabular form, and writes both its cells and the items that describe them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};

use super::{Pivot, Summary};
use crate::address::{Area, Position, same_name};
use crate::book::{Align, Book, Look, Markup, Preset, Sheet};
use crate::ops::restyle;
use crate::value::Value;

const ORDER: &[&str] =
    &["location", "pivotFields", "rowFields", "rowItems", "colFields", "colItems", "dataFields", "pivotTableStyleInfo"];
const MOST_CELLS: u64 = 1_000_000;

/// A column of the source whose values label rows or columns.
struct Field {
    column: usize,
    /// Each value once, in order.
    items: Vec<Value>,
    /// The index of each record's item.
    of_record: Vec<usize>,
}

struct Measure {
    column: usize,
    summary: Summary,
    caption: String,
}

/// Numbers, then text whatever its case, then blanks.
fn compare(one: &Value, other: &Value) -> Ordering {
    let key = |value: &Value| (*value == Value::Empty, value.number().is_none(), value.to_string().to_lowercase());
    one.number().zip(other.number()).map_or_else(|| key(one).cmp(&key(other)), |(one, other)| one.total_cmp(&other))
}

impl Field {
    fn new(column: usize, values: &[Value]) -> Self {
        let (mut items, mut of_record, mut order): (Vec<Value>, _, Vec<_>) =
            (Vec::new(), vec![0; values.len()], (0..values.len()).collect());
        order.sort_by(|one, other| compare(&values[*one], &values[*other]));
        for record in order {
            if items.last().is_none_or(|last| compare(last, &values[record]).is_ne()) {
                items.push(values[record].clone());
            }
            of_record[record] = items.len() - 1;
        }
        Self { column, items, of_record }
    }

    fn label(&self, item: usize) -> Value {
        if self.items[item] == Value::Empty { text("(blank)") } else { self.items[item].clone() }
    }

    fn shared_items(&self) -> Element {
        let item = |value: &Value| match value {
            Value::Empty => Element::new("m"),
            Value::Number(_) => Element::new("n").with("v", value),
            _ => Element::new("s").with("v", value),
        };
        let list = Element::new("sharedItems").holding(self.items.iter().map(item)).counted();
        let [blanks, numbers, texts] = ["m", "n", "s"].map(|kind| list.child(kind).is_some());
        let kinds = [
            ("Blank", blanks),
            ("Number", numbers),
            ("String", texts),
            ("SemiMixedTypes", texts || blanks),
            ("MixedTypes", texts && numbers),
        ];
        kinds.into_iter().fold(list, |list, (kind, has)| list.with(&format!("contains{kind}"), u8::from(has)))
    }
}

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

pub fn field_names(sheet: &Sheet, source: Area) -> Result<Vec<String>> {
    let names: Vec<_> = source.row(source.top).positions().map(|at| sheet.value(at).to_string()).collect();
    let is_repeated =
        |(index, name): (usize, &String)| name.is_empty() || names[..index].iter().any(|known| same_name(known, name));
    if source.height() < 2 || names.iter().enumerate().any(is_repeated) {
        return Err(Error::new(
            format!("{} cannot be a pivot's source", sheet.label(source)),
            "Give rows under a header that has a different name for each column",
        ));
    }
    Ok(names)
}

impl Pivot {
    pub(super) fn is_new(&self) -> bool {
        self.root.child("pivotFields").is_none()
    }

    /// Where a field is in the source now. A column that has been renamed is still where it was.
    fn column(&self, field: usize, names: &[String]) -> Result<usize> {
        let old = self.cache.list("cacheFields").nth(field).and_then(|field| field.get("name")).unwrap_or_default();
        let in_place = (field < names.len() && self.cache.list("cacheFields").count() == names.len()).then_some(field);
        names
            .iter()
            .position(|name| same_name(name, old))
            .or(in_place)
            .ok_or_else(|| Error::new(format!("it needs the column {old}"), "Keep that column"))
    }

    fn replace(&mut self, list: Element) {
        self.root.remove(|old| old.name == list.name);
        self.root.insert_in_order(list.counted(), ORDER);
    }
}

pub fn draw(book: &mut Book, home: usize, pivot: &mut Pivot, from: usize, source: Area) -> Result<()> {
    let (sheet, is_new) = (&book.sheets[from], pivot.is_new());
    let names = field_names(sheet, source)?;
    let data = |column: usize| Area { top: source.top + 1, ..source.column(source.left + column as u32) };
    let values = |column| data(column).positions().map(|at| sheet.value(at).clone()).collect::<Vec<_>>();
    let fields = |list| -> Result<Vec<_>> {
        let columns =
            pivot.root.list(list).filter_map(|field| field.parsed("x")).map(|field| pivot.column(field, &names));
        columns.map(|column| column.map(|column| Field::new(column, &values(column)))).collect()
    };
    let (rows, across) = (fields("rowFields")?, fields("colFields")?.pop());
    let mut measures = Vec::new();
    for measure in pivot.root.list("dataFields") {
        let (summary, column) = (
            Summary::named(measure.get("subtotal").unwrap_or_default()),
            pivot.column(measure.parsed("fld").unwrap_or(0), &names)?,
        );
        measures.push(Measure { column, summary, caption: summary.caption(&names[column]) });
    }
    let mut groups: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
    for record in 0..source.height() - 1 {
        groups.entry(rows.iter().map(|field| field.of_record[record]).collect()).or_default().push(record);
    }
    let headers = 1 + usize::from(across.is_some() || measures.len() > 1);
    let width = across.as_ref().map_or(measures.len(), |field| field.items.len() + 1);
    let area = pivot.area().start().extended(headers + groups.len() + 1, rows.len() + width);
    if !area.fits() || area.size() > MOST_CELLS || rows.is_empty() || measures.is_empty() {
        return Err(Error::new(format!("it would fill {area}"), "Choose fields with fewer different values"));
    }
    let figures: Vec<_> = measures.iter().map(|measure| values(measure.column)).collect();
    let grid = grid(&names, &rows, across.as_ref(), &measures, &figures, &groups);
    let format = |column: usize| book.styles.format(sheet.style(data(column).start()));
    let figure_format = |measure: &Measure| match measure.summary {
        Summary::Average => format(measure.column).unwrap_or("#,##0.00".into()),
        Summary::Count => "#,##0".into(),
        _ => format(measure.column).unwrap_or_else(|| {
            let is_whole = values(measure.column).iter().filter_map(Value::number).all(|number| number.fract() == 0.0);
            if is_whole { "#,##0" } else { "#,##0.00" }.into()
        }),
    };
    let figure_formats: Vec<_> = measures.iter().map(figure_format).collect();
    let formats: Vec<_> = rows
        .iter()
        .map(|field| format(field.column))
        .chain(figure_formats.iter().cycle().take(width).cloned().map(Some))
        .collect();
    let across_format = across.as_ref().and_then(|field| format(field.column));
    write(book, home, (!is_new).then(|| pivot.area()), area, grid)?;

    for (column, format) in (area.left..).zip(formats) {
        let is_figure = (column - area.left) as usize >= rows.len();
        let (whole, align) = (area.column(column), Some(if is_figure { Align::Right } else { Align::Left }));
        let header = Look { align, format: across_format.clone(), ..Preset::Header.look() };
        restyle(book, home, whole.start().extended(headers, 1), &header);
        restyle(
            book,
            home,
            Area { top: area.top + headers as u32, ..whole },
            &Look { align, format, ..Look::default() },
        );
        book.sheets[home].unfitted.extend(is_new.then_some(column));
    }
    restyle(book, home, area.row(area.bottom), &Preset::Total.look());
    let location = Element::new("location").with("ref", area).with("firstHeaderRow", 1).with("firstDataRow", headers);
    *pivot.root.ensure("location", ORDER) = location.with("firstDataCol", rows.len());
    for (element, (measure, format)) in
        pivot.root.ensure("dataFields", ORDER).elements_mut().zip(measures.iter().zip(&figure_formats))
    {
        *element = element
            .clone()
            .with("name", &measure.caption)
            .with("fld", measure.column)
            .with("numFmtId", book.styles.intern_format(format));
    }
    describe_fields(pivot, &names, &rows, across.as_ref(), &measures);
    describe_lines(pivot, &groups, across.as_ref(), measures.len());
    Ok(())
}

/// `figures` has the source's column for each measure, and `groups` the records of each row.
fn grid(
    names: &[String],
    rows: &[Field],
    across: Option<&Field>,
    measures: &[Measure],
    figures: &[Vec<Value>],
    groups: &BTreeMap<Vec<usize>, Vec<usize>>,
) -> Vec<Vec<Value>> {
    let padded = |mut labels: Vec<Value>, rest: Vec<Value>| {
        labels.resize(rows.len(), Value::Empty);
        labels.into_iter().chain(rest).collect::<Vec<_>>()
    };
    let sums = |records: &[usize]| {
        let mut parts = vec![Vec::new(); across.map_or(0, |field| field.items.len())];
        across
            .into_iter()
            .for_each(|field| records.iter().for_each(|record| parts[field.of_record[*record]].push(*record)));
        let sum = |index: usize, records: &[usize]| {
            measures[index].summary.of(records.iter().map(|record| &figures[index][*record]))
        };
        parts.iter().map(|part| sum(0, part)).chain((0..measures.len()).map(|index| sum(index, records))).collect()
    };
    let row_names = rows.iter().map(|field| text(&names[field.column])).collect();
    let mut grid = match across {
        Some(field) => vec![
            padded(vec![text(&measures[0].caption)], vec![text(&names[field.column])]),
            padded(
                row_names,
                (0..field.items.len()).map(|item| field.label(item)).chain([text("Grand Total")]).collect(),
            ),
        ],
        None => {
            let above = (measures.len() > 1).then(|| padded(Vec::new(), vec![text("Values")]));
            above
                .into_iter()
                .chain([padded(row_names, measures.iter().map(|measure| text(&measure.caption)).collect())])
                .collect()
        }
    };
    for ((key, records), repeated) in groups.iter().zip(repeats(groups)) {
        let labels = rows
            .iter()
            .zip(key)
            .enumerate()
            .map(|(level, (field, item))| if level < repeated { Value::Empty } else { field.label(*item) });
        grid.push(padded(labels.collect(), sums(records)));
    }
    grid.push(padded(vec![text("Grand Total")], sums(&(0..figures[0].len()).collect::<Vec<_>>())));
    grid
}

/// For each row, how many of its labels are those of the row above.
fn repeats(groups: &BTreeMap<Vec<usize>, Vec<usize>>) -> impl Iterator<Item = usize> {
    let shared = |(above, key): (&Vec<usize>, &Vec<usize>)| {
        above.iter().zip(key).take_while(|(one, other)| one == other).count()
    };
    [0].into_iter().chain(groups.keys().zip(groups.keys().skip(1)).map(shared))
}

fn write(book: &mut Book, home: usize, old: Option<Area>, area: Area, grid: Vec<Vec<Value>>) -> Result<()> {
    let sheet = &mut book.sheets[home];
    if let Some(old) = old {
        sheet.clear(old);
        sheet.cells_mut(old).for_each(|(_, cell)| cell.style = 0);
    }
    if let Some(taken) = sheet.filled(area) {
        return Err(Error::new(
            format!("it needs {area}, but {taken} is in use"),
            "Make room with the insert operation, or give it a sheet of its own",
        ));
    }
    for (row, values) in (area.top..).zip(grid) {
        (area.left..).zip(values).for_each(|(column, value)| sheet.cell_mut(Position { row, column }).set_value(value));
    }
    sheet.changes.push(area);
    Ok(())
}

fn describe_fields(pivot: &mut Pivot, names: &[String], rows: &[Field], across: Option<&Field>, measures: &[Measure]) {
    let (mut cached, mut shown) = (Element::new("cacheFields"), Element::new("pivotFields"));
    for (column, name) in names.iter().enumerate() {
        let mut axes = rows.iter().map(|field| (field, "axisRow")).chain(across.map(|field| (field, "axisCol")));
        let axis = axes.find(|(field, _)| field.column == column);
        let items = axis.map_or_else(|| Element::new("sharedItems"), |(field, _)| field.shared_items());
        cached.push(Element::new("cacheField").with("name", name).with("numFmtId", 0).holding([items]));
        let mut element = Element::new("pivotField")
            .with("dataField", u8::from(measures.iter().any(|measure| measure.column == column)));
        ["compact", "outline", "showAll", "defaultSubtotal"].into_iter().for_each(|name| element.set(name, 0));
        if let Some((field, axis)) = axis {
            let items = (0..field.items.len()).map(|item| Element::new("item").with("x", item));
            element = element
                .with("axis", axis)
                .with("sortType", "ascending")
                .holding([Element::new("items").holding(items).counted()]);
        }
        shown.push(element);
    }
    *pivot.cache.ensure("cacheFields", &[]) = cached.counted();
    pivot.replace(shown);
    let entry = |field: &Field| Element::new("field").with("x", field.column);
    pivot.replace(Element::new("rowFields").holding(rows.iter().map(entry)));
    across.into_iter().for_each(|field| pivot.replace(Element::new("colFields").holding([entry(field)])));
}

fn describe_lines(
    pivot: &mut Pivot,
    groups: &BTreeMap<Vec<usize>, Vec<usize>>,
    across: Option<&Field>,
    measures: usize,
) {
    let line = |items: &[usize]| Element::new("i").holding(items.iter().map(|item| Element::new("x").with("v", item)));
    let grand = || [line(&[0]).with("t", "grand")];
    let rows = groups.keys().zip(repeats(groups)).map(|(key, repeated)| line(&key[repeated..]).with("r", repeated));
    pivot.replace(Element::new("rowItems").holding(rows.chain(grand())));
    pivot.replace(Element::new("colItems").holding(match across {
        Some(field) => (0..field.items.len()).map(|item| line(&[item])).chain(grand()).collect(),
        None if measures > 1 => (0..measures).map(|index| line(&[index]).with("i", index)).collect(),
        None => vec![line(&[])],
    }));
}
