//! Word documents: read as Markdown, written from it, inspected, edited in place and checked.

mod address;
mod check;
mod command;
mod edit;
mod estimate;
mod inspect;
mod markup;
mod page;
mod placeholders;
mod read;
mod styles;
mod word;
mod write;

pub use command::run;
pub use read::read;

pub const HELP: &str = include_str!("help.txt");
