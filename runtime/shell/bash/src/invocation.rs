//! Starting a shell: its first variables, and the command line of `bash`.

use std::rc::Rc;

use deskhand_shell_kit::{Context, FileErrorKind, text};

use crate::interpreter::{Flow, Inherited, Interpreter, Ran};
use crate::launcher::{NOT_FOUND, NOT_RUNNABLE, USUAL_PATH};
use crate::options::{Family, Flag, Options, name_of_letter};
use crate::shared::Shared;
use crate::syntax::{Kind, Parser};
use crate::variables::{Array, EXPORTED, INDEXED, INTEGER, READONLY, Value, Variable};

const VERSION: &str = "5.2.15(1)-release";
const MACHINE: &str = "wasm32-unknown-linux-gnu";
const USAGE: &str = "Usage: bash [-aefnuvxCET] [-o OPTION] [-O SHOPT] [-c SCRIPT [NAME] | -s | FILE] [ARGUMENT]...";
const BAD_USAGE: i32 = 2;

impl Interpreter {
    pub fn start(shared: Rc<Shared>, context: Context, depth: u32) -> Box<Self> {
        let (process, env) = (shared.new_process(), context.env.clone());
        let (shell_pid, started_ms) = (process.pid, context.machine.host.now_ms() as i64);
        let mut shell = Box::new(Self::blank(shared, process, context));
        shell.inherited =
            Inherited { name: "bash".into(), shell_pid, started_ms, umask: 0o022, ..Inherited::default() };
        (shell.options, shell.depth) = (Options::initial(), depth);
        for (name, value) in env.iter() {
            match name.strip_prefix("BASH_FUNC_").and_then(|rest| rest.strip_suffix("%%")) {
                Some(name) => shell.import_function(name, value),
                None if matches!(name.as_str(), "_" | "IFS" | "OPTIND" | "RANDOM" | "SECONDS" | "LINENO") => {}
                None => shell.variables.push(name, Variable::new(value.clone().into(), EXPORTED, 0)),
            }
        }
        shell.set_first_variables();
        shell
    }

    fn set_first_variables(&mut self) {
        let level = self.variables.text("SHLVL").and_then(|level| level.parse::<i32>().ok()).unwrap_or(0);
        let version = Array::of(["5", "2", "15", "1", "release", MACHINE].map(String::from));
        let unless_inherited = [
            ("BASH", "/usr/bin/bash"),
            ("BASH_VERSION", VERSION),
            ("HOSTNAME", "localhost"),
            ("HOSTTYPE", "wasm32"),
            ("IFS", " \t\n"),
            ("MACHTYPE", MACHINE),
            ("OPTERR", "1"),
            ("OSTYPE", "linux-gnu"),
            ("PATH", USUAL_PATH),
            ("PS4", "+ "),
            ("SHELL", "/bin/bash"),
        ];
        for (name, value) in unless_inherited {
            if self.variables.get(name).is_none() {
                self.variables.put(name, value);
            }
        }
        for (name, value, attributes) in [
            ("BASH_VERSINFO", version.into(), INDEXED | READONLY),
            ("EUID", Value::Number(1000), INTEGER | READONLY),
            ("UID", Value::Number(1000), INTEGER | READONLY),
            ("PPID", Value::Number(1), INTEGER | READONLY),
            ("OPTIND", Value::Number(1), INTEGER),
            ("OLDPWD", self.value("OLDPWD"), EXPORTED),
            ("PWD", (*self.context.cwd).into(), EXPORTED),
            ("SHLVL", Value::Number(i64::from(level) + 1), EXPORTED),
        ] {
            self.variables.change(name, |variable| *variable = Variable::new(value, attributes, 0));
        }
    }

    /// Takes nothing but a definition, so that no variable can run code.
    fn import_function(&mut self, name: &str, body: &str) {
        if let Ok(Some(list)) = Parser::new(&format!("{name} {body}"), 1).next_line()
            && let [item] = &list[..]
            && let Some(Kind::Function(name, body)) = item.chain.only_command().map(|command| &command.kind)
        {
            self.define(name, body);
            Rc::make_mut(&mut self.functions).entry(name.clone()).and_modify(|function| function.is_exported = true);
        }
    }

