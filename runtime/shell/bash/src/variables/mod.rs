//! Variables and their dynamic scopes.

mod access;
mod array;
mod describe;
mod special;

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::rc::Rc;

pub use array::{Array, Key};
pub use describe::{declaration, letters, listed, quoted_key};
use deskhand_shell_kit::Environment;
pub use special::{DYNAMIC, Random};

pub type Attributes = u16;
pub const INDEXED: Attributes = 1;
pub const ASSOCIATIVE: Attributes = 1 << 1;
pub const INTEGER: Attributes = 1 << 2;
pub const NAMEREF: Attributes = 1 << 3;
pub const READONLY: Attributes = 1 << 4;
pub const TRACED: Attributes = 1 << 5;
pub const EXPORTED: Attributes = 1 << 6;
pub const LOWER: Attributes = 1 << 7;
pub const UPPER: Attributes = 1 << 8;
/// In the order that `declare -p` shows them.
pub const ATTRIBUTES: [(char, Attributes); 9] = [
    ('a', INDEXED),
    ('A', ASSOCIATIVE),
    ('i', INTEGER),
    ('n', NAMEREF),
    ('r', READONLY),
    ('t', TRACED),
    ('x', EXPORTED),
    ('l', LOWER),
    ('u', UPPER),
];

#[derive(Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Unset,
    Text(Rc<String>),
    Number(i64),
    Array(Rc<Array>),
}

impl Value {
    /// Of an array, that of element 0.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Unset => None,
            Self::Text(text) => Some(text.as_str().into()),
            Self::Number(number) => Some(number.to_string().into()),
            Self::Array(array) => array.get(&Key::Index(0)).map(|text| text.as_str().into()),
        }
    }

    pub fn into_text(self) -> Option<Rc<String>> {
        match self {
            Self::Text(text) => Some(text),
            other => other.text().map(|text| Rc::new(text.into())),
        }
    }

    /// A scalar becomes element 0.
    pub fn into_array(self, is_associative: bool) -> Rc<Array> {
        if let Self::Array(array) = self {
            return array;
        }
        let mut array = Array::new(is_associative);
        if let Some(text) = self.into_text() {
            array.set(Key::Index(0), text, false);
        }
        Rc::new(array)
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Array(array) => array.bytes(),
            _ => 0,
        }
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(Rc::new(text))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_string().into()
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Self::Array(Rc::new(array))
    }
}

#[derive(Clone, Default)]
pub struct Variable {
    pub value: Value,
    pub attributes: Attributes,
    /// 0 is global.
    pub scope: u32,
    hidden: Option<Rc<Variable>>,
}

impl Variable {
    pub fn new(value: Value, attributes: Attributes, scope: u32) -> Self {
        Self { value, attributes, scope, hidden: None }
    }

    pub fn is(&self, attributes: Attributes) -> bool {
        self.attributes & attributes != 0
    }

    /// Its value, unless that is to be found through it.
    pub fn plain_value(&self) -> Value {
        if self.is(NAMEREF) { Value::Unset } else { self.value.clone() }
    }

    /// Itself, and each variable that it hides.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |variable| variable.hidden.as_deref())
    }
}

impl Drop for Variable {
    /// A local of a deep recursion hides a long chain, which must not be dropped by recursion.
    fn drop(&mut self) {
        let mut next = self.hidden.take();
        while let Some(mut variable) = next.and_then(Rc::into_inner) {
            next = variable.hidden.take();
        }
    }
}

/// FNV-1a, which for short names is several times faster than the default.
#[derive(Default)]
struct NameHasher(u64);

impl Hasher for NameHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    }

    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26)
    }
}

/// Each name maps to its innermost variable, which holds those that it hides.
#[derive(Clone, Default)]
pub struct Variables {
    table: Rc<HashMap<Rc<str>, Variable, BuildHasherDefault<NameHasher>>>,
    /// What to remove when each scope ends.
    scoped: Vec<(u32, Rc<str>)>,
    /// The innermost scope: that of a function, or of assignments before a command.
    pub scope: u32,
    pub function_scope: u32,
    pub environment: Option<Rc<Environment>>,
}

