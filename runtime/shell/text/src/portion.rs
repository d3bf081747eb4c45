//! What `head` and `tail` share: counts of lines or bytes, and the headings between files.

use deskhand_shell_kit::{Failure, Options, Process, Reader};
use memchr::{memchr_iter, memrchr_iter};

use crate::input::line_end;
use crate::words::amount;

#[derive(Clone, Copy)]
pub struct Portion {
    pub count: u64,
    /// What ends a line, or `None` to count bytes.
    pub end: Option<u8>,
    pub sign: Option<char>,
}

impl Portion {
    pub fn parse(options: &Options) -> Result<Self, Failure> {
        let option = options.last_of(&["n", "c", "#"]).unwrap_or("n");
        let text = options.value(option).unwrap_or("10").trim_start();
        let sign = text.chars().next().filter(|sign| matches!(sign, '+' | '-'));
        let what = if option == "c" { "number of bytes" } else { "number of lines" };
        let count = amount(&text[sign.map_or(0, char::len_utf8)..], what)?;
        Ok(Self { count, end: (option != "c").then(|| line_end(options)), sign })
    }

    /// Counts off the start of `bytes`, and gives the length that it took.
    pub fn take_from(&mut self, bytes: &[u8]) -> usize {
        let wanted = usize::try_from(self.count).unwrap_or(usize::MAX);
        let (taken, length) = match self.end {
            None => (wanted.min(bytes.len()), wanted.min(bytes.len())),
            Some(end) => {
                match memchr_iter(end, bytes).take(wanted).fold((0, 0), |(taken, _), at| (taken + 1, at + 1)) {
                    (taken, _) if taken < wanted => (taken, bytes.len()),
                    all => all,
                }
            }
        };
        self.count -= taken as u64;
        length
    }

    /// Where the last `count` lines or bytes begin.
    pub fn start_of_last(self, bytes: &[u8]) -> usize {
        let count = usize::try_from(self.count).unwrap_or(usize::MAX);
        match self.end {
            Some(end) if count > 0 => {
                memrchr_iter(end, &bytes[..bytes.len().saturating_sub(1)]).nth(count - 1).map_or(0, |at| at + 1)
            }
            _ => bytes.len().saturating_sub(count),
        }
    }

    /// Reads on until more is buffered than the last `count`, and gives the length of the excess.
    pub async fn excess(self, reader: &mut Reader) -> Result<Option<usize>, Failure> {
        let mut searched = 0;
        loop {
            let goes_on = reader.fill().await?;
            // Searching only when the buffer has doubled keeps a large count from taking quadratic time.
            if !goes_on || reader.buffered().len() > 2 * searched {
                searched = reader.buffered().len();
                match self.start_of_last(reader.buffered()) {
                    0 if goes_on => {}
                    0 => return Ok(None),
                    length => return Ok(Some(length)),
                }
            }
        }
    }
}

/// Rewrites an old form in first place, like `-5c` or `+2`, as options.
pub fn modern_arguments(process: &Process, allows_plus: bool) -> Process {
    let mut args = process.args.clone();
    if let Some(first) = process.args.first()
        && let Some(unsigned) = first.strip_prefix('-').or(first.strip_prefix('+').filter(|_| allows_plus))
        && unsigned.starts_with(|c: char| c.is_ascii_digit())
    {
        let letters = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = first[..first.len() - letters.len()].trim_start_matches('-');
        let (units, flags): (String, String) = letters.chars().partition(|letter| "cbkml".contains(*letter));
        let option = match &units[..] {
            "" | "l" => format!("-{flags}n{count}"),
            unit => format!("-{flags}c{count}{}", unit.trim_matches('c')),
        };
        args[0] = option;
    }
    Process { name: process.name, args, out: process.out.clone(), context: process.context.clone() }
}

pub struct Headings {
    are_shown: bool,
    is_first: bool,
}

impl Headings {
    pub fn new(options: &Options) -> Self {
        let are_shown = options.last_of(&["q", "v"]).map_or(options.operands.len() > 1, |option| option == "v");
        Self { are_shown, is_first: true }
    }

    pub async fn write(&mut self, process: &Process, path: &str) -> Result<(), Failure> {
        if !self.are_shown {
            return Ok(());
        }
        let gap = if std::mem::take(&mut self.is_first) { "" } else { "\n" };
        process.out.print(&format!("{gap}==> {} <==\n", if path == "-" { "standard input" } else { path })).await
    }
}
