//! The lines of a patch, and the whitespace errors in them.

use deskhand_shell_diffs::edits::{Hunk, Line, unified_range, without_end};
use deskhand_shell_kit::text::decode;

use super::Differ;
use super::functions::{self, is_landmark};
use super::report::Texts;
use super::settings::Words;
use crate::color::{CYAN, GREEN, ON_RED, PLAIN, RED, RESET};

/// Where the blank lines at the end of the new text start, if there are more of them than there were.
fn new_blank_end(texts: &Texts) -> Option<usize> {
    let blanks = |lines: &[Line]| lines.iter().skip(1).rev().take_while(|line| line.trim_ascii().is_empty()).count();
    (blanks(&texts.new) > blanks(&texts.old)).then(|| texts.new.len() - blanks(&texts.new))
}

/// The indent through its last tab, the rest, and the trailing whitespace.
fn parts(line: &str) -> [&str; 3] {
    let body = line.trim_ascii_end();
    let indent = &body[..body.len() - body.trim_start_matches([' ', '\t']).len()];
    let tabs_end = indent.rfind('\t').map_or(0, |tab| tab + 1);
    [&body[..tabs_end], &body[tabs_end..], &line[body.len()..]]
}

fn is_conflict_marker(line: &[u8]) -> bool {
    line.len() > 7
        && b"<=>|".contains(&line[0])
        && line[..7].iter().all(|byte| *byte == line[0])
        && line[7].is_ascii_whitespace()
}

impl Differ<'_> {
    pub fn hunks(&self, texts: &Texts) -> String {
        let (Texts { old, new, edits }, blank_end) = (texts, new_blank_end(texts));
        let (mut out, mut function, mut searched) = (String::new(), None, 0);
        let hunks = if self.options.has("W") {
            functions::whole(texts, self.context)
        } else {
            let groups = edits.chunk_by(|a, b| b.old.start - a.old.end <= 2 * self.context);
            groups.map(|group| Hunk::around(group, self.context, (old.len(), new.len()))).collect()
        };
        for hunk in hunks {
            function =
                old[searched.min(hunk.old.start)..hunk.old.start].iter().rfind(|line| is_landmark(line)).or(function);
            searched = hunk.old.start;
            let ranges = format!("@@ -{} +{} @@", unified_range(&hunk.old), unified_range(&hunk.new));
            out += &self.palette.paint(CYAN, &ranges);
            if let Some(name) =
                function.and_then(|line| line[..line.len().min(80)].trim_ascii_end().utf8_chunks().next())
            {
                out += &format!(" {}", self.palette.paint(PLAIN, ""));
                out += &self.palette.paint(PLAIN, name.valid());
            }
            out.push('\n');
            let mut at = hunk.new.start;
            for edit in hunk.edits {
                out.extend(new[at..edit.new.start].iter().map(|line| self.context_line(line)));
                at = edit.new.end;
                if let Some(style) = self.words {
                    out += &self.changed_words(style, &old[edit.old.clone()], &new[edit.new.clone()]);
                    continue;
                }
                for line in &old[edit.old.clone()] {
                    out += &self.ended(self.signed(RED, "-", line), line);
                }
                for number in edit.new.clone() {
                    let painted = match blank_end {
                        Some(start) if number >= start => self.signed(ON_RED, "+", new[number]),
                        _ => self.added(new[number]),
                    };
                    out += &self.ended(painted, new[number]);
                }
            }
            out.extend(new[at..hunk.new.end].iter().map(|line| self.context_line(line)));
        }
        out
    }

    /// A carriage return stays outside the colour.
    pub fn signed(&self, color: &str, sign: &str, line: Line) -> String {
        let line = decode(without_end(line));
        let body = line.strip_suffix('\r').unwrap_or(&line);
        self.palette.paint_any(color, &format!("{sign}{body}")) + &line[body.len()..] + "\n"
    }

    fn context_line(&self, line: Line) -> String {
        match self.words {
            None => self.ended(self.signed(PLAIN, " ", line), line),
            Some(Words::Porcelain) => self.signed(PLAIN, " ", line) + "~\n",
            Some(_) => self.signed(PLAIN, "", line),
        }
    }

    fn ended(&self, printed: String, line: Line) -> String {
        match line.ends_with(b"\n") {
            true => printed,
            false => printed + &self.palette.paint(PLAIN, "\\ No newline at end of file") + "\n",
        }
    }

    fn added(&self, line: Line) -> String {
        let line = decode(without_end(line));
        if !self.palette.is_on {
            return format!("+{line}\n");
        }
        let [indent, body, trailing] = parts(&line);
        let mut out = self.palette.paint(GREEN, "+");
        for spaces in indent.split_terminator('\t') {
            out += &if spaces.is_empty() { "\t".into() } else { format!("\x1b[{ON_RED}m{spaces}{RESET}\t") };
        }
        out + &self.palette.paint_any(GREEN, body) + &self.palette.paint_any(ON_RED, trailing) + "\n"
    }

    pub fn check(&self, path: &str, texts: &Texts) -> String {
        let mut out = String::new();
        for at in texts.edits.iter().flat_map(|edit| edit.new.clone()) {
            let line = decode(without_end(texts.new[at]));
            if is_conflict_marker(texts.new[at]) {
                out += &format!("{path}:{}: leftover conflict marker\n", at + 1);
            }
            let [indent, _, trailing] = parts(&line);
            let faults =
                [(!trailing.is_empty(), "trailing whitespace"), (indent.contains(' '), "space before tab in indent")];
            let faults: Vec<_> = faults.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)).collect();
            if !faults.is_empty() {
                out += &format!("{path}:{}: {}.\n{}", at + 1, faults.join(", "), self.added(texts.new[at]));
            }
        }
        out.extend(new_blank_end(texts).map(|at| format!("{path}:{}: new blank line at EOF.\n", at + 1)));
        out
    }
}
