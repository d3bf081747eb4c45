//! Installs what a task needs or, where it may not, says which command to run.

mod rust;

pub use rust::Rust;
