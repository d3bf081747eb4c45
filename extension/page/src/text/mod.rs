//! A page as text to read.

mod blocks;
mod clutter;
mod find;
mod markdown;
pub(crate) mod spans;
pub(crate) mod survey;
pub(crate) mod words;

pub(crate) use clutter::clutter;
pub(crate) use markdown::is_in_page;
use survey::Survey;

use crate::Page;

/// The main text as Markdown. In doubt, a part of the page is kept.
pub fn main(page: &Page) -> String {
    let survey = Survey::of(page);
    let text = markdown::write(page, &blocks::read(&survey, &clutter(&survey)));
    if text.is_empty() { whole(page) } else { text }
}

/// Everything visible as Markdown.
pub fn whole(page: &Page) -> String {
    markdown::write(page, &blocks::read(&Survey::of(page), &[]))
}

/// Every passage of the whole page that holds the query, or else all of its words, as plain text.
/// Each starts with its nearest heading and ` › `.
pub fn find(page: &Page, query: &str) -> Vec<String> {
    find::passages(&blocks::read(&Survey::of(page), &[]), query)
}
