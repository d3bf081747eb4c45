//! Handing a value to the next frame, and going back to the last fork.

use std::mem::take;

use super::frames::{Fork, Frame};
use super::state::{Item, Scope, Slot};
use super::{Event, Machine, Step};
use crate::paths;
use crate::program::Filter;
use crate::value::{Answer, MAX_COLLECTED_BYTES, MAX_ITEMS, Value, too_large};

impl<'a> Machine<'a> {
    pub(super) fn give(&mut self, item: Item) -> Answer<Step> {
        let Some(frame) = self.rest.pop() else { return Ok(self.report(Event::Output(item.value))) };
        Ok(match frame {
            Frame::Pipe(filter, scope) => Step::Start(filter, item, scope),
            Frame::Index { key, is_optional } => Step::Give(item.index(&key, is_optional)?),
            Frame::Choose { then, otherwise, input, scope } => {
                Step::Start(if item.value.is_true() { then } else { otherwise }, input, scope)
            }
            Frame::Bind { name, body, input, scope } => {
                Step::Start(body, input, scope.with(name, Slot::Value(item.value)))
            }
            Frame::Try { .. } => Step::Give(item),
            Frame::KeepTrue { .. } if !item.value.is_true() => Step::GoBack,
            Frame::KeepTrue { fork } => {
                self.forks[fork] = (Fork::Alternative(None), Default::default());
                Step::Give(item)
            }
            Frame::Append { fork } => {
                if let Fork::Collect { items, bytes, .. } = &mut self.forks[fork].0 {
                    *bytes += item.value.unshared_bytes();
                    if *bytes > MAX_COLLECTED_BYTES || items.len() == MAX_ITEMS {
                        return Err(too_large("An array"));
                    }
                    items.push(item.value);
                }
                Step::GoBack
            }
            Frame::Count { fork } => {
                match &mut self.forks[fork].0 {
                    Fork::Count(left) if *left > 1.0 => *left -= 1.0,
                    _ => self.forks.truncate(fork),
                }
                Step::Give(item)
            }
            Frame::Path(trace) => Step::Give(Item { value: Value::from(item.into_path()?).checked()?, trace }),
            Frame::Fold { fold, input, scope } => {
                let fork = self.fork(Fork::Fold { state: item, gives_state: fold.extract.is_none() });
                self.rest.push(Frame::Accumulate { fold, fork, scope: scope.clone() });
                Step::Start(fold.source, input.value.into(), scope)
            }
            Frame::Accumulate { fold, fork, scope } => {
                let (state, scope) = (take(self.state(fork)), scope.with(fold.name, Slot::Value(item.value)));
                self.rest.push(Frame::Store { fork, extract: fold.extract.map(|extract| (extract, scope.clone())) });
                Step::Start(fold.update, state, scope)
            }
            Frame::Store { fork, extract } => {
                *self.state(fork) = item.clone();
                extract.map_or(Step::GoBack, |(extract, scope)| Step::Start(extract, item, scope))
            }
            Frame::Change { fork, change, scope } => {
                let path = item.into_path()?;
                let old = paths::extract(&mut self.state(fork).value, &path)?;
                let pending = self.fork(Fork::Pending { fork, path });
                self.rest.push(Frame::Replace { fork, pending });
                Step::Start(change, old.into(), scope)
            }
            Frame::Replace { fork, pending } => {
                self.forks.truncate(pending + 1);
                if let Some((Fork::Pending { path, .. }, _)) = self.forks.pop() {
                    let root = &mut self.state(fork).value;
                    *root = paths::set(take(root), &path, item.value)?;
                }
                Step::GoBack
            }
        })
    }

    pub(super) fn go_back(&mut self) -> Answer<Step> {
        self.calls_in_a_row = 0;
        let Some((fork, rest)) = self.forks.pop() else { return Ok(self.report(Event::Done)) };
        self.rest = rest;
        Ok(match fork {
            Fork::Comma(parts, input, scope) => self.next_part(parts, input, scope),
            Fork::Iterate { container, position } => self.next_child(container, position),
            Fork::Range { next, end, step, trace } if step > 0.0 && next < end || step < 0.0 && next > end => {
                self.fork(Fork::Range { next: next + step, end, step, trace: trace.clone() });
                Step::Give(Item { value: next.into(), trace })
            }
            Fork::Alternative(Some((filter, input, scope))) => Step::Start(filter, input, scope),
            Fork::Collect { items, trace, .. } => Step::Give(Item { value: Value::from(items).checked()?, trace }),
            Fork::Fold { state, gives_state: true } => Step::Give(state),
            Fork::Update { root, deleted } => {
                Step::Give(Item { value: paths::delete(root.value, &deleted)?, trace: root.trace })
            }
            Fork::Pending { fork, path } => {
                if let Fork::Update { deleted, .. } = &mut self.forks[fork].0 {
                    deleted.push(path.into());
                }
                Step::GoBack
            }
            Fork::Range { .. } | Fork::Count(_) | Fork::Alternative(None) | Fork::Fold { .. } => Step::GoBack,
        })
    }

    fn state(&mut self, fork: usize) -> &mut Item {
        match &mut self.forks[fork].0 {
            Fork::Fold { state, .. } | Fork::Update { root: state, .. } => state,
            _ => unreachable!("a fork outlives the frames that name it"),
        }
    }

    /// The last part leaves no fork, so that recursion there takes no room.
    pub(super) fn next_part(&mut self, parts: &'a [Filter], input: Item, scope: Scope) -> Step {
        if parts.len() > 1 {
            self.fork(Fork::Comma(&parts[1..], input.clone(), scope.clone()));
        }
        Step::Start(parts[0], input, scope)
    }

    pub(super) fn next_child(&mut self, container: Item, position: usize) -> Step {
        let Some(value) = container.value.child(position).cloned() else { return Step::GoBack };
        let trace = container.trace.clone().extended(|| match &container.value {
            Value::Object(map) => Value::String(map.keys()[position].clone()),
            _ => position.into(),
        });
        if container.value.child(position + 1).is_some() {
            self.fork(Fork::Iterate { container, position: position + 1 });
        }
        Step::Give(Item { value, trace })
    }
}
