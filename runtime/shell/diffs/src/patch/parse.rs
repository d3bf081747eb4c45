//! Finds the patches in a text. Whatever lies between them is passed over.

use deskhand_shell_kit::text;

use super::hunk::{Hunk, Mark};
use crate::edits::{Line, without_end};
use crate::quoting;

/// No file that can be held has more lines, so sums of line numbers cannot overflow.
const MAX_LINE_NUMBER: usize = 1 << 29;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Format {
    #[default]
    Unified,
    Context,
    Normal,
}

#[derive(Clone, Default)]
pub struct Header {
    /// `None` for `/dev/null`.
    pub name: Option<String>,
    /// What follows the name, usually a time.
    pub stamp: String,
    pub is_absent: bool,
    pub mode: Option<u32>,
}

#[derive(Default)]
pub struct Patch<'a> {
    pub format: Format,
    pub sides: [Header; 2],
    pub index_name: Option<String>,
    pub is_git: bool,
    pub is_rename: bool,
    pub is_copy: bool,
    pub is_binary: bool,
    /// Whether the patch itself has CRLF line ends, as opposed to the file that it is for.
    pub has_returns: bool,
    pub preamble: &'a [Line<'a>],
    pub first_line: usize,
    pub hunks: Vec<Hunk<'a>>,
    /// Why the hunk after the last of `hunks` could not be read.
    pub fault: Option<String>,
}

pub struct Parser<'a> {
    lines: &'a [Line<'a>],
    at: usize,
}

