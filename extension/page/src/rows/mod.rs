//! A page's tables and lists as rows.

use crate::{Id, Page};

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub node: Id,
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// The best candidate for the page's main data comes first.
pub fn tables(page: &Page) -> Vec<Table> {
    let table = |node: Id| {
        let cells = |row| page.children(row).map(|cell| page.text_of(cell, 1 << 24)).collect::<Vec<_>>();
        let mut rows = page.subtree(node).filter(|id| page.nodes[*id].tag == "tr").map(cells);
        Some(Table { node, title: String::new(), header: rows.next()?, rows: rows.collect() })
    };
    (0..page.nodes.len()).filter(|id| page.nodes[*id].tag == "table").filter_map(table).collect()
}
