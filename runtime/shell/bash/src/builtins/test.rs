//! `test` and `[`, and the tests that `[[` shares with them.

use deskhand_shell_kit::{Stat, text};

use super::{BAD_USAGE, integer};
use crate::interpreter::{Flow, Interpreter, Ran};
use crate::launcher;
use crate::options::Family;
use crate::syntax::{is_binary_test, is_unary_test, split_reference};
use crate::variables::{NAMEREF, Value};

const MAX_NESTING: u32 = 16;

pub async fn bracket(shell: &mut Interpreter, args: &[String]) -> Ran {
    match args.split_last() {
        Some((last, args)) if last == "]" => test(shell, args).await,
        _ => malformed(shell, "missing `]'"),
    }
}

/// Up to four arguments are read by their number, as POSIX asks.
pub async fn test(shell: &mut Interpreter, mut args: &[String]) -> Ran {
    let mut is_negated = false;
    let holds = loop {
        match args {
            [] => break false,
            [only] => break !only.is_empty(),
            [left, operator, right] if is_binary_test(operator) => break binary(shell, left, operator, right).await?,
            [left, operator, right] if operator == "-a" => break !left.is_empty() && !right.is_empty(),
            [left, operator, right] if operator == "-o" => break !left.is_empty() || !right.is_empty(),
            [first, rest @ ..] if first == "!" && rest.len() < 4 => (is_negated, args) = (!is_negated, rest),
            [operator, operand] if is_unary_test(operator) => break shell.test_unary(operator, operand).await?,
            [first, _] => return malformed(shell, &format!("{first}: unary operator expected")),
            [first, inner @ .., last] if first == "(" && last == ")" && inner.len() < 3 => args = inner,
            [_, operator, _] => return malformed(shell, &format!("{operator}: binary operator expected")),
            _ => {
                let holds = Box::pin(alternatives(shell, &mut args, 0)).await?;
                break if args.is_empty() { holds } else { malformed(shell, "too many arguments")? };
            }
        }
    };
    Ok((holds == is_negated).into())
}

fn malformed<T>(shell: &mut Interpreter, message: &str) -> Ran<T> {
    shell.object(message);
    Err(Flow::Refused(BAD_USAGE))
}

fn eat(args: &mut &[String], word: &str) -> bool {
    args.first().is_some_and(|first| first == word) && args.split_off_first().is_some()
}

async fn alternatives(shell: &mut Interpreter, args: &mut &[String], nesting: u32) -> Ran<bool> {
    let (mut any, mut all) = (false, true);
    loop {
        let mut is_negated = false;
        while eat(args, "!") {
            is_negated ^= true;
        }
        all &= is_negated != term(shell, args, nesting).await?;
        if eat(args, "-o") {
            (any, all) = (any || all, true);
        } else if !eat(args, "-a") {
            return Ok(any || all);
        }
    }
}

async fn term(shell: &mut Interpreter, args: &mut &[String], nesting: u32) -> Ran<bool> {
    let (holds, rest) = match *args {
        [] => return malformed(shell, "argument expected"),
        [first, ..] if first == "(" && nesting >= MAX_NESTING => return malformed(shell, "nested too deeply"),
        [first, rest @ ..] if first == "(" => {
            *args = rest;
            let holds = Box::pin(alternatives(shell, args, nesting + 1)).await?;
            return if eat(args, ")") { Ok(holds) } else { malformed(shell, "`)' expected") };
        }
        [left, operator, right, rest @ ..] if is_binary_test(operator) => {
            (binary(shell, left, operator, right).await?, rest)
        }
        [operator, operand, rest @ ..] if is_unary_test(operator) => (shell.test_unary(operator, operand).await?, rest),
        [first, rest @ ..] => (!first.is_empty(), rest),
    };
    *args = rest;
    Ok(holds)
}

