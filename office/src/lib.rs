//! The `office` command: tables, workbooks, documents and decks.
//!
//! Only the `command` module touches the system. Everything under it is bytes in, bytes out.

mod command;
mod docx;
mod drawing;
mod error;
mod format;
mod markdown;
mod package;
mod pptx;
mod table;
mod text;
mod workbook;
mod xml;

pub use command::run;
