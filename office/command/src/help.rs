//! What `office --help` and `office help TOPIC` print.

use crate::route::Route;
use crate::{cite, convert, import, query, read, render};

const OVERVIEW: &str = "\
office: tables, workbooks, documents, decks and PDF

  office read FILE [--max-rows N]          print any of them as Markdown
  office import FILE... [--source COLUMN] [--json|--tsv]
                                           clean exports and stack them as one table
  office query 'SELECT ... FROM t JOIN NAME ...' FILE... [NAME=FILE] [--md] [--pivot COLUMN]
                                           SQL with exact sums; t is the FILEs, imported
  office convert [SHEET=]IN.csv... OUT.xlsx    a formatted workbook, a sheet for each input
  office convert IN.xlsx OUT.csv [--sheet NAME]
  office convert IN.md OUT.docx|.pptx|.pdf [--template FILE]   [n] marks become citations
  office cite FILE.json [--style apa]      references from CSL items
  office set FILE.xlsx 'Sheet!B2=5' 'C2==B2*2'   set cells, and recalculate
  office inspect FILE                      what is in it, and how an edit refers to it
  office edit FILE OPS.json                change it in place: charts, rows, text, slides, pages
  office check FILE                        exit 1 and list the faults
  office render FILE OUT.png [--all]       pages, slides or sheets as pictures, to look at

Exports are rarely clean, so read what import and query report on stderr.
More: `office help xlsx|docx|pptx|pdf`, `office help read|import|query|convert|cite|render`.
";

const BY_FORMAT: &str = "\
office inspect FILE     what is in it, and how an edit refers to it
office edit FILE OPS    OPS is a JSON array of operations: inline, in a file, or - for stdin
office check FILE       exit 1 and list the faults

The operations and options depend on the format: `office help xlsx`, `office help docx`,
`office help pptx` or `office help pdf`. Of XLS, XLSB and ODS files, check lists error cells;
of CSV files, rows that do not fit the header.
";

/// `None` for what only the PDF program can tell. `route` is that of the command line which asked.
pub fn text(topic: &str, route: Route) -> Option<&'static str> {
    let topic = topic.trim_start_matches('.').to_lowercase();
    let route = match topic.as_str() {
        "set" => Route::Workbook,
        "render" => return Some(render::HELP),
        _ => Route::for_extension(&topic).unwrap_or(route),
    };
    Some(match (route, topic.as_str()) {
        (Route::Pdf, _) => return None,
        (Route::Workbook, _) => deskhand_office_xlsx::HELP,
        (Route::Document, _) => deskhand_office_docx::HELP,
        (Route::Deck, _) => deskhand_office_pptx::HELP,
        (_, "cite") => cite::HELP,
        (_, "read") => read::HELP,
        (_, "query" | "sql") => query::HELP,
        (_, "convert") => convert::HELP,
        (_, "import" | "csv" | "tsv" | "xls" | "xlsb" | "ods") => import::HELP,
        (_, "edit" | "inspect" | "check") => BY_FORMAT,
        _ => OVERVIEW,
    })
}
