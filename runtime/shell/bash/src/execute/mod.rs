//! Running scripts, lists and commands.

mod assign;
mod compound;
mod condition;
mod function;
mod pipeline;
mod redirect;
mod simple;

use std::fmt::Display;
use std::rc::Rc;

pub use assign::{ARRAY_MARK, ExpandedElement};
use futures::future::LocalBoxFuture;

use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::Flag;
use crate::signals::{DEBUG, ERR};
use crate::syntax::{Chain, Command, Kind, List, Parser, Pipeline, SyntaxError};

const SYNTAX_ERROR: i32 = 2;

impl Interpreter {
    /// Parses and runs a line at a time. `origin` names the text in a syntax error.
    pub fn run_script<'a>(&'a mut self, script: &'a str, line: u32, origin: &'a str) -> LocalBoxFuture<'a, Ran> {
        Box::pin(async move {
            self.check_budgets()?;
            let speaker = std::mem::take(&mut self.speaker);
            self.depth += 1;
            let ran = self.run_lines(Parser::new(script, line), origin).await;
            (self.depth, self.speaker) = (self.depth - 1, speaker);
            ran
        })
    }

    async fn run_lines(&mut self, mut parser: Parser, origin: &str) -> Ran {
        let mut status = 0;
        loop {
            self.breathe().await;
            let list = match self.parse_line(&mut parser) {
                Ok(Some(list)) => list,
                Ok(None) => return Ok(status),
                Err(error) => return Ok(self.report_syntax(&error, origin)),
            };
            if self.has(Flag::NOEXEC) {
                continue;
            }
            status = match self.run_list(&list).await {
                Err(Flow::Discard) if origin != "command substitution" => 1,
                ran => ran?,
            };
            self.status = status;
        }
    }

    fn parse_line(&mut self, parser: &mut Parser) -> Result<Option<List>, Box<SyntaxError>> {
        let expands_aliases = self.has(Flag::EXPAND_ALIASES) || self.has(Flag::POSIX);
        parser.aliases = (expands_aliases && !self.aliases.is_empty()).then(|| self.aliases.clone());
        parser.extglob = self.has(Flag::EXTGLOB);
        let (start, parsed) = (parser.position(), parser.next_line());
        if self.has(Flag::VERBOSE) && parser.position() > start {
            self.print_error(&format!("{}\n", parser.read_since(start).trim_end_matches('\n')));
        }
        for (line, warning) in parser.warnings.drain(..) {
            self.line = line;
            self.complain(warning);
        }
        parsed
    }

    fn report_syntax(&mut self, error: &SyntaxError, origin: &str) -> i32 {
        let origin = if origin.is_empty() { String::new() } else { format!("{origin}: ") };
        let place = format!("{}: {origin}line {}: ", self.source_name(), error.line);
        self.print_error(&format!("{place}{}\n", error.message));
        if let Some(text) = &error.text {
            self.print_error(&format!("{place}`{text}'\n"));
        }
        SYNTAX_ERROR
    }

    pub async fn breathe(&self) {
        if self.context.machine.is_out_of_breath() {
            Box::pin(self.context.machine.sleep(0)).await;
        }
    }

    /// Runs a list that is all that a subshell does.
    pub fn run_alone<'a>(&'a mut self, list: &'a Rc<List>) -> LocalBoxFuture<'a, Ran> {
        self.is_last_command =
            matches!(&list[..], [item] if !item.is_background && item.chain.only_command().is_some());
        Box::pin(self.run_list(list))
    }

    pub async fn run_list(&mut self, list: &List) -> Ran {
        let mut status = 0;
        for item in list {
            status = match item.is_background {
                true => Box::pin(self.run_in_background(&item.chain)).await?,
                false => self.run_chain(&item.chain).await?,
            };
            self.status = status;
        }
        Ok(status)
    }

    /// Runs a list whose failure is no error.
    async fn run_condition(&mut self, list: &List) -> Ran<bool> {
        let ignored = std::mem::replace(&mut self.ignores_errors, true);
        let ran = self.run_list(list).await;
        self.ignores_errors = ignored;
        Ok(ran? == 0)
    }

    async fn run_chain(&mut self, chain: &Chain) -> Ran {
        let (mut pipeline, mut rest) = (&chain.first, &chain.rest[..]);
        loop {
            let (ignored, had_trap) = (self.ignores_errors, self.traps.contains_key(&ERR));
            let is_tested = pipeline.is_negated || !rest.is_empty();
            self.ignores_errors |= is_tested;
            let ran = match (&pipeline.commands[..], pipeline.timing) {
                ([command], None) => self.run_command(command).await,
                _ => self.run_pipeline(pipeline).await,
            };
            self.ignores_errors = ignored;
            let status = ran?;
            self.status = if pipeline.is_negated { (status == 0).into() } else { status };
            if status != 0 && !is_tested && has_own_status(pipeline) {
                self.note_failure(had_trap).await?;
            }
            let Some(next) = rest.iter().position(|(is_and, _)| *is_and == (self.status == 0)) else {
                return Ok(self.status);
            };
            (pipeline, rest) = (&rest[next].1, &rest[next + 1..]);
        }
    }

    /// Runs the `ERR` trap, and obeys `set -e`.
    async fn note_failure(&mut self, had_trap: bool) -> Ran<()> {
        if self.ignores_errors {
            return Ok(());
        }
        if had_trap {
            self.run_trap(ERR).await?;
        }
        if self.has(Flag::ERREXIT) { Err(Flow::Exit(self.status)) } else { Ok(()) }
    }

    pub fn run_command<'a>(&'a mut self, command: &'a Rc<Command>) -> LocalBoxFuture<'a, Ran> {
        // Loops move first, so that what they repeat seldom has to.
        let most_stacked = match command.kind {
            Kind::While { .. } | Kind::For(_) | Kind::Count(_) => 4,
            Kind::Simple(_) | Kind::Arithmetic(_) | Kind::Test(_) => 9,
            _ => 7,
        };
        if self.stacked >= most_stacked {
            return self.on_fresh_stack(command.clone(), Self::run_command);
        }
        Box::pin(async move {
            let (is_last, substituted) = (std::mem::take(&mut self.is_last_command), self.substituted.len());
            self.line = command.line;
            if self.needs_attention() {
                self.attend().await?;
            }
            if !self.traps.is_empty() {
                self.announce(command).await?;
            }
            self.stacked += 1;
            let ran = match &command.kind {
                Kind::Simple(simple) => self.run_simple(simple, &command.redirects, is_last).await,
                kind if command.redirects.is_empty() => self.run_compound(kind, is_last).await,
                _ => Box::pin(self.run_redirected(command, is_last)).await,
            };
            self.stacked -= 1;
            if self.substituted.len() > substituted {
                Box::pin(self.end_substitutions(substituted)).await;
            }
            self.status = ran?;
            if is_leaf(&command.kind) {
                self.pipe_statuses.clear();
                self.pipe_statuses.push(self.status);
            }
            if self.needs_attention() {
                self.attend().await?;
            }
            Ok(self.status)
        })
    }

    /// Sets `$BASH_COMMAND`, and runs the `DEBUG` trap.
    async fn announce(&mut self, command: &Rc<Command>) -> Ran<()> {
        if is_leaf(&command.kind) && self.status_before_trap.is_none() {
            self.command = Some(command.clone());
        }
        match command.kind {
            Kind::Simple(_) | Kind::Arithmetic(_) | Kind::Test(_) | Kind::Case(..) => self.run_trap(DEBUG).await,
            _ => Ok(()),
        }
    }

    async fn run_redirected(&mut self, command: &Command, is_last: bool) -> Ran {
        let Some(undo) = self.redirect(&command.redirects, is_last).await? else {
            self.status = 1;
            return if is_leaf(&command.kind) { Ok(1) } else { self.note_failure(true).await.map(|()| 1) };
        };
        let ran = self.run_compound(&command.kind, is_last).await;
        self.end_redirections(undo, ran).await
    }

    /// Prints a line of `set -x`.
    pub async fn trace(&mut self, text: impl Display) -> Ran<()> {
        let (options, status, substituted) = (self.options, self.status, self.substitution_status);
        self.options.set(Flag::XTRACE, false);
        let prompt = self.variables.text("PS4").unwrap_or_default().into_owned();
        let expanded = Box::pin(self.expand_prompt(&prompt)).await;
        (self.options, self.status, self.substitution_status) = (options, status, substituted);
        let prompt = expanded.unwrap_or(prompt);
        let level: String = prompt.chars().take(1).cycle().take(self.trace_level).collect();
        let descriptor = self.variables.text("BASH_XTRACEFD").and_then(|number| number.parse().ok()).unwrap_or(2);
        self.post(descriptor, deskhand_shell_kit::text::encode(&format!("{level}{prompt}{text}\n")).into(), false);
        Box::pin(self.deliver()).await.map(drop)
    }
}

/// Whether its status is its own, where that of other commands comes from a command inside them.
fn is_leaf(kind: &Kind) -> bool {
    matches!(kind, Kind::Simple(_) | Kind::Subshell(_) | Kind::Arithmetic(_) | Kind::Test(_))
}

fn has_own_status(pipeline: &Pipeline) -> bool {
    !matches!(&pipeline.commands[..], [command] if !is_leaf(&command.kind))
}
