//! Small parts that every screen is made of.

mod button;
mod callout;
mod drop_zone;
mod fields;
mod icon;
mod lists;
mod markdown;

pub use button::{Button, button, tile};
pub use callout::{callout, message_callout};
pub use drop_zone::DropZone;
pub use fields::{checkbox, field, radio, submitted, typed};
pub use icon::{Icon, logo};
pub use lists::{Capped, Choice, Menu, listbox, step_through, tabs};
pub use markdown::{Markdown, code, prose};
