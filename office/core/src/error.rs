//! Failures, worded for a model that will try again.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Both parts are sentences without their full stop.
#[derive(Debug)]
pub struct Error {
    cause: String,
    next_step: String,
}

impl Error {
    pub fn new(cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { cause: cause.into(), next_step: next_step.into() }
    }

    pub fn damaged(detail: impl fmt::Display) -> Self {
        Self::new(format!("the file is damaged ({detail})"), "Ask for a fresh copy, or for it to be saved again")
    }

    pub fn encrypted() -> Self {
        Self::new("the file is encrypted", "Ask for a copy saved without a password")
    }

    pub fn too_large(limit: impl fmt::Display) -> Self {
        Self::new(format!("it is past the limit of {limit}"), "Split it into smaller files")
    }

    /// Names the file or sheet that the failure is about.
    pub fn about(self, subject: &str) -> Self {
        Self { cause: format!("{subject}: {}", self.cause), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.\n{}.", self.cause, self.next_step)
    }
}
