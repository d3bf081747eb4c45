//! `office import`

use deskhand_office_core::cli::{Context, Flags, check_named_columns};
use deskhand_office_core::error::Result;

use crate::tables::{Request, summary};

pub const HELP: &str = r#"office import FILE... [--csv|--tsv|--json|--md] [--source COLUMN] [--sheet NAME | --all-sheets]

Prints CSV, JSON, HTML and workbook files (- is stdin) as one clean table, stacked by column name:
plain numbers (12% is 0.12), dates as YYYY-MM-DD, identifiers as text. Titles, empty rows,
repeated headers and total rows are left out. Read stderr: it reports all that was changed.
  --csv             the default
  --tsv             never quoted, so best for awk -F'\t'
  --json            an array of row objects, for jq
  --md              a Markdown table with formatted numbers, for a report
  --source COLUMN   add a column that names each row's file
  --rename OLD=NEW  stack a column that some files name otherwise (repeat for more)

What is ambiguous is an error that names one of these:
  --dates dmy|mdy   --decimal point|comma   (a column that proves the opposite keeps its own)
  --totals keep|drop
  --text COLUMN, --number COLUMN   set a column's type (repeat for more)
  --header N        the line that names the columns, or 0 for none
  --lenient         keep rows and cells that do not fit
  --encoding NAME   --separator CHAR

To filter, join, total or pivot, `office query` reads files in the same way:

office query 'SELECT Region, sum(Amount) AS Total FROM t GROUP BY Region' exports/*.csv
"#;

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("import", words);
    let mut request = Request::default();
    while let Some(option) = flags.next_option()? {
        request.take_option(&option, &mut flags)?;
    }
    if flags.paths.is_empty() {
        return Err(flags.misuse("import needs at least one file, or - for stdin"));
    }
    let mut inputs = Vec::new();
    for path in &flags.paths {
        inputs.push(context.input(path).await?);
    }
    let table = request.stack(context, &Vec::from_iter(&inputs), request.sheet.as_deref())?;
    check_named_columns(&request.options, &Vec::from_iter(&table.columns))?;
    let output = request.print(&table, &mut context.notes);
    context.notes.push(format!("Read {}", summary(&table, inputs.len())));
    Ok(output)
}
