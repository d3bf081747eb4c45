//! Reads GNU's basic and extended syntax, and their relatives in awk and find.

use super::translation::Translation;
use super::{Syntax, bracket};

const MAX_REPEATS: u32 = 32_767;
const NOTHING_TO_REPEAT: &str = "Invalid preceding regular expression";
const BAD_INTERVAL: &str = r"Invalid content of \{\}";

struct Parser<'a> {
    rest: &'a [char],
    out: &'a mut Translation,
    syntax: Syntax,
    /// Where the piece that an operator would repeat starts in the source.
    piece: Option<usize>,
    is_repeated: bool,
    starts_branch: bool,
    /// The start and the number of each group that is open.
    open: Vec<(usize, usize)>,
    groups_before: usize,
}

pub fn translate(pattern: &[char], out: &mut Translation) -> Result<(), String> {
    let (syntax, groups_before) = (out.dialect.syntax, out.groups);
    let mut parser = Parser {
        rest: pattern,
        out,
        syntax,
        piece: None,
        is_repeated: false,
        starts_branch: true,
        open: Vec::new(),
        groups_before,
    };
    while let Some(c) = take(&mut parser.rest) {
        parser.token(c)?;
    }
    if parser.open.is_empty() { Ok(()) } else { Err(r"Unmatched ( or \(".into()) }
}

pub fn take(rest: &mut &[char]) -> Option<char> {
    rest.split_off_first().copied()
}

/// Up to `most` digits, if there are any.
pub fn take_number(rest: &mut &[char], radix: u32, most: usize) -> Option<u32> {
    let (digits, after) = rest.split_at(rest.iter().take(most).take_while(|c| c.is_digit(radix)).count());
    *rest = after;
    digits.iter().filter_map(|c| c.to_digit(radix)).reduce(|sum, digit| sum.saturating_mul(radix).saturating_add(digit))
}

/// What follows a backslash in awk, if it is an escape of strings.
pub fn take_awk_escape(rest: &mut &[char], out: &Translation) -> Option<char> {
    if let Some(code) = take_number(rest, 8, 3) {
        return Some(out.char_of_byte(code as u8));
    }
    let c = match *rest {
        ['x', digit, ..] if digit.is_ascii_hexdigit() => {
            take(rest);
            return take_number(rest, 16, 2).map(|code| out.char_of_byte(code as u8));
        }
        [letter, ..] => "\x07\x08\x0c\n\r\t\x0b".chars().nth("abfnrtv".find(*letter)?),
        [] => None,
    };
    take(rest);
    c
}

