//! What `-printf` and the other printing actions write.

use std::hash::{DefaultHasher, Hash, Hasher};

use deskhand_shell_formats::escapes::{Dialect, unescape_one};
use deskhand_shell_formats::printf::Spec;
use deskhand_shell_formats::time::{self, Zoned};
use deskhand_shell_kit::walk::Found;
use deskhand_shell_kit::{Context, text};

use super::mode;
use super::program::size;

pub const USER: &str = "user";
pub const USER_ID: u64 = 1000;
const HALF_A_YEAR_MS: u64 = 180 * 86_400_000;
/// Stands for the time as `ls -l` shows it. No argument can hold it.
const LISTED_TIME: u8 = 0;

pub struct Format {
    parts: Vec<Part>,
    /// Present if a time is printed.
    now: Option<Zoned>,
}

enum Part {
    Text(Vec<u8>),
    /// With the letter that follows `%T`.
    Field(Spec, u8),
}

impl Format {
    pub fn path(end: u8) -> Self {
        let path = Part::Field(Spec { conversion: b'p', ..Spec::default() }, 0);
        Self { parts: vec![path, Part::Text(vec![end])], now: None }
    }

    pub fn listing(context: &Context) -> Result<Self, String> {
        Self::parse("%9i %6k %M %3n %-8u %-8g %8s %T\0 %p\n", context)
    }

    pub fn parse(format: &str, context: &Context) -> Result<Self, String> {
        let format = text::encode(format);
        let (mut rest, mut parts, mut text, mut now) = (&format[..], Vec::new(), Vec::new(), None);
        while let Some(&byte) = rest.split_off_first() {
            match (byte, rest.first()) {
                (b'\\', Some(b'c')) => break,
                (b'\\', Some(b'0'..=b'7' | b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v' | b'\\')) => {
                    rest = &rest[unescape_one(rest, Dialect::Format, &mut text).unwrap_or(0)..];
                }
                (b'%', _) => {
                    let (spec, length) = Spec::parse_skipping(rest, b"").or(Err("error: % at end of format string"))?;
                    let written = rest.split_off(..length).unwrap_or_default();
                    if !b"aAbBcCdDfFgGhHiklmMnpPsStTuUyY".contains(&spec.conversion) {
                        text.push(b'%');
                        text.extend(if spec.conversion == b'%' { b"" } else { written });
                        continue;
                    }
                    if b"aABcCtT".contains(&spec.conversion) {
                        now = Some(time::now(context));
                    }
                    let detail = if b"ABCT".contains(&spec.conversion) { rest.split_off_first() } else { None };
                    parts.extend([Part::Text(std::mem::take(&mut text)), Part::Field(spec, *detail.unwrap_or(&b'c'))]);
                }
                _ => text.push(byte),
            }
        }
        parts.push(Part::Text(text));
        Ok(Self { parts, now })
    }

    pub fn needs_stat(&self) -> bool {
        let is_of_stat = |part: &Part| matches!(part, Part::Field(spec, _) if b"bkmMs".contains(&spec.conversion));
        self.now.is_some() || self.parts.iter().any(is_of_stat)
    }

    pub fn print(&self, context: &Context, root: &str, found: &Found, out: &mut Vec<u8>) {
        let stat = found.stat.unwrap_or_default();
        for part in &self.parts {
            let (spec, detail) = match part {
                Part::Field(spec, detail) => (spec, *detail),
                Part::Text(text) => {
                    out.extend_from_slice(text);
                    continue;
                }
            };
            let mut put = |value: &str| spec.bytes(out, &text::encode(value));
            let (dir, name) = split(&found.path);
            match spec.conversion {
                b'p' => put(&found.path),
                b'P' => put(found.path[root.len()..].trim_start_matches('/')),
                b'H' => put(root),
                b'f' => put(name),
                b'h' => put(dir),
                b'y' | b'Y' => put(if found.is_dir { "d" } else { "f" }),
                b'u' | b'g' => put(USER),
                b'U' | b'G' => put(&USER_ID.to_string()),
                b'n' | b'D' | b'S' => put("1"),
                b'l' => put(""),
                b'F' => put("deskhand"),
                b'i' => {
                    let mut hasher = DefaultHasher::new();
                    context.absolute(&found.path).hash(&mut hasher);
                    put(&(hasher.finish() % 1_000_000_000).to_string());
                }
                b's' => put(&size(&stat).to_string()),
                b'k' => put(&(size(&stat).div_ceil(4096) * 4).to_string()),
                b'b' => put(&(size(&stat).div_ceil(4096) * 8).to_string()),
                b'M' => put(&mode::letters(stat.mode, found.is_dir)),
                b'm' => Spec { conversion: b'o', ..*spec }.unsigned(out, u64::from(stat.mode & 0o7777)),
                b'd' => spec.integer(out, found.depth as i64),
                letter => {
                    let detail = letter.is_ascii_uppercase().then_some(detail);
                    put(&self.now.as_ref().map(|now| moment(stat.modified_ms, detail, now)).unwrap_or_default());
                }
            }
        }
    }
}

/// The directory and the name, which keeps any slash at its end.
pub fn split(path: &str) -> (&str, &str) {
    match path.trim_end_matches('/').rfind('/') {
        Some(at) => (&path[..at], &path[at + 1..]),
        None => (if path.starts_with('/') { "" } else { "." }, path),
    }
}

fn moment(ms: u64, detail: Option<u8>, now: &Zoned) -> String {
    let format = match detail {
        None => "%a %b %e %T.%N0 %Y",
        Some(b'@') => "%s.%N0",
        Some(b'+') => "%F+%T.%N0",
        Some(b'S') => "%S.%N0",
        Some(b'T' | b'X') => "%T.%N0",
        Some(LISTED_TIME) if time::to_ms(now).abs_diff(ms) > HALF_A_YEAR_MS => "%b %e  %Y",
        Some(LISTED_TIME) => "%b %e %H:%M",
        Some(letter) => &format!("%{}", char::from(letter)),
    };
    time::strftime(format, &time::at_ms(ms, now.time_zone()))
}
