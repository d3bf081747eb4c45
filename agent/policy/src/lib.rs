//! Pure rules for what needs the user's yes. They know nothing of who asks, or how.

mod address;
mod grants;
mod npmrc;

pub use address::{Address, AddressError};
pub use grants::{Grants, Need};
pub use npmrc::{Npmrc, Token};
