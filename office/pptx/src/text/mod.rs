//! Text: how it is written as DrawingML, and how much room it takes.

mod font;
mod frame;
mod language;
mod lines;
mod widths;
mod write;

pub use font::Doubt;
pub use frame::{Frame, Level, ThemeFonts};
pub use language::Languages;
pub use write::{LINK_ADDRESS, Marker, Paragraph, Role, Run, halve, plain, show_bullet};
