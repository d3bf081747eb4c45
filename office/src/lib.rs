//! The `office` command: tables, workbooks and documents.

use std::error::Error;

use deskhand_process::{Job, Output, System, absolute};

/// Runs `office` with the words after it in `job.args`.
pub async fn run(job: &Job, system: &dyn System) -> Output {
    match convert(job, system).await {
        Ok(line) => Output::success(line),
        Err(error) => Output::failure(1, format!("office: {error}\n")),
    }
}

async fn convert(job: &Job, system: &dyn System) -> Result<String, Box<dyn Error>> {
    let words: Vec<&str> = job.args.iter().map(String::as_str).collect();
    let ["convert", input, output] = words[..] else { return Err("usage: office convert IN.csv OUT.xlsx".into()) };
    let bytes = system.read(&absolute(&job.cwd, input)).await?;
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&bytes[..]);
    for (row, record) in (0..).zip(reader.records()) {
        for (column, field) in (0..).zip(&record?) {
            match field.parse::<f64>() {
                Ok(number) => sheet.write_number(row, column, number)?,
                Err(_) => sheet.write_string(row, column, field)?,
            };
        }
    }
    let path = absolute(&job.cwd, output);
    system.make_parents(&path).await?;
    system.write(&path, book.save_to_buffer()?).await?;
    Ok(format!("Wrote {output}\n"))
}