async fn binary(shell: &mut Interpreter, left: &str, operator: &str, right: &str) -> Ran<bool> {
    match (operator, operator.starts_with('-')) {
        ("-nt" | "-ot" | "-ef", _) => Ok(Box::pin(shell.compare_files(left, operator, right)).await),
        (_, false) => Ok(compare_texts(left, operator, right)),
        (_, true) => match (integer(left), integer(right)) {
            (Some(left), Some(right)) => Ok(compare_numbers(left, operator, right)),
            (first, _) => malformed(shell, &format!("{}: integer expression expected", first.map_or(left, |_| right))),
        },
    }
}

pub fn compare_texts(left: &str, operator: &str, right: &str) -> bool {
    match operator {
        "<" => text::encode(left) < text::encode(right),
        ">" => text::encode(left) > text::encode(right),
        _ => (left == right) == (operator != "!="),
    }
}

pub fn compare_numbers(left: i64, operator: &str, right: i64) -> bool {
    match operator {
        "-eq" => left == right,
        "-ne" => left != right,
        "-lt" => left < right,
        "-le" => left <= right,
        "-gt" => left > right,
        _ => left >= right,
    }
}

impl Interpreter {
    pub async fn test_unary(&mut self, operator: &str, operand: &str) -> Ran<bool> {
        Ok(match operator {
            "-n" => !operand.is_empty(),
            "-z" => operand.is_empty(),
            "-v" => self.is_set(operand)?,
            "-L" | "-h" => Box::pin(self.context.link_target(operand)).await.is_some(),
            "-R" => self.variables.attributes(operand) & NAMEREF != 0,
            "-o" => Family::Set.flag(operand).is_some_and(|flag| self.has(flag)),
            "-t" => operand.parse().is_ok_and(|descriptor| self.context.stream(descriptor).device().is_terminal()),
            _ => Box::pin(self.test_file(operator, operand)).await,
        })
    }

    fn is_set(&mut self, reference: &str) -> Ran<bool> {
        let value = match split_reference(reference) {
            Some((name, Some("@" | "*"))) if !self.is_associative(name) => {
                return Ok(self.value(&self.followed(name)).into_array(false).len() > 0);
            }
            Some((name, subscript)) => {
                let key = subscript.map(|subscript| self.key_from_source(name, subscript)).transpose()?;
                self.fetch(name, key.as_ref())?
            }
            None => self.special(reference),
        };
        Ok(value != Value::Unset)
    }

    async fn test_file(&self, operator: &str, path: &str) -> bool {
        let device = self.context.device(path);
        let stat = match launcher::installed(&self.shared, path) {
            Some(_) => Ok(Stat { size: 1, mode: 0o555, ..Stat::default() }),
            None => self.context.stat(path).await,
        };
        let is_special = |stream: &deskhand_shell_kit::Stream| {
            stream.device().is_null()
                || stream.device().is_terminal()
                || matches!(path, "/dev/zero" | "/dev/urandom" | "/dev/random")
        };
        stat.is_ok_and(|stat| match operator {
            "-a" | "-e" | "-O" | "-G" => true,
            "-d" => stat.is_dir,
            "-f" => !stat.is_dir && device.is_none(),
            "-s" => stat.is_dir || stat.size > 0,
            "-r" => stat.mode & 0o400 != 0,
            "-w" => stat.mode & 0o200 != 0,
            "-x" => stat.mode & 0o100 != 0,
            "-u" => stat.mode & 0o4000 != 0,
            "-g" => stat.mode & 0o2000 != 0,
            "-k" => stat.mode & 0o1000 != 0,
            "-c" => device.as_ref().is_some_and(is_special),
            "-p" => device.as_ref().is_some_and(|stream| !is_special(stream)),
            _ => false,
        })
    }

    pub async fn compare_files(&self, left: &str, operator: &str, right: &str) -> bool {
        let time = async |path| self.context.stat(path).await.ok().map(|stat| stat.modified_ms);
        match operator {
            "-nt" => time(left).await > time(right).await,
            "-ot" => time(left).await < time(right).await,
            _ => self.context.absolute(left) == self.context.absolute(right) && time(left).await.is_some(),
        }
    }
}
