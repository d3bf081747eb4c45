//! The workbook inside a document or deck that holds a chart's data.

use deskhand_office_core::chart::{Chart, Kind};
use deskhand_office_core::error::{Error, Result};
use rust_xlsxwriter::utility::column_number_to_name;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};

use crate::References;

const MOST_SERIES: usize = 255;

/// Categories go down column A, and each series has a column with its name on top.
pub fn of(chart: &Chart) -> Result<(Vec<u8>, References)> {
    if chart.series.len() > MOST_SERIES {
        return Err(Error::new(format!("a chart has over {MOST_SERIES} series"), "Chart fewer"));
    }
    let bytes = write(chart)
        .map_err(|error| Error::new(format!("a chart's data does not fit a sheet ({error})"), "Chart less"))?;
    let cells = |column: &str| format!("Sheet1!${column}$2:${column}${}", chart.categories.len() + 1);
    let columns = (1..).take(chart.series.len()).map(column_number_to_name);
    let series = columns.map(|column| (Some(format!("Sheet1!${column}$1")), cells(&column))).collect();
    Ok((bytes, References { categories: cells("A"), category_format: None, series }))
}

fn write(chart: &Chart) -> std::result::Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    // A fixed date, so that equal input gives equal bytes.
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    let sheet = book.add_worksheet();
    for (row, category) in (1..).zip(&chart.categories) {
        match category.parse::<f64>() {
            Ok(x) if chart.kind == Kind::Scatter => sheet.write_number(row, 0, x)?,
            _ => sheet.write_string(row, 0, category)?,
        };
    }
    for (column, series) in (1..).zip(&chart.series) {
        sheet.write_string(0, column, &series.name)?;
        for (row, value) in (1..).zip(&series.values) {
            if let Some(value) = value {
                sheet.write_number(row, column, *value)?;
            }
        }
    }
    book.save_to_buffer()
}
