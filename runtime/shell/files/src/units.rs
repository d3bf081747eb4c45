//! The unit in which `ls` and `du` show sizes.

use deskhand_shell_formats::size;
use deskhand_shell_kit::Failure;

const BLOCK_BYTES: u64 = 4096;

/// The browser does not tell what a file takes on disk, so this assumes the usual block size.
pub fn on_disk(size: u64) -> u64 {
    size.next_multiple_of(BLOCK_BYTES)
}

#[derive(Clone)]
pub enum Unit {
    Human,
    Si,
    /// The size of one, and what follows the count.
    Blocks(u64, String),
}

impl Unit {
    pub fn of(bytes: u64) -> Self {
        Self::Blocks(bytes, String::new())
    }

    pub fn parse(text: &str) -> Result<Self, Failure> {
        let text = text.trim_start_matches('\'');
        Ok(match (text, size::parse(text)) {
            ("human-readable", _) => Self::Human,
            ("si", _) => Self::Si,
            (_, None | Some(0)) => return Err(format!("invalid --block-size argument '{text}'").into()),
            (_, Some(bytes)) if text.starts_with(|c: char| c.is_ascii_digit()) => Self::of(bytes),
            (_, Some(1000)) => Self::Blocks(1000, "kB".into()),
            (_, Some(bytes)) => Self::Blocks(bytes, text[..1].to_uppercase() + &text[1..]),
        })
    }

    pub fn show(&self, bytes: u64) -> String {
        match self {
            Self::Human => size::human(bytes),
            Self::Si => size::si(bytes),
            Self::Blocks(block, suffix) => format!("{}{suffix}", bytes.div_ceil(*block)),
        }
    }
}
