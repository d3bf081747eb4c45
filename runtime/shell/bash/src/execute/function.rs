//! Defining and calling functions.

use std::rc::Rc;

use crate::interpreter::{Flow, Frame, Function, Interpreter, Ran};
use crate::options::{Family, Flag};
use crate::signals::{DEBUG, ERR, RETURN};
use crate::syntax::Command;

impl Interpreter {
    pub fn define(&mut self, name: &Rc<str>, body: &Rc<Command>) -> i32 {
        let old = self.functions.get(name);
        if old.is_some_and(|old| old.is_readonly) {
            return self.object(format_args!("{name}: readonly function"));
        }
        if name.contains(['$', '"', '\'', '\\', '`']) {
            return self.refuse_name(name);
        }
        let is_exported = self.has(Flag::ALLEXPORT) || old.is_some_and(|old| old.is_exported);
        let function = Function { body: body.clone(), source: self.source().cloned(), is_exported, is_readonly: false };
        Rc::make_mut(&mut self.functions).insert(name.clone(), function);
        self.variables.environment.take_if(|_| is_exported);
        0
    }

    pub(super) async fn call(&mut self, name: Rc<str>, function: Function, arguments: Vec<String>) -> Ran {
        self.check_budgets()?;
        let most = self.variables.text("FUNCNEST").and_then(|most| most.parse().ok()).filter(|most| *most > 0);
        if let Some(most) = most.filter(|most: &usize| self.frames.len() >= *most) {
            return self.fail(format_args!("{name}: maximum function nesting level exceeded ({most})"));
        }
        self.breathe().await;
        let unnamed = || if self.has(Flag::COMMAND) { "environment" } else { "main" }.into();
        let (line, source) = (self.line, function.source.unwrap_or_else(unnamed));
        self.frames.push(Rc::new(Frame { function: Some(name), source, called_at: line }));
        let arguments = std::mem::replace(&mut self.arguments, Rc::new(arguments.into()));
        let (mark, loops) = (self.variables.start_scope(), std::mem::take(&mut self.loops));
        let function_scope = std::mem::replace(&mut self.variables.function_scope, self.variables.scope);
        let (outer_options, hidden) = (self.inherited.local_options.take(), self.hide_traps());
        self.depth += 1;

        let mut ran = self.run_command(&function.body).await;
        if let Ok(status) | Err(Flow::Return(status)) = ran {
            self.status = status;
            ran = if self.traps.is_empty() { Ok(status) } else { self.run_trap(RETURN).await.map(|()| status) };
        }
        // The `EXIT` trap of a function that exits still sees its locals.
        if let Err(Flow::Exit(_) | Flow::Fatal) = ran
            && self.traps.contains_key(&crate::signals::EXIT)
        {
            ran = Err(Flow::Exit(Box::pin(self.finish(ran)).await));
        }

        self.depth -= 1;
        for (trap, script) in hidden {
            Rc::make_mut(&mut self.traps).entry(trap).or_insert(script);
        }
        if let Some(options) = std::mem::replace(&mut self.inherited.local_options, outer_options) {
            Family::Set.all().for_each(|(_, flag)| self.options.set(flag, options.has(flag)));
        }
        self.variables.end_scope(mark);
        (self.variables.function_scope, self.arguments, self.loops, self.line) =
            (function_scope, arguments, loops, line);
        self.frames.pop();
        ran
    }

    /// Takes away the traps that a function does not inherit.
    fn hide_traps(&mut self) -> Vec<(u8, Rc<str>)> {
        let mut hidden = Vec::new();
        for trap in [DEBUG, ERR, RETURN] {
            if self.traps.contains_key(&trap) && !self.is_inherited(trap) {
                hidden.extend(Rc::make_mut(&mut self.traps).remove_entry(&trap));
            }
        }
        hidden
    }
}