impl<'a> Parser<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        Self { lines, at: 0 }
    }

    fn peek(&self, ahead: usize) -> Line<'a> {
        self.lines.get(self.at + ahead).copied().unwrap_or_default()
    }

    fn format_here(&self) -> Option<Format> {
        let (line, next) = (self.peek(0), self.peek(1));
        if line.starts_with(b"@@ -") {
            Some(Format::Unified)
        } else if line.starts_with(b"********") && next.starts_with(b"*** ") {
            Some(Format::Context)
        } else {
            (normal_command(line).is_some() && (next.starts_with(b"<") || next.starts_with(b">")))
                .then_some(Format::Normal)
        }
    }

    pub fn next_patch(&mut self) -> Option<Patch<'a>> {
        let (start, mut patch, mut has_stars, mut has_git_change) = (self.at, Patch::default(), false, false);
        while self.at < self.lines.len() && self.format_here().is_none() {
            let whole = text::decode(self.peek(0));
            let line = whole.trim_end_matches(['\r', '\n']);
            let mode = |prefix: &str| line.strip_prefix(prefix).and_then(|mode| u32::from_str_radix(mode, 8).ok());
            if let Some(names) = line.strip_prefix("diff --git ") {
                if has_git_change {
                    break;
                }
                patch = Patch { is_git: true, ..Patch::default() };
                [patch.sides[0].name, patch.sides[1].name] = git_names(names);
            } else if let Some((mark @ ("***" | "---" | "+++"), rest)) = line.split_once(' ') {
                let side = &mut patch.sides[usize::from(mark == "+++" || (mark == "---" && has_stars))];
                *side = Header { mode: side.mode, ..header(rest) };
                has_stars = mark == "***";
                patch.has_returns = whole.ends_with("\r\n");
            } else if let Some(name) = line.strip_prefix("Index:") {
                patch.index_name = Some(name.trim().into());
            } else if patch.is_git {
                for (side, change, existence) in
                    [(0, "old mode ", "deleted file mode "), (1, "new mode ", "new file mode ")]
                {
                    patch.sides[side].mode = mode(change).or(mode(existence)).or(patch.sides[side].mode);
                    patch.sides[1 - side].is_absent |= line.starts_with(existence);
                }
                patch.is_rename |= line.starts_with("rename from ");
                patch.is_copy |= line.starts_with("copy from ");
                patch.is_binary |= line == "GIT binary patch" || line.starts_with("Binary files ");
                has_git_change = patch.is_rename
                    || patch.is_copy
                    || patch.is_binary
                    || patch.sides.iter().any(|side| side.mode.is_some());
            }
            self.at += 1;
        }
        (patch.preamble, patch.first_line) = (&self.lines[start..self.at], self.at + 1);
        let Some(format) = self.format_here() else { return has_git_change.then_some(patch) };
        patch.format = format;
        while self.format_here() == Some(format) && patch.fault.is_none() {
            let hunk = match format {
                Format::Unified => self.unified(),
                Format::Context => self.context(),
                Format::Normal => self.normal(),
            };
            match hunk {
                Some(hunk) => patch.hunks.push(hunk),
                None => {
                    let line = text::decode(self.peek(0));
                    let number = self.lines.len().min(self.at + 1);
                    patch.fault = Some(format!(
                        "malformed patch at line {number}: {}",
                        if line.is_empty() { " \n" } else { &line }
                    ));
                }
            }
        }
        for (side, header) in patch.sides.iter_mut().enumerate() {
            header.is_absent &= patch.hunks.first().is_none_or(|hunk| hunk.side(side).next().is_none());
        }
        Some(patch)
    }

    /// Takes a line without its mark, and without its end if the next line says that it has none.
    fn take(&mut self, mark_length: usize) -> Line<'a> {
        let line = self.peek(0);
        let line = &line[mark_length.min(without_end(line).len())..];
        let lacks_end = self.peek(1).starts_with(b"\\");
        self.at += 1 + usize::from(lacks_end);
        if lacks_end { without_end(line) } else { line }
    }

    fn unified(&mut self) -> Option<Hunk<'a>> {
        let line = &self.peek(0)[4..];
        let end = memchr::memchr(b'@', line)?;
        let (old, new) = str::from_utf8(&line[..end]).ok()?.split_once('+')?;
        let ranges = [numbers(old)?, numbers(new)?];
        let mut left = ranges.map(|(_, count)| count.unwrap_or(1));
        let starts = [0, 1].map(|side| ranges[side].0.saturating_sub(usize::from(left[side] > 0)));
        let function = line.get(end + 2..).unwrap_or_default().trim_ascii_end();
        let mut hunk = Hunk { starts, lines: Vec::new(), function };
        self.at += 1;
        while left != [0, 0] {
            let (mark, length) = match self.peek(0) {
                // Editors and mailers drop blank lines from the end, and the space before a blank line or a tab.
                [] if left[1] <= 3 => (Mark::Kept, 0),
                [b'\n' | b'\t', ..] | b"\r\n" => (Mark::Kept, 0),
                [b' ', ..] => (Mark::Kept, 1),
                [b'-', ..] => (Mark::Removed, 1),
                [b'+', ..] => (Mark::Added, 1),
                _ => return None,
            };
            left = [
                left[0].checked_sub((mark != Mark::Added).into())?,
                left[1].checked_sub((mark != Mark::Removed).into())?,
            ];
            hunk.lines.push((mark, if self.peek(0).is_empty() { b"\n" } else { self.take(length) }));
        }
        if hunk.lines.iter().all(|(mark, _)| *mark == Mark::Kept) {
            self.at -= 1;
            return None;
        }
        Some(hunk)
    }

    fn context(&mut self) -> Option<Hunk<'a>> {
        let mut hunk =
            Hunk { function: self.peek(0).get(15..).unwrap_or_default().trim_ascii_end(), ..Hunk::default() };
        self.at += 1;
        let mut halves = [Vec::new(), Vec::new()];
        for (side, (rule, own)) in [('*', b'-'), ('-', b'+')].into_iter().enumerate() {
            let (first, last) = numbers(str::from_utf8(self.peek(0)).ok()?.trim_end().trim_matches(rule))?;
            let count = (last.unwrap_or(first) + 1).checked_sub(first.max(1))?;
            hunk.starts[side] = first;
            self.at += 1;
            while halves[side].len() < count {
                match self.peek(0) {
                    [mark, b' ' | b'\t' | b'\n', ..] if [own, b'!', b' '].contains(mark) => {
                        halves[side].push((*mark, self.take(2)))
                    }
                    b"\n" if !halves[side].is_empty() || side == 0 => halves[side].push((b' ', self.take(0))),
                    _ if halves[side].is_empty() => break,
                    _ => return None,
                }
            }
        }
        let [mut old, mut new] = halves.map(|half| half.into_iter().peekable());
        while old.peek().is_some() || new.peek().is_some() {
            hunk.lines.push(if let Some((_, line)) = old.next_if(|(mark, _)| *mark != b' ') {
                (Mark::Removed, line)
            } else if let Some((_, line)) = new.next_if(|(mark, _)| *mark != b' ') {
                (Mark::Added, line)
            } else {
                (Mark::Kept, old.next().or(new.next())?.1)
            });
        }
        hunk.starts = [0, 1].map(|side| hunk.starts[side].saturating_sub(hunk.side(side).take(1).count()));
        Some(hunk)
    }

    fn normal(&mut self) -> Option<Hunk<'a>> {
        let (letter, ranges) = normal_command(self.peek(0))?;
        let mut hunk = Hunk::default();
        self.at += 1;
        for (side, lacking, sign, mark) in [(0, 'a', b"<", Mark::Removed), (1, 'd', b">", Mark::Added)] {
            let (first, last) = ranges[side];
            hunk.starts[side] = if letter == lacking { first } else { first.checked_sub(1)? };
            self.at += usize::from(side == 1 && letter == 'c' && self.peek(0).starts_with(b"---"));
            for _ in hunk.starts[side]..last.unwrap_or(first) {
                self.peek(0).strip_prefix(sign)?;
                hunk.lines.push((mark, self.take(2)));
            }
        }
        Some(hunk)
    }
}

