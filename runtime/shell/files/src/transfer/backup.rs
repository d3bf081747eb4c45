//! Keeping a file that is about to be replaced.

use deskhand_shell_kit::{Failure, FileErrorKind, FileOp, Options, Process};

use crate::names::{base, is_same_file, parent, quoted};
use crate::report::{Done, cannot};

pub enum Backup {
    Simple(String),
    Numbered,
    /// Numbered if there already are such backups, and otherwise with this suffix.
    Existing(String),
}

impl Backup {
    pub fn asked(options: &Options) -> Result<Option<Self>, Failure> {
        let suffix = options.value("S").filter(|suffix| !suffix.is_empty()).unwrap_or("~").to_string();
        Ok(match options.value("backup") {
            None | Some("existing" | "nil") => options.last_of(&["b", "backup", "S"]).map(|_| Self::Existing(suffix)),
            Some("none" | "off") => None,
            Some("simple" | "never") => Some(Self::Simple(suffix)),
            Some("numbered" | "t") => Some(Self::Numbered),
            Some(other) => return Err(format!("invalid argument '{other}' for 'backup type'").into()),
        })
    }

    /// Moves `path` aside to make room for `source`, and gives the note for `-v`.
    pub async fn make(&self, process: &Process, source: &str, path: &str) -> Done {
        let path = path.trim_end_matches('/');
        let neighbours = process.names(parent(path)).await.map_err(cannot("cannot backup", path))?;
        let name = base(path).to_lowercase();
        let next = |before: &str, after: &str| {
            let number =
                |other: &str| other.strip_prefix(&name)?.strip_prefix(before)?.strip_suffix(after)?.parse().ok();
            neighbours
                .iter()
                .filter_map(|(other, _)| number(&other.to_lowercase()))
                .max()
                .map_or(1, |last: u32| u64::from(last) + 1)
        };
        let mut backup = match (self, next(".~", "~")) {
            (Self::Simple(suffix), _) | (Self::Existing(suffix), 1) => format!("{path}{suffix}"),
            (_, number) => format!("{path}.~{number}~"),
        };
        if is_same_file(process, source, &backup).await {
            return Err(format!("backing up {} might destroy source; {} is left alone", quoted(path), quoted(source)));
        }
        let rename =
            |to: &str| process.change(FileOp::Rename { from: process.absolute(path), to: process.absolute(to) });
        let mut moved = rename(&backup).await;
        if moved.as_ref().is_err_and(|error| error.kind == FileErrorKind::InvalidName) {
            backup = format!("{path}.{}.bak", next(".", ".bak"));
            moved = rename(&backup).await;
        }
        moved.map_err(cannot("cannot backup", path)).map(|()| format!(" (backup: {})", quoted(&backup)))
    }
}
