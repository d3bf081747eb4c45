//! Why a command ends early.

use deskhand_process::FileError;

/// The exit status, or the reason that there is none.
pub type Outcome = Result<i32, Failure>;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// Printed after the command's name. The status is the command's usual one for a failure.
    Said(String),
    /// Whatever there was to say has been said.
    Status(i32),
    /// Nothing reads the output any more. As with SIGPIPE, the command ends in silence.
    BrokenPipe,
}

impl Failure {
    /// For `map_err`: names the file that the error is about.
    pub fn about(path: &str) -> impl Fn(FileError) -> Self {
        move |error| Self::Said(format!("{path}: {error}"))
    }

    pub fn too_large(what: &str) -> Self {
        let limit = crate::MAX_HELD_BYTES >> 20;
        Self::Said(format!("{what} is over the limit of {limit} MB. Filter it first, or work on a part at a time"))
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Said(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::Said(message.into())
    }
}
