//! Starting a filter on the machine.

use super::frames::{Fork, Frame};
use super::state::{Item, Scope, Slot, Trace};
use super::{Event, MAX_CALLS_IN_A_ROW, MAX_RECURSION, Machine, Step, runaway};
use crate::paths;
use crate::program::{Filter, Function, Node};
use crate::value::{Answer, Stop};

impl Machine<'_> {
    pub(super) fn start(&mut self, filter: Filter, input: Item, scope: Scope) -> Answer<Step> {
        let program = self.program;
        let is_quick = |filter| program.is_direct(filter) && matches!(input.trace, Trace::Off);
        if is_quick(filter) {
            return Ok(Step::Give(self.evaluate(filter, input.value, &scope)?.into()));
        }
        let operand = |filter| self.evaluate(filter, input.value.clone(), &scope);
        Ok(match *program.node(filter) {
            Node::Identity => Step::Give(input),
            Node::Empty
            | Node::Literal(_)
            | Node::Variable(_)
            | Node::Operate(..)
            | Node::Native(..)
            | Node::List(_)
            | Node::Object(_) => {
                let value = operand(filter)?;
                Step::Give(Item {
                    trace: if value.is_same(&input.value) { input.trace } else { input.trace.lost() },
                    value,
                })
            }
            Node::Index { target, key, is_optional } => {
                let key = operand(key)?;
                if let Node::Identity = program.node(target) {
                    return input.index(&key, is_optional).map(Step::Give);
                }
                self.rest.push(Frame::Index { key, is_optional });
                Step::Start(target, input, scope)
            }
            Node::GetPath(path) => {
                Step::Give(paths::keys_of(&operand(path)?)?.iter().try_fold(input, |item, key| item.index(key, false))?)
            }
            Node::Pipe(first, second) if is_quick(first) => {
                Step::Start(second, self.evaluate(first, input.value, &scope)?.into(), scope)
            }
            Node::Pipe(first, second) => {
                self.rest.push(Frame::Pipe(second, scope.clone()));
                Step::Start(first, input, scope)
            }
            Node::If(condition, then, otherwise) if program.is_direct(condition) => {
                Step::Start(if operand(condition)?.is_true() { then } else { otherwise }, input, scope)
            }
            Node::If(condition, then, otherwise) => {
                let untraced = input.untraced();
                self.rest.push(Frame::Choose { then, otherwise, input, scope: scope.clone() });
                Step::Start(condition, untraced, scope)
            }
            Node::Bind { source, name, body } if program.is_direct(source) => {
                let value = operand(source)?;
                Step::Start(body, input, scope.with(name, Slot::Value(value)))
            }
            Node::Bind { source, name, body } => {
                let untraced = input.untraced();
                self.rest.push(Frame::Bind { name, body, input, scope: scope.clone() });
                Step::Start(source, untraced, scope)
            }
            Node::Alternative(first, second) => {
                let fork = self.fork(Fork::Alternative(Some((second, input.clone(), scope.clone()))));
                self.rest.push(Frame::KeepTrue { fork });
                Step::Start(first, input, scope)
            }
            Node::Try(body, handler) => {
                self.rest.push(Frame::Try {
                    handler,
                    scope: scope.clone(),
                    forks: self.forks.len(),
                    trace: input.trace.lost(),
                });
                Step::Start(body, input, scope)
            }
            Node::Comma(ref parts) => self.next_part(parts, input, scope),
            Node::Iterate { is_optional } => {
                if let Trace::Lost = input.trace {
                    return Err(format!(
                        "Invalid path expression near attempt to iterate through {}",
                        input.value.abridged(29)
                    )
                    .into());
                }
                if !is_optional {
                    input.value.iterable().map(drop)?;
                }
                self.next_child(input, 0)
            }
            Node::Range(bounds) => {
                let [next, end, step] = bounds
                    .map(|bound| operand(bound)?.number().ok_or_else(|| Stop::from("Range bounds must be numeric")));
                self.fork(Fork::Range { next: next?, end: end?, step: step?, trace: input.trace.lost() });
                Step::GoBack
            }
            Node::Limit { count, values } => match operand(count)?.number().ok_or("limit requires a number")? {
                0.0 => Step::GoBack,
                count => {
                    let fork = self.fork(Fork::Count(if count < 0.0 { f64::INFINITY } else { count }));
                    self.rest.push(Frame::Count { fork });
                    Step::Start(values, input, scope)
                }
            },
            Node::Collect(items) => {
                let fork = self.fork(Fork::Collect { items: Vec::new(), bytes: 0, trace: input.trace.lost() });
                self.rest.push(Frame::Append { fork });
                Step::Start(items, input.value.into(), scope)
            }
            Node::Path(paths) => {
                self.rest.push(Frame::Path(input.trace.lost()));
                Step::Start(paths, Item::root(input.value), scope)
            }
            Node::Update { paths, change } => {
                let fork = self.fork(Fork::Update {
                    root: Item { value: input.value.clone(), trace: input.trace.lost() },
                    deleted: Vec::new(),
                });
                self.rest.push(Frame::Change { fork, change, scope: scope.clone() });
                Step::Start(paths, Item::root(input.value), scope)
            }
            Node::Fold(ref fold) => {
                self.rest.push(Frame::Fold { fold, input: input.clone(), scope: scope.clone() });
                Step::Start(fold.start, input, scope)
            }
            Node::Label(name, body) => Step::Start(body, input, scope.with(name, Slot::Label(self.forks.len()))),
            Node::Break(name) | Node::Parameter(name) => match scope.get(name) {
                Slot::Label(forks) => {
                    self.forks.truncate(*forks);
                    Step::GoBack
                }
                Slot::Closure(filter, scope) => Step::Start(*filter, input, scope.clone()),
                Slot::Value(_) => unreachable!("a value is read as a variable"),
            },
            Node::Call(function, ref arguments) => self.call(&program.functions[function], arguments, input, &scope)?,
            Node::Input => self.report(Event::NeedsInput),
            Node::Log(message) => {
                self.event = Some(Event::Log(operand(message)?));
                Step::Give(input)
            }
            Node::Halt { status } => {
                let status =
                    operand(status)?.number().ok_or_else(|| input.value.refused("halt_error/1: number required"))?;
                self.report(Event::Halt { status: status as i32, message: input.value })
            }
        })
    }

    fn call(&mut self, function: &Function, arguments: &[Filter], input: Item, caller: &Scope) -> Answer<Step> {
        let mut scope = function.scope.map(|name| caller.up_to(name).clone()).unwrap_or_default();
        for (&(name, is_value), &argument) in function.parameters.iter().zip(arguments) {
            let slot = match self.program.node(argument) {
                _ if is_value => Slot::Value(self.evaluate(argument, input.value.clone(), caller)?),
                Node::Parameter(passed_on) => caller.get(*passed_on).clone(),
                _ => Slot::Closure(argument, caller.clone()),
            };
            scope = scope.with(name, slot);
        }
        self.calls_in_a_row += 1;
        if self.calls_in_a_row > MAX_CALLS_IN_A_ROW || scope.depth() > MAX_RECURSION {
            return Ok(self.report(runaway()));
        }
        Ok(Step::Start(function.body, input, scope))
    }
}
