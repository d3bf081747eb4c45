//! The values that a program works on.

pub mod array;
pub mod memory;
pub mod number;
mod order;
pub mod pattern;
pub mod text;
pub mod value;
