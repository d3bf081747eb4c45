//! Evaluating a direct filter. The part that runs last gets the input itself, so that it can change it in place.

use super::Machine;
use super::state::{Scope, Slot};
use crate::paths;
use crate::program::{Filter, Node};
use crate::value::{Answer, Map, Stop, Value};

impl Machine<'_> {
    pub(super) fn evaluate(&self, filter: Filter, input: Value, scope: &Scope) -> Answer {
        let on_copy = |filter: &Filter| self.evaluate(*filter, input.clone(), scope);
        match self.program.node(filter) {
            Node::Identity => Ok(input),
            Node::Empty => Err(Stop::Empty),
            Node::Literal(value) => Ok(value.clone()),
            Node::Variable(name) => match scope.get(*name) {
                Slot::Value(value) => Ok(value.clone()),
                _ => unreachable!("a variable holds a value"),
            },
            Node::Operate(operator, left, right) => {
                let right = on_copy(right)?;
                operator(self.evaluate(*left, input, scope)?, right)
            }
            Node::Native(native, arguments) => {
                let result = match &arguments[..] {
                    [] => native(self.surroundings, input, &[]),
                    [only] => on_copy(only).and_then(|only| native(self.surroundings, input, &[only])),
                    many => many
                        .iter()
                        .map(on_copy)
                        .collect::<Answer<Vec<_>>>()
                        .and_then(|many| native(self.surroundings, input, &many)),
                };
                result?.checked()
            }
            Node::List(parts) => {
                let items = parts.iter().map(on_copy).filter(|item| !matches!(item, Err(Stop::Empty)));
                items.collect::<Answer>()?.checked()
            }
            Node::Object(entries) => {
                let mut map = Map::with_capacity_and_hasher(entries.len(), Default::default());
                for (key, value) in entries {
                    match (on_copy(key)?, on_copy(value)?) {
                        (Value::String(key), value) => map.insert(key, value),
                        (key, _) => return Err(format!("Cannot use {} as object key", key.described()).into()),
                    };
                }
                Value::from(map).checked()
            }
            Node::Index { target, key, is_optional } => {
                let key = on_copy(key)?;
                paths::index(&self.evaluate(*target, input, scope)?, &key)
                    .map_err(|error| if *is_optional { Stop::Empty } else { error })
            }
            Node::GetPath(path) => on_copy(path).and_then(|path| paths::get(input, paths::keys_of(&path)?)),
            Node::Pipe(first, second) => self.evaluate(*second, self.evaluate(*first, input, scope)?, scope),
            Node::If(condition, then, otherwise) => {
                let branch = if on_copy(condition)?.is_true() { then } else { otherwise };
                self.evaluate(*branch, input, scope)
            }
            Node::Alternative(first, second) => match on_copy(first) {
                Ok(Value::Null | Value::Bool(false)) | Err(Stop::Empty) => self.evaluate(*second, input, scope),
                answer => answer,
            },
            Node::Try(body, handler) => match self.evaluate(*body, input, scope) {
                Err(Stop::Error(error)) => self.evaluate(*handler, error, scope),
                answer => answer,
            },
            Node::Bind { source, name, body } => {
                let scope = scope.clone().with(*name, Slot::Value(on_copy(source)?));
                self.evaluate(*body, input, &scope)
            }
            _ => unreachable!("the filter is direct"),
        }
    }
}
