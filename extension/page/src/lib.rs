//! A web page as the model is shown it. It names no browser API: a [`Page`] is parsed from the browser's snapshot.

pub mod about;
pub mod control;
mod dom;
mod names;
mod outline;
mod refs;
pub mod results;
mod roles;
pub mod rows;
pub mod snapshot;
pub mod text;
mod unrendered;
pub mod view;
pub mod walls;

pub use dom::{Frame, Head, Id, Node, Page, Rect, tidy};
pub use outline::{Entry, Kind, Outline};
pub use refs::{RefError, Refs};
