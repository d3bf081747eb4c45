//! The command line. Some of jq's options take two values, so the kit's parser cannot read it.

use deskhand_shell_kit::{Failure, Process, text};

use crate::json::{self, Palette, Style};
use crate::value::{Map, Value};

/// Each long name, and the letter that it is kept by. Only ASCII letters are also short options.
const FLAGS: [(&str, char); 22] = [
    ("null-input", 'n'),
    ("raw-input", 'R'),
    ("slurp", 's'),
    ("compact-output", 'c'),
    ("raw-output", 'r'),
    ("join-output", 'j'),
    ("ascii-output", 'a'),
    ("sort-keys", 'S'),
    ("color-output", 'C'),
    ("monochrome-output", 'M'),
    ("exit-status", 'e'),
    ("from-file", 'f'),
    ("binary", 'b'),
    ("help", 'h'),
    ("version", 'V'),
    ("raw-output0", '-'),
    ("tab", '-'),
    ("seq", '-'),
    ("stream", '-'),
    ("unbuffered", '-'),
    ("args", '-'),
    ("jsonargs", '-'),
];
const HELP: &str = "Usage: jq [OPTION]... FILTER [FILE]...
Behaves as jq 1.6, with pick, abs, trim, toarray, `if` without else and other later additions.
Options: --arg NAME TEXT, --argjson NAME JSON, --slurpfile NAME FILE, --rawfile NAME FILE, --indent N, -L DIRECTORY";

#[derive(Default)]
pub struct Settings {
    flags: Vec<&'static str>,
    pub program: String,
    pub files: Vec<String>,
    pub libraries: Vec<String>,
    pub globals: Map,
    pub style: Style,
}

impl Settings {
    pub fn has(&self, flag: &str) -> bool {
        debug_assert!(FLAGS.iter().any(|(name, _)| *name == flag), "{flag}");
        self.flags.contains(&flag)
    }

    pub async fn parse(process: &Process) -> Result<Self, Failure> {
        let (mut settings, mut program, mut positional, mut indent) = (Self::default(), None, Vec::new(), 2);
        let (mut args, mut takes_options) = (process.args.iter(), true);
        while let Some(arg) = args.next() {
            let is_option = takes_options
                && arg
                    .strip_prefix('-')
                    .is_some_and(|rest| rest.starts_with(|c: char| c == '-' || c.is_ascii_alphabetic()));
            match &arg[..] {
                _ if !is_option => match settings.flags.iter().rfind(|flag| flag.ends_with("args")) {
                    _ if program.is_none() => program = Some(arg),
                    None => settings.files.push(arg.clone()),
                    Some(&"args") => positional.push(string(arg)),
                    Some(_) => {
                        positional.push(json::parse_one(arg).map_err(|_| "invalid JSON text passed to --jsonargs")?)
                    }
                },
                "--" => takes_options = false,
                "--indent" => {
                    let count =
                        args.next().and_then(|count| count.parse().ok()).filter(|count| (-1..=7).contains(count));
                    indent = count.ok_or("--indent takes a number between -1 and 7")?;
                }
                "--arg" | "--argjson" | "--slurpfile" | "--rawfile" | "--argfile" => {
                    let (name, given) = args
                        .next()
                        .zip(args.next())
                        .ok_or(format!("{arg} takes two parameters (e.g. {arg} varname value)"))?;
                    settings.globals.entry(name[..].into()).or_insert(named_argument(process, arg, name, given).await?);
                }
                "-L" => settings
                    .libraries
                    .push(args.next().ok_or("-L takes a parameter: (e.g. -L /search/path or -L/search/path)")?.clone()),
                _ if arg.starts_with("-L") => settings.libraries.push(arg[2..].into()),
                _ => settings.add_flags(arg)?,
            }
        }
        if settings.has("help") || settings.has("version") {
            let flags = FLAGS
                .map(|(name, letter)| if letter == '-' { format!("--{name}") } else { format!("-{letter}|--{name}") });
            process
                .out
                .print(&if settings.has("help") {
                    format!("{HELP}, {}\n", flags.join(", "))
                } else {
                    "jq-1.6\n".into()
                })
                .await?;
            return Err(Failure::Status(0));
        }
        settings.program = match program {
            Some(path) if settings.has("from-file") => String::from_utf8_lossy(&read(process, path).await?).into(),
            program => program.cloned().unwrap_or_default(),
        };
        let arguments = Value::object([("positional", positional.into()), ("named", settings.globals.clone().into())]);
        let environment = Value::object(process.env.iter().map(|(name, value)| (&name[..], string(value))));
        settings.globals.extend([("ARGS".into(), arguments), ("ENV".into(), environment)]);
        settings.style = settings.style(process, indent);
        Ok(settings)
    }

    fn add_flags(&mut self, arg: &str) -> Result<(), Failure> {
        let flags: Option<Vec<_>> = match arg.strip_prefix("--") {
            Some(long) => FLAGS.iter().find(|(name, _)| *name == long).map(|flag| vec![flag]),
            None => arg[1..]
                .chars()
                .map(|short| FLAGS.iter().find(|(_, letter)| *letter == short && short != '-'))
                .collect(),
        };
        let flags = flags.ok_or(format!("Unknown option {arg}\nUse jq --help for help with command-line options"))?;
        self.flags.extend(flags.into_iter().map(|(name, _)| *name));
        Ok(())
    }

    fn style(&self, process: &Process, indent: i32) -> Style {
        let is_terminal =
            process.out.stream().device().is_terminal() && process.variable("NO_COLOR").is_none_or(str::is_empty);
        let has_colour = (is_terminal || self.has("color-output")) && !self.has("monochrome-output");
        Style {
            indent: match usize::try_from(indent) {
                _ if self.has("compact-output") => String::new(),
                Ok(spaces) if !self.has("tab") => " ".repeat(spaces),
                _ => "\t".into(),
            },
            sorts_keys: self.has("sort-keys"),
            is_ascii: self.has("ascii-output"),
            palette: has_colour.then(|| Palette::new(process.variable("JQ_COLORS").unwrap_or_default())),
        }
    }
}

fn string(arg: &str) -> Value {
    String::from_utf8_lossy(&text::encode(arg)).into_owned().into()
}

async fn read(process: &Process, path: &str) -> Result<Vec<u8>, String> {
    process.read(path).await.map_err(|error| format!("Could not open {path}: {error}"))
}

async fn named_argument(process: &Process, option: &str, name: &str, given: &str) -> Result<Value, String> {
    let bad = |why| format!("Bad JSON in {option} {name} {given}: {why}");
    match option {
        "--arg" => Ok(string(given)),
        "--argjson" => json::parse_one(given).map_err(|_| "invalid JSON text passed to --argjson".into()),
        "--rawfile" => Ok(String::from_utf8_lossy(&read(process, given).await.map_err(bad)?).into_owned().into()),
        _ => {
            let mut values = read(process, given).await.and_then(|bytes| json::parse_all(&bytes)).map_err(bad)?;
            Ok(if option == "--argfile" && values.len() == 1 { values.remove(0) } else { values.into() })
        }
    }
}
