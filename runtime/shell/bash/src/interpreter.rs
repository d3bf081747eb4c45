//! The state of one shell process, and how it is copied for a subshell.

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::fmt::Display;
use std::rc::Rc;

use deskhand_shell_kit::{Context, Failure, Stream, text};
use futures::future::{LocalBoxFuture, RemoteHandle};

use crate::builtins::Job;
use crate::execute::ExpandedElement;
use crate::expand::Substituted;
use crate::launcher::Programs;
use crate::limits::{MAX_DEPTH, MAX_PROCESSES, MAX_TEXT_BYTES, too_large};
use crate::options::{Flag, Options};
use crate::shared::{Process, Shared};
use crate::signals::{self, Traps};
use crate::syntax::{Aliases, Command};
use crate::variables::{Random, Variables};

/// Why commands stop short. Any message has been given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    Break(u32),
    Continue(u32),
    Return(i32),
    Exit(i32),
    /// An error that gives up the commands of this line. In a builtin, it only fails the builtin.
    Discard,
    /// A builtin ends with this status.
    Refused(i32),
    /// An error that ends the process.
    Fatal,
    Killed(u8),
    /// A budget is spent, and every process ends.
    Stop,
}

pub type Ran<T = i32> = Result<T, Flow>;

#[derive(Clone)]
pub struct Function {
    pub body: Rc<Command>,
    pub source: Option<Rc<str>>,
    pub is_exported: bool,
    pub is_readonly: bool,
}

/// A function that is running, or a file that is being sourced.
pub struct Frame {
    pub function: Option<Rc<str>>,
    pub source: Rc<str>,
    pub called_at: u32,
}

/// Output that waits for [`Interpreter::deliver`], so that most of the shell need not be async.
pub struct Letter {
    stream: Stream,
    bytes: Vec<u8>,
    is_output: bool,
}

/// What a subshell takes over from its parent, besides what is reached at every step.
#[derive(Clone, Default)]
pub struct Inherited {
    /// `$0`.
    pub name: Rc<str>,
    pub script_file: Option<Rc<str>>,
    pub shell_pid: u32,
    pub last_job: Option<u32>,
    pub started_ms: i64,
    pub umask: u32,
    pub directories: Rc<Vec<String>>,
    pub disabled_builtins: Rc<Vec<String>>,
    pub hashed: Rc<BTreeMap<String, String>>,
    pub resource_limits: Rc<BTreeMap<char, String>>,
    /// The options that `local -` will put back when the function returns.
    pub local_options: Option<Options>,
    /// The `OPTIND` that `getopts` left, and how far into that argument it got.
    pub option_place: (i64, usize),
    /// What `trap` shows in a subshell that has set none.
    pub parent_traps: Option<Traps>,
}

pub struct Interpreter {
    pub shared: Rc<Shared>,
    pub process: Rc<Process>,
    /// Its environment is stale: [`Self::context_of_program`] has the present one.
    pub context: Context,
    pub variables: Variables,
    pub functions: Rc<BTreeMap<Rc<str>, Function>>,
    pub aliases: Aliases,
    pub options: Options,
    pub arguments: Rc<VecDeque<String>>,
    pub frames: Vec<Rc<Frame>>,
    pub traps: Traps,
    pub inherited: Inherited,
    pub status: i32,
    pub pipe_statuses: Vec<i32>,
    pub last_argument: String,
    pub line: u32,
    pub loops: u32,
    pub subshells: u32,
    pub trace_level: usize,
    /// Counts against [`MAX_DEPTH`].
    pub depth: u32,
    /// Inside a condition, where `set -e` does not apply.
    pub ignores_errors: bool,
    /// Commands that are nested on the native stack of this task.
    pub stacked: u32,
    /// The next command is all that this process does, so its redirections are never undone.
    pub is_last_command: bool,
    pub running_traps: u64,
    pub status_before_trap: Option<i32>,
    /// `$BASH_COMMAND`, kept only while there are traps.
    pub command: Option<Rc<Command>>,
    /// The builtin that is running, which its messages name.
    pub speaker: &'static str,
    pub outbox: Vec<Letter>,
    pub jobs: Vec<Job>,
    pub substituted: Vec<Substituted>,
    pub substitution_status: Option<i32>,
    pub array_arguments: VecDeque<Vec<ExpandedElement>>,
    pub random: Cell<Option<Random>>,
    pub operands: Vec<i64>,
    pub evaluations: u32,
}

