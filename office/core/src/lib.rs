//! What the Office formats share. Only `cli` touches the system; the rest is bytes in, bytes out.

pub mod chart;
pub mod cli;
pub mod dom;
pub mod drawing;
pub mod editor;
pub mod error;
pub mod faults;
pub mod format;
pub mod image;
pub mod language;
pub mod markdown;
pub mod package;
pub mod page_range;
pub mod table;
pub mod text;
pub mod workbook;
pub mod xml;