type Numbers = (usize, Option<usize>);

fn numbers(range: &str) -> Option<Numbers> {
    let number = |digits: &str| digits.trim().parse().ok().filter(|number| *number <= MAX_LINE_NUMBER);
    match range.split_once(',') {
        Some((first, second)) => Some((number(first)?, Some(number(second)?))),
        None => Some((number(range)?, None)),
    }
}

fn normal_command(line: Line) -> Option<(char, [Numbers; 2])> {
    line.first().filter(|first| first.is_ascii_digit())?;
    let line = str::from_utf8(line).ok()?;
    let at = line.find(['a', 'c', 'd'])?;
    Some((line[at..].chars().next()?, [numbers(&line[..at])?, numbers(&line[at + 1..])?]))
}

fn header(line: &str) -> Header {
    let line = line.trim_start();
    let (name, stamp) = quoting::unquote(line).unwrap_or_else(|| {
        let (name, stamp) = line.split_at(line.find('\t').or(line.find(' ')).unwrap_or(line.len()));
        (name.trim_end().into(), stamp)
    });
    let is_at_epoch = ["1970-01-01 ", "1969-12-31 "].iter().any(|day| stamp.trim_start().starts_with(day))
        || stamp.ends_with(":00 1970");
    let name = (name != "/dev/null").then_some(name);
    Header { is_absent: name.is_none() || is_at_epoch, name, stamp: stamp.into(), mode: None }
}

fn git_names(names: &str) -> [Option<String>; 2] {
    let split = || {
        names.find(" \"").or(names.find(" b/")).or(names.find(' ')).map(|at| (names[..at].to_string(), &names[at..]))
    };
    let Some((old, new)) = quoting::unquote(names).or_else(split) else { return [None, None] };
    [Some(old), Some(quoting::unquote(new.trim_start()).map_or(new.trim_start().into(), |(name, _)| name))]
}

#[cfg(test)]
mod tests {
    use super::Parser;
    use crate::edits::lines;
    use crate::patch::hunk::Target;

    #[test]
    fn a_jumble_of_patch_lines_is_read_to_its_end_and_placed_within_the_file() {
        let pool = lines(
            b"@@ -1,2 +1 @@\n@@ -0,0 +1 @@\n@@ -9999999999 +1 @@\n@@ -@\n a\n-a\n+b\n\\ x\n\n***************\n*** 1,2 ****\n\
              --- 1 ----\n! a\n  a\n- a\n+ b\n1c1\n0a1\n2,1d0\n< a\n> b\n---\ndiff --git a/f b/f\nrename from f\n--- \"\\9\n",
        );
        let target = Target { lines: lines(b"a\na\na\n"), settled: 0, offset: 0, ignores_blanks: true };
        let (mut random, mut placed) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..20_000 {
            let text: Vec<_> = (0..12).map(|_| pool[random.usize(..pool.len())]).collect();
            let mut parser = Parser::new(&text);
            let patches: Vec<_> = std::iter::from_fn(|| parser.next_patch()).take(40).collect();
            for hunk in patches.iter().flat_map(|patch| &patch.hunks) {
                hunk.reversed().write_reject(&mut Vec::new(), -3, false);
                placed += hunk.locate(&target, 1).inspect(|at| assert!(*at <= 3)).iter().count();
            }
        }
        assert!(placed > 100);
    }
}