impl Interpreter {
    pub fn blank(shared: Rc<Shared>, process: Rc<Process>, context: Context) -> Self {
        Self {
            shared,
            process,
            context,
            variables: Variables::default(),
            functions: Rc::default(),
            aliases: Rc::default(),
            options: Options::default(),
            arguments: Rc::default(),
            frames: Vec::new(),
            traps: Rc::default(),
            inherited: Inherited::default(),
            status: 0,
            pipe_statuses: Vec::new(),
            last_argument: String::new(),
            line: 0,
            loops: 0,
            subshells: 0,
            trace_level: 0,
            depth: 0,
            ignores_errors: false,
            stacked: 0,
            is_last_command: false,
            running_traps: 0,
            status_before_trap: None,
            command: None,
            speaker: "",
            outbox: Vec::new(),
            jobs: Vec::new(),
            substituted: Vec::new(),
            substitution_status: None,
            array_arguments: VecDeque::new(),
            random: Cell::new(None),
            operands: Vec::new(),
            evaluations: 0,
        }
    }

    pub fn fork(&self) -> Ran<Box<Self>> {
        self.check_budgets()?;
        let parent_traps = self.inherited.parent_traps.clone().unwrap_or_else(|| self.traps.clone());
        Ok(Box::new(Self {
            variables: self.variables.for_subshell(),
            functions: self.functions.clone(),
            aliases: self.aliases.clone(),
            options: self.options,
            arguments: self.arguments.clone(),
            frames: self.frames.clone(),
            traps: self.traps_of_subshell(),
            inherited: Inherited { parent_traps: Some(parent_traps), ..self.inherited.clone() },
            status: self.status,
            pipe_statuses: self.pipe_statuses.clone(),
            last_argument: self.last_argument.clone(),
            line: self.line,
            subshells: self.subshells + 1,
            trace_level: self.trace_level,
            depth: self.depth + 1,
            ignores_errors: self.ignores_errors,
            running_traps: self.running_traps & !(1 << signals::EXIT),
            command: self.command.clone(),
            ..Self::blank(self.shared.clone(), self.shared.new_process(), self.context.clone())
        }))
    }

    /// Runs a subshell to its end. Its descriptors close as soon as it gets there.
    pub async fn live<T>(mut self: Box<Self>, code: Rc<T>, run: Runner<T>) -> i32 {
        let ending = run(&mut self, &code).await;
        self.finish(ending).await
    }

