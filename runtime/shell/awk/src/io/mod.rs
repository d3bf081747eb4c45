//! Records, fields, files and pipes.

mod fields;
mod getline;
mod main_input;
mod record;
mod redirections;
mod source;

pub use fields::Splitter;
pub use main_input::{IN_PLACE_VARIABLES, MainInput};
pub use record::Record;
pub use redirections::Redirections;
pub use source::Separator;
