//! Failures, under the codes that people know from npm.

use deskhand_shell_kit::{Failure, FileError};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug)]
pub enum Error {
    Coded { code: &'static str, message: String },
    Shell(Failure),
}

impl Error {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self::Coded { code, message: message.into() }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new("EUSAGE", message)
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new("EUNSUPPORTED", message)
    }

    /// For `map_err`: names the file that the error is about.
    pub fn about(path: &str) -> impl Fn(FileError) -> Self {
        move |error| Self::new("EIO", format!("{path}: {error}"))
    }

    pub fn has_code(&self, wanted: &str) -> bool {
        matches!(self, Self::Coded { code, .. } if *code == wanted)
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Coded { message, .. } | Self::Shell(Failure::Said(message)) => message,
            Self::Shell(_) => "",
        }
    }

    pub fn with_line(self, line: &str) -> Self {
        match self {
            Self::Coded { code, message } => Self::new(code, format!("{message}\n{line}")),
            other => other,
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Shell(failure)
    }
}
