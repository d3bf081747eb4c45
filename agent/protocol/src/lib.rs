//! Commands in, updates out: the page's only link to the agent.
//!
//! The page posts `{id, json, payload?}` to the engine worker, where `json` is a [`Command`]. The engine answers
//! with `{id, json, payload?}`, where `json` is a `Result<T, Message>` and `T` is named on the command. It also
//! posts `{json}`, with no `id`, for each [`Update`]. `payload` carries what JSON cannot: a handle or bytes.

mod citations;
mod command;
mod comparison;
mod files;
mod message;
mod names;
mod project;
mod settings;
mod transcript;

pub use citations::*;
pub use command::*;
pub use comparison::*;
pub use files::*;
pub use message::*;
pub use project::*;
pub use settings::*;
pub use transcript::*;
