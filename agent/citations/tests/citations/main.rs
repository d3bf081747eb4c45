//! The check of citations, through its public calls.

mod behaviour;
mod labelled;
mod reports;
mod robustness;
mod whole_reports;

use deskhand_citations::{Checker, Finding};
use deskhand_protocol::{Source, SourceState};

/// `pages` are titles and texts, numbered from 1.
fn check(pages: &[(&str, &str)], markdown: &str) -> Vec<Finding> {
    let source = |(at, (title, _)): (usize, &(&str, &str))| Source {
        number: at + 1,
        title: title.to_string(),
        state: SourceState::Read,
        ..Source::default()
    };
    let sources: Vec<_> = pages.iter().enumerate().map(source).collect();
    Checker::new(sources.iter().zip(pages.iter().map(|page| page.1))).check(markdown)
}
