//! One page of a long text, with a note that says how to get the next.

use crate::output::MAX_OUTPUT;

/// Leaves room for the tags and the note, so that a page is never cut again.
const PAGE_BYTES: usize = MAX_OUTPUT - 4_000;

pub struct Page {
    pub text: String,
    pub note: Option<String>,
}

/// `line` and `column` count from 1.
pub fn cut(text: &str, line: usize, column: usize, limit: Option<usize>) -> Result<Page, String> {
    let (first, total) = (line.max(1), text.lines().count());
    if first > total.max(1) {
        return Err(format!("There are only {total} lines."));
    }
    let mut page = String::new();
    let mut last = first - 1;
    for line in text.lines().skip(first - 1).take(limit.filter(|limit| *limit > 0).unwrap_or(usize::MAX)) {
        let skipped = if last < first { column.max(1) - 1 } else { 0 };
        let line = line.char_indices().nth(skipped).map_or("", |(start, _)| &line[start..]);
        if page.len() + line.len() > PAGE_BYTES {
            if last >= first {
                break;
            }
            let part = &line[..line.floor_char_boundary(PAGE_BYTES)];
            let next = skipped + part.chars().count() + 1;
            return Ok(Page {
                text: part.into(),
                note: Some(format!("[Line {first} goes on. Continue with line={first}, column={next}.]")),
            });
        }
        page.extend([line, "\n"]);
        last += 1;
    }
    let note = match (first, last < total) {
        (_, true) => Some(format!("[Lines {first} to {last} of {total}. Continue with line={}.]", last + 1)),
        (1, false) => None,
        (_, false) => Some(format!("[Lines {first} to {last} of {total}.]")),
    };
    Ok(Page { text: page, note })
}

#[cfg(test)]
mod tests {
    use super::cut;

    #[test]
    fn following_the_notes_gives_the_whole_text() {
        let text = format!("{}{}\nend\n", "a short line\n".repeat(4000), "长".repeat(30_000));
        let (mut whole, mut line, mut column, mut pages) = (String::new(), 1, 1, 0);
        loop {
            let page = cut(&text, line, column, None).unwrap();
            whole += &page.text;
            pages += 1;
            let note = page.note.unwrap();
            let number = |name: &str| {
                note.split_once(name).map(|(_, rest)| rest.split([',', '.']).next().unwrap().parse().unwrap())
            };
            let Some(next) = number("line=") else { break };
            (line, column) = (next, number("column=").unwrap_or(1));
        }
        assert!(whole == text && pages > 5, "{pages} pages");
    }

    #[test]
    fn a_line_past_the_end_is_an_error() {
        assert_eq!(cut("a\nb\n", 3, 1, None).err().unwrap(), "There are only 2 lines.");
    }
}
