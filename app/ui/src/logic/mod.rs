//! Everything that needs no browser, and so is tested natively.

pub mod catalogue;
pub mod citations;
pub mod dates;
pub mod export;
pub mod extension;
pub mod highlight;
pub mod markdown;
pub mod mention;
pub mod model_form;
pub mod paths;
pub mod preferences;
pub mod rows;
pub mod state;
pub mod terminal;
pub mod viewer;
