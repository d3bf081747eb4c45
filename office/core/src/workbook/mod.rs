//! Workbooks: any common kind is read, and XLSX is written.

mod legacy;
mod read;
mod write;

pub use read::{Workbook, WorkbookFormat};
pub use write::{check_sheet_name, sheet_name_for, write};
