//! The files and commands that a program opens.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_shell_kit::{Context, Failure, FileError, Process, Stream, Writer, pipe};
use foldhash::fast::FixedState;
use futures::FutureExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::future::{LocalBoxFuture, RemoteHandle};

use super::source::Source;
use crate::compile::code::Special;
use crate::data::memory;
use crate::data::text::Text;
use crate::data::value::Value;
use crate::syntax::tree::Redirect;
use crate::vm::{Flow, Pause, Vm};

/// It gives the exit status.
type Child = RemoteHandle<i32>;
type Running = LocalBoxFuture<'static, ()>;

struct Output {
    writer: Writer,
    redirect: Redirect,
    child: Option<Child>,
    is_unbuffered: bool,
    turn: usize,
}

pub(super) struct Input {
    pub source: Source,
    child: Option<Child>,
}

pub struct Redirections {
    /// The process's own, unless a file is being edited in place.
    pub(super) stdout: Writer,
    is_terminal: bool,
    outputs: HashMap<Text, Output, FixedState>,
    pub(super) inputs: HashMap<Text, Input, FixedState>,
    /// For the `getline` that runs next.
    pub(super) open_error: Option<FileError>,
    opened: usize,
    started: UnboundedSender<Running>,
    /// The commands as they start. They run only while something polls them.
    pub children: Option<UnboundedReceiver<Running>>,
}

impl Redirections {
    pub fn new(process: &Process) -> Self {
        let (started, children) = unbounded();
        Self {
            stdout: process.out.clone(),
            is_terminal: process.out.stream().device().is_terminal(),
            outputs: HashMap::default(),
            inputs: HashMap::default(),
            open_error: None,
            opened: 0,
            started,
            children: Some(children),
        }
    }

    pub(super) fn coprocess(&self, name: &Text) -> Option<&Writer> {
        self.outputs.get(name).filter(|output| output.redirect == Redirect::Coprocess).map(|output| &output.writer)
    }
}

fn is_stdout(name: &[u8]) -> bool {
    matches!(name, b"/dev/stdout" | b"/dev/fd/1" | b"-")
}

/// A command may end without reading all that it is sent.
fn unless_broken(sent: Result<(), Failure>) -> Result<(), Failure> {
    sent.or_else(|failure| if failure == Failure::BrokenPipe { Ok(()) } else { Err(failure) })
}