impl Parser<'_> {
    fn is_basic(&self) -> bool {
        matches!(self.syntax, Syntax::Basic | Syntax::Emacs)
    }

    fn token(&mut self, c: char) -> Result<(), String> {
        let starts_branch = std::mem::take(&mut self.starts_branch);
        let is_escaped = c == '\\';
        if is_escaped
            && self.syntax == Syntax::Awk
            && let Some(c) = take_awk_escape(&mut self.rest, self.out)
        {
            self.literal(c);
            return Ok(());
        }
        let c = if is_escaped { take(&mut self.rest).ok_or("Trailing backslash")? } else { c };
        let is_operator = match c {
            '+' | '?' => is_escaped == (self.syntax == Syntax::Basic),
            '{' if self.syntax == Syntax::Emacs => false,
            '(' | ')' | '|' | '{' => is_escaped == self.is_basic(),
            '^' => !is_escaped && (starts_branch || !self.is_basic()),
            '$' => !is_escaped && (!self.is_basic() || matches!(self.rest, [] | ['\\', ')' | '|', ..])),
            '*' | '.' | '[' => !is_escaped,
            _ => is_escaped,
        };
        match c {
            _ if !is_operator => self.literal(c),
            '(' => {
                self.out.groups += 1;
                self.open.push((self.out.source.len(), self.out.groups));
                self.start_branch("(");
            }
            ')' => self.close()?,
            '|' => self.start_branch("|"),
            '*' | '+' | '?' => self.repeat(c, c.encode_utf8(&mut [0; 4]))?,
            '{' => self.interval()?,
            '[' => {
                self.start_piece("");
                bracket::translate(&mut self.rest, self.out)?;
            }
            '.' if self.out.dialect.is_multiline => self.start_piece("."),
            '.' => self.start_piece("(?s:.)"),
            'w' | 'W' => self.start_piece(&format!(r"\{c}")),
            's' | 'S' => {
                let spaces = bracket::class("space", self.out.dialect.is_bytes)?;
                self.start_piece(&format!("[{}{spaces}]", if c == 'S' { "^" } else { "" }));
            }
            '^' => self.anchor("^"),
            '$' => self.anchor("$"),
            '<' | '>' | 'b' | 'B' => self.anchor(&format!(r"\{c}")),
            'y' if self.syntax == Syntax::Awk => self.anchor(r"\b"),
            '`' => self.anchor(r"\A"),
            '\'' => self.anchor(r"\z"),
            '1'..='9' if self.syntax != Syntax::Awk => self.back_reference(c as usize - '0' as usize)?,
            _ => self.literal(c),
        }
        Ok(())
    }

    fn start_branch(&mut self, source: &str) {
        self.out.push(source);
        (self.piece, self.starts_branch) = (None, true);
    }

    fn start_piece(&mut self, source: &str) {
        (self.piece, self.is_repeated) = (Some(self.out.source.len()), false);
        self.out.push(source);
    }

    fn literal(&mut self, c: char) {
        self.start_piece("");
        self.out.literal(c);
    }

    fn anchor(&mut self, source: &str) {
        self.start_piece(source);
        if self.syntax != Syntax::Egrep {
            self.piece = None;
        }
    }

    fn close(&mut self) -> Result<(), String> {
        match self.open.pop() {
            Some((start, _)) => {
                self.out.push(")");
                (self.piece, self.is_repeated) = (Some(start), false);
            }
            None if self.is_basic() || self.syntax == Syntax::Extended && self.out.dialect.is_strict => {
                return Err(r"Unmatched ) or \)".into());
            }
            None => self.literal(')'),
        }
        Ok(())
    }

    fn back_reference(&mut self, number: usize) -> Result<(), String> {
        let group = self.groups_before + number;
        if group > self.out.groups || self.open.iter().any(|(_, open)| *open == group) {
            return Err("Invalid back reference".into());
        }
        self.out.backtracks = true;
        self.start_piece(&format!(r"(?:\{group})"));
        Ok(())
    }

    fn repeat(&mut self, written: char, operator: &str) -> Result<(), String> {
        match (self.piece, self.syntax) {
            (Some(start), _) => {
                // Side by side, two operators would be read as one that is lazy.
                if std::mem::replace(&mut self.is_repeated, true) {
                    self.out.source.insert_str(start, "(?:");
                    self.out.push(")");
                }
                self.out.push(operator);
            }
            (None, Syntax::Extended) => return Err(NOTHING_TO_REPEAT.into()),
            (None, Syntax::Egrep) => {}
            (None, _) => self.literal(written),
        }
        Ok(())
    }

    fn interval(&mut self) -> Result<(), String> {
        if self.piece.is_none() && self.syntax != Syntax::Egrep {
            return self.repeat('{', "");
        }
        let mut rest = self.rest;
        let least = take_number(&mut rest, 10, usize::MAX);
        let has_comma = rest.first() == Some(&',');
        let most = if has_comma { take(&mut rest).and_then(|_| take_number(&mut rest, 10, usize::MAX)) } else { least };
        let closer: &[char] = if self.is_basic() { &['\\', '}'] } else { &['}'] };
        let Some(after) = rest.strip_prefix(closer).filter(|_| has_comma || least.is_some()) else {
            return match self.syntax {
                Syntax::Egrep | Syntax::Awk => {
                    self.literal('{');
                    Ok(())
                }
                _ if rest.windows(closer.len()).any(|window| window == closer) => Err(BAD_INTERVAL.into()),
                _ => Err(r"Unmatched \{".into()),
            };
        };
        self.rest = after;
        let least = least.unwrap_or(0);
        match most {
            Some(most) if most < least => Err(BAD_INTERVAL.into()),
            _ if most.unwrap_or(least) > MAX_REPEATS => Err("Regular expression too big".into()),
            Some(most) => self.repeat('{', &format!("{{{least},{most}}}")),
            None => self.repeat('{', &format!("{{{least},}}")),
        }
    }
}
