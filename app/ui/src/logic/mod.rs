//! Everything that needs no browser, and so is tested natively.

pub mod catalogue;
pub mod preferences;
pub mod state;
