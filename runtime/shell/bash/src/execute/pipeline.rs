//! Pipelines, `time`, background jobs and coprocesses.

use std::rc::Rc;

use deskhand_shell_kit::{Stream, pipe};
use futures::future::LocalBoxFuture;

use crate::interpreter::{Interpreter, Ran};
use crate::options::Flag;
use crate::syntax::{Chain, Command, Pipeline, Timing, print};
use crate::variables::{Array, Value};

/// With more processes than this, a new job waits for the others to have had a turn.
const CROWD: usize = 256;

impl Interpreter {
    pub(super) fn run_pipeline<'a>(&'a mut self, pipeline: &'a Pipeline) -> LocalBoxFuture<'a, Ran> {
        Box::pin(async move {
            let started_ms = self.context.machine.host.now_ms();
            let status = match &pipeline.commands[..] {
                [] => 0,
                [command] => self.run_command(command).await?,
                [first @ .., last] => self.run_stages(first, last).await?,
            };
            if let Some(timing) = pipeline.timing {
                self.report_time(timing, self.context.machine.host.now_ms().saturating_sub(started_ms));
            }
            Ok(status)
        })
    }

    async fn run_stages(&mut self, first: &[Rc<Command>], last: &Rc<Command>) -> Ran {
        self.deliver().await?;
        let (mut running, mut input) = (Vec::new(), None);
        for command in first {
            let (mut child, (reading, writing)) = (self.fork_stage(command, input.take()).await?, pipe());
            child.context.streams.insert(1, writing);
            running.push(child.spawn(command.clone(), Self::run_command));
            input = Some(reading);
        }
        let mut own_status = None;
        if self.has(Flag::LASTPIPE) {
            let outer = self.replace_stream(0, input);
            let ran = self.run_command(last).await;
            self.replace_stream(0, outer);
            own_status = Some(ran?);
        } else {
            running.push(self.fork_stage(last, input).await?.spawn(last.clone(), Self::run_command));
        }
        self.pipe_statuses.clear();
        for stage in running {
            let status = self.wait_for(stage).await?;
            self.pipe_statuses.push(status);
        }
        self.pipe_statuses.extend(own_status);
        let counts = |status: &i32| *status != 0 || !self.has(Flag::PIPEFAIL);
        Ok(self.pipe_statuses.iter().copied().rfind(counts).unwrap_or(0))
    }

    async fn fork_stage(&mut self, command: &Rc<Command>, input: Option<Stream>) -> Ran<Box<Self>> {
        self.line = command.line;
        if !self.traps.is_empty() {
            self.announce(command).await?;
        }
        let mut child = self.fork()?;
        child.context.streams.extend(input.map(|input| (0, input)));
        (child.is_last_command, child.jobs) = (true, self.jobs_of_subshell());
        Ok(child)
    }

    /// A browser does not tell processor time, so that shows as 0.
    fn report_time(&mut self, timing: Timing, real_ms: u64) {
        let format = match timing {
            Timing::Posix => "real %2R\nuser %2U\nsys %2S".into(),
            Timing::Usual => self.variables.text("TIMEFORMAT").unwrap_or("\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS".into()),
        };
        let (mut report, mut characters) = (String::new(), format.chars().peekable());
        while let Some(c) = characters.next() {
            if c != '%' || characters.next_if_eq(&'%').is_some() {
                report.push(c);
                continue;
            }
            let places = characters.next_if(char::is_ascii_digit).map_or(3, |digit| (digit as usize - 48).min(3));
            let is_long = characters.next_if_eq(&'l').is_some();
            let ms = if characters.next() == Some('R') { real_ms } else { 0 };
            let fraction = format!(".{:03}", ms % 1000);
            let fraction = if places == 0 { "" } else { &fraction[..=places] };
            report += &match is_long {
                true => format!("{}m{}{fraction}s", ms / 60_000, ms / 1000 % 60),
                false => format!("{}{fraction}", ms / 1000),
            };
        }
        if !report.is_empty() {
            self.print_error(&(report + "\n"));
        }
    }

    pub(super) async fn run_in_background(&mut self, chain: &Rc<Chain>) -> Ran {
        self.deliver().await?;
        if self.shared.process_count() > CROWD {
            self.context.machine.sleep(0).await;
        }
        let mut child = self.fork()?;
        if self.subshells == 0 {
            child.context.streams.insert(0, Stream::null());
        }
        child.is_last_command = chain.only_command().is_some();
        let (pid, life) =
            (child.process.pid, child.live(chain.clone(), |shell, chain| Box::pin(shell.run_chain(chain))));
        self.start_job(pid, print::chain(chain), true, life);
        Ok(0)
    }

    pub(super) fn start_coprocess(&mut self, name: &str, command: &Rc<Command>) -> Ran {
        let (mut child, (its_input, to_it), (from_it, its_output)) = (self.fork()?, pipe(), pipe());
        child.context.streams.extend([(0, its_input), (1, its_output)]);
        let descriptors = [from_it, to_it].map(|stream| {
            let descriptor = self.free_high_descriptor();
            self.context.streams.insert(descriptor, stream);
            descriptor.to_string()
        });
        let (pid, life) = (child.process.pid, child.live(command.clone(), Self::run_command));
        self.variables.put(name, Array::of(descriptors));
        self.variables.put(&format!("{name}_PID"), Value::Number(pid.into()));
        self.start_job(pid, print::command(command), true, life);
        Ok(0)
    }
}
