//! `date`.

use deskhand_shell_formats::time::{self, TimeZone};
use deskhand_shell_kit::{Failure, Options, Outcome, Process, text};

const USAGE: &str =
    "[-d DATE] [+FORMAT]\nThis is GNU's date: write -d '3 days ago', not BSD's -v or -j. The clock cannot be set.";
const SPEC: &str = "d|date= f|file= I|iso-8601=? R|rfc-email|rfc-2822|rfc-822 rfc-3339= r|reference= u|utc|universal";
const ISO: [(&str, &str); 5] =
    [("date", "%F"), ("hours", "%FT%H%:z"), ("minutes", "%FT%R%:z"), ("seconds", "%FT%T%:z"), ("ns", "%FT%T,%N%:z")];
const RFC_3339: [(&str, &str); 3] = [("date", "%F"), ("seconds", "%F %T%:z"), ("ns", "%F %T.%N%:z")];

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, SPEC).await?;
    let format = format(&options)?;
    if ["d", "f", "r"].iter().filter(|name| options.has(name)).count() > 1 {
        return Err("the options to specify dates for printing are mutually exclusive".into());
    }
    let zone = if options.has("u") { TimeZone::UTC } else { time::zone(process) };
    let ms = match options.value("r") {
        Some(path) => process.stat(path).await.map_err(Failure::about(path))?.modified_ms,
        None => process.machine.host.now_ms(),
    };
    let now = time::at_ms(ms, &zone);
    let print = async |date: &str| match time::parse_date(date, &now) {
        Some(when) => process.out.print(&(time::strftime(format, &when) + "\n")).await.map(|()| 0),
        None => {
            process.warn(&format!("invalid date ‘{date}’")).await;
            Ok(1)
        }
    };
    let Some(path) = options.value("f") else { return print(options.value("d").unwrap_or("now")).await };
    let (mut input, mut status) = (process.input(path).await.map_err(Failure::about(path))?, 0);
    while let Some(line) = input.line(b'\n').await? {
        status |= print(text::decode(line).trim_end()).await?;
    }
    Ok(status)
}

fn format(options: &Options) -> Result<&str, String> {
    let pick = |name: &str, known: &[(&str, &'static str)], wanted: &str| {
        let found = known.iter().find(|(precision, _)| precision.starts_with(wanted));
        found.map(|(_, format)| *format).ok_or(format!("invalid argument ‘{wanted}’ for ‘--{name}’"))
    };
    let standard = match options.last_of(&["I", "R", "rfc-3339"]) {
        Some("I") => Some(pick("iso-8601", &ISO, options.value("I").unwrap_or("date"))?),
        Some("R") => Some("%a, %d %b %Y %T %z"),
        Some(name) => Some(pick(name, &RFC_3339, options.value(name).unwrap_or_default())?),
        None => None,
    };
    match &options.operands[..] {
        [] => Ok(standard.unwrap_or("%a %b %e %T %Z %Y")),
        [_] if standard.is_some() => Err("multiple output formats specified".into()),
        [own] => {
            own.strip_prefix('+').ok_or(format!("invalid date ‘{own}’. A format starts with +, and a date follows -d"))
        }
        [_, extra, ..] => Err(format!("extra operand ‘{extra}’")),
    }
}
