//! What the options of `ls` come to, where later ones overrule earlier ones.

use deskhand_shell_formats::time::{self, Zoned};
use deskhand_shell_kit::{Failure, Options, Process};
use deskhand_shell_patterns::{Wildcard, WildcardOptions};

use crate::names::{escaped, masked, quoted, quoted_if_needed};
use crate::units::Unit;

pub const SPEC: &str = "a|all A|almost-all b|escape block-size= B|ignore-backups c C color=? d|directory f F classify=? \
    file-type format= full-time g group-directories-first G|no-group h|human-readable si H|dereference-command-line \
    hide= indicator-style= i|inode I|ignore= k|kibibytes l L|dereference m n|numeric-uid-gid N|literal o p \
    q|hide-control-chars show-control-chars Q|quote-name quoting-style= r|reverse R|recursive s|size S sort= time= \
    time-style= t T|tabsize= u U v w|width= x X zero 1";

pub struct Settings<'a> {
    pub process: &'a Process,
    pub options: &'a Options,
    pub format: &'static str,
    pub order: &'static str,
    pub indicators: &'static str,
    pub quoting: &'static str,
    pub is_coloured: bool,
    pub width: usize,
    pub tab: usize,
    pub sizes: Unit,
    pub blocks: Unit,
    /// For old files, and for recent ones.
    pub time_formats: [&'a str; 2],
    pub now: Zoned,
    dots: Option<&'static str>,
    masks: bool,
    ignored: Vec<Wildcard>,
}

fn one_of(option: &str, value: &str, known: &'static str) -> Result<&'static str, String> {
    let invalid = || format!("invalid argument '{value}' for '--{option}'\nValid arguments are: {known}");
    known.split(' ').find(|word| word.starts_with(value)).ok_or_else(invalid)
}

fn is_on(option: &str, when: Option<&str>, is_terminal: bool) -> Result<bool, String> {
    Ok(match one_of(option, when.unwrap_or("always"), "always yes force never no none auto tty if-tty")? {
        "always" | "yes" | "force" => true,
        "auto" | "tty" | "if-tty" => is_terminal,
        _ => false,
    })
}

fn time_formats(style: &str) -> Result<[&str; 2], String> {
    if let Some(own) = style.strip_prefix('+') {
        return Ok(own.split_once('\n').unwrap_or((own, own)).into());
    }
    Ok(match one_of("time-style", style.trim_start_matches("posix-"), "full-iso long-iso iso locale +FORMAT")? {
        "full-iso" => ["%F %T.%N %z"; 2],
        "long-iso" => ["%F %R"; 2],
        "iso" => ["%F ", "%m-%d %R"],
        _ => ["%b %e  %Y", "%b %e %R"],
    })
}

impl<'a> Settings<'a> {
    pub fn new(process: &'a Process, options: &'a Options) -> Result<Self, Failure> {
        let is_terminal = process.out.stream().device().is_terminal();
        let width = options.number("w")?.or_else(|| process.variable("COLUMNS")?.parse().ok()).unwrap_or(80);
        let mut settings = Self {
            process,
            options,
            format: if is_terminal { "vertical" } else { "single-column" },
            order: "",
            indicators: "none",
            quoting: if is_terminal { "shell-escape" } else { "literal" },
            is_coloured: is_terminal && process.variable("NO_COLOR").is_none(),
            width: if width == 0 { usize::MAX } else { width },
            tab: options.number("T")?.unwrap_or(if is_terminal || width == 0 { 0 } else { 8 }),
            sizes: Unit::of(1),
            blocks: Unit::of(1024),
            time_formats: time_formats(process.variable("TIME_STYLE").unwrap_or("locale"))?,
            now: time::now(process),
            dots: options.last_of(&["a", "A", "f"]),
            masks: is_terminal,
            ignored: Vec::new(),
        };
        for (name, value) in &options.given {
            settings.take(name, value.as_deref(), is_terminal)?;
        }
        if settings.order.is_empty() && settings.format != "long" && options.last_of(&["c", "u", "time"]).is_some() {
            settings.order = "time";
        }
        Ok(settings)
    }

    fn take(&mut self, name: &str, given: Option<&'a str>, is_terminal: bool) -> Result<(), Failure> {
        let value = given.unwrap_or_default();
        match name {
            "l" | "g" | "o" | "n" => self.format = "long",
            "full-time" => (self.format, self.time_formats) = ("long", time_formats("full-iso")?),
            "1" | "zero" if self.format != "long" => self.format = "single-column",
            "C" => self.format = "vertical",
            "x" => self.format = "across",
            "m" => self.format = "commas",
            "format" => {
                self.format = match one_of(name, value, "long verbose commas horizontal across vertical single-column")?
                {
                    "verbose" => "long",
                    "horizontal" => "across",
                    format => format,
                }
            }
            "t" => self.order = "time",
            "S" => self.order = "size",
            "v" => self.order = "version",
            "X" => self.order = "extension",
            "U" | "f" => self.order = "none",
            "sort" => self.order = one_of(name, value, "none time size extension version width name")?,
            "time" => drop(one_of(name, value, "atime access use ctime status birth creation mtime modification")?),
            "F" | "classify" if is_on(name, given, is_terminal)? => self.indicators = "classify",
            "p" | "file-type" => self.indicators = "slash",
            "indicator-style" => self.indicators = one_of(name, value, "none slash file-type classify")?,
            "b" => self.quoting = "escape",
            "N" => self.quoting = "literal",
            "Q" => self.quoting = "c",
            "quoting-style" => {
                self.quoting =
                    one_of(name, value, "literal shell shell-always shell-escape shell-escape-always c escape")?
            }
            "q" | "show-control-chars" => self.masks = name == "q",
            "color" => self.is_coloured = is_on(name, given, is_terminal)?,
            "h" => (self.sizes, self.blocks) = (Unit::Human, Unit::Human),
            "si" => (self.sizes, self.blocks) = (Unit::Si, Unit::Si),
            "block-size" => (self.sizes, self.blocks) = (Unit::parse(value)?, Unit::parse(value)?),
            "time-style" => self.time_formats = time_formats(value)?,
            "B" => self.ignored.push(Wildcard::new("*~")),
            "I" | "hide" if name == "I" || self.dots.is_none() => {
                self.ignored.push(Wildcard::with(value, WildcardOptions { hides_dot: true, ..Default::default() }))
            }
            _ => {}
        }
        Ok(())
    }

    pub fn needs_stats(&self) -> bool {
        self.format == "long"
            || matches!(self.order, "time" | "size")
            || self.indicators == "classify"
            || self.is_coloured
            || self.options.has("s")
    }

    pub fn shows(&self, name: &str) -> bool {
        let is_hidden = match self.dots {
            None => name.starts_with('.'),
            Some("A") => matches!(name, "." | ".."),
            _ => false,
        };
        !is_hidden && !self.ignored.iter().any(|pattern| pattern.is_match(name))
    }

    pub fn quoted(&self, name: &str) -> String {
        match self.quoting {
            "shell" | "shell-escape" => quoted_if_needed(name),
            "shell-always" | "shell-escape-always" => quoted(name),
            "c" => format!("\"{}\"", escaped(name, '"')),
            "escape" => escaped(name, ' '),
            _ if self.masks => masked(name),
            _ => name.into(),
        }
    }
}
