//! `file`.

mod binary;
mod images;
mod plain;

use deskhand_shell_kit::{Failure, FileError, FileErrorKind, Outcome, Process, text};
use unicode_width::UnicodeWidthStr;

use crate::report::{each, required};

const SPEC: &str = "b|brief i|I|mime mime-type mime-encoding E f|files-from= F|separator= N|no-pad L|dereference \
                    h|no-dereference s|special-files n|no-buffer p|preserve-date r|raw";
const LOOKED_AT_BYTES: u32 = 7 << 20;
const AT_ONCE: usize = 8;

struct Kind {
    words: String,
    mime: &'static str,
    charset: &'static str,
}

impl Kind {
    fn binary(words: impl Into<String>, mime: &'static str) -> Self {
        Self { words: words.into(), mime, charset: "binary" }
    }

    /// `head` is the start of a file, and `last` its last four bytes.
    fn of(head: &[u8], last: &[u8], is_whole: bool) -> Self {
        let as_text = || plain::identify(head, is_whole);
        match head.len() {
            0 => Self::binary("empty", "inode/x-empty"),
            1 => Self::binary("very short file (no magic)", "application/octet-stream"),
            _ => match images::identify(head).or_else(|| binary::identify(head, last)) {
                Some(kind) => Self { charset: as_text().map_or("binary", |text| text.charset), ..kind },
                None => as_text().unwrap_or(Self::binary("data", "application/octet-stream")),
            },
        }
    }
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("FILE...\nIt knows text, scripts, documents, images and archives.", SPEC).await?;
    let mut paths = Vec::new();
    for list in options.values("f") {
        let bytes = process.input(list).await.map_err(Failure::about(list))?.all().await?;
        paths.extend(text::decode(&bytes).lines().map(String::from));
    }
    paths.extend_from_slice(if options.has("f") { &options.operands } else { required(&options.operands)? });
    let widest = paths.iter().map(|path| path.width()).max().filter(|_| !options.has("N")).unwrap_or(0);
    let wants = ["mime-type", "mime-encoding"].map(|part| options.has(part) || options.has("i"));
    let one = async |path: &String| {
        let answer = match (examine(process, path).await, wants) {
            (Err(error), _) if options.has("E") => return Err(format!("cannot stat `{path}' ({error})")),
            (Err(error), _) => format!("cannot open `{path}' ({error})"),
            (Ok(kind), [true, true]) => format!("{}; charset={}", kind.mime, kind.charset),
            (Ok(kind), [true, false]) => kind.mime.into(),
            (Ok(kind), [false, true]) => kind.charset.into(),
            (Ok(kind), [false, false]) => kind.words,
        };
        let (name, separator) = (if path == "-" { "/dev/stdin" } else { path }, options.value("F").unwrap_or(":"));
        let padding = " ".repeat(widest.saturating_sub(name.width()));
        Ok(if options.has("b") { answer + "\n" } else { format!("{name}{separator}{padding} {answer}\n") })
    };
    each(process, AT_ONCE, paths.iter().map(&one)).await
}

async fn examine(process: &Process, path: &str) -> Result<Kind, FileError> {
    let (head, size) = if path == "-" || process.device(path).is_some() {
        let mut input = process.input(path).await?;
        let head = input.bytes(LOOKED_AT_BYTES as usize).await.map_err(|_| FileErrorKind::Other)?.unwrap_or_default();
        (head.to_vec(), 0)
    } else {
        match process.stat(path).await? {
            stat if stat.is_dir => return Ok(Kind::binary("directory", "inode/directory")),
            stat => (process.read_range(path, 0, LOOKED_AT_BYTES).await?, stat.size),
        }
    };
    if size > head.len() as u64 {
        return Ok(Kind::of(&head, &process.read_range(path, size.saturating_sub(4), 4).await?, false));
    }
    Ok(Kind::of(&head, &head[head.len().saturating_sub(4)..], head.len() < LOOKED_AT_BYTES as usize))
}

fn big(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..length)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
}

fn little(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..length)?.iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte)))
}

fn has_at(bytes: &[u8], at: usize, mark: &[u8]) -> bool {
    bytes.get(at..).is_some_and(|rest| rest.starts_with(mark))
}

#[cfg(test)]
mod tests {
    use super::Kind;

    #[test]
    fn a_damaged_file_of_any_kind_is_still_described() {
        let starts: [&[u8]; 11] = [
            b"\x89PNG\r\n\x1a\n",
            b"\xff\xd8\xff",
            b"GIF89a",
            b"PK\x03\x04",
            b"\x1f\x8b\x08",
            b"%PDF-",
            b"\xff\xfe",
            b"#!",
            b"BM",
            b"RIFF",
            b"{",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let mut bytes = starts[random.usize(..starts.len())].to_vec();
            bytes.extend((0..random.usize(..60)).map(|_| [0, 0xff, b' ', random.u8(..)][random.usize(..4)]));
            assert!(Kind::of(&bytes, &bytes[bytes.len().saturating_sub(4)..], true).mime.contains('/'));
        }
    }
}
