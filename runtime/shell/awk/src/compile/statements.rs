//! Statements.

use super::code::{Address, Keep, Op};
use super::expressions::is_place_inert;
use super::{Compiled, Compiler};
use crate::syntax::tree::{Action, Comparison, Expression, Place, Statement};

impl Compiler<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Compiled {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Compiled {
        self.at = statement.at;
        let last = match &statement.action {
            Action::Block(statements) => return self.statements(statements),
            Action::Evaluate(expression) => return self.effect(expression),
            Action::If(arms, otherwise) => return self.conditional(arms, otherwise.as_deref()),
            Action::Switch(subject, cases) => return self.switch(subject, cases),
            Action::Loop { tests_first, condition, step, body } => {
                return self.repeat(*tests_first, condition.as_ref(), step.as_deref(), body);
            }
            Action::ForIn { variable, array, body } => return self.walk(variable, array, body),
            Action::Print { is_formatted, arguments, to } => {
                arguments.iter().try_for_each(|argument| self.expression(argument))?;
                if let Some((_, name)) = to {
                    self.program.has_effects = true;
                    self.expression(name)?;
                }
                let to = to.as_ref().map(|(redirect, _)| *redirect);
                Op::Print { count: arguments.len() as u32, is_formatted: *is_formatted, to }
            }
            Action::Delete(Place::Element(array, subscripts)) => return self.delete(array, subscripts),
            Action::Delete(array) => self.array(array).map(|()| Op::Clear)?,
            Action::Break | Action::Continue => {
                let jump = self.emit(Op::Jump(0));
                let jumps =
                    if matches!(statement.action, Action::Break) { &mut self.breaks } else { &mut self.continues };
                let Some(jumps) = jumps.last_mut() else {
                    return self.fail("`break' and `continue' are not allowed outside a loop");
                };
                jumps.push(jump);
                return Ok(());
            }
            Action::Next if matches!(self.section, "" | "function") => Op::Next,
            Action::NextFile if matches!(self.section, "" | "function" | "BEGINFILE") => Op::NextFile,
            Action::Next => return self.fail(format!("`next' used in {} action", self.section)),
            Action::NextFile => return self.fail(format!("`nextfile' used in {} action", self.section)),
            Action::Exit(status) => {
                status.iter().try_for_each(|status| self.expression(status))?;
                Op::Exit { has_status: status.is_some() }
            }
            Action::Return(_) if self.section != "function" => {
                return self.fail("`return' used outside function context");
            }
            Action::Return(Some(value)) => self.expression(value).map(|()| Op::Return)?,
            Action::Return(None) => {
                self.emit(Op::Unassigned);
                Op::Return
            }
        };
        self.emit(last);
        Ok(())
    }

    fn conditional(&mut self, arms: &[(usize, Expression, Statement)], otherwise: Option<&Statement>) -> Compiled {
        let mut ends = Vec::new();
        for (index, (at, condition, body)) in arms.iter().enumerate() {
            self.at = *at;
            let skips = self.branch(condition, false)?;
            self.statement(body)?;
            if otherwise.is_some() || index + 1 < arms.len() {
                ends.push(self.emit(Op::Jump(0)));
            }
            self.land(skips);
        }
        otherwise.into_iter().try_for_each(|body| self.statement(body))?;
        self.land(ends);
        Ok(())
    }

    /// A subarray is not made only to delete from it.
    fn delete(&mut self, array: &Place, subscripts: &[Expression]) -> Compiled {
        let mut skip = None;
        if let Place::Element(outer, subscripts) = array
            && is_place_inert(array)
        {
            let variable = self.element(outer, subscripts)?;
            self.emit(Op::In(variable));
            skip = Some(self.emit(Op::Branch(false, 0)));
        }
        let variable = self.element(array, subscripts)?;
        self.emit(Op::Delete(variable));
        self.land(skip);
        Ok(())
    }

    /// Gives its `break`s. Its `continue`s lead to its end.
    fn loop_body(&mut self, body: &Statement) -> Compiled<Vec<usize>> {
        let at = self.at;
        self.breaks.push(Vec::new());
        self.continues.push(Vec::new());
        self.statement(body)?;
        let continues = self.continues.pop();
        self.land(continues.unwrap_or_default());
        self.at = at;
        Ok(self.breaks.pop().unwrap_or_default())
    }

    fn repeat(
        &mut self,
        tests_first: bool,
        condition: Option<&Expression>,
        step: Option<&Statement>,
        body: &Statement,
    ) -> Compiled {
        let top = self.here();
        let mut exits = Vec::new();
        if let Some(condition) = condition.filter(|_| tests_first) {
            exits = self.branch(condition, false)?;
        }
        exits.extend(self.loop_body(body)?);
        step.into_iter().try_for_each(|step| self.statement(step))?;
        if let Some(condition) = condition.filter(|_| !tests_first) {
            exits.extend(self.branch(condition, false)?);
        }
        self.emit(Op::Repeat(top));
        self.land(exits);
        Ok(())
    }

    fn walk(&mut self, variable: &Place, array: &Place, body: &Statement) -> Compiled {
        self.array(array)?;
        self.emit(Op::BeginWalk);
        self.emit(Op::Merge);
        let top = self.emit(Op::NextKey(0));
        let variable = self.address(variable)?;
        self.emit(Op::Store(variable, Keep::Nothing));
        let breaks = self.loop_body(body)?;
        self.emit(Op::Repeat(top as u32));
        self.land(breaks.into_iter().chain([top]));
        self.emit(Op::EndWalk);
        Ok(())
    }

    fn switch(&mut self, subject: &Expression, cases: &[(Option<Expression>, Vec<Statement>)]) -> Compiled {
        self.expression(subject)?;
        let held = self.hidden();
        self.emit(Op::Store(Address::Variable(held), Keep::Nothing));
        let mut entries = Vec::new();
        for value in cases.iter().filter_map(|(value, _)| value.as_ref()) {
            self.emit(Op::Variable(held));
            entries.push(if let Expression::Regex(source) | Expression::TypedRegex(source) = value {
                self.emit(Op::MatchesConstant(self.pattern(source)?));
                self.emit(Op::Branch(true, 0))
            } else {
                self.expression(value)?;
                self.emit(Op::CompareAndBranch(Comparison::Equal, true, 0))
            });
        }
        let mut default = Some(self.emit(Op::Jump(0)));
        let mut entries = entries.into_iter();
        self.breaks.push(Vec::new());
        for (value, body) in cases {
            self.land(if value.is_some() { entries.next() } else { default.take() });
            self.statements(body)?;
        }
        let breaks = self.breaks.pop();
        self.land(breaks.into_iter().flatten().chain(default));
        Ok(())
    }
}
