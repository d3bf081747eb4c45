//! The crate through its public API, against a fake server that refuses what real ones refuse.

mod addresses;
mod any_input;
mod errors;
mod requests;
mod retries;
mod settings;
mod streams;
mod support;
mod tags;
