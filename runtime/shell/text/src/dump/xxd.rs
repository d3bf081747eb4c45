//! `xxd`.

use deskhand_shell_kit::{Failure, MAX_HELD_BYTES, Options, Outcome, Process, Writer};

use super::{Source, c_amount, printable};
use crate::input::{at_most, is_file, lines, open, operand};
use crate::words::{MAX_WIDTH, about, hex_pair, pad, put};

const SPEC: &str = "a b C c= d e g= i l= n= o= p r s= u";
const LONG_NAMES: [&str; 16] = [
    "autoskip",
    "bits",
    "cols",
    "groupsize",
    "include",
    "len",
    "length",
    "name",
    "offset",
    "ps",
    "plain",
    "postscript",
    "revert",
    "seek",
    "skip",
    "uppercase",
];

pub async fn run(process: &Process) -> Outcome {
    let shorten = |arg: &String| match arg.trim_start_matches('-') {
        name if arg.starts_with('-') && LONG_NAMES.contains(&name) => format!("-{}", &name[..1]),
        _ => arg.clone(),
    };
    let args = process.args.iter().map(shorten).collect();
    let shortened = Process { name: process.name, args, out: process.out.clone(), context: process.context.clone() };
    let options = shortened.options("[OPTION]... [INFILE [OUTFILE]]", SPEC).await?;
    at_most(&options, 2)?;
    let number =
        |name| options.value(name).map(|text| c_amount(text.trim_start_matches(['+', '-']), "number")).transpose();
    let columns = number("c")?.map(|columns| columns.min(MAX_WIDTH as u64) as usize);
    let (path, mut skip) = (operand(&options, 0), number("s")?.unwrap_or(0));
    if options.has("r") {
        return revert(process, &options, columns.filter(|columns| *columns > 0).unwrap_or(16), skip).await;
    }
    if is_file(process, path) {
        let size = match process.stat(path).await {
            Ok(stat) => stat.size,
            Err(error) => return refuse(process, about(path, &error)).await,
        };
        if options.value("s").is_some_and(|skip| skip.starts_with('-')) {
            skip = size.checked_sub(skip).ok_or("Sorry, cannot seek.")?;
        }
    } else if options.value("s").is_some_and(|skip| skip.starts_with('-')) {
        return Err("Sorry, cannot seek.".into());
    }
    let mut source = Source::new(process, &[path.into()], skip, number("l")?).await?;
    let out = match operand(&options, 1) {
        "-" => process.out.clone(),
        path => Writer::new(process.create(path, false).await.map_err(|error| about(path, &error))?),
    };
    let given_columns = columns.filter(|columns| *columns > 0);
    match options.last_of(&["p", "i"]) {
        Some("p") => plain(&mut source, &out, columns.unwrap_or(30), options.has("u")).await?,
        Some(_) => include(&mut source, &out, given_columns.unwrap_or(12), &options).await?,
        None => {
            let style = options.last_of(&["b", "e"]);
            let columns = given_columns.unwrap_or(if style == Some("b") { 6 } else { 16 });
            let group = number("g")?.unwrap_or(match style {
                Some("b") => 1,
                Some(_) => 4,
                None => 2,
            });
            let group = if group == 0 { columns } else { group.min(columns as u64) as usize };
            let (is_upper, is_decimal, shift) = (options.has("u"), options.has("d"), number("o")?.unwrap_or(0));
            Layout { columns, group, style, is_upper, is_decimal, shift }
                .dump(&mut source, &out, options.has("a"))
                .await?;
        }
    }
    out.finish().await?;
    Ok(2 * source.inputs.status)
}

async fn refuse(process: &Process, message: String) -> Outcome {
    process.warn(&message).await;
    Ok(2)
}

fn hex(byte: u8, is_upper: bool) -> [u8; 2] {
    hex_pair(byte).map(|digit| if is_upper { digit.to_ascii_uppercase() } else { digit })
}

/// With 0 columns, all goes on one line.
async fn plain(source: &mut Source<'_>, out: &Writer, columns: usize, is_upper: bool) -> Result<(), Failure> {
    let mut row = Vec::new();
    while source.read(if columns == 0 { 4096 } else { columns }, &mut row).await? {
        out.buffer().extend(row.iter().flat_map(|byte| hex(*byte, is_upper)));
        out.write(if columns == 0 { b"" } else { b"\n" }).await?;
    }
    out.write(if columns == 0 { b"\n" } else { b"" }).await
}

async fn include(source: &mut Source<'_>, out: &Writer, columns: usize, options: &Options) -> Result<(), Failure> {
    let name = options.value("n").or(Some(operand(options, 0)).filter(|path| *path != "-")).map(|name| {
        let lead = if name.starts_with(|c: char| c.is_ascii_digit()) { "__" } else { "" };
        lead.chars()
            .chain(name.bytes().map(|byte| if byte.is_ascii_alphanumeric() { byte.into() } else { '_' }))
            .collect::<String>()
    });
    let cased = |name: String| if options.has("C") { name.to_uppercase() } else { name };
    if let Some(name) = &name {
        out.print(&format!("unsigned char {}[] = {{\n", cased(name.clone()))).await?;
    }
    let (mut row, mut count, is_upper) = (Vec::new(), 0u64, options.has("u"));
    while source.read(columns, &mut row).await? {
        for (place, byte) in row.iter().enumerate() {
            let before = if place > 0 {
                ", "
            } else if count > 0 {
                ",\n  "
            } else {
                "  "
            };
            out.buffer()
                .extend(before.bytes().chain(if is_upper { *b"0X" } else { *b"0x" }).chain(hex(*byte, is_upper)));
        }
        count += row.len() as u64;
        out.send_if_full().await?;
    }
    let footer = name.map(|name| format!("}};\nunsigned int {} = {count};\n", cased(name + "_len")));
    out.print(&format!("{}{}", if count > 0 { "\n" } else { "" }, footer.unwrap_or_default())).await
}

