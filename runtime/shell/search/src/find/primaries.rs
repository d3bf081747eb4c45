//! Reads the options, tests and actions of find.

use std::cmp::Ordering;

use deskhand_shell_formats::time;
use deskhand_shell_kit::{Failure, Stat, Writer, text};
use deskhand_shell_patterns::{Dialect, Extent, Regex, Syntax, Wildcard, WildcardOptions};

use super::format::{Format, USER, USER_ID};
use super::mode;
use super::parser::Parser;
use super::program::{Exec, Primary, StatTest, Test};

const MINUTE_MS: f64 = 60_000.0;
const DAY_MS: f64 = 24.0 * 60.0 * MINUTE_MS;

impl<'a> Parser<'a> {
    pub async fn primary(&mut self, name: &'a str) -> Result<Primary, Failure> {
        if self.option(name).await? {
            Ok(Primary::Test(Test::Constant(true)))
        } else if let Some(test) = self.test(name).await? {
            Ok(Primary::Test(test))
        } else if let Some(test) = self.stat_test(name).await? {
            Ok(Primary::StatTest(test))
        } else {
            self.action(name).await
        }
    }

    fn argument(&mut self, name: &str) -> Result<&'a str, String> {
        self.take().ok_or_else(|| format!("missing argument to `{name}'"))
    }

    async fn reference(&mut self, name: &str) -> Result<(&'a str, Stat), String> {
        let path = self.argument(name)?;
        Ok((path, self.process.stat(path).await.map_err(|error| format!("‘{path}’: {error}"))?))
    }

    /// `+N`, `-N` or `N`.
    fn comparison<T: std::str::FromStr>(&mut self, name: &str) -> Result<(Ordering, T), String> {
        let written = self.argument(name)?;
        let (order, number) = split_sign(written);
        Ok((order, number.parse().map_err(|_| format!("invalid argument `{written}' to `{name}'"))?))
    }

    async fn option(&mut self, name: &str) -> Result<bool, Failure> {
        match name {
            "-maxdepth" | "-mindepth" => {
                let written = self.argument(name)?;
                let depth = written.parse().ok().filter(|_| !written.starts_with('+')).ok_or_else(|| {
                    format!("Expected a positive decimal integer argument to {name}, but got ‘{written}’")
                })?;
                *(if name == "-maxdepth" { &mut self.program.max_depth } else { &mut self.program.min_depth }) = depth;
            }
            "-depth" | "-d" => (self.program.is_depth_first, self.has_depth_option) = (true, true),
            "-daystart" => self.counts_from_midnight = true,
            "-regextype" => self.syntax = regex_type(self.argument(name)?)?,
            "-files0-from" => {
                let path = self.argument(name)?;
                let list = self.process.input(path).await.map_err(Failure::about(path))?.all().await?;
                self.program.roots = Some(text::decode(&list).split_terminator('\0').map(String::from).collect());
            }
            "-follow" | "-mount" | "-xdev" | "-noleaf" | "-warn" | "-nowarn" => {}
            "-ignore_readdir_race" | "-noignore_readdir_race" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn test(&mut self, name: &str) -> Result<Option<Test>, Failure> {
        let ignores_case = name.starts_with("-i");
        let wildcard = |pattern| Wildcard::with(pattern, WildcardOptions { ignores_case, ..Default::default() });
        Ok(Some(match name {
            "-true" => Test::Constant(true),
            "-false" | "-nouser" | "-nogroup" => Test::Constant(false),
            "-name" | "-iname" => Test::Name(wildcard(self.argument(name)?)),
            "-path" | "-ipath" | "-wholename" | "-iwholename" => Test::Path(wildcard(self.argument(name)?)),
            "-lname" | "-ilname" => self.argument(name).map(|_| Test::Constant(false))?,
            "-regex" | "-iregex" => {
                let pattern = self.argument(name)?;
                let dialect = Dialect { extent: Extent::Whole, ignores_case, ..self.syntax.into() };
                let regex = Regex::new(pattern, dialect);
                Test::Regex(regex.map_err(|why| format!("failed to compile regular expression '{pattern}': {why}"))?)
            }
            "-type" | "-xtype" => {
                let kinds: Vec<&str> = self.argument(name)?.split(',').collect();
                match kinds.iter().find(|kind| kind.len() != 1 || !"bcdpfls".contains(**kind)) {
                    Some(kind) if kind.len() > 1 => {
                        return Err(format!("Must separate multiple arguments to {name} using: ','").into());
                    }
                    Some(kind) => return Err(format!("Unknown argument to {name}: {kind}").into()),
                    None => Test::Type { files: kinds.contains(&"f"), dirs: kinds.contains(&"d") },
                }
            }
            "-user" | "-group" => match self.argument(name)? {
                owner if let Ok(id) = owner.parse::<u64>() => Test::Constant(id == USER_ID),
                owner @ (USER | "root") => Test::Constant(owner == USER),
                owner => return Err(format!("‘{owner}’ is not the name of a known {}", &name[1..]).into()),
            },
            "-uid" | "-gid" | "-links" => {
                let (order, number) = self.comparison(name)?;
                Test::Constant((if name == "-links" { 1 } else { USER_ID }).cmp(&number) == order)
            }
            "-samefile" => {
                let (path, _) = self.reference(name).await?;
                Test::SameFile(self.process.cwd.to_string(), self.process.absolute(path))
            }
            _ => return Ok(None),
        }))
    }

    async fn stat_test(&mut self, name: &str) -> Result<Option<StatTest>, Failure> {
        let after = |ms: u64| StatTest::ModifiedBetween(ms as f64, f64::INFINITY);
        Ok(Some(match name.as_bytes() {
            b"-size" => size(self.argument(name)?)?,
            b"-readable" => StatTest::AnyBit([0o400; 2]),
            b"-writable" => StatTest::AnyBit([0o200; 2]),
            b"-executable" => StatTest::AnyBit([0o111; 2]),
            b"-perm" => {
                let written = self.argument(name)?;
                let modes = |text| mode::parse(text).ok_or_else(|| format!("invalid mode ‘{written}’"));
                match written.split_at_checked(1) {
                    Some(("-", bits)) => StatTest::AllBits(modes(bits)?),
                    Some(("/", bits)) => StatTest::AnyBit(modes(bits)?),
                    _ => StatTest::ExactMode(modes(written)?),
                }
            }
            [b'-', b'a' | b'c' | b'm', unit @ ..] if unit == b"time" || unit == b"min" => self.age(name)?,
            [b'-', b'n', b'e', b'w', b'e', b'r', b'a' | b'B' | b'c' | b'm', b't'] => {
                let written = self.argument(name)?;
                let moment = time::parse_date(written, &time::now(self.process));
                let unclear = || format!("I cannot figure out how to interpret ‘{written}’ as a date or time");
                after(time::to_ms(&moment.ok_or_else(unclear)?))
            }
            b"-newer"
            | b"-anewer"
            | b"-cnewer"
            | [b'-', b'n', b'e', b'w', b'e', b'r', b'a' | b'B' | b'c' | b'm', b'a' | b'B' | b'c' | b'm'] => {
                after(self.reference(name).await?.1.modified_ms)
            }
            _ => return Ok(None),
        }))
    }

    fn age(&mut self, name: &str) -> Result<StatTest, String> {
        let (order, count): (_, f64) = self.comparison(name)?;
        let now = time::now(self.process);
        let midnight = now.start_of_day().ok().filter(|_| self.counts_from_midnight);
        // A file of this very millisecond is a little older than now.
        let origin = midnight.map_or(time::to_ms(&now) as f64 + 0.5, |start| time::to_ms(&start) as f64 + DAY_MS - 0.5);
        let unit = if name.ends_with("min") { MINUTE_MS } else { DAY_MS };
        let then = origin - count * unit;
        // Days are rounded down, and minutes up.
        let oldest = if unit == DAY_MS { then - unit } else { then };
        Ok(match order {
            Ordering::Less => StatTest::ModifiedBetween(then, f64::INFINITY),
            Ordering::Equal => StatTest::ModifiedBetween(oldest, oldest + unit),
            Ordering::Greater => StatTest::ModifiedBetween(f64::NEG_INFINITY, oldest),
        })
    }

    async fn action(&mut self, name: &'a str) -> Result<Primary, Failure> {
        self.has_action |= !matches!(name, "-empty" | "-prune" | "-quit");
        let out = match name {
            "-fprint" | "-fprint0" | "-fprintf" | "-fls" => self.file(name).await?,
            _ => self.process.out.clone(),
        };
        Ok(match name {
            "-empty" => Primary::Empty,
            "-prune" => Primary::Prune,
            "-quit" => Primary::Quit,
            "-delete" => {
                self.program.is_depth_first = true;
                Primary::Delete
            }
            "-print" | "-fprint" => Primary::Print(out, Format::path(b'\n')),
            "-print0" | "-fprint0" => Primary::Print(out, Format::path(0)),
            "-printf" | "-fprintf" => Primary::Print(out, Format::parse(self.argument(name)?, self.process)?),
            "-ls" | "-fls" => Primary::Print(out, Format::listing(self.process)?),
            "-exec" | "-execdir" => Primary::Exec(self.exec(name)?),
            "-ok" | "-okdir" => return Err(format!("{name} has no terminal to ask at. Use -exec").into()),
            _ => return Err(format!("unknown predicate `{name}'").into()),
        })
    }

    async fn file(&mut self, name: &str) -> Result<Writer, String> {
        let path = self.argument(name)?;
        let writer = match self.files.get(path) {
            _ if path == "/dev/stdout" => self.process.out.clone(),
            Some(writer) => writer.clone(),
            None => Writer::new(self.process.create(path, false).await.map_err(|error| format!("‘{path}’: {error}"))?),
        };
        self.files.insert(path, writer.clone());
        Ok(writer)
    }

    fn exec(&mut self, name: &str) -> Result<Exec, String> {
        let mut words: Vec<String> = Vec::new();
        let gathers = loop {
            match self.argument(name)? {
                ";" if words.is_empty() => return Err(format!("invalid argument `;' to `{name}'")),
                ";" => break false,
                "+" if words.last().is_some_and(|word| word.contains("{}")) => break true,
                word => words.push(word.into()),
            }
        };
        if let Some(last) = words.pop_if(|_| gathers) {
            if words.is_empty() || words.iter().any(|word| word.contains("{}")) {
                return Err(format!("Only one instance of {{}} is supported with {name} ... +"));
            } else if last != "{}" {
                return Err(format!(
                    "In ‘{name} ... {{}} +’ the ‘{{}}’ must appear by itself, but you specified ‘{last}’"
                ));
            }
        }
        Ok(Exec { words, gathers, is_in_dir: name == "-execdir" })
    }
}

fn split_sign(written: &str) -> (Ordering, &str) {
    match written.split_at_checked(1) {
        Some(("+", number)) => (Ordering::Greater, number),
        Some(("-", number)) => (Ordering::Less, number),
        _ => (Ordering::Equal, written),
    }
}

fn size(written: &str) -> Result<StatTest, String> {
    let (order, amount) = split_sign(written);
    let unit = match amount.chars().last().ok_or("invalid null argument to -size")? {
        'c' => 1,
        'w' => 2,
        'b' | '0'..='9' => 512,
        'k' => 1 << 10,
        'M' => 1 << 20,
        'G' => 1 << 30,
        other => return Err(format!("invalid -size type `{other}'")),
    };
    let count = amount.strip_suffix(char::is_alphabetic).unwrap_or(amount).parse();
    Ok(StatTest::Size { order, count: count.map_err(|_| format!("Invalid argument `{written}' to -size"))?, unit })
}

fn regex_type(name: &str) -> Result<Syntax, String> {
    Ok(match name {
        "findutils-default" | "emacs" => Syntax::Emacs,
        "ed" | "sed" | "grep" | "posix-basic" | "posix-minimal-basic" => Syntax::Basic,
        "posix-extended" => Syntax::Extended,
        "egrep" | "posix-egrep" => Syntax::Egrep,
        "awk" | "gnu-awk" | "posix-awk" => Syntax::Awk,
        _ => {
            let known = "‘emacs’, ‘posix-basic’, ‘posix-extended’, ‘grep’, ‘egrep’, ‘sed’, ‘awk’";
            return Err(format!("Unknown regular expression type ‘{name}’; valid types are {known}."));
        }
    })
}
