//! Pure rules for what needs the user's yes. They know nothing of who asks, or how.

mod address;
mod grants;

pub use address::{Address, AddressError};
pub use grants::{Grants, Need};
