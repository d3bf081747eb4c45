//! What a deck is to say, slide by slide, before any layout.

mod directives;
mod json;
mod markdown;

use std::collections::BTreeSet;

use deskhand_office_core::chart::Chart;
use pulldown_cmark::Alignment;

use crate::text::{Paragraph, Run};

pub use json::to_markdown;
pub use markdown::{inline, parse};

#[derive(Default)]
pub struct Outline {
    pub drafts: Vec<Draft>,
    /// The footnotes, in the order of their numbers.
    pub sources: Vec<Vec<Run>>,
    pub author: Option<String>,
    /// All the prose, to tell its language by.
    pub text: String,
}

impl Outline {
    pub fn pictures(&self) -> BTreeSet<String> {
        let path = |item: &Item| match item {
            Item::Figure(Figure::Picture { path, .. }) => Some(path.clone()),
            _ => None,
        };
        self.drafts.iter().flat_map(|draft| draft.columns.iter().flatten()).filter_map(path).collect()
    }
}

/// Becomes one slide, or more if it does not fit.
#[derive(Default)]
pub struct Draft {
    pub kind: Kind,
    pub title: Vec<Run>,
    /// The name of the layout that was asked for.
    pub layout: Option<String>,
    pub columns: Vec<Vec<Item>>,
    pub notes: Vec<String>,
    /// Lines such as "Source: …", for the foot of the slide.
    pub credits: Vec<Vec<Run>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    Cover,
    Section,
    #[default]
    Content,
}

#[derive(Clone)]
pub enum Item {
    Text(Paragraph),
    Table(Table),
    Figure(Figure),
}

#[derive(Clone)]
pub enum Figure {
    Chart(Box<Chart>),
    Picture { path: String, description: String },
}

#[derive(Clone)]
pub struct Table {
    pub alignments: Vec<Alignment>,
    /// The first is the header.
    pub rows: Vec<Vec<Vec<Run>>>,
}
