//! One adapter per model wire format. Providers are rows of data.

mod conversation;
mod transport;

pub use conversation::*;
pub use transport::*;
