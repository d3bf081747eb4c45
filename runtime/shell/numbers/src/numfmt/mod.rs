//! `numfmt`: its options, lines and fields.

mod convert;

use std::ops::RangeInclusive;

use convert::{Converter, Rounding, Units};
use deskhand_shell_kit::{Failure, Options, Outcome, Process, text};

const USAGE: &str = "[OPTION]... [NUMBER]...\nThe locale is C.UTF-8, so --grouping and %'f add no separators.";
const OPTIONS: &str = "d|delimiter= field= format= from= from-unit= grouping header=? invalid= padding= round= suffix= \
                       to= to-unit= z|zero-terminated";
const BLANKS: [char; 3] = [' ', '\t', '\n'];

#[derive(Clone, Copy, PartialEq)]
enum Invalid {
    Abort,
    Fail,
    Warn,
    Ignore,
}

struct Lines<'a> {
    process: &'a Process,
    converter: Converter,
    delimiter: Option<char>,
    fields: Vec<RangeInclusive<usize>>,
    invalid: Invalid,
    status: i32,
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, OPTIONS).await?;
    let delimiter = match options.value("d").map(|delimiter| text::encode(delimiter).len()) {
        Some(2..) => return Err("the delimiter must be a single character".into()),
        _ => options.value("d").map(|delimiter| delimiter.chars().next().unwrap_or('\0')),
    };
    let modes =
        [("abort", Invalid::Abort), ("fail", Invalid::Fail), ("warn", Invalid::Warn), ("ignore", Invalid::Ignore)];
    let mut lines = Lines {
        process,
        converter: converter(&options)?,
        delimiter,
        fields: parse_fields(options.value("field").unwrap_or("1"))?,
        invalid: choice(&options, "invalid", &modes)?,
        status: 0,
    };
    let end = if options.has("z") { b'\0' } else { b'\n' };
    for operand in &options.operands {
        lines.convert(operand).await?;
        process.out.write(&[end]).await?;
    }
    let mut header = options.number("header")?.unwrap_or(u64::from(options.has("header")));
    let mut input = process.stdin();
    while options.operands.is_empty()
        && let Some(line) = input.line(end).await?
    {
        let (line, ending) = line.split_at(line.len() - usize::from(line.ends_with(&[end])));
        if header > 0 {
            header -= 1;
            process.out.write(line).await?;
        } else {
            lines.convert(&text::decode(line)).await?;
        }
        process.out.write(ending).await?;
    }
    Ok(lines.status)
}

impl Lines<'_> {
    async fn convert(&mut self, mut line: &str) -> Result<(), Failure> {
        for number in 1.. {
            let start = line.len() - line.trim_start_matches(BLANKS).len();
            let end = self
                .delimiter
                .map_or_else(|| line[start..].find(BLANKS).map(|at| start + at), |delimiter| line.find(delimiter));
            self.field(&line[..end.unwrap_or(line.len())], number).await?;
            let Some(end) = end else { break };
            let delimiter = self.delimiter.unwrap_or(' ');
            self.process.out.print(delimiter.encode_utf8(&mut [0; 4])).await?;
            line = &line[end + delimiter.len_utf8()..];
        }
        Ok(())
    }

    async fn field(&mut self, field: &str, number: usize) -> Result<(), Failure> {
        if !self.fields.iter().any(|fields| fields.contains(&number)) {
            return self.process.out.print(field).await;
        }
        let keeps_width = self.delimiter.is_none() && (number > 1 || field.starts_with(BLANKS));
        let message = match self.converter.convert(field, keeps_width) {
            Ok(converted) => return self.process.out.print(&converted).await,
            Err(message) => message,
        };
        if self.invalid != Invalid::Ignore {
            self.process.warn(&message).await;
        }
        match self.invalid {
            Invalid::Abort => return Err(Failure::Status(2)),
            Invalid::Fail => self.status = 2,
            Invalid::Warn | Invalid::Ignore => {}
        }
        self.process.out.print(field).await
    }
}

/// The first is the default. A name may be shortened.
fn choice<T: Copy>(options: &Options, option: &str, choices: &[(&str, T)]) -> Result<T, Failure> {
    let given = options.value(option).unwrap_or(choices[0].0);
    let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let found =
        choices.iter().find(|(name, _)| !given.is_empty() && name.starts_with(given)).map(|(_, choice)| *choice);
    found.ok_or_else(|| format!("invalid argument ‘{given}’ for ‘--{option}’\nValid arguments are: {}", names()).into())
}

fn converter(options: &Options) -> Result<Converter, Failure> {
    use Rounding::*;
    let units =
        [("none", Units::None), ("si", Units::Si), ("iec", Units::Iec), ("iec-i", Units::IecI), ("auto", Units::Auto)];
    let roundings =
        [("from-zero", FromZero), ("up", Up), ("down", Down), ("towards-zero", TowardsZero), ("nearest", Nearest)];
    let mut converter = Converter {
        from: choice(options, "from", &units)?,
        to: choice(options, "to", &units[..4])?,
        from_unit: convert::unit_size(options.value("from-unit").unwrap_or("1"))?,
        to_unit: convert::unit_size(options.value("to-unit").unwrap_or("1"))?,
        rounding: choice(options, "round", &roundings)?,
        suffix: options.value("suffix").unwrap_or_default().into(),
        ..Converter::default()
    };
    if let Some(padding) = options.number("padding")?
        && (padding == 0 || converter.padding.set_width(padding).is_err())
    {
        return Err(format!("invalid padding value ‘{padding}’").into());
    }
    if options.has("grouping") && (converter.to != Units::None || options.has("format")) {
        return Err("grouping cannot be combined with --to or --format".into());
    }
    options.value("format").map_or(Ok(()), |format| converter.set_format(format))?;
    Ok(converter)
}

fn parse_fields(list: &str) -> Result<Vec<RangeInclusive<usize>>, Failure> {
    let range = |item: &str| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let bound =
            |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok().filter(|bound| *bound > 0) };
        Some(bound(first, 1)?..=bound(last, usize::MAX)?).filter(|range| !item.is_empty() && !range.is_empty())
    };
    list.split([',', ' '])
        .map(|item| range(item).ok_or_else(|| format!("invalid field value ‘{item}’").into()))
        .collect()
}
