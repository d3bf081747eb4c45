//! Command lines as GNU's `getopt_long` reads them. An option that the command does not list is an error.

use std::str::FromStr;

use crate::Failure;

const ALWAYS: [&str; 2] = ["help", "version"];

#[derive(Debug)]
pub struct Options {
    /// In the order given, each by its first name in the spec.
    pub given: Vec<(&'static str, Option<String>)>,
    pub operands: Vec<String>,
    spec: &'static str,
}

#[derive(Clone, Copy)]
struct Known {
    names: &'static str,
    takes: Takes,
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Value,
    AttachedValue,
}

impl Known {
    fn name(self) -> &'static str {
        self.names.split('|').next().unwrap_or_default()
    }

    fn names(self) -> impl Iterator<Item = &'static str> {
        self.names.split('|')
    }
}

impl Options {
    /// `spec` is like `"n|lines= q|quiet|silent color=?"`: names of one letter are short, `=` takes a value, and `=?`
    /// takes one only if it is attached. An item `#` accepts `-25`, and `+` ends the options at the first operand.
    pub fn parse(args: &[String], spec: &'static str) -> Result<Self, String> {
        let mut options = Self { given: Vec::new(), operands: Vec::new(), spec };
        let stops_at_operand = spec.split_whitespace().any(|item| item == "+");
        let mut args = args.iter();
        while let Some(arg) = args.next() {
            if arg == "--" {
                break;
            } else if let Some(long) = arg.strip_prefix("--") {
                options.take_long(long, &mut args)?;
            } else if let Some(letters) = arg.strip_prefix('-').filter(|letters| !letters.is_empty()) {
                options.take_short(letters, &mut args)?;
            } else {
                options.operands.push(arg.clone());
                if stops_at_operand {
                    break;
                }
            }
        }
        options.operands.extend(args.cloned());
        Ok(options)
    }

    pub fn has(&self, name: &str) -> bool {
        self.last_of(&[name]).is_some()
    }

    /// Which of several options that overrule each other came last.
    pub fn last_of(&self, names: &[&str]) -> Option<&'static str> {
        debug_assert!(names.iter().all(|name| known(self.spec).any(|known| known.name() == *name)), "{names:?}");
        self.given.iter().rev().map(|(name, _)| *name).find(|name| names.contains(name))
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        let name = self.last_of(&[name]);
        self.given.iter().filter(move |(given, _)| Some(*given) == name).filter_map(|(_, value)| value.as_deref())
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).last()
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Failure> {
        let invalid = |value| format!("invalid number '{value}' for {}", spelled(name)).into();
        self.value(name).map(|value| value.trim().parse().map_err(|_| invalid(value))).transpose()
    }

    fn take_long<'a>(&mut self, arg: &str, rest: &mut impl Iterator<Item = &'a String>) -> Result<(), String> {
        let (name, attached) = arg.split_once('=').map_or((arg, None), |(name, value)| (name, Some(value.to_string())));
        let having = |fits: &dyn Fn(&str) -> bool| -> Vec<Known> {
            known(self.spec).filter(|known| known.names().any(|long| long.len() > 1 && fits(long))).collect()
        };
        let exact = having(&|long| long == name).first().copied();
        let option = match (exact, &having(&|long| long.starts_with(name))[..]) {
            (Some(option), _) | (None, &[option]) => option,
            (None, []) => return Err(format!("unrecognized option '--{name}'\n{}", summary(self.spec))),
            _ => return Err(format!("option '--{name}' is ambiguous\n{}", summary(self.spec))),
        };
        let value = match (option.takes, attached) {
            (Takes::Nothing, Some(_)) => return Err(format!("option '--{name}' doesn't allow an argument")),
            (Takes::Value, None) => Some(rest.next().ok_or(format!("option '--{name}' requires an argument"))?.clone()),
            (_, attached) => attached,
        };
        self.given.push((option.name(), value));
        Ok(())
    }

    fn take_short<'a>(&mut self, mut letters: &str, rest: &mut impl Iterator<Item = &'a String>) -> Result<(), String> {
        while let Some(letter) = letters.chars().next() {
            let digits = letters.bytes().take_while(u8::is_ascii_digit).count();
            if digits > 0 && known(self.spec).any(|known| known.names == "#") {
                self.given.push(("#", Some(letters[..digits].into())));
                letters = &letters[digits..];
                continue;
            }
            let (name, after) = letters.split_at(letter.len_utf8());
            let option = known(self.spec).find(|known| known.names != "#" && known.names().any(|short| short == name));
            let option = option.ok_or_else(|| format!("invalid option -- '{name}'\n{}", summary(self.spec)))?;
            let value = match option.takes {
                Takes::Value if after.is_empty() => {
                    Some(rest.next().ok_or(format!("option requires an argument -- '{name}'"))?.clone())
                }
                Takes::Value | Takes::AttachedValue if !after.is_empty() => Some(after.into()),
                _ => None,
            };
            letters = if value.is_some() { "" } else { after };
            self.given.push((option.name(), value));
        }
        Ok(())
    }
}

/// The options of a spec on one line.
pub(crate) fn summary(spec: &'static str) -> String {
    let describe = |known: Known| {
        let names = known.names().map(spelled).collect::<Vec<_>>().join("|");
        match known.takes {
            Takes::Nothing => names,
            Takes::Value => format!("{names} VALUE"),
            Takes::AttachedValue => format!("{names}[=VALUE]"),
        }
    };
    format!("Options: {}", known(spec).map(describe).collect::<Vec<_>>().join(", "))
}

fn spelled(name: &str) -> String {
    match name {
        "#" => "-NUMBER".into(),
        _ if name.len() == 1 => format!("-{name}"),
        _ => format!("--{name}"),
    }
}

fn known(spec: &'static str) -> impl Iterator<Item = Known> {
    spec.split_whitespace().chain(ALWAYS).filter(|item| *item != "+").map(|item| match item.split_once('=') {
        None => Known { names: item, takes: Takes::Nothing },
        Some((names, "")) => Known { names, takes: Takes::Value },
        Some((names, _)) => Known { names, takes: Takes::AttachedValue },
    })
}

#[cfg(test)]
mod tests {
    use super::Options;

    fn parse(line: &str, spec: &'static str) -> Result<Options, String> {
        Options::parse(&line.split(' ').map(String::from).collect::<Vec<_>>(), spec)
    }

    #[test]
    fn options_may_be_bundled_shortened_and_mixed_with_operands() {
        let options = parse("a -qn5 --li 7 - -12 --color -- -q", "n|lines= q|quiet color=? #").unwrap();
        assert_eq!(options.values("n").collect::<Vec<_>>(), ["5", "7"]);
        assert_eq!((options.value("#"), options.value("color")), (Some("12"), None));
        assert!(options.has("q") && options.has("color"));
        assert_eq!(options.operands, ["a", "-", "-q"]);
        assert_eq!(parse("-q a -q", "+ q").unwrap().operands, ["a", "-q"]);
    }

    #[test]
    fn an_unknown_option_is_refused_with_those_that_exist() {
        let error = parse("-qz", "q|quiet n=").unwrap_err();
        assert_eq!(error, "invalid option -- 'z'\nOptions: -q|--quiet, -n VALUE, --help, --version");
    }
}