impl Variables {
    pub fn for_subshell(&self) -> Self {
        Self { table: self.table.clone(), scoped: Vec::new(), environment: self.environment.clone(), ..*self }
    }

    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.table.get(name)
    }

    pub fn attributes(&self, name: &str) -> Attributes {
        self.get(name).map_or(0, |variable| variable.attributes)
    }

    pub fn text(&self, name: &str) -> Option<Cow<'_, str>> {
        self.get(name)?.value.text()
    }

    pub fn sorted(&self) -> Vec<(&str, &Variable)> {
        let mut all: Vec<_> = self.table.iter().map(|(name, variable)| (&**name, variable)).collect();
        all.sort_unstable_by_key(|(name, _)| *name);
        all
    }

    /// Changes the innermost variable of that name, or else a new global one.
    pub fn change<T>(&mut self, name: &str, change: impl FnOnce(&mut Variable) -> T) -> T {
        let table = Rc::make_mut(&mut self.table);
        let variable = match table.get_mut(name) {
            Some(variable) => variable,
            None => table.entry(name.into()).or_default(),
        };
        let was_exported = variable.is(EXPORTED);
        let result = change(variable);
        if was_exported || variable.is(EXPORTED) {
            self.environment = None;
        }
        result
    }

    /// Sets a value, whatever the attributes say.
    pub fn put(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        let kind = if matches!(value, Value::Array(_)) { INDEXED } else { 0 };
        self.change(name, |variable| {
            (variable.value, variable.attributes) = (value, variable.attributes & !(INDEXED | ASSOCIATIVE) | kind);
        });
    }

    /// Adds a variable that hides any other of its name until its scope ends.
    pub fn push(&mut self, name: &str, mut variable: Variable) {
        let table = Rc::make_mut(&mut self.table);
        let (name, hidden) =
            table.remove_entry(name).map_or_else(|| (name.into(), None), |(name, old)| (name, Some(old)));
        if variable.is(EXPORTED) || hidden.as_ref().is_some_and(|hidden| hidden.is(EXPORTED)) {
            self.environment = None;
        }
        variable.hidden = hidden.map(Rc::new);
        if variable.scope > 0 {
            self.scoped.push((variable.scope, name.clone()));
        }
        table.insert(name, variable);
    }

    /// Removes the innermost variable of that name.
    pub fn pop(&mut self, name: &str) -> Option<Variable> {
        let table = Rc::make_mut(&mut self.table);
        let (name, mut variable) = table.remove_entry(name)?;
        let hidden = variable.hidden.take().map(Rc::unwrap_or_clone);
        if variable.is(EXPORTED) || hidden.as_ref().is_some_and(|hidden| hidden.is(EXPORTED)) {
            self.environment = None;
        }
        table.extend(hidden.map(|hidden| (name, hidden)));
        Some(variable)
    }

    /// Takes away the variables that hide the one in `scope`, until [`Self::cover`] puts them back.
    pub fn uncover(&mut self, name: &str, scope: u32) -> Vec<Variable> {
        std::iter::from_fn(|| self.get(name).is_some_and(|found| found.scope > scope).then(|| self.pop(name))?)
            .collect()
    }

    pub fn cover(&mut self, name: &str, variables: Vec<Variable>) {
        let known = self.scoped.len();
        variables.into_iter().rev().for_each(|variable| self.push(name, variable));
        self.scoped.truncate(known);
    }

    /// Gives the mark that [`Self::end_scope`] needs.
    pub fn start_scope(&mut self) -> usize {
        self.scope += 1;
        self.scoped.len()
    }

    pub fn end_scope(&mut self, mark: usize) {
        for at in (mark..self.scoped.len()).rev() {
            if self.scoped[at].0 == self.scope {
                let (_, name) = self.scoped.remove(at);
                while self.get(&name).is_some_and(|variable| variable.scope >= self.scope) {
                    self.pop(&name);
                }
            }
        }
        self.scope -= 1;
    }
}
