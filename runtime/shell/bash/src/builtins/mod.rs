//! The builtins, and how they are called.

mod completion;
mod control;
mod declare;
mod directories;
mod getopts;
mod jobs;
mod lookup;
mod printf;
mod read;
mod resources;
mod settings;
mod test;
mod trap;

use futures::future::LocalBoxFuture;
pub use jobs::Job;
pub use test::{compare_numbers, compare_texts};

use crate::interpreter::{Flow, Interpreter, Ran};

const BAD_USAGE: i32 = 2;

pub struct Builtin {
    name: &'static str,
    usage: &'static str,
    run: Run,
}

enum Run {
    Now(fn(&mut Interpreter, &[String]) -> Ran),
    Later(for<'a> fn(&'a mut Interpreter, &'a [String]) -> LocalBoxFuture<'a, Ran>),
}

macro_rules! builtin {
    ($name:literal, async $run:path, $usage:literal) => {
        Builtin { name: $name, usage: $usage, run: Run::Later(|shell, args| Box::pin($run(shell, args))) }
    };
    ($name:literal, $run:expr, $usage:literal) => {
        Builtin { name: $name, usage: $usage, run: Run::Now($run) }
    };
}

/// In the order of their names.
#[rustfmt::skip]
static BUILTINS: &[Builtin] = &[
    builtin!(".", async control::source, "filename [arguments]"),
    builtin!(":", |_, _| Ok(0), ""),
    builtin!("[", async test::bracket, "arg... ]"),
    builtin!("alias", settings::alias, "[-p] [name[=value] ... ]"),
    builtin!("break", |shell, args| control::leave_loop(shell, args, Flow::Break), "[n]"),
    builtin!("builtin", async lookup::builtin, "[shell-builtin [arg ...]]"),
    builtin!("caller", control::caller, "[expr]"),
    builtin!("cd", async directories::cd, "[-L|-P] [dir]"),
    builtin!("command", async lookup::command, "[-pVv] command [arg ...]"),
    builtin!("compgen", async completion::compgen, "[-abcdefkv] [-A action] [-G glob] [-W words] [-X filter] [-P prefix] [-S suffix] [word]"),
    builtin!("continue", |shell, args| control::leave_loop(shell, args, Flow::Continue), "[n]"),
    builtin!("declare", async declare::declare, "[-aAfFgiIlnrtux] [-p] [name[=value] ...]"),
    builtin!("dirs", directories::dirs, "[-clpv] [+N] [-N]"),
    builtin!("disown", jobs::disown, "[-h] [-ar] [jobspec ... | pid ...]"),
    builtin!("echo", printf::echo, "[-neE] [arg ...]"),
    builtin!("enable", lookup::enable, "[-anp] [name ...]"),
    builtin!("eval", async control::eval, "[arg ...]"),
    builtin!("exec", async control::exec, "[-c] [command [argument ...]] [redirection ...]"),
    builtin!("exit", control::exit, "[n]"),
    builtin!("export", async declare::declare, "[-fn] [name[=value] ...] or export -p"),
    builtin!("false", |_, _| Ok(1), ""),
    builtin!("getopts", getopts::getopts, "optstring name [arg ...]"),
    builtin!("hash", async lookup::hash, "[-r] [-dt] [name ...]"),
    builtin!("help", lookup::help, "[-dms] [pattern ...]"),
    builtin!("jobs", jobs::jobs, "[-lprs] [jobspec ...]"),
    builtin!("kill", async jobs::kill, "[-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]"),
    builtin!("let", control::evaluate, "arg [arg ...]"),
    builtin!("local", async declare::declare, "[option] name[=value] ..."),
    builtin!("mapfile", async read::mapfile, "[-d delim] [-n count] [-O origin] [-s count] [-t] [-u fd] [-C callback] [-c quantum] [array]"),
    builtin!("popd", async directories::popd, "[-n] [+N | -N]"),
    builtin!("printf", printf::printf, "[-v var] format [arguments]"),
    builtin!("pushd", async directories::pushd, "[-n] [+N | -N | dir]"),
    builtin!("pwd", directories::pwd, "[-LP]"),
    builtin!("read", async read::read, "[-ers] [-a array] [-d delim] [-i text] [-n nchars] [-N nchars] [-p prompt] [-t timeout] [-u fd] [name ...]"),
    builtin!("readarray", async read::mapfile, "[-d delim] [-n count] [-O origin] [-s count] [-t] [-u fd] [-C callback] [-c quantum] [array]"),
    builtin!("readonly", async declare::declare, "[-aAf] [name[=value] ...] or readonly -p"),
    builtin!("return", control::leave_function, "[n]"),
    builtin!("set", settings::set, "[-abefhmnpuvxBCEHPT] [-o option-name] [--] [-] [arg ...]"),
    builtin!("shift", control::shift, "[n]"),
    builtin!("shopt", settings::shopt, "[-pqsu] [-o] [optname ...]"),
    builtin!("source", async control::source, "filename [arguments]"),
    builtin!("test", async test::test, "[expr]"),
    builtin!("times", resources::times, ""),
    builtin!("trap", trap::trap, "[-lp] [[arg] signal_spec ...]"),
    builtin!("true", |_, _| Ok(0), ""),
    builtin!("type", async lookup::describe, "[-afptP] name [name ...]"),
    builtin!("typeset", async declare::declare, "[-aAfFgiIlnrtux] [-p] name[=value] ..."),
    builtin!("ulimit", resources::ulimit, "[-SHacdflmnstuv] [limit]"),
    builtin!("umask", resources::umask, "[-p] [-S] [mode]"),
    builtin!("unalias", settings::unalias, "[-a] name [name ...]"),
    builtin!("unset", declare::unset, "[-f] [-v] [-n] [name ...]"),
    builtin!("wait", async jobs::wait, "[-fn] [-p var] [id ...]"),
];
/// It is only a program, but it needs what `type` needs.
static WHICH: Builtin = builtin!("which", async lookup::which, "[-as] name ...");

