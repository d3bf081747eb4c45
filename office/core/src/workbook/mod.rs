//! Workbooks: any common kind is read, and XLSX is written.
//!
//! The zipped kinds have readers of their own, which count cells as they come. calamine first builds the whole
//! rectangle of a sheet and trusts the lengths in it, so that a small file can exhaust the memory or make it panic.

mod comments;
mod legacy;
mod meaning;
mod ods;
mod read;
mod stream;
mod strings;
mod write;
mod xlsb;
mod xlsx;

pub use comments::comments;
pub use read::{Workbook, WorkbookFormat};
pub use strings::{decode_text, escaped_letter};
pub use write::{check_sheet_name, sheet_name_for, write};
