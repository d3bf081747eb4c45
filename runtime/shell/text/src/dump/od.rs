//! `od`.

use deskhand_shell_formats::printf::Spec;
use deskhand_shell_kit::{Failure, Options, Outcome, Process};

use super::{Repeats, Source, c_amount, c_character, control_name, integer, printable};
use crate::words::{choice, hex_pair, pad, put, quoted, width};

const SPEC: &str = "A|address-radix= endian= j|skip-bytes= N|read-bytes= t|format= v|output-duplicates w|width=? \
                    a b c d f h i l o s x";
const SHORTHANDS: [(&str, &str); 11] = [
    ("a", "a"),
    ("b", "o1"),
    ("c", "c"),
    ("d", "u2"),
    ("f", "f4"),
    ("h", "x2"),
    ("i", "d4"),
    ("l", "d8"),
    ("o", "o2"),
    ("s", "d2"),
    ("x", "x2"),
];

struct Format {
    kind: char,
    size: usize,
    digits: usize,
    shows_text: bool,
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", SPEC).await?;
    let formats = parse_formats(&options)?;
    let unit = formats.iter().map(|format| format.size).max().unwrap_or(1);
    let row_bytes = width(&options, "w", "-w argument")?.unwrap_or(if options.has("w") { 32 } else { 16 });
    let row_bytes = if row_bytes % unit == 0 { row_bytes } else { unit };
    let row_width = formats.iter().map(|format| (format.digits + 1) * (row_bytes / format.size)).max().unwrap_or(0);
    let is_big_endian = choice(options.value("endian").unwrap_or("little"), "endian", &["little", "big"])? == "big";
    let radix = options.value("A").unwrap_or("o");
    let address: fn(u64, &mut Vec<u8>) = match radix.chars().next() {
        Some('o') => |offset, out| put!(out, "{offset:07o}"),
        Some('d') => |offset, out| put!(out, "{offset:07}"),
        Some('x') => |offset, out| put!(out, "{offset:06x}"),
        Some('n') => |_, _| (),
        _ => return Err(format!("invalid output address radix '{radix}'; it must be one character from [doxn]").into()),
    };
    let mut indent = Vec::new();
    address(0, &mut indent);
    let skip = c_amount(options.value("j").unwrap_or("0"), "-j argument")?;
    let length = options.value("N").map(|length| c_amount(length, "-N argument")).transpose()?;
    let mut source = Source::new(process, &options.operands, skip, length).await?;
    if source.offset < skip {
        return Err("cannot skip past end of combined input".into());
    }
    let (mut row, mut repeats, mut field, shows_all) = (Vec::new(), Repeats::default(), Vec::new(), options.has("v"));
    while source.read(row_bytes, &mut row).await? {
        process.out.send_if_full().await?;
        let out = &mut *process.out.buffer();
        if !shows_all && repeats.hides(&row, out) {
            continue;
        }
        for (index, format) in formats.iter().enumerate() {
            if index == 0 {
                address(source.offset - row.len() as u64, out)
            } else {
                pad(out, indent.len())
            }
            let (start, fields) = (out.len(), row_bytes / format.size);
            for (place, bytes) in row.chunks(format.size).enumerate() {
                field.clear();
                format.write(bytes, is_big_endian, &mut field);
                // The formats share a row's width, so that their fields line up.
                let end = ((place as u64 + 1) * row_width as u64).div_ceil(fields as u64) as usize;
                pad(out, (start + end).saturating_sub(out.len() + field.len()));
                out.extend_from_slice(&field);
            }
            if format.shows_text {
                pad(out, (start + row_width).saturating_sub(out.len()) + 2);
                out.extend([b'>'].into_iter().chain(row.iter().map(printable)).chain([b'<']));
            }
            out.push(b'\n');
        }
    }
    if !indent.is_empty() && (source.offset > 0 || source.inputs.status == 0) {
        address(source.offset, &mut process.out.buffer());
        process.out.write(b"\n").await?;
    }
    Ok(source.inputs.status)
}

fn parse_formats(options: &Options) -> Result<Vec<Format>, Failure> {
    let shorthand = |name: &str| SHORTHANDS.iter().find(|(letter, _)| *letter == name).map(|(_, spec)| *spec);
    let specs: Vec<_> = options
        .given
        .iter()
        .filter_map(|(name, value)| if *name == "t" { value.as_deref() } else { shorthand(name) })
        .collect();
    let mut formats = Vec::new();
    for spec in if specs.is_empty() { vec!["o2"] } else { specs } {
        let mut letters = spec.chars().peekable();
        while let Some(kind) = letters.next() {
            let size = match letters.next_if(|size| !"ac".contains(kind) && "1248CSILFD".contains(*size)) {
                Some('1' | 'C') => 1,
                Some('2' | 'S') => 2,
                Some('4' | 'I' | 'F') => 4,
                Some(_) => 8,
                None if "ac".contains(kind) => 1,
                None if kind == 'f' => 8,
                None => 4usize,
            };
            let digits = match (kind, size) {
                ('a' | 'c', _) => 3,
                ('x', _) => 2 * size,
                ('o', _) => (8 * size).div_ceil(3),
                ('u', _) => [3, 5, 10, 20][size.ilog2() as usize],
                ('d', _) => [4, 6, 11, 20][size.ilog2() as usize],
                ('f', 4) => 15,
                ('f', 8) => 24,
                _ => return Err(format!("invalid character '{kind}' in type string {}", quoted(spec)).into()),
            };
            formats.push(Format { kind, size, digits, shows_text: letters.next_if_eq(&'z').is_some() });
        }
    }
    Ok(formats)
}

impl Format {
    fn write(&self, bytes: &[u8], is_big_endian: bool, out: &mut Vec<u8>) {
        let mut whole = [0; 8];
        whole[..bytes.len()].copy_from_slice(bytes);
        if is_big_endian {
            whole[..self.size].reverse();
        }
        let ((unsigned, signed), digits) = (integer(&whole, self.size), self.digits);
        match self.kind {
            'a' => match (whole[0] & 0x7f, control_name(whole[0] & 0x7f)) {
                (b' ', _) => put!(out, "sp"),
                (_, Some(name)) => put!(out, "{name}"),
                (plain, None) => out.push(plain),
            },
            'c' => out.extend(c_character(whole[0]).bytes()),
            'x' => out.extend(whole[..self.size].iter().rev().flat_map(|byte| hex_pair(*byte))),
            'o' => put!(out, "{unsigned:0digits$o}"),
            'u' => put!(out, "{unsigned}"),
            'd' => put!(out, "{signed}"),
            _ => {
                let single = f32::from_bits(unsigned as u32);
                let (value, shortest, least) = match self.size {
                    4 => (single.into(), format!("{single:e}"), if single.is_normal() { 6 } else { 1 }),
                    _ => (
                        f64::from_bits(unsigned),
                        format!("{:e}", f64::from_bits(unsigned)),
                        if f64::from_bits(unsigned).is_normal() { 15 } else { 1 },
                    ),
                };
                let needed = shortest.bytes().take_while(|byte| *byte != b'e').filter(u8::is_ascii_digit).count();
                Spec { conversion: b'g', precision: Some(needed.max(least)), ..Spec::default() }.float(out, value);
            }
        }
    }
}