struct Layout {
    columns: usize,
    group: usize,
    /// `b` for bits, or `e` for little-endian groups.
    style: Option<&'static str>,
    is_upper: bool,
    is_decimal: bool,
    shift: u64,
}

impl Layout {
    async fn dump(&self, source: &mut Source<'_>, out: &Writer, skips_zeros: bool) -> Result<(), Failure> {
        let (mut row, zeros, mut zero_rows) = (Vec::new(), vec![0; self.columns], 0);
        loop {
            let start = source.offset;
            let goes_on = source.read(self.columns, &mut row).await?;
            out.send_if_full().await?;
            let out = &mut *out.buffer();
            if skips_zeros && row == zeros {
                zero_rows += 1;
                if zero_rows > 1 {
                    continue;
                }
            } else {
                // Of a run of zeros the first row shows, and the last if it ends the file. `*` stands for two or more.
                let hidden = std::mem::take(&mut zero_rows).max(1) - 1;
                let shown = if hidden > 1 + u64::from(!goes_on) { u64::from(!goes_on) } else { hidden };
                out.extend_from_slice(if shown < hidden { b"*\n" } else { b"" });
                (1..=shown).rev().for_each(|back| self.write(start - back * self.columns as u64, &zeros, out));
            }
            if !goes_on {
                return Ok(());
            }
            self.write(start, &row, out);
        }
    }

    fn write(&self, offset: u64, row: &[u8], out: &mut Vec<u8>) {
        let offset = offset.wrapping_add(self.shift);
        if self.is_decimal {
            put!(out, "{offset:08}: ")
        } else {
            put!(out, "{offset:08x}: ")
        }
        let digits = if self.style == Some("b") { 8 } else { 2 };
        let text_start = out.len() + self.columns * digits + self.columns.div_ceil(self.group) + 1;
        for group in row.chunks(self.group) {
            match self.style {
                Some("b") => group.iter().for_each(|byte| put!(out, "{byte:08b}")),
                Some(_) => {
                    pad(out, 2 * (self.group - group.len()));
                    out.extend(group.iter().rev().flat_map(|byte| hex(*byte, self.is_upper)));
                }
                None => out.extend(group.iter().flat_map(|byte| hex(*byte, self.is_upper))),
            }
            out.push(b' ');
        }
        pad(out, text_start.saturating_sub(out.len()));
        out.extend(row.iter().map(printable).chain([b'\n']));
    }
}

/// A named output is patched in place.
async fn revert(process: &Process, options: &Options, columns: usize, shift: u64) -> Outcome {
    let dump = match open(process, operand(options, 0)).await {
        Err(Failure::Said(message)) => return refuse(process, message).await,
        reader => reader?.all().await?,
    };
    let target = operand(options, 1);
    let mut bytes = match target {
        "-" => Vec::new(),
        _ => match process.read(target).await {
            Err(error) if error.kind == deskhand_shell_kit::FileErrorKind::NotFound => Vec::new(),
            read => read.map_err(Failure::about(target))?,
        },
    };
    let mut place = |at: u64, new: Vec<u8>| {
        let end = at.saturating_add(shift).saturating_add(new.len() as u64);
        if end > MAX_HELD_BYTES as u64 {
            return Err(Failure::too_large("the output"));
        }
        bytes.resize(bytes.len().max(end as usize), 0);
        bytes[end as usize - new.len()..end as usize].copy_from_slice(&new);
        Ok(())
    };
    if options.has("p") {
        place(0, pairs(dump.iter().filter(|byte| !byte.is_ascii_whitespace())).collect())?;
    }
    for line in lines(&dump, b'\n').filter(|_| !options.has("p")).map(<[u8]>::trim_ascii) {
        let (address, rest) = line.split_at(line.iter().take_while(|digit| digit.is_ascii_hexdigit()).count());
        let Ok(address) = u64::from_str_radix(&String::from_utf8_lossy(address), 16) else { continue };
        let rest = rest.get(1..).unwrap_or_default().trim_ascii_start();
        let end = rest.windows(2).position(|two| !two.iter().any(u8::is_ascii_hexdigit)).unwrap_or(rest.len());
        place(address, pairs(rest[..end].iter()).take(columns).collect())?;
    }
    match target {
        "-" => process.out.write(&bytes).await?,
        _ => process.write(target, bytes).await.map_err(Failure::about(target))?,
    }
    Ok(0)
}

/// The byte of each two hexadecimal digits that stand together.
fn pairs<'a>(text: impl Iterator<Item = &'a u8>) -> impl Iterator<Item = u8> {
    let mut held = None;
    text.filter_map(move |byte| match (held.take(), char::from(*byte).to_digit(16)) {
        (Some(high), Some(low)) => Some((high * 16 + low) as u8),
        (_, digit) => {
            held = digit;
            None
        }
    })
}
