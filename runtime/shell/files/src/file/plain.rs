//! Text: its encoding, its line ends and what it holds.

use serde::de::IgnoredAny;

use super::Kind;

const SAMPLE_BYTES: usize = 64 << 10;
const LONG_LINE: usize = 300;
const CSV_LINES: usize = 10;

pub fn identify(bytes: &[u8], is_whole: bool) -> Option<Kind> {
    let (text, encoding, charset) = decode(&bytes[..bytes.len().min(SAMPLE_BYTES)])?;
    let kind = |words: String, mime| Some(Kind { words, mime, charset });
    match count_json(bytes, is_whole) {
        0 => {}
        1 => return kind("JSON text data".into(), "application/json"),
        _ => return kind("New Line Delimited JSON text data".into(), "application/x-ndjson"),
    }
    if is_csv(bytes) {
        return kind("CSV text".into(), "text/csv");
    }
    let (notes, start) = (notes(&text), text.trim_start());
    if start.starts_with("<svg") || (start.starts_with("<?xml") && text.contains("<svg")) {
        return kind("SVG Scalable Vector Graphics image".into(), "image/svg+xml");
    }
    match (text.strip_prefix("#!").and_then(script), language(&text)) {
        (Some((name, mime)), _) if name.ends_with("executable") => {
            kind(format!("{name}, {encoding} text{notes}"), mime)
        }
        (Some((name, mime)), _) => kind(format!("{name}, {encoding} text executable{notes}"), mime),
        (_, Some((name @ "Python script", mime))) => kind(format!("{name}, {encoding} text executable{notes}"), mime),
        (_, Some((name, mime))) => kind(format!("{name}, {encoding} text{notes}"), mime),
        _ => kind(format!("{encoding} text{notes}"), "text/plain"),
    }
}

/// The text, and its encoding in words and as a charset.
fn decode(bytes: &[u8]) -> Option<(String, &'static str, &'static str)> {
    let wide = |bytes: &[u8], read: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(read).collect::<Vec<_>>())
    };
    // A character may be cut by the end of the sample.
    let is_utf8 = str::from_utf8(bytes)
        .map_or_else(|error| error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii(), |_| true);
    let (lossy, latin) =
        (|bytes| String::from_utf8_lossy(bytes).into_owned(), || bytes.iter().copied().map(char::from).collect());
    let decoded = match bytes {
        _ if bytes.is_ascii() => (lossy(bytes), "ASCII", "us-ascii"),
        [0xef, 0xbb, 0xbf, rest @ ..] if is_utf8 => (lossy(rest), "Unicode text, UTF-8 (with BOM)", "utf-8"),
        _ if is_utf8 => (lossy(bytes), "Unicode text, UTF-8", "utf-8"),
        [0xff, 0xfe, rest @ ..] => (wide(rest, u16::from_le_bytes), "Unicode text, UTF-16, little-endian", "utf-16le"),
        [0xfe, 0xff, rest @ ..] => (wide(rest, u16::from_be_bytes), "Unicode text, UTF-16, big-endian", "utf-16be"),
        _ if bytes.iter().any(|byte| matches!(byte, 0x80..=0x84 | 0x86..=0x9f)) => {
            (latin(), "Non-ISO extended-ASCII", "unknown-8bit")
        }
        _ => (latin(), "ISO-8859", "iso-8859-1"),
    };
    (!decoded.0.bytes().any(|byte| matches!(byte, 0..=6 | 14..=25 | 28..=31 | 127))).then_some(decoded)
}

fn count_json(bytes: &[u8], is_whole: bool) -> usize {
    if !matches!(bytes.trim_ascii_start(), [b'{' | b'[', ..]) {
        return 0;
    }
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
    match (values.next(), values.next()) {
        (Some(Ok(_)), Some(Ok(_))) => 2,
        (Some(Ok(_)), None) => 1,
        (Some(Err(error)), _) if error.is_eof() && !is_whole => 1,
        _ => 0,
    }
}

/// Whether there are three lines or more, and the first ones have the same number of commas.
fn is_csv(bytes: &[u8]) -> bool {
    let (mut counts, mut commas, mut is_quoted) = (Vec::new(), 0, false);
    for byte in bytes {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b',' if !is_quoted => commas += 1,
            b'\n' if !is_quoted && counts.len() + 1 == CSV_LINES => break,
            b'\n' if !is_quoted => counts.push(std::mem::take(&mut commas)),
            _ => {}
        }
    }
    counts.len() > 2 && counts.iter().all(|count| *count > 0 && *count == counts[0])
}

fn notes(text: &str) -> String {
    let longest = text.split(['\r', '\n']).map(|line| line.chars().count()).max().unwrap_or(0);
    let crlf = text.matches("\r\n").count();
    let ends = [("CRLF", crlf), ("CR", text.matches('\r').count() - crlf), ("LF", text.matches('\n').count() - crlf)];
    let ends: Vec<_> = ends.iter().filter(|(_, count)| *count > 0).map(|(name, _)| *name).collect();
    let notes = [
        (longest > LONG_LINE).then(|| format!("very long lines ({longest})")),
        (ends != ["LF"])
            .then(|| format!("{} line terminators", if ends.is_empty() { "no".into() } else { ends.join(", ") })),
        text.contains('\x1b').then(|| "escape sequences".into()),
        text.contains('\x08').then(|| "overstriking".into()),
    ];
    notes.into_iter().flatten().map(|note| format!(", with {note}")).collect()
}

fn script(after_mark: &str) -> Option<(String, &'static str)> {
    let line = after_mark.lines().next()?.trim();
    let command = line.strip_prefix("/usr/bin/env ").unwrap_or(line);
    let program = command.split(' ').next()?.rsplit('/').next()?;
    let (name, mime) = match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "bash" => ("Bourne-Again shell script", "text/x-shellscript"),
        "sh" => ("POSIX shell script", "text/x-shellscript"),
        "zsh" => ("Paul Falstad's zsh script", "text/x-shellscript"),
        "python" => ("Python script", "text/x-script.python"),
        "node" => ("Node.js script executable", "application/javascript"),
        "perl" => ("Perl script", "text/x-perl"),
        "ruby" => ("Ruby script", "text/x-ruby"),
        "awk" => ("awk script", "text/x-awk"),
        _ => return Some((format!("a {command} script"), "text/plain")),
    };
    Some((name.into(), mime))
}

fn language(text: &str) -> Option<(&'static str, &'static str)> {
    let has_line = |start: &str, also: &str| text.lines().any(|line| line.starts_with(start) && line.contains(also));
    let lower = text.chars().take(4096).collect::<String>().to_lowercase();
    Some(if text.starts_with("<?xml") {
        ("XML 1.0 document", "text/xml")
    } else if text.starts_with("<?php") {
        ("PHP script", "text/x-php")
    } else if ["<!doctype html", "<html", "<head>", "<title>", "<script", "<table", "<a href="]
        .iter()
        .any(|tag| lower.contains(tag))
    {
        ("HTML document", "text/html")
    } else if text.starts_with("diff ") || (text.starts_with("--- ") && has_line("+++ ", "") && has_line("@@", "")) {
        ("unified diff output", "text/x-diff")
    } else if has_line("#include", "") {
        ("C source", "text/x-c")
    } else if has_line("def ", "):") || has_line("from ", " import ") {
        ("Python script", "text/x-script.python")
    } else {
        return None;
    })
}
