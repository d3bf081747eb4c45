//! `hexdump` and `hd`. The options for formats are shorthand for the language of `-e`.

use deskhand_shell_formats::escapes::{Dialect, unescape};
use deskhand_shell_formats::printf::Spec;
use deskhand_shell_kit::{Failure, Outcome, Process, text};

use super::{Repeats, Source, c_amount, c_character, control_name, integer, printable};
use crate::words::{MAX_WIDTH, pad};

const SPEC: &str = "b|one-byte-octal c|one-byte-char C|canonical d|two-bytes-decimal o|two-bytes-octal x|two-bytes-hex \
                    e|format= n|length= s|skip= v|no-squeezing";

/// Pieces that are printed `count` times over.
struct Unit {
    count: Option<usize>,
    pieces: Vec<Piece>,
}

enum Piece {
    Text(Vec<u8>),
    Offset {
        spec: Spec,
        is_final: bool,
    },
    /// `style` is the letter after a `_`, or 0.
    Data {
        spec: Spec,
        size: usize,
        style: u8,
    },
}

fn shorthand(option: &str) -> Option<Vec<String>> {
    let row = |fields: &str| vec![r#""%07.7_Ax\n""#.into(), format!(r#""%07.7_ax " {fields} "\n""#)];
    Some(match option {
        "b" => row(r#"16/1 "%03o ""#),
        "c" => row(r#"16/1 "%3_c ""#),
        "d" => row(r#"8/2 "  %05u ""#),
        "o" => row(r#"8/2 " %06o ""#),
        "x" => row(r#"8/2 "   %04x ""#),
        "" => row(r#"8/2 "%04x ""#),
        "C" => [r#""%08.8_Ax\n""#, r#""%08.8_ax  " 8/1 "%02x " "  " 8/1 "%02x ""#, r#""  |" 16/1 "%_p" "|\n""#]
            .map(String::from)
            .into(),
        _ => return None,
    })
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", SPEC).await?;
    let mut texts = if process.name == "hd" { shorthand("C").unwrap_or_default() } else { Vec::new() };
    for (name, value) in &options.given {
        texts.extend(if *name == "e" { value.iter().cloned().collect() } else { shorthand(name).unwrap_or_default() });
    }
    let texts = if texts.is_empty() { shorthand("").unwrap_or_default() } else { texts };
    let parse = |text: &String| parse_format(text).ok_or(Failure::Said(format!("bad format {{{text}}}")));
    let mut formats = texts.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let size =
        |format: &Vec<Unit>| format.iter().map(|unit| unit.size() as u64 * unit.count.unwrap_or(1) as u64).sum::<u64>();
    let row_bytes = formats.iter().map(size).max().unwrap_or(0);
    if row_bytes > MAX_WIDTH as u64 {
        return Err("the format takes over 1 MB at a time. Use smaller counts".into());
    }
    for format in &mut formats {
        let spare = (row_bytes - size(format)) as usize;
        if let Some(last) = format.last_mut().filter(|last| last.count.is_none() && last.size() > 0) {
            last.count = Some(1 + spare / last.size());
        }
    }
    let skip = c_amount(options.value("s").unwrap_or("0"), "offset")?;
    let length = options.value("n").map(|length| c_amount(length, "length")).transpose()?;
    let mut source = Source::new(process, &options.operands, skip, length).await?;
    let (mut row, mut repeats, shows_all) = (Vec::new(), Repeats::default(), options.has("v"));
    while source.read(row_bytes as usize, &mut row).await? {
        process.out.send_if_full().await?;
        let out = &mut *process.out.buffer();
        if shows_all || !repeats.hides(&row, out) {
            for format in &formats {
                let mut at = 0;
                for unit in format.iter().take_while(|unit| !unit.is_final()) {
                    unit.write(&row, source.offset - row.len() as u64, &mut at, out);
                }
            }
        }
    }
    if let Some(last) = formats.iter().flatten().rfind(|unit| unit.is_final() && source.offset > 0) {
        last.write(&[0], source.offset, &mut 0, &mut process.out.buffer());
    }
    Ok(source.inputs.status)
}

/// Reads units like `16/1 "%02x "`.
fn parse_format(format: &str) -> Option<Vec<Unit>> {
    let (mut units, mut rest) = (Vec::new(), format.trim());
    while !rest.is_empty() {
        let (counts, after) = rest.split_once('"')?;
        let (count, size) = counts.split_once('/').unwrap_or((counts, ""));
        let [count, size] = [count, size].map(|text| match text.trim() {
            "" => Some(None),
            digits => digits.parse().ok().filter(|number| *number <= MAX_WIDTH).map(Some),
        });
        let (quoted, after) = after.split_once('"')?;
        let mut template = Vec::new();
        unescape(&text::encode(quoted), Dialect::Format, &mut template);
        units.push(Unit { count: count?, pieces: parse_pieces(&template, size?)? });
        rest = after.trim_start();
    }
    Some(units)
}

fn parse_pieces(mut template: &[u8], size: Option<usize>) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    while let Some(percent) = memchr::memchr(b'%', template) {
        pieces.push(Piece::Text(template[..percent].into()));
        let (spec, length) = Spec::parse(&template[percent + 1..]).ok()?;
        template = &template[percent + 1 + length..];
        let (piece, used) = match (spec.conversion, template, size) {
            (b'%', ..) => (Piece::Text(vec![b'%']), 0),
            (b'_', &[when @ (b'a' | b'A'), conversion @ (b'd' | b'o' | b'x'), ..], _) => {
                (Piece::Offset { spec: Spec { conversion, ..spec }, is_final: when == b'A' }, 2)
            }
            (b'_', &[style @ (b'c' | b'p' | b'u'), ..], None | Some(1)) => (Piece::Data { spec, size: 1, style }, 1),
            (b'c', _, None | Some(1)) => (Piece::Data { spec, size: 1, style: 0 }, 0),
            (b's', ..) => (Piece::Data { size: size.or(spec.precision)?, spec, style: 0 }, 0),
            (b'd' | b'i' | b'o' | b'u' | b'x' | b'X', _, None | Some(1 | 2 | 4 | 8)) => {
                (Piece::Data { spec, size: size.unwrap_or(4), style: 0 }, 0)
            }
            (b'e' | b'E' | b'f' | b'g' | b'G', _, None | Some(4 | 8)) => {
                (Piece::Data { spec, size: size.unwrap_or(8), style: 0 }, 0)
            }
            _ => return None,
        };
        pieces.push(piece);
        template = &template[used..];
    }
    pieces.push(Piece::Text(template.into()));
    Some(pieces)
}

impl Unit {
    fn size(&self) -> usize {
        self.pieces.iter().map(|piece| if let Piece::Data { size, .. } = piece { *size } else { 0 }).sum()
    }

    fn is_final(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Offset { is_final: true, .. }))
    }

    fn write(&self, row: &[u8], offset: u64, at: &mut usize, out: &mut Vec<u8>) {
        let count = self.count.unwrap_or(1);
        for piece in (0..count).flat_map(|_| &self.pieces) {
            match piece {
                Piece::Text(text) => out.extend_from_slice(text),
                Piece::Offset { spec, .. } | Piece::Data { spec, .. } if *at >= row.len() => pad(out, spec.width),
                Piece::Offset { spec, .. } => spec.unsigned(out, offset + *at as u64),
                Piece::Data { spec, size, style } => {
                    write_data(spec, &row[*at..row.len().min(*at + size)], *size, *style, out);
                    *at += size;
                }
            }
        }
        if count > 1
            && matches!(self.pieces.last(), Some(Piece::Text(text)) if text.last().is_some_and(u8::is_ascii_whitespace))
        {
            out.pop();
        }
    }
}

fn write_data(spec: &Spec, bytes: &[u8], size: usize, style: u8, out: &mut Vec<u8>) {
    let (unsigned, signed) = integer(bytes, size);
    let byte = unsigned as u8;
    match (style, spec.conversion) {
        (b'c', _) => spec.bytes(out, c_character(byte).as_bytes()),
        (b'p', _) => spec.bytes(out, &[printable(&byte)]),
        (b'u', _) if !byte.is_ascii() => spec.bytes(out, &crate::words::hex_pair(byte)),
        (b'u', _) => {
            spec.bytes(out, if byte == b'\n' { b"lf" } else { control_name(byte).map_or(bytes, str::as_bytes) })
        }
        (_, b'c') => spec.padded(out, bytes, 1),
        (_, b's') => spec.bytes(out, &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]),
        (_, b'd' | b'i') => spec.integer(out, signed),
        (_, b'o' | b'u' | b'x' | b'X') => spec.unsigned(out, unsigned),
        _ => spec.float(out, if size == 4 { f32::from_bits(unsigned as u32).into() } else { f64::from_bits(unsigned) }),
    }
}
