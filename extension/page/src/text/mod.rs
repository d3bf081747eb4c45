//! A page as text to read.

use crate::Page;

/// The main text as Markdown.
pub fn main(page: &Page) -> String {
    whole(page)
}

/// Everything visible as Markdown.
pub fn whole(page: &Page) -> String {
    page.text_of(0, 1 << 24)
}

/// Every passage that holds the query, as plain text.
pub fn find(page: &Page, query: &str) -> Vec<String> {
    let query = query.to_lowercase();
    whole(page).split_inclusive(". ").filter(|it| it.to_lowercase().contains(&query)).map(String::from).collect()
}
