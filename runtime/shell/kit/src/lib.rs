//! What the shell and its commands share.
//!
//! A command is an async function over a [`Process`]. The stages of a pipeline are futures on one thread, so a
//! command lets the others run whenever it waits for a stream.

mod context;
mod failure;
mod machine;
mod options;
mod pipe;
mod process;
mod reader;
mod stream;
pub mod text;
pub mod walk;
mod writer;

pub use async_trait::async_trait;
pub use context::{Context, Environment, Launcher};
pub use deskhand_process as system;
pub use deskhand_process::{Entry, FileError, FileErrorKind, FileOp, Stat};
pub use failure::{Failure, Outcome};
pub use machine::{Host, Machine};
pub use options::Options;
pub use pipe::pipe;
pub use process::{Command, Process};
pub use reader::Reader;
pub use stream::{Collected, Device, Stream};
pub use writer::Writer;

/// The most that a command may hold of one input, one line or one captured output.
pub const MAX_HELD_BYTES: usize = 512 << 20;