    pub async fn invoke(&mut self, name: &str, arguments: &[String]) -> Ran {
        self.inherited.name = name.into();
        let mut operands = self.take_shell_options(name, arguments)?.iter().cloned();
        let (script, origin) = if self.has(Flag::COMMAND) {
            let Some(script) = operands.next() else {
                return Err(self.misused(name, "-c: option requires an argument"));
            };
            self.inherited.name = operands.next().as_deref().unwrap_or(name).into();
            (script, "-c")
        } else if !self.has(Flag::STDIN)
            && let Some(path) = operands.next()
        {
            let script = self.read_script(name, &path).await?;
            self.inherited.name = path.into();
            self.inherited.script_file = Some(self.inherited.name.clone());
            (script, "")
        } else {
            self.options.set(Flag::STDIN, true);
            (text::decode(&self.read_all(self.context.stream(0), "the script").await?).into(), "")
        };
        self.arguments = Rc::new(operands.collect());
        self.run_script(&script, 1, origin).await
    }

    async fn read_script(&mut self, name: &str, path: &str) -> Ran<String> {
        let (status, message) = match self.context.read(path).await {
            Ok(bytes) if !bytes.iter().take(80).any(|byte| *byte == 0) => {
                return Ok(text::decode(&bytes).replace('\0', ""));
            }
            Ok(_) => (NOT_RUNNABLE, "cannot execute binary file".into()),
            Err(error) => (if error.kind == FileErrorKind::NotFound { NOT_FOUND } else { NOT_RUNNABLE }, error.message),
        };
        self.complain(format_args!("{name}: {path}: {message}"));
        Err(Flow::Exit(status))
    }

    /// Gives the operands.
    fn take_shell_options<'a>(&mut self, name: &str, mut arguments: &'a [String]) -> Ran<&'a [String]> {
        while let Some((first, rest)) = arguments.split_first().filter(|(first, _)| first.starts_with(['-', '+'])) {
            arguments = rest;
            let answer = match first.as_str() {
                "-" | "--" => break,
                "--version" => format!("GNU bash, version {VERSION} ({MACHINE}), as Deskhand implements it"),
                "--help" => USAGE.into(),
                "--login" | "--noprofile" | "--norc" | "--noediting" => continue,
                "--posix" | "--verbose" => {
                    let _ = self.options.set_named(Family::Set, &first[2..], true);
                    continue;
                }
                long if long.starts_with("--") => return Err(self.misused(name, &format!("{long}: invalid option"))),
                letters => {
                    for letter in letters[1..].chars() {
                        let taken = self.take_shell_option(letter, letters.starts_with('-'), &mut arguments);
                        taken.map_err(|message| self.misused(name, &message))?;
                    }
                    continue;
                }
            };
            self.print_line(answer);
            return Err(Flow::Exit(0));
        }
        Ok(arguments)
    }

    fn take_shell_option(&mut self, letter: char, is_on: bool, rest: &mut &[String]) -> Result<(), String> {
        match letter {
            'c' => self.options.set(Flag::COMMAND, true),
            's' => self.options.set(Flag::STDIN, true),
            'i' => self.options.set(Flag::EXPAND_ALIASES, true),
            'l' => {}
            'o' | 'O' => {
                let name = rest.split_off_first().ok_or(format!("-{letter}: option requires an argument"))?;
                self.options.set_named(if letter == 'o' { Family::Set } else { Family::Shopt }, name, is_on)?;
            }
            _ => {
                let name = name_of_letter(letter).ok_or(format!("-{letter}: invalid option"))?;
                self.options.set_named(Family::Set, name, is_on)?;
            }
        }
        Ok(())
    }

    fn misused(&mut self, name: &str, message: &str) -> Flow {
        self.complain(format_args!("{name}: {message}\n{USAGE}"));
        Flow::Exit(BAD_USAGE)
    }
}