impl Vm<'_> {
    /// It is on top of the stack.
    pub(super) fn redirection_name(&self) -> Flow<Text> {
        let name = self.stack.last().map(|name| name.text(&self.settings.convert)).filter(|name| !name.is_empty());
        name.ok_or_else(|| "expression for redirection has null string value".into())
    }

    pub fn print(&mut self, count: usize, is_formatted: bool, to: Option<Redirect>) -> Flow {
        let (mut writer, mut is_unbuffered) = (&self.redirections.stdout, self.redirections.is_terminal);
        if let Some(redirect) = to {
            let name = self.redirection_name()?;
            match self.redirections.outputs.get(&name) {
                _ if is_stdout(&name) => {}
                Some(output) => (writer, is_unbuffered) = (&output.writer, output.is_unbuffered),
                None => return self.retry(Pause::OpenOutput(name, redirect)),
            }
            self.stack.pop();
        }
        let first = self.stack.len() - count;
        let (settings, arguments, mut out) = (&self.settings, &self.stack[first..], writer.buffer());
        if is_formatted {
            crate::builtins::format(&mut out, arguments, settings)?;
        } else {
            if count == 0 {
                out.extend_from_slice(self.record.line(settings)?);
            }
            for (index, argument) in arguments.iter().enumerate() {
                if index > 0 {
                    out.extend_from_slice(&settings.field_separator);
                }
                memory::check(out.len() + argument.size())?;
                argument.push_to(&mut out, &settings.output);
            }
            out.extend_from_slice(&settings.record_separator);
        }
        drop(out);
        self.stack.truncate(first);
        if is_unbuffered || writer.is_full() { Err(Pause::Send(writer.clone()).into()) } else { Ok(()) }
    }

    pub async fn send(&self, writer: Writer) -> Result<(), Failure> {
        let sent = writer.send().await;
        let is_it =
            |output: &Output| output.redirect == Redirect::Pipe && output.writer.stream().is_same(writer.stream());
        if sent == Err(Failure::BrokenPipe)
            && let Some((command, _)) = self.redirections.outputs.iter().find(|(_, output)| is_it(output))
        {
            return Err(format!("print to \"{command}\" failed: Broken pipe").into());
        }
        sent
    }

    /// Our own, with any changes to `ENVIRON`.
    pub fn context(&self) -> Context {
        let mut context = self.process.context.clone();
        if let Some(variables) = self.get(Special::ENVIRON).array() {
            let keys = variables.elements.borrow().keys();
            let text = |key| self.text(variables.get(key).unwrap_or_default()).to_string();
            context.env = Rc::new(keys.iter().map(|key| (key.text().to_string(), text(key))).collect());
        }
        context
    }

    fn start(&self, command: &Text, streams: Vec<(u32, Stream)>) -> Child {
        let mut context = self.context().with_stream(1, self.redirections.stdout.stream().clone());
        context.streams.extend(streams);
        let (running, child) = context.launch(vec!["sh".into(), "-c".into(), command.to_string()]).remote_handle();
        // The receiver lives as long as the program runs.
        let _ = self.redirections.started.unbounded_send(running.boxed_local());
        child
    }

    pub async fn open_output(&mut self, name: Text, redirect: Redirect) -> Result<(), Failure> {
        let path = name.to_string();
        let (stream, child) = if let Redirect::File | Redirect::Append = redirect {
            let created = self.process.create(&path, redirect == Redirect::Append).await;
            (created.map_err(|error| format!("cannot redirect to `{path}': {error}"))?, None)
        } else {
            self.flush_all().await?;
            let (theirs, ours) = pipe();
            if redirect == Redirect::Pipe {
                (ours, Some(self.start(&name, vec![(0, theirs)])))
            } else {
                self.read_from(name.clone(), vec![(0, theirs)]);
                (ours, None)
            }
        };
        let is_unbuffered = matches!(&*path, "/dev/stderr" | "/dev/fd/2" | "/dev/tty");
        self.redirections.opened += 1;
        let output =
            Output { writer: Writer::new(stream), redirect, child, is_unbuffered, turn: self.redirections.opened };
        self.redirections.outputs.insert(name, output);
        Ok(())
    }

    fn read_from(&mut self, command: Text, mut streams: Vec<(u32, Stream)>) {
        let (ours, theirs) = pipe();
        streams.push((1, theirs));
        let child = Some(self.start(&command, streams));
        self.redirections.inputs.insert(command, Input { source: Source::new(ours), child });
    }

    pub async fn open_input(&mut self, name: Text, redirect: Redirect) -> Result<(), Failure> {
        match redirect {
            Redirect::Coprocess => self.open_output(name, redirect).await?,
            Redirect::Pipe => self.read_from(name, Vec::new()),
            _ => match self.process.open(&if *name == *b"-" { "/dev/stdin".into() } else { name.to_string() }).await {
                Ok(stream) => {
                    _ = self.redirections.inputs.insert(name, Input { source: Source::new(stream), child: None })
                }
                Err(error) => self.redirections.open_error = Some(error),
            },
        }
        Ok(())
    }

    /// Gives what `close` does.
    pub async fn close(&mut self, name: &Text, output: bool, input: bool) -> Result<i32, Failure> {
        let mut status = if is_stdout(name) { 0 } else { -1 };
        if output && let Some(Output { writer, child, .. }) = self.redirections.outputs.remove(name) {
            unless_broken(writer.finish().await)?;
            drop(writer);
            status = if let Some(child) = child { child.await } else { 0 };
        }
        if input && let Some(Input { source, child }) = self.redirections.inputs.remove(name) {
            drop(source);
            status = if let Some(child) = child { child.await } else { 0 };
        }
        if status < 0 {
            self.set(Special::ERRNO, Value::from("close of redirection that was never opened"));
        }
        Ok(status)
    }

    /// The newest first, as gawk does. One that fails does not keep the others from being stored.
    pub async fn close_all(&mut self) -> Result<(), Failure> {
        let mut outputs: Vec<_> = self.redirections.outputs.iter().collect();
        outputs.sort_by_key(|(_, output)| std::cmp::Reverse(output.turn));
        let mut result = Ok(());
        for (_, file) in outputs.iter().filter(|(_, output)| output.writer.stream().device().path().is_some()) {
            result = result.and(file.writer.send().await);
        }
        let names = outputs.into_iter().map(|(name, _)| name).chain(self.redirections.inputs.keys());
        for name in names.cloned().collect::<Vec<_>>() {
            result = result.and(self.close(&name, true, true).await.map(drop));
        }
        result
    }

    async fn flush_all(&self) -> Result<(), Failure> {
        self.redirections.stdout.send().await?;
        for output in self.redirections.outputs.values() {
            unless_broken(output.writer.send().await)?;
        }
        Ok(())
    }

    pub async fn flush(&self, name: Option<Text>) -> Result<i32, Failure> {
        match name.filter(|name| !name.is_empty()).as_ref() {
            None => self.flush_all().await?,
            Some(name) if is_stdout(name) => self.redirections.stdout.send().await?,
            Some(name) => match self.redirections.outputs.get(name) {
                Some(output) => unless_broken(output.writer.send().await)?,
                None => return Ok(if **name == *b"/dev/stderr" { 0 } else { -1 }),
            },
        }
        Ok(0)
    }

    pub async fn system(&self, command: &Text) -> Result<i32, Failure> {
        self.flush_all().await?;
        Ok(if command.is_empty() { 0 } else { self.start(command, Vec::new()).await })
    }
}
