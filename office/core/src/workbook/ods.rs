//! Reads the values of an ODS file. A row or a cell can stand for any number of copies, so those are counted first.

use std::collections::HashSet;

use super::meaning::{Meaning, iso_date};
use super::read::Sheet;
use super::stream::{Step, Stream};
use crate::error::{Error, Result};
use crate::package::Package;
use crate::table::cells::Cells;
use crate::table::{Value, check_size};

const MANIFEST: &str = "META-INF/manifest.xml";
const CONTENT: &str = "content.xml";

pub fn sheets(mut package: Package) -> Result<Vec<(Sheet, Cells)>> {
    if package.has(MANIFEST) && package.text(MANIFEST)?.contains("encryption-data") {
        return Err(Error::encrypted());
    }
    package.verify(|part| part != CONTENT)?;
    let mut reader = Reader { stream: Stream::new(package.part(CONTENT)?)?, cells: 0, text_bytes: 0 };
    let (mut sheets, mut hidden_styles, mut style, mut depth) = (Vec::new(), HashSet::new(), None, 1_usize);
    while depth > 0 {
        if !reader.stream.child()? {
            depth -= 1;
            continue;
        }
        let get = |name| reader.stream.get(name).map(String::from);
        match reader.stream.name() {
            "style" => style = get("name"),
            "table-properties" if get("display").as_deref() == Some("false") => hidden_styles.extend(style.take()),
            "table" if let Some(name) = get("name") => {
                let hidden = get("style-name").is_some_and(|style| hidden_styles.contains(&style));
                sheets.push((Sheet { name, hidden }, reader.table()?));
                continue;
            }
            _ => {}
        }
        depth += 1;
    }
    reader.stream.finish().map(|()| sheets)
}

struct Reader<'a> {
    stream: Stream<'a>,
    /// These two count over all sheets.
    cells: usize,
    text_bytes: usize,
}

impl Reader<'_> {
    fn table(&mut self) -> Result<Cells> {
        let (mut cells, mut top, mut depth) = (Cells::default(), 0_u32, 1_usize);
        while depth > 0 {
            match self.stream.child()?.then(|| self.stream.name()) {
                None => depth -= 1,
                Some("table-header-rows" | "table-rows" | "table-row-group") => depth += 1,
                Some("table-row") => {
                    let copies = self.repeats("number-rows-repeated")?;
                    let (values, rows) = (self.row(copies)?, top..top.saturating_add(copies));
                    top = rows.end;
                    for row in rows.take_while(|_| !values.is_empty()) {
                        values.iter().try_for_each(|(column, value)| cells.put((row, *column), value.clone()))?;
                    }
                }
                Some(_) => self.stream.skip()?,
            }
        }
        Ok(cells)
    }

    fn repeats(&self, attribute: &str) -> Result<u32> {
        let parsed = self.stream.get(attribute).map_or(Ok(1), |number| number.parse::<u64>());
        let number = parsed.map_err(|_| Error::damaged(format!("its {attribute} is not a count")))?;
        Ok(number.try_into().unwrap_or(u32::MAX))
    }

    /// The filled cells, with their columns.
    fn row(&mut self, rows: u32) -> Result<Vec<(u32, Value)>> {
        let (mut values, mut left, mut width) = (Vec::new(), 0_u32, 0);
        let in_all_rows = |amount: usize| amount.saturating_mul(rows.max(1) as usize);
        while self.stream.child()? {
            if !self.stream.name().ends_with("table-cell") {
                self.stream.skip()?;
                continue;
            }
            let columns = left..left.saturating_add(self.repeats("number-columns-repeated")?);
            let value = self.value()?;
            left = columns.end;
            if !value.is_empty() {
                let bytes = value.text().map_or(0, str::len).saturating_mul(columns.len());
                self.cells = self.cells.saturating_add(in_all_rows((left - width) as usize));
                self.text_bytes = self.text_bytes.saturating_add(in_all_rows(bytes));
                check_size(self.cells, self.text_bytes)?;
                values.extend(columns.map(|column| (column, value.clone())));
                width = left;
            }
        }
        Ok(values)
    }

    fn value(&mut self) -> Result<Value> {
        let (mut value, mut meaning, mut is_error) = (None, Meaning::Nothing, false);
        let mut number = None;
        for (name, text) in self.stream.attributes() {
            match name {
                b"value-type" if text == "percentage" => meaning = Meaning::Percent,
                b"value-type" => is_error |= text == "error",
                b"value" => number = Some(text.trim().parse().map_err(|_| Error::damaged("a number cannot be read"))?),
                b"date-value" => value = Some(iso_date(&text)),
                b"time-value" => value = days(&text).map(|days| Meaning::Duration.apply(days, false)),
                b"boolean-value" => value = Some(Value::Bool(text.eq_ignore_ascii_case("true"))),
                b"string-value" if !text.is_empty() => value = Some(Value::from_text(&text)),
                _ => {}
            }
        }
        match value.or(number.map(|number| meaning.apply(number, false))).filter(|_| !is_error) {
            Some(value) => self.stream.skip().map(|()| value),
            None => Ok(Value::from_text(&self.shown_text()?)),
        }
    }

    /// The cell's own paragraphs, without its comment or the drawings that are anchored to it.
    fn shown_text(&mut self) -> Result<String> {
        let mut text = String::new();
        while self.stream.child_named("p")? {
            let mut depth = 1_usize;
            while depth > 0 {
                if let Step::Close = self.stream.step(Some(&mut text))? {
                    depth -= 1;
                    continue;
                }
                depth += 1;
                let (letter, copies) = match self.stream.name() {
                    "s" => (" ", self.repeats("c")? as usize),
                    "tab" => ("\t", 1),
                    "line-break" => ("\n", 1),
                    _ => continue,
                };
                self.text_bytes = self.text_bytes.saturating_add(copies);
                check_size(0, self.text_bytes)?;
                text += &letter.repeat(copies);
            }
            text.push('\n');
        }
        Ok(text)
    }
}

/// `PT14H30M00S`
fn days(duration: &str) -> Option<f64> {
    let (hours, rest) = duration.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    let [hours, minutes, seconds] = [hours, minutes, seconds].map(|part| part.parse::<f64>().ok());
    Some((hours? * 3600.0 + minutes? * 60.0 + seconds?) / 86_400.0)
}
