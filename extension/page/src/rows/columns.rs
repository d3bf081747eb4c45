//! Turns named columns of cells into a header and rows of text.

use std::collections::{HashMap, HashSet};

use crate::text::is_in_page;
use crate::text::spans::{Span, TICKED, UNTICKED, plain};
use crate::text::survey::Kind;
use crate::{Id, Page};

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    pub address: Option<String>,
}

pub struct Column {
    /// Empty if the page gives none.
    pub name: String,
    /// One for each row.
    pub cells: Vec<Cell>,
}

impl Cell {
    /// An image's description counts only where there is nothing else, as with a status icon.
    pub fn of(page: &Page, spans: &[Span]) -> Cell {
        let words = plain(spans.iter().filter(|span| span.image.is_none()));
        let has_tick = spans.iter().any(|span| span.style.kind == Kind::Added);
        let text = match words.as_str() {
            "" => plain(spans),
            TICKED if has_tick => "yes".into(),
            UNTICKED if has_tick => "no".into(),
            _ => words,
        };
        let mut links = spans.iter().filter(|span| !span.is_blank()).filter_map(|span| span.style.link);
        Cell { text, address: links.find_map(|link| address(page, link)) }
    }

    /// For several values in one cell.
    pub fn add(&mut self, other: Cell) {
        if !self.text.is_empty() && !other.text.is_empty() {
            self.text += "; ";
        }
        self.text += &other.text;
        self.address = self.address.take().or(other.address);
    }

    pub fn text(text: &str) -> Cell {
        Cell { text: text.into(), address: None }
    }
}

/// Where a link leads, if that is another page or a file.
pub fn address(page: &Page, link: Id) -> Option<String> {
    let is_to_web = |address: &String| address.starts_with("http:") || address.starts_with("https:");
    page.address(link, "href").filter(|address| is_to_web(address) && !is_in_page(page, link))
}

/// The columns of addresses come last, so the others keep their places on a page that has none.
pub fn assemble(columns: Vec<Column>) -> (Vec<String>, Vec<Vec<String>>) {
    let height = columns.first().map_or(0, |column| column.cells.len());
    let (mut texts, mut links) = (Vec::new(), Vec::new());
    let mut names = Names::default();
    for (index, Column { name, cells }) in columns.into_iter().enumerate() {
        let is_named = !name.is_empty();
        let name = names.unique(if is_named { name } else { format!("column {}", index + 1) });
        let (text, addresses): (Vec<_>, Vec<_>) =
            cells.into_iter().map(|cell| (cell.text, cell.address.unwrap_or_default())).unzip();
        if addresses.iter().filter(|address| !address.is_empty()).count() * 2 > height {
            links.push((format!("{name} link"), addresses));
        }
        if is_named || text.iter().any(|text| !text.is_empty()) {
            texts.push((name, text));
        }
    }
    texts.extend(links.into_iter().map(|(name, addresses)| (names.unique(name), addresses)));
    let mut rows = vec![Vec::with_capacity(texts.len()); height];
    let mut header = Vec::new();
    for (name, cells) in texts {
        header.push(name);
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    (header, rows)
}

/// Spreadsheets and SQL ignore case, so names must differ by more than that.
#[derive(Default)]
struct Names {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Names {
    fn unique(&mut self, name: String) -> String {
        let mut unique = name.clone();
        while !self.taken.insert(unique.to_lowercase()) {
            let count = self.repeats.entry(name.to_lowercase()).or_insert(1);
            *count += 1;
            unique = format!("{name} {count}");
        }
        unique
    }
}
