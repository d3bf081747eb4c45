//! Files and changes as the page shows them. Paths are relative to the project, or start with `/tmp`.

use serde::{Deserialize, Serialize};

use crate::Comparison;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileEntry {
    pub path: String,
    pub is_dir: bool,
    pub is_private: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Preview {
    Text {
        text: String,
        cut: bool,
    },
    /// Markdown files, and tables, workbooks and documents rendered as Markdown.
    Markdown {
        text: String,
        cut: bool,
    },
    /// The reply's payload holds the bytes.
    Image {
        media_type: String,
    },
    /// A workbook, document, deck or PDF, for the page to draw. The reply's payload holds the bytes.
    Drawn {
        /// `xlsx`, `docx`, `pptx` or `pdf`.
        format: String,
        /// Changes when the bytes do.
        version: String,
        /// Huge sheets have only their first rows.
        cut: bool,
    },
    Binary {
        size: u64,
    },
}

/// The format in which a file with this extension is drawn, if it can be.
pub fn drawn_format(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "xlsx" | "xlsm" => "xlsx",
        "docx" | "dotx" => "docx",
        "pptx" => "pptx",
        "pdf" => "pdf",
        _ => return None,
    })
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    /// What is not in the folder yet.
    pub draft: Vec<Change>,
    /// What reached the folder, newest first.
    pub applied: Vec<Applied>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    pub kind: ChangeKind,
    /// A command that names either end of a move acts on both.
    pub moved_from: Option<String>,
    /// Directories are listed only when no changed file is in them.
    pub is_dir: bool,
    pub size: u64,
    /// The turn that last wrote it; see [`crate::Ending::turn`].
    pub turn: String,
    /// In the draft: the file also changed outside Deskhand, so the user must choose a version.
    pub conflict: bool,
    /// Among applied changes: it was undone.
    pub undone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
    Moved,
}

/// One press of Apply or, under automatic access, everything that one turn changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    pub id: String,
    pub at_ms: u64,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Diff {
    Office(Comparison),
    /// The Markdown of a workbook, document, deck or PDF that was added or deleted.
    Whole {
        text: String,
        cut: bool,
    },
    Lines {
        hunks: Vec<Vec<DiffLine>>,
        cut: bool,
    },
    Binary {
        before: Option<u64>,
        after: Option<u64>,
    },
}

/// A removed line has only `old`, an added line only `new`, and a line of context both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// The line in pieces. `true` marks the words that changed.
    pub spans: Vec<(bool, String)>,
}