fn named(name: &str) -> Option<&'static Builtin> {
    let first = name.as_bytes().first()?;
    let start = BUILTINS.partition_point(|builtin| builtin.name.as_bytes()[0] < *first);
    BUILTINS[start..]
        .iter()
        .take_while(|builtin| builtin.name.as_bytes()[0] == *first)
        .find(|builtin| builtin.name == name)
}

pub fn enabled(shell: &Interpreter, name: &str) -> Option<&'static Builtin> {
    named(name).filter(|_| !shell.inherited.disabled_builtins.iter().any(|disabled| disabled == name))
}

pub async fn run_as_program(mut shell: Box<Interpreter>, name: &str, args: Vec<String>) -> i32 {
    let ending = shell.run_named_builtin(name, &args).await;
    shell.finish(ending).await
}

/// The options that a builtin was given, in order.
struct Given<'a> {
    options: Vec<(char, &'a str)>,
    operands: &'a [String],
}

impl<'a> Given<'a> {
    fn has(&self, letter: char) -> bool {
        self.value(letter).is_some()
    }

    fn value(&self, letter: char) -> Option<&'a str> {
        self.options.iter().rfind(|(given, _)| *given == letter).map(|(_, value)| *value)
    }
}

impl Interpreter {
    pub async fn run_builtin(&mut self, builtin: &Builtin, args: &[String]) -> Ran {
        let speaker = std::mem::replace(&mut self.speaker, builtin.name);
        let ran = match builtin.run {
            Run::Now(run) => run(self, args),
            Run::Later(run) => run(self, args).await,
        };
        let delivered = if self.outbox.is_empty() { Ok(true) } else { self.deliver().await };
        self.speaker = speaker;
        match (ran, delivered?) {
            (Err(Flow::Refused(status)), _) => Ok(status),
            (Err(Flow::Discard), _) | (Ok(0), false) => Ok(1),
            _ => ran,
        }
    }

    pub async fn run_named_builtin(&mut self, name: &str, args: &[String]) -> Ran {
        self.run_builtin(named(name).unwrap_or(&WHICH), args).await
    }

    /// `spec` is as for `getopts`.
    fn options<'a>(&mut self, mut args: &'a [String], spec: &str) -> Ran<Given<'a>> {
        let mut options = Vec::new();
        while let Some(mut letters) = args.first().and_then(|arg| arg.strip_prefix('-')).filter(|rest| !rest.is_empty())
        {
            args = &args[1..];
            match letters {
                "-" => break,
                "-help" => return Err(self.show_usage()),
                _ => {}
            }
            while let Some(letter) = letters.chars().next() {
                letters = &letters[letter.len_utf8()..];
                let Some(at) = spec.find(letter).filter(|_| letter != ':') else {
                    return Err(self.misuse(format_args!("-{letter}: invalid option")));
                };
                let value = match spec[at + 1..].starts_with(':') {
                    true if letters.is_empty() => args.split_off_first().map(String::as_str),
                    true => Some(std::mem::take(&mut letters)),
                    false => Some(""),
                };
                let missing = || self.misuse(format_args!("-{letter}: option requires an argument"));
                options.push((letter, value.ok_or_else(missing)?));
            }
        }
        Ok(Given { options, operands: args })
    }

    fn misuse(&mut self, message: impl std::fmt::Display) -> Flow {
        self.object(message);
        self.show_usage()
    }

    fn show_usage(&mut self) -> Flow {
        let Builtin { name, usage, .. } = named(self.speaker).unwrap_or(&WHICH);
        self.print_error(&format!("{name}: usage: {name} {usage}\n"));
        Flow::Refused(BAD_USAGE)
    }

    /// Complains, and ends the builtin with status 1.
    fn refuse<T>(&mut self, message: impl std::fmt::Display) -> Ran<T> {
        Err(Flow::Refused(self.object(message)))
    }
}

/// A decimal integer, which may have blanks around it.
fn integer(text: &str) -> Option<i64> {
    text.trim_ascii().parse().ok()
}

fn after_dashes(args: &[String]) -> &[String] {
    if args.first().is_some_and(|first| first == "--") { &args[1..] } else { args }
}
