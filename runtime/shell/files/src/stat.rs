//! `stat`.

use std::hash::{DefaultHasher, Hash, Hasher};

use deskhand_shell_formats::escapes::{Dialect, unescape_one};
use deskhand_shell_formats::mode::letters;
use deskhand_shell_formats::time::{self, TimeZone};
use deskhand_shell_kit::{Outcome, Process, Stat, text};

use crate::names::{USER, USER_ID, quoted};
use crate::report::{IN_FLIGHT, cannot, each, required};
use crate::units::on_disk;

const USAGE: &str =
    "[-c FORMAT] FILE...\nA file has one time, when it was modified, and one owner. There is no BSD -f FORMAT.";
const FULL: &str = "  File: %n\n  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F\nDevice: 0,0\tInode: %-11i Links: %h\n\
                    Access: (%04a/%10.10A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)\nAccess: %x\nModify: %y\nChange: %z\n \
                    Birth: %w";
const TERSE: &str = "%n %s %b %f %u %g %D %i %h %t %T %X %Y %Z %W %o";
const MAX_WIDTH: usize = 1 << 16;

/// A number that stands for a file where an inode's would.
pub fn inode(absolute: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    absolute.hash(&mut hasher);
    hasher.finish() >> 24
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, "c|format= printf= t|terse L|dereference").await?;
    let chosen = options.last_of(&["c", "printf"]);
    let format = chosen.and_then(|name| options.value(name)).unwrap_or(if options.has("t") { TERSE } else { FULL });
    let (zone, has_escapes) = (time::zone(process), chosen == Some("printf"));
    let one = async |path: &String| {
        let stat = process.stat(path).await.map_err(cannot("cannot statx", path))?;
        let subject = Subject { process, path, stat, zone: &zone };
        Ok(subject.describe(&text::encode(format), has_escapes) + if has_escapes { "" } else { "\n" })
    };
    each(process, IN_FLIGHT, required(&options.operands)?.iter().map(&one)).await
}

struct Subject<'a> {
    process: &'a Process,
    path: &'a str,
    stat: Stat,
    zone: &'a TimeZone,
}

impl Subject<'_> {
    fn describe(&self, mut format: &[u8], has_escapes: bool) -> String {
        let mut out = Vec::new();
        while let [first, rest @ ..] = format {
            let flags = rest.iter().take_while(|byte| b"-+ #'.0123456789".contains(byte)).count();
            let taken = match (first, rest.get(flags)) {
                (b'\\', _) if has_escapes => unescape_one(rest, Dialect::Format, &mut out).unwrap_or(0),
                (b'%', Some(letter)) => {
                    out.extend(self.field(&text::decode(&rest[..flags]), *letter));
                    flags + 1
                }
                _ => {
                    out.push(*first);
                    0
                }
            };
            format = &rest[taken..];
        }
        text::decode(&out).into()
    }

    fn field(&self, spec: &str, letter: u8) -> Vec<u8> {
        let number = |digits: &str| digits.parse().ok().map(|number: usize| number.min(MAX_WIDTH));
        let (spec, precision) =
            spec.split_once('.').map_or((spec, None), |(spec, digits)| (spec, Some(number(digits))));
        let (flags, width) = spec.split_at(spec.find(|c| ('1'..='9').contains(&c)).unwrap_or(spec.len()));
        let is_text = b"AFGUnNmwxyz".contains(&letter);
        let mut value = self.value(letter);
        match (letter, precision) {
            (b'a', _) if flags.contains('#') => value.insert(0, '0'),
            (b'X' | b'Y' | b'Z', Some(digits)) if digits != Some(0) => {
                let digits = digits.unwrap_or(9).min(99);
                value += &format!(".{:0<digits$.digits$}", format!("{:03}", self.stat.modified_ms % 1000));
            }
            _ => {}
        }
        let mut value = text::encode(&value).into_owned();
        value.truncate(precision.filter(|_| is_text).map_or(usize::MAX, |length| length.unwrap_or(0)));
        let filler = if flags.contains('0') && !flags.contains('-') && !is_text { b'0' } else { b' ' };
        let padding = vec![filler; number(width).unwrap_or(0).saturating_sub(value.len())];
        if flags.contains('-') { [value, padding].concat() } else { [padding, value].concat() }
    }

    fn value(&self, letter: u8) -> String {
        let Stat { is_dir, size, modified_ms, mode } = self.stat;
        let (kind, type_bits, name) = match size {
            _ if is_dir => ('d', 0o040_000, "directory"),
            _ if self.process.device(self.path).is_some() => ('c', 0o020_000, "character special file"),
            0 => ('-', 0o100_000, "regular empty file"),
            _ => ('-', 0o100_000, "regular file"),
        };
        match letter {
            b'%' => "%".into(),
            b'a' => format!("{mode:o}"),
            b'A' => letters(kind, mode),
            b'b' => (on_disk(size) / 512).to_string(),
            b'B' => "512".into(),
            b'd' | b'D' | b'r' | b'R' | b't' | b'T' | b'W' => "0".into(),
            b'f' => format!("{:x}", mode | type_bits),
            b'F' => name.into(),
            b'g' | b'u' => USER_ID.into(),
            b'G' | b'U' => USER.into(),
            b'h' => "1".into(),
            b'i' => inode(&self.process.absolute(self.path)).to_string(),
            b'm' => self.process.absolute(self.path).split('/').take(2).collect::<Vec<_>>().join("/"),
            b'n' => self.path.into(),
            b'N' => quoted(self.path),
            b'o' => on_disk(1).to_string(),
            b's' => size.to_string(),
            b'w' => "-".into(),
            b'x' | b'y' | b'z' => time::strftime("%F %T.%N %z", &time::at_ms(modified_ms, self.zone)),
            b'X' | b'Y' | b'Z' => (modified_ms / 1000).to_string(),
            _ => "?".into(),
        }
    }
}
