//! A web page as the model is shown it. It names no browser API: a [`Page`] is parsed from the browser's snapshot.

pub mod control;
mod dom;
mod names;
mod outline;
mod refs;
mod roles;
pub mod rows;
pub mod snapshot;
pub mod text;
mod unrendered;
pub mod view;

pub use dom::{Frame, Id, Node, Page, Rect, tidy};
pub use outline::{Entry, Kind, Outline};
pub use refs::{RefError, Refs};
