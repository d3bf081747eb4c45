//! One adapter per model wire format. Providers are rows of data.
//!
//! [`complete`] repairs the history (`history`), has an adapter write the request and read the stream (`formats`,
//! `attempt`), and retries. A `failure` is what went wrong; an `error` is how the user is told.

mod address;
mod attempt;
mod complete;
mod conversation;
mod discovery;
mod error;
mod failure;
mod formats;
mod history;
mod http;
mod listing;
mod presets;
mod prose;
mod sse;
mod text_calls;
mod transport;
mod trial;

pub use address::is_local;
pub use complete::complete;
pub use conversation::*;
pub use discovery::find_local_servers;
pub use error::{ErrorKind, ModelError};
pub use listing::list_models;
pub use presets::{PRESETS, Preset, needs_key, preset_for};
pub use transport::*;
pub use trial::test_model;
