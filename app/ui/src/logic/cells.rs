//! Workbooks and documents are compared as Markdown. This finds the cells of their tables again.

use deskhand_protocol::DiffLine;

use super::paths;

/// Text in pieces. `true` marks the words that changed.
pub type Spans = Vec<(bool, String)>;

pub fn is_compared_as_markdown(path: &str) -> bool {
    ["xlsx", "xlsm", "xlsb", "xls", "ods", "docx", "dotx", "pptx", "pdf"].contains(&paths::extension(path).as_str())
}

/// The whole text of a file that is new.
pub fn added_text(hunks: &[Vec<DiffLine>]) -> Option<String> {
    let text = |line: &DiffLine| line.spans.iter().map(|(_, text)| text.as_str()).collect::<String>();
    let lines = hunks.iter().flatten().map(|line| line.old.is_none().then(|| text(line)));
    Some(lines.collect::<Option<Vec<_>>>()?.join("\n"))
}

pub fn is_row(line: &DiffLine) -> bool {
    line.spans.iter().find_map(|(_, text)| text.chars().next()) == Some('|')
}

/// The cells of a row, or none for the rule under a table's head.
pub fn cells(row: &DiffLine) -> Vec<Spans> {
    let mut cells: Vec<Spans> = Vec::new();
    let mut is_escaped = false;
    let characters = row.spans.iter().flat_map(|(changed, text)| text.chars().map(|character| (*changed, character)));
    for (changed, character) in characters {
        let is_literal = std::mem::take(&mut is_escaped);
        match (character, cells.last_mut()) {
            ('|', _) if !is_literal => cells.push(Spans::new()),
            ('\\', _) if !is_literal => is_escaped = true,
            (_, Some(cell)) => match cell.last_mut() {
                Some((last_changed, text)) if *last_changed == changed => text.push(character),
                _ => cell.push((changed, character.into())),
            },
            (_, None) => {}
        }
    }
    // What follows the closing bar.
    cells.pop();
    let is_rule = |cell: &Spans| {
        let text: String = cell.iter().map(|(_, text)| text.as_str()).collect();
        text.trim().trim_matches(':') == "---"
    };
    if cells.iter().all(is_rule) { Vec::new() } else { cells }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(pieces: &[(bool, &str)]) -> Spans {
        pieces.iter().map(|(changed, text)| (*changed, text.to_string())).collect()
    }

    fn line(old: Option<usize>, pieces: &[(bool, &str)]) -> DiffLine {
        DiffLine { old, new: Some(1), spans: spans(pieces) }
    }

    #[test]
    fn a_row_splits_at_its_bars_and_keeps_its_marks() {
        let row = line(None, &[(false, r"| a\|b | "), (true, "7 | x"), (false, " |")]);
        let expected = [&[(false, " a|b ")][..], &[(false, " "), (true, "7 ")], &[(true, " x"), (false, " ")]];
        assert_eq!(cells(&row), expected.map(spans));
        assert!(cells(&line(None, &[(false, "| --- | ---: |")])).is_empty());
    }

    #[test]
    fn only_a_file_with_no_old_lines_is_new() {
        let (added, kept) = (line(None, &[(true, "a"), (false, "b")]), line(Some(1), &[(false, "c")]));
        assert_eq!(added_text(&[vec![added.clone(), added.clone()]]).as_deref(), Some("ab\nab"));
        assert_eq!(added_text(&[vec![added, kept]]), None);
    }
}
