//! Reads a subcommand's words, and the options that several of them share.

use encoding_rs::Encoding;
use lexopt::{Arg, Parser, ValueExt};

use crate::error::{Error, Result};
use crate::table::{DateOrder, DecimalMark, Options, name_key};
use crate::text::{listed, quoted};

pub struct Flags {
    subcommand: &'static str,
    parser: Parser,
    /// The option being read, with its dashes.
    current: String,
    /// The words so far that are not options.
    pub paths: Vec<String>,
}

impl Flags {
    pub fn new(subcommand: &'static str, words: &[String]) -> Self {
        Self { subcommand, parser: Parser::from_args(words), current: String::new(), paths: Vec::new() }
    }

    pub fn next_option(&mut self) -> Result<Option<String>> {
        loop {
            self.current = match self.parser.next() {
                Ok(None) => return Ok(None),
                Ok(Some(Arg::Long(name))) => format!("--{name}"),
                Ok(Some(Arg::Short(letter))) => format!("-{letter}"),
                Ok(Some(Arg::Value(path))) => {
                    self.paths.push(path.to_string_lossy().into_owned());
                    continue;
                }
                Err(error) => return Err(self.misuse(error)),
            };
            return Ok(Some(self.current.clone()));
        }
    }

    pub fn misuse(&self, cause: impl ToString) -> Error {
        Error::new(cause.to_string(), format!("See `office {} --help`", self.subcommand))
    }

    pub fn unknown(&self) -> Error {
        self.misuse(format!("{} has no option {}", self.subcommand, self.current))
    }

    pub fn value(&mut self) -> Result<String> {
        self.parser.value().and_then(ValueExt::string).map_err(|error| self.misuse(error))
    }

    pub fn parsed<T>(&mut self, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let value = self.value()?;
        parse(&value).ok_or_else(|| {
            Error::new(format!("{} cannot be {}", self.current, quoted(&value)), format!("Give it {expected}"))
        })
    }

    pub fn either<T>(&mut self, choices: [(&str, T); 2]) -> Result<T> {
        self.parsed(&format!("{} or {}", choices[0].0, choices[1].0), |value| {
            choices.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(value)).map(|(_, choice)| choice)
        })
    }

    /// Takes the current option as one that says how a text file is written.
    pub fn text_option(&mut self, options: &mut Options) -> Result<()> {
        match self.current.as_str() {
            "--encoding" => {
                let expected = "a name such as utf-8, windows-1252, gbk or shift_jis";
                options.encoding =
                    Some(self.parsed(expected, |name| Encoding::for_label_no_replacement(name.as_bytes()))?);
            }
            "--separator" => options.separator = Some(self.parsed("one character, or tab", separator)?),
            _ => return Err(self.unknown()),
        }
        Ok(())
    }

    /// Takes the current option as one that says how a table is to be understood.
    pub fn table_option(&mut self, options: &mut Options) -> Result<()> {
        match self.current.as_str() {
            "--dates" => {
                options.dates = Some(self.either([("dmy", DateOrder::DayFirst), ("mdy", DateOrder::MonthFirst)])?)
            }
            "--decimal" => {
                options.decimal = Some(self.either([("point", DecimalMark::Point), ("comma", DecimalMark::Comma)])?);
            }
            "--header" => options.header = Some(self.parsed("a line number, or 0 for none", |line| line.parse().ok())?),
            "--text" => options.text_columns.push(self.value()?),
            "--number" => options.number_columns.push(self.value()?),
            "--rename" => options.renames.push(self.parsed("two column names, as OLD=NEW", renaming)?),
            "--lenient" => options.lenient = true,
            _ => return self.text_option(options),
        }
        Ok(())
    }
}

fn renaming(value: &str) -> Option<(String, String)> {
    let (old, new) = value.split_once('=')?;
    let (old, new) = (old.trim(), new.trim());
    (!old.is_empty() && !new.is_empty()).then(|| (old.into(), new.into()))
}

fn separator(value: &str) -> Option<u8> {
    match value.as_bytes() {
        b"tab" | b"\\t" => Some(b'\t'),
        [b'"' | b'\n' | b'\r'] => None,
        [byte] => Some(*byte),
        _ => None,
    }
}

/// A misspelled `--text` or `--number` would otherwise do nothing, in silence.
pub fn check_named_columns(options: &Options, columns: &[&String]) -> Result<()> {
    let exists = |name: &&String| columns.iter().any(|column| name_key(column) == name_key(name));
    match options.text_columns.iter().chain(&options.number_columns).find(|name| !exists(name)) {
        Some(name) => Err(Error::new(
            format!("there is no column {}", quoted(name)),
            format!(
                "Name one of {}, and repeat the option for more",
                listed(columns.iter().map(|name| quoted(name)), 40)
            ),
        )),
        None => Ok(()),
    }
}
