//! What flows through a filter, and the names that it can see.

use std::rc::Rc;

use crate::paths;
use crate::program::{Filter, Name};
use crate::value::{Answer, Stop, Value};

#[derive(Clone, Default)]
pub struct Item {
    pub value: Value,
    pub trace: Trace,
}

/// Inside `path(…)` or the left of an assignment, where a value is in the input.
#[derive(Clone, Default)]
pub enum Trace {
    #[default]
    Off,
    At(Rc<Vec<Value>>),
    /// The value was computed, so it has no path.
    Lost,
}

impl Trace {
    pub fn lost(&self) -> Self {
        if matches!(self, Self::Off) { Self::Off } else { Self::Lost }
    }

    pub fn extended(mut self, key: impl FnOnce() -> Value) -> Self {
        if let Self::At(keys) = &mut self {
            Rc::make_mut(keys).push(key());
        }
        self
    }
}

impl From<Value> for Item {
    fn from(value: Value) -> Self {
        Self { value, trace: Trace::Off }
    }
}

impl Item {
    pub fn root(value: Value) -> Self {
        Self { value, trace: Trace::At(Rc::default()) }
    }

    pub fn untraced(&self) -> Self {
        self.value.clone().into()
    }

    pub fn index(self, key: &Value, is_optional: bool) -> Answer<Self> {
        if let Trace::Lost = self.trace {
            let (key, target) = (key.abridged(14), self.value.abridged(29));
            return Err(format!("Invalid path expression near attempt to access element {key} of {target}").into());
        }
        let value = paths::index(&self.value, key).map_err(|error| if is_optional { Stop::Empty } else { error })?;
        Ok(Self { value, trace: self.trace.extended(|| key.clone()) })
    }

    pub fn into_path(self) -> Answer<Vec<Value>> {
        match self.trace {
            Trace::At(keys) => Ok(Rc::unwrap_or_clone(keys)),
            _ => Err(format!("Invalid path expression with result {}", self.value.abridged(29)).into()),
        }
    }
}

#[derive(Clone, Default)]
pub struct Scope(Option<Rc<Link>>);

struct Link {
    name: Name,
    slot: Slot,
    outer: Scope,
    /// The longest chain of parameters that it holds.
    depth: usize,
}

#[derive(Clone)]
pub enum Slot {
    Value(Value),
    Closure(Filter, Scope),
    /// How many forks there were at the label.
    Label(usize),
}

impl Scope {
    pub fn with(self, name: Name, slot: Slot) -> Self {
        let depth = self.depth().max(if let Slot::Closure(_, scope) = &slot { scope.depth() + 1 } else { 0 });
        Self(Some(Rc::new(Link { name, slot, outer: self, depth })))
    }

    pub fn depth(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.depth)
    }

    /// The part that ends with `name`.
    pub fn up_to(&self, name: Name) -> &Self {
        let mut scope = self;
        while let Some(link) = scope.0.as_ref().filter(|link| link.name != name) {
            scope = &link.outer;
        }
        scope
    }

    pub fn get(&self, name: Name) -> &Slot {
        &self.up_to(name).0.as_ref().expect("names are resolved when a program is compiled").slot
    }
}

/// Without recursion, as the chains can be very long.
impl Drop for Scope {
    fn drop(&mut self) {
        let (mut next, mut later) = (self.0.take(), Vec::new());
        while let Some(link) = next.take().or_else(|| later.pop()) {
            if let Some(mut link) = Rc::into_inner(link) {
                next = link.outer.0.take();
                if let Slot::Closure(_, scope) = &mut link.slot {
                    later.extend(scope.0.take());
                }
            }
        }
    }
}
