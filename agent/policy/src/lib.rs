//! Pure rules for what needs the user's yes. They know nothing of who asks, or how.

mod address;
mod firewall;
mod grants;
mod mentions;
mod npmrc;
mod personal;
mod risk;
mod text;

pub use address::{Address, AddressError, is_local_ip};
pub use firewall::Firewall;
pub use grants::{Grants, Need};
pub use mentions::Mentions;
pub use npmrc::{Npmrc, Token};
pub use personal::{PersonalData, is_personal_field, personal_data};
pub use risk::{Control, Field, FieldKind, Form, Gesture, Risk, RiskKind, Role, judge, judge_dialog, judge_link};