    pub fn spawn<T: 'static>(self: Box<Self>, code: Rc<T>, run: Runner<T>) -> RemoteHandle<i32> {
        self.shared.clone().spawn(self.live(code, run))
    }

    /// Carries on in a task of its own, at the bottom of the native stack.
    pub fn on_fresh_stack<T: 'static>(&mut self, code: Rc<T>, run: Runner<T>) -> LocalBoxFuture<'_, Ran> {
        let context = Context { streams: BTreeMap::new(), ..self.context.clone() };
        let stand_in = Self::blank(self.shared.clone(), self.process.clone(), context);
        let mut moved = Box::new(std::mem::replace(self, stand_in));
        let task = self.shared.spawn(async move {
            let stacked = std::mem::take(&mut moved.stacked);
            let ran = run(&mut moved, &code).await;
            moved.stacked = stacked;
            (moved, ran)
        });
        Box::pin(async move {
            let (moved, ran) = task.await;
            *self = *moved;
            ran
        })
    }

    pub fn check_budgets(&self) -> Ran<()> {
        if self.depth >= MAX_DEPTH {
            let name = self.frames.last().and_then(|frame| frame.function.as_deref());
            let name = name.map_or(String::new(), |name| format!("{name}: "));
            Err(self.stop(format!("{name}maximum nesting level exceeded ({MAX_DEPTH}). Look for endless recursion")))
        } else if self.shared.process_count() >= MAX_PROCESSES {
            Err(self.stop(format!("fork: over {MAX_PROCESSES} processes at once. Use `wait' to run fewer")))
        } else {
            Ok(())
        }
    }

    pub fn check_size(&self, what: &str, bytes: usize) -> Ran<()> {
        if bytes > MAX_TEXT_BYTES { Err(self.stop(too_large(what, MAX_TEXT_BYTES))) } else { Ok(()) }
    }

    pub fn stop(&self, reason: String) -> Flow {
        self.shared.stop(format!("{}{reason}\n", self.place()))
    }

    pub fn context_of_program(&mut self) -> Context {
        let launcher = Programs::at_depth(self.shared.clone(), self.depth + 1);
        Context { env: self.environment(), launcher, ..self.context.clone() }
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.options.has(flag)
    }

    /// The file that the running code came from.
    pub fn source(&self) -> Option<&Rc<str>> {
        self.frames.last().map(|frame| &frame.source).or(self.inherited.script_file.as_ref())
    }

    pub fn source_name(&self) -> &str {
        self.source().unwrap_or(&self.inherited.name)
    }

    /// How a message starts. Line 0 is that of a builtin that runs as a program.
    fn place(&self) -> String {
        if self.line == 0 { String::new() } else { format!("{}: line {}: ", self.source_name(), self.line) }
    }

    pub fn complain(&mut self, message: impl Display) {
        self.print_error(&format!("{}{message}\n", self.place()));
    }

    pub fn fail<T>(&mut self, message: impl Display) -> Ran<T> {
        self.complain(message);
        Err(Flow::Discard)
    }

    /// Complains in the name of the builtin that is running, and gives the status of a failure.
    pub fn object(&mut self, message: impl Display) -> i32 {
        let (speaker, colon) = (self.speaker, if self.speaker.is_empty() { "" } else { ": " });
        self.complain(format_args!("{speaker}{colon}{message}"));
        1
    }

    pub fn print_error(&mut self, text: &str) {
        self.post(2, text::encode(text).into(), false);
    }

    pub fn print(&mut self, text: &str) {
        self.post(1, text::encode(text).into(), true);
    }

    pub fn print_line(&mut self, text: impl Display) {
        self.print(&format!("{text}\n"));
    }

    pub fn post(&mut self, descriptor: u32, bytes: Vec<u8>, is_output: bool) {
        let stream = self.context.stream(descriptor);
        match self.outbox.last_mut() {
            Some(last) if last.is_output == is_output && last.stream.is_same(&stream) => last.bytes.extend(bytes),
            _ => self.outbox.push(Letter { stream, bytes, is_output }),
        }
    }

    /// Sends what was printed. False if stdout refused it.
    pub async fn deliver(&mut self) -> Ran<bool> {
        let mut is_sent = true;
        while !self.outbox.is_empty() {
            let Letter { stream, bytes, is_output } = self.outbox.remove(0);
            let reason = match self.wait_for(stream.write(&bytes)).await? {
                Err(Failure::BrokenPipe) if !self.traps.contains_key(&signals::PIPE) => {
                    self.outbox.clear();
                    return Err(Flow::Killed(signals::PIPE));
                }
                Err(Failure::Said(reason)) if is_output => reason,
                Err(_) if is_output => {
                    self.process.signals.borrow_mut().push(signals::PIPE);
                    "write error: Broken pipe".into()
                }
                _ => continue,
            };
            self.object(reason);
            is_sent = false;
        }
        Ok(is_sent)
    }
}

pub type Runner<T> = for<'a> fn(&'a mut Interpreter, &'a Rc<T>) -> LocalBoxFuture<'a, Ran>;
