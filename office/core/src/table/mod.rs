//! Tables as people really save them, made into named columns of typed values.
//!
//! A reader gives a [`Grid`] of cells. `layout` finds the table in it, `survey` learns what each column holds,
//! `typing` converts the cells, and [`stack`] joins the results into a [`Table`].

pub(crate) mod cells;
mod date;
pub mod delimited;
pub mod embedded;
pub mod export;
mod header;
mod layout;
pub(crate) mod look;
mod number;
mod separator;
mod spelling;
mod stack;
mod survey;
mod totals;
mod typing;
mod value;

use encoding_rs::Encoding;

pub use date::DateOrder;
pub use header::title_rows;
pub(crate) use number::short_decimal;
pub use number::{DecimalMark, Number, Unit, is_number};
pub use stack::{name_key, stack};
pub use totals::is_total_label;
pub use value::Value;

use crate::error::{Error, Result};

/// With [`MAX_TEXT_BYTES`], keeps a table and its output inside the 4 GB that wasm can address.
pub const MAX_CELLS: usize = 10_000_000;
const MAX_TEXT_BYTES: usize = 300_000_000;

pub fn check_size(cells: usize, text_bytes: usize) -> Result<()> {
    if cells > MAX_CELLS {
        Err(Error::too_large(format!("{} million cells", MAX_CELLS / 1_000_000)))
    } else if text_bytes > MAX_TEXT_BYTES {
        Err(Error::too_large(format!("{} MB of text", MAX_TEXT_BYTES / 1_000_000)))
    } else {
        Ok(())
    }
}

/// The cells of a text file or a sheet, before any meaning is given to them. Empty rows are not kept.
#[derive(Debug, Default)]
pub struct Grid {
    /// The file, and the sheet if it matters, as messages should name it.
    pub name: String,
    pub rows: Vec<Row>,
    /// What stood between the fields. `None` for a sheet.
    pub separator: Option<u8>,
    /// The first line with a quote that opens a field and never closes it.
    pub unclosed_quote: Option<u32>,
    pub origin: Origin,
}

/// What a grid's source says about its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    /// Cells have types, so digits held as text are meant as text.
    #[default]
    Sheet,
    /// CSV or HTML, where everything is text.
    Text,
    /// JSON, which has types too. The first row is known to be the header, and all others to be records.
    Records,
}

impl Grid {
    pub fn width(&self) -> usize {
        self.rows.iter().map(Row::extent).max().unwrap_or(0)
    }

    /// What people call a position in this kind of source.
    fn row_word(&self) -> &'static str {
        match (self.origin, self.separator) {
            (Origin::Records, _) => "record",
            (_, Some(_)) => "line",
            (_, None) => "row",
        }
    }
}

#[derive(Debug, Default)]
pub struct Row {
    /// Where it starts in its source, counted from 1.
    pub line: u32,
    pub follows_gap: bool,
    pub role: Role,
    /// May be shorter than the table is wide.
    pub cells: Vec<Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Data,
    Total,
    /// A line of text under the table, such as its source.
    Remark,
}

impl Row {
    pub fn cell(&self, column: usize) -> &Value {
        self.cells.get(column).unwrap_or(&Value::Empty)
    }

    pub fn filled(&self) -> impl Iterator<Item = &Value> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }

    /// The number of columns up to the last filled one.
    fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn has_figures(&self) -> bool {
        self.cells.iter().any(Value::is_figure)
    }

    /// The row's start, for a message.
    fn excerpt(&self) -> String {
        crate::text::quoted(&self.filled().take(12).map(Value::to_string).collect::<Vec<_>>().join(", "))
    }
}

#[derive(Debug)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

/// What the table is for, which decides how much is taken out of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    /// For sums and joins: totals and remarks go, and a column holds one type.
    #[default]
    Compute,
    /// For people to look at: totals, remarks and odd cells stay.
    Present,
}

/// The user's answers to what a file leaves open.
#[derive(Debug, Default)]
pub struct Options {
    pub purpose: Purpose,
    pub encoding: Option<&'static Encoding>,
    pub separator: Option<u8>,
    pub decimal: Option<DecimalMark>,
    pub dates: Option<DateOrder>,
    /// The line that names the columns, or 0 if none does.
    pub header: Option<u32>,
    pub keep_totals: Option<bool>,
    pub text_columns: Vec<String>,
    pub number_columns: Vec<String>,
    /// Old and new names of columns, applied before files are stacked.
    pub renames: Vec<(String, String)>,
    /// Keeps rows and cells that do not fit, with a note instead of an error.
    pub lenient: bool,
    /// The name of a column to add that says where each row came from.
    pub source: Option<String>,
}
