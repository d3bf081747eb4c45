//! Simple commands.

use std::borrow::Cow;
use std::rc::Rc;

use deskhand_shell_formats::escapes::quoted_if_needed;

use super::ARRAY_MARK;
use crate::builtins;
use crate::interpreter::{Interpreter, Ran};
use crate::launcher;
use crate::options::Flag;
use crate::syntax::{Assigned, Assignment, Redirect, Simple};
use crate::variables::{EXPORTED, Value, Variable};

impl Interpreter {
    pub(super) async fn run_simple(&mut self, simple: &Simple, redirects: &[Redirect], is_last: bool) -> Ran {
        self.substitution_status = None;
        self.array_arguments.clear();
        let words = if simple.words.is_empty() { Vec::new() } else { self.expand_words(&simple.words).await? };
        if words.is_empty() {
            for assignment in &simple.assignments {
                self.run_assignment(assignment).await?;
            }
            self.last_argument.clear();
            if redirects.is_empty() {
                return Ok(self.substitution_status.unwrap_or(0));
            }
        } else if simple.assignments.is_empty() && redirects.is_empty() && !self.has(Flag::XTRACE) {
            return self.run_words(words, is_last).await;
        }
        let assignments = if words.is_empty() { &[] } else { &simple.assignments[..] };
        Box::pin(self.run_prepared(assignments, words, redirects, is_last)).await
    }

    async fn run_prepared(
        &mut self,
        assignments: &[Assignment],
        words: Vec<String>,
        redirects: &[Redirect],
        is_last: bool,
    ) -> Ran {
        // Each assignment sees those before it, and the redirections see none.
        let mark = self.variables.start_scope();
        let assigned = self.assign_for_command(assignments).await;
        self.variables.end_scope(mark);
        let assigned = assigned?;
        if self.has(Flag::XTRACE) && !words.is_empty() {
            let shown = words
                .iter()
                .map(|word| word.split_once(ARRAY_MARK).map_or(&**word, |(name, _)| name.trim_end_matches(['+', '='])));
            self.trace(shown.map(quoted_if_needed).collect::<Vec<_>>().join(" ")).await?;
        }
        let mut names = words.iter().filter(|word| !matches!(word.as_str(), "command" | "--"));
        let is_lasting = names.next().is_some_and(|name| name == "exec") && names.next().is_none();
        let substituted = self.substituted.len();
        let Some(undo) = self.redirect(redirects, is_last || is_lasting).await? else { return Ok(1) };
        if is_lasting {
            self.substituted[substituted..].iter_mut().for_each(|substituted| substituted.ended = None);
        }
        let mark = self.variables.start_scope();
        for (name, value) in assigned {
            self.variables.push(&name, Variable::new(value, EXPORTED, self.variables.scope));
        }
        let ran = if words.is_empty() {
            Ok(self.substitution_status.unwrap_or(0))
        } else {
            self.run_words(words, is_last).await
        };
        self.variables.end_scope(mark);
        if redirects.is_empty() { ran } else { self.end_redirections(undo, ran).await }
    }

    async fn assign_for_command<'a>(&mut self, assignments: &'a [Assignment]) -> Ran<Vec<(Cow<'a, str>, Value)>> {
        let mut assigned = Vec::new();
        for (at, Assignment { raw, name, subscript, appends, value }) in assignments.iter().enumerate() {
            let mut text = match value {
                Assigned::Scalar(parts) => self.expand_text(parts).await?,
                Assigned::Array(_) => raw.split_once('=').unwrap_or_default().1.into(),
            };
            let name = self.followed(name);
            if subscript.is_some() {
                self.refuse_name(raw.split_once('=').unwrap_or_default().0);
                continue;
            }
            if self.check_writable(&name).is_err() {
                continue;
            }
            if *appends {
                text.insert_str(0, &self.variables.text(&name).unwrap_or_default());
            }
            if self.has(Flag::XTRACE) {
                self.trace_assignment(&name, false, &text).await?;
            }
            let value = Value::from(text);
            if at + 1 < assignments.len() {
                self.variables.push(&name, Variable::new(value.clone(), EXPORTED, self.variables.scope));
            }
            assigned.push((name, value));
        }
        Ok(assigned)
    }

    /// `words` is not empty.
    async fn run_words(&mut self, mut words: Vec<String>, is_last: bool) -> Ran {
        let (ran, last) = if let Some((name, function)) = self.functions.get_key_value(words[0].as_str()) {
            let (name, function, last) = (name.clone(), function.clone(), words.last().cloned());
            words.remove(0);
            (Box::pin(self.call(name, function, words)).await, last)
        } else if let Some(builtin) = builtins::enabled(self, &words[0]) {
            (self.run_builtin(builtin, &words[1..]).await, words.pop())
        } else {
            let last = words.last().cloned();
            (Box::pin(self.run_program(words, is_last)).await, last)
        };
        self.last_argument = last.unwrap_or_default();
        ran
    }

    pub async fn run_program(&mut self, words: Vec<String>, is_last: bool) -> Ran {
        self.deliver().await?;
        let (name, search_path) = (words[0].as_str(), self.search_path());
        let found = launcher::find(&self.shared, &self.context, name, &search_path).await;
        let (program, path) = match (found, self.functions.get_key_value("command_not_found_handle")) {
            (Ok(found), _) => found,
            (Err(_), Some((handler, function))) if !name.contains('/') => {
                let call = Rc::new((handler.clone(), function.clone(), words));
                let running = self.fork()?.spawn(call, |shell, call| {
                    Rc::make_mut(&mut shell.functions).remove(&call.0);
                    Box::pin(shell.call(call.0.clone(), call.1.clone(), call.2.clone()))
                });
                return self.wait_for(running).await;
            }
            (Err((status, message)), _) => {
                self.complain(message);
                return Ok(status);
            }
        };
        if !name.contains('/') && !self.inherited.hashed.contains_key(name) {
            Rc::make_mut(&mut self.inherited.hashed).insert(name.into(), path.clone());
        }
        let context = self.context_of_program();
        self.wait_for(program.run(self.programs(is_last), path, words, context)).await
    }

    pub fn search_path(&self) -> String {
        self.variables.text("PATH").unwrap_or(launcher::USUAL_PATH.into()).into()
    }
}
