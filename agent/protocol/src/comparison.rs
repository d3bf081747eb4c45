//! What changed in a workbook, document or deck.

use serde::{Deserialize, Serialize};

use crate::Message;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub sections: Vec<Section>,
    /// What changed besides, such as charts. With no sections, it has at least one.
    pub notes: Vec<Message>,
    pub cut: bool,
}

/// A sheet, a slide, or the text under one heading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: Option<Message>,
    pub fate: Fate,
    pub notes: Vec<Message>,
    pub cells: Vec<CellChange>,
    pub passages: Vec<Passage>,
    /// How many more cells or passages changed.
    pub unlisted: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    #[default]
    Same,
    Added,
    Removed,
    Edited,
    Moved,
    /// Only its formatting changed.
    Restyled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellChange {
    /// In the new version, or in the old one if its row was deleted.
    pub address: String,
    pub old: CellContent,
    pub new: CellContent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellContent {
    pub value: String,
    /// Without its `=`. Empty if there is none.
    pub formula: String,
}

/// A paragraph, which has one cell, or a row of a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub fate: Fate,
    pub is_row: bool,
    /// In an edited passage, the old and the new words together, each the same, removed or added.
    pub cells: Vec<Vec<(Fate, String)>>,
}
