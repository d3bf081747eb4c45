//! One adapter per model wire format. Providers are rows of data.

mod address;
mod conversation;
mod presets;
mod transport;

pub use address::is_local;
pub use conversation::*;
pub use presets::{PRESETS, Preset, needs_key, preset_for};
pub use transport::*;
