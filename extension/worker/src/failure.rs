//! Why work stopped, in words for the model.

use deskhand_protocol::ToolStatus;

#[derive(Clone, Debug)]
pub struct Failure {
    pub status: ToolStatus,
    /// The fact, then the next move. It holds none of a site's words.
    pub note: String,
    /// What the site or the browser had to do with it.
    pub quoted: String,
    /// The page changed under the work before anything was done, so another look may succeed.
    pub is_passing: bool,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn error(note: impl Into<String>) -> Self {
        Self { status: ToolStatus::Error, note: note.into(), quoted: String::new(), is_passing: false }
    }

    pub fn denied(note: impl Into<String>) -> Self {
        Self { status: ToolStatus::Denied, ..Self::error(note) }
    }

    pub fn refused() -> Self {
        Self::denied("The user did not allow this. Do not try it another way; tell them what is left undone.")
    }

    pub fn passing(note: impl Into<String>) -> Self {
        Self { is_passing: true, ..Self::error(note) }
    }

    pub fn quoting(self, quoted: impl Into<String>) -> Self {
        Self { quoted: quoted.into(), ..self }
    }
}

/// From the browser's own words.
impl From<String> for Failure {
    fn from(words: String) -> Self {
        Self::error("The browser refused that. Read the page again to see where things stand.").quoting(words)
    }
}
