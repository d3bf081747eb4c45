//! Groups, subshells, conditionals and loops.

use std::rc::Rc;

use futures::future::LocalBoxFuture;

use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::Flag;
use crate::signals::DEBUG;
use crate::syntax::{Arm, Count, Expression, For, Kind, List, Word, is_name};
use crate::variables::NAMEREF;

impl Interpreter {
    pub(super) fn run_compound<'a>(&'a mut self, kind: &'a Kind, is_last: bool) -> LocalBoxFuture<'a, Ran> {
        match kind {
            Kind::Simple(simple) => Box::pin(self.run_simple(simple, &[], false)),
            Kind::Group(list) => Box::pin(self.run_list(list)),
            // The process is already one of its own, and is the one that `$!` names.
            Kind::Subshell(list) if is_last => self.run_alone(list),
            Kind::Subshell(list) => Box::pin(self.run_subshell(list)),
            Kind::If { branches, otherwise } => Box::pin(self.run_if(branches, otherwise.as_ref())),
            Kind::While { is_until, condition, body } => Box::pin(self.run_while(*is_until, condition, body)),
            Kind::For(parts) => Box::pin(self.run_for(parts)),
            Kind::Select(parts) => Box::pin(self.run_select(parts)),
            Kind::Count(count) => Box::pin(self.run_count(count)),
            Kind::Case(word, arms) => Box::pin(self.run_case(word, arms)),
            Kind::Arithmetic(expression) => {
                Box::pin(async move { Ok((self.run_arithmetic(expression).await?.unwrap_or(0) == 0).into()) })
            }
            Kind::Test(condition) => self.run_test(condition),
            Kind::Function(name, body) => Box::pin(async move { Ok(self.define(name, body)) }),
            Kind::Coprocess(name, body) => Box::pin(async move { self.start_coprocess(name, body) }),
        }
    }

    async fn run_subshell(&mut self, list: &Rc<List>) -> Ran {
        let running = self.fork()?.spawn(list.clone(), Self::run_alone);
        self.wait_for(running).await
    }

    async fn run_if(&mut self, branches: &[(List, List)], otherwise: Option<&List>) -> Ran {
        let mut found = None;
        for (condition, body) in branches {
            if self.run_condition(condition).await? {
                found = Some(body);
                break;
            }
        }
        match found.or(otherwise) {
            Some(body) => self.run_list(body).await,
            None => Ok(0),
        }
    }

    /// `None` after an error, which only fails the command.
    async fn run_arithmetic(&mut self, expression: &Expression) -> Ran<Option<i64>> {
        let evaluated = match expression.code.get() {
            Some(_) if !self.has(Flag::XTRACE) => {
                self.speaking("((", |shell| shell.evaluate_kept("", &expression.code))
            }
            _ => {
                let text = self.expand_arithmetic(&expression.parts).await?;
                if self.has(Flag::XTRACE) {
                    Box::pin(self.trace(format!("(( {text} ))"))).await?;
                }
                let fresh = Default::default();
                let kept = if expression.is_constant() { &expression.code } else { &fresh };
                self.speaking("((", |shell| shell.evaluate_kept(&text, kept))
            }
        };
        if evaluated == Err(Flow::Discard) { Ok(None) } else { evaluated.map(Some) }
    }

    pub fn speaking<T>(&mut self, speaker: &'static str, act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.speaker, speaker);
        let result = act(self);
        self.speaker = outer;
        result
    }

    /// Runs a part of a loop, and keeps its status. False if the loop is to end.
    async fn run_turn(&mut self, body: &List, status: &mut i32) -> Ran<bool> {
        self.breathe().await;
        self.loops += 1;
        let ran = self.run_list(body).await;
        self.loops -= 1;
        *status = ran.unwrap_or(0);
        self.status = *status;
        match ran {
            Ok(_) | Err(Flow::Continue(1)) => Ok(true),
            Err(Flow::Break(1)) => Ok(false),
            Err(Flow::Break(levels)) => Err(Flow::Break(levels - 1)),
            Err(Flow::Continue(levels)) => Err(Flow::Continue(levels - 1)),
            Err(flow) => Err(flow),
        }
    }

