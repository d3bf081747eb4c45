//! `--stat` and its kin.

use crate::color::{GREEN, Palette, RED};
use crate::counted;

pub enum Amount {
    /// Added, then removed.
    Lines(usize, usize),
    /// The sizes before and after, unless the contents are the same.
    Binary(Option<[usize; 2]>),
    Private,
    Unmerged,
}

pub struct Row {
    pub label: String,
    pub amount: Amount,
}

impl Row {
    fn lines(&self) -> (usize, usize) {
        if let Amount::Lines(added, removed) = self.amount { (added, removed) } else { (0, 0) }
    }

    fn words(&self, palette: Palette) -> Option<String> {
        Some(match self.amount {
            Amount::Lines(..) => return None,
            Amount::Binary(None) => "Bin".into(),
            Amount::Binary(Some([old, new])) => {
                format!(
                    "Bin {} -> {} bytes",
                    palette.paint(RED, &old.to_string()),
                    palette.paint(GREEN, &new.to_string())
                )
            }
            Amount::Private => "Private".into(),
            Amount::Unmerged => "Unmerged".into(),
        })
    }

    pub fn numbers(&self) -> String {
        match self.amount {
            Amount::Binary(_) | Amount::Private => "-\t-\t".into(),
            _ => format!("{}\t{}\t", self.lines().0, self.lines().1),
        }
    }
}

pub fn totals(rows: &[Row]) -> String {
    let files = rows.iter().filter(|row| !matches!(row.amount, Amount::Unmerged)).count();
    let (added, removed) = rows.iter().map(Row::lines).fold((0, 0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
    let mut parts = vec![format!("{} changed", counted(files, "file"))];
    if files > 0 {
        parts.extend((added > 0 || removed == 0).then(|| counted(added, "insertion") + "(+)"));
        parts.extend((removed > 0 || added == 0).then(|| counted(removed, "deletion") + "(-)"));
    }
    format!(" {}\n", parts.join(", "))
}

/// The path, or for a rename such as `src/{a.rs => b.rs}`.
pub fn label(old: &str, new: &str) -> String {
    fn through_shared_slash(pairs: impl Iterator<Item = (u8, u8)>) -> usize {
        pairs
            .take_while(|(a, b)| a == b)
            .enumerate()
            .filter(|(_, (a, _))| *a == b'/')
            .last()
            .map_or(0, |(at, _)| at + 1)
    }
    let start = through_shared_slash(old.bytes().zip(new.bytes()));
    let end = through_shared_slash(
        old.bytes().skip(start.saturating_sub(1)).rev().zip(new.bytes().skip(start.saturating_sub(1)).rev()),
    );
    let [was, is] = [old, new].map(|path| path.get(start..path.len() - end).unwrap_or_default());
    match start + end {
        _ if old == new => new.into(),
        _ if old.starts_with('"') || new.starts_with('"') => format!("{old} => {new}"),
        0 => format!("{old} => {new}"),
        _ => format!("{}{{{was} => {is}}}{}", &old[..start], &old[old.len() - end..]),
    }
}

pub fn chart(rows: &[Row], width: usize, most_for_names: usize, palette: Palette) -> String {
    let most = rows.iter().map(|row| row.lines().0 + row.lines().1).max().unwrap_or(0);
    let has_binary = rows.iter().any(|row| matches!(row.amount, Amount::Binary(_)));
    let digits = most.to_string().len().max(if has_binary { 3 } else { 0 });
    let widest_words = rows.iter().filter_map(|row| Some(row.words(Palette::default())?.len())).max().unwrap_or(0);
    let mut names = rows.iter().map(|row| row.label.chars().count()).max().unwrap_or(0).min(most_for_names);
    let mut bars = most.max(widest_words.saturating_sub(4));
    let width = width.max(digits + 22);
    let room = width - digits - 6;
    if names + bars > room {
        names = names.min(room - bars.min((width * 3 / 8).saturating_sub(digits + 6).max(6)));
        bars = room - names;
    }
    let scale = |lines: usize| if lines == 0 || bars > most { lines } else { 1 + lines * (bars - 1) / most };
    let line = |row: &Row| {
        let ((added, removed), length) = (row.lines(), row.label.chars().count());
        let tail: String = row.label.chars().skip((length + 3).saturating_sub(names)).collect();
        let name = if length > names { &format!("...{}", &tail[tail.find('/').unwrap_or(0)..]) } else { &row.label };
        let total = scale(added + removed).max(if added > 0 && removed > 0 { 2 } else { 0 });
        let plus = if added < removed { scale(added) } else { total - scale(removed) };
        let signs = palette.paint_any(GREEN, &"+".repeat(plus)) + &palette.paint_any(RED, &"-".repeat(total - plus));
        let figures = match row.words(palette) {
            Some(words) => words.replacen("Bin", &format!("{:>digits$}", "Bin"), 1),
            None => format!("{:digits$} {signs}", added + removed),
        };
        format!(" {name:names$} | {}\n", figures.trim_end())
    };
    rows.iter().map(line).collect()
}
