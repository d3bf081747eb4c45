//! Components. They read the store, and call `actions` to change anything.

mod app;
mod chat;
mod citations;
mod dialogs;
mod pane;
mod sidebar;
mod toasts;
mod unsupported;
mod welcome;
mod widgets;

pub use app::App;
pub use unsupported::{Unsupported, UnsupportedProps};