    async fn run_while(&mut self, is_until: bool, condition: &List, body: &List) -> Ran {
        let (mut status, mut tested) = (0, 0);
        loop {
            let ignored = std::mem::replace(&mut self.ignores_errors, true);
            let goes_on = self.run_turn(condition, &mut tested).await;
            self.ignores_errors = ignored;
            if !goes_on? || (tested == 0) == is_until || !self.run_turn(body, &mut status).await? {
                return Ok(status);
            }
        }
    }

    /// `None` if the variable's name is not one.
    async fn loop_items(&mut self, For { name, words, .. }: &For) -> Ran<Option<Vec<String>>> {
        if !is_name(name) {
            self.refuse_name(name);
            return Ok(None);
        }
        Ok(Some(match words {
            Some(words) => self.expand_words(words).await?,
            None => self.arguments.iter().cloned().collect(),
        }))
    }

    async fn run_for(&mut self, parts: &For) -> Ran {
        let (mut status, line) = (0, self.line);
        let Some(items) = self.loop_items(parts).await? else { return Ok(1) };
        for item in items {
            self.line = line;
            if self.has(Flag::XTRACE) {
                self.trace(crate::syntax::print::heading("for", parts)).await?;
            }
            if !self.traps.is_empty() {
                self.run_trap(DEBUG).await?;
            }
            if self.variables.attributes(&parts.name) & NAMEREF != 0 {
                self.variables.put(&parts.name, item);
            } else if self.assign(&parts.name, None, item.into(), false).is_err() {
                return Ok(1);
            }
            if !self.run_turn(&parts.body, &mut status).await? {
                break;
            }
        }
        Ok(status)
    }

    async fn run_count(&mut self, Count { start, test, step, body }: &Count) -> Ran {
        let (mut status, mut next, line, is_endless) = (0, start, self.line, test.raw.trim().is_empty());
        loop {
            self.line = line;
            if self.run_arithmetic(next).await?.is_none() {
                return Ok(1);
            }
            let Some(tested) = self.run_arithmetic(test).await? else { return Ok(1) };
            if (tested == 0 && !is_endless) || !self.run_turn(body, &mut status).await? {
                return Ok(status);
            }
            next = step;
        }
    }

    async fn run_select(&mut self, parts: &For) -> Ran {
        let Some(items) = self.loop_items(parts).await? else { return Ok(1) };
        let (mut status, mut shows_menu, width) = (0, true, items.len().to_string().len());
        while !items.is_empty() {
            for (number, item) in (1..).zip(&items).filter(|_| shows_menu) {
                self.print_error(&format!("{number:width$}) {item}\n"));
            }
            let prompt = self.variables.text("PS3").unwrap_or("#? ".into()).into_owned();
            self.print_error(&prompt);
            self.deliver().await?;
            if Box::pin(self.run_named_builtin("read", &[])).await? != 0 {
                self.print("\n");
                return Ok(1);
            }
            let reply = self.variables.text("REPLY").unwrap_or_default().into_owned();
            shows_menu = reply.is_empty();
            let chosen = reply.trim().parse::<usize>().ok().and_then(|number| items.get(number.checked_sub(1)?));
            if !shows_menu {
                self.assign(&parts.name, None, chosen.cloned().unwrap_or_default().into(), false)?;
                if !self.run_turn(&parts.body, &mut status).await? {
                    break;
                }
            }
        }
        Ok(status)
    }

    async fn run_case(&mut self, word: &Word, arms: &[Arm]) -> Ran {
        if self.has(Flag::XTRACE) {
            self.trace(format!("case {} in", word.raw)).await?;
        }
        let (text, mut status, mut is_chosen) = (self.expand_text(&word.parts).await?, 0, false);
        for arm in arms {
            for pattern in &arm.patterns {
                if is_chosen {
                    break;
                }
                let pattern = self.expand_pattern(&pattern.parts).await?;
                is_chosen = self.is_match(&pattern, &text, self.has(Flag::EXTGLOB));
            }
            if is_chosen {
                status = self.run_list(&arm.body).await?;
                match arm.end {
                    ";;" => break,
                    end => is_chosen = end == ";&",
                }
            }
        }
        Ok(status)
    }
}
