//! Reading and assigning variables, as their attributes say.

use std::borrow::Cow;
use std::rc::Rc;

use deskhand_shell_kit::Environment;

use super::{ASSOCIATIVE, EXPORTED, INDEXED, INTEGER, Key, LOWER, NAMEREF, READONLY, UPPER, Value};
use crate::expand::change_case;
use crate::interpreter::{Flow, Interpreter, Ran};
use crate::limits::{MAX_LIST_BYTES, too_large};
use crate::options::Flag;
use crate::syntax::{print, split_reference};

const MAX_NAMEREF_STEPS: usize = 8;

impl Interpreter {
    /// Where a chain of namerefs ends, which may have a subscript. It is `name` if that is no nameref.
    pub fn followed<'a>(&self, name: &'a str) -> Cow<'a, str> {
        let mut name = Cow::Borrowed(name);
        for _ in 0..MAX_NAMEREF_STEPS {
            let nameref = self.variables.get(&name).filter(|variable| variable.is(NAMEREF));
            match nameref.and_then(|variable| variable.value.text()) {
                Some(target) if !target.is_empty() => name = target.into_owned().into(),
                _ => break,
            }
        }
        name
    }

    pub fn is_associative(&self, name: &str) -> bool {
        self.variables.attributes(&self.followed(name)) & ASSOCIATIVE != 0
    }

    /// The key that an expanded subscript stands for.
    pub fn key(&mut self, name: &str, subscript: &str) -> Ran<Key> {
        Ok(if self.is_associative(name) { Key::Name(subscript.into()) } else { Key::Index(self.evaluate(subscript)?) })
    }

    /// As [`Self::key`], for a subscript that is yet to be expanded.
    pub fn key_from_source(&mut self, name: &str, subscript: &str) -> Ran<Key> {
        let subscript = self.within_evaluation(subscript, |shell| shell.expand_at_once(subscript))?;
        self.key(name, &subscript)
    }

    /// The variable and the element that a name stands for, through any namerefs.
    fn target<'a>(&mut self, name: &'a str, key: Option<Key>) -> Ran<(Cow<'a, str>, Option<Key>)> {
        let target = self.followed(name);
        match split_reference(&target) {
            Some((name, Some(subscript))) if key.is_none() => {
                Ok((name.to_string().into(), Some(self.key_from_source(name, subscript)?)))
            }
            _ if self.followed(&target) != target => {
                self.fail(format_args!("warning: {name}: circular name reference"))
            }
            _ => Ok((target, key)),
        }
    }

    /// A variable's whole value. Namerefs are not followed.
    pub fn value(&self, name: &str) -> Value {
        self.variables.get(name).map_or_else(|| self.special(name), |variable| variable.value.clone())
    }

    /// A scalar or an element.
    pub fn fetch(&mut self, name: &str, key: Option<&Key>) -> Ran<Value> {
        match self.variables.get(name) {
            Some(variable) if variable.is(NAMEREF) => {
                let (name, key) = self.target(name, key.cloned())?;
                Ok(self.element(&name, self.value(&name), key.as_ref()))
            }
            Some(variable) => Ok(self.element(name, variable.value.clone(), key)),
            None => Ok(self.element(name, self.special(name), key)),
        }
    }

    fn element(&mut self, name: &str, value: Value, key: Option<&Key>) -> Value {
        let found = match (&value, key.unwrap_or(&Key::Index(0))) {
            (Value::Array(array), Key::Index(index @ ..0)) if array.end() + index >= 0 => {
                array.get(&Key::Index(array.end() + index))
            }
            (_, Key::Index(..0)) => {
                self.complain(format_args!("{name}: bad array subscript"));
                None
            }
            (Value::Array(array), key) => array.get(key),
            (_, Key::Index(0)) => return value,
            _ => None,
        };
        found.cloned().map_or(Value::Unset, Value::Text)
    }

    pub fn unbound(&mut self, name: &str) -> Flow {
        self.complain(format_args!("{name}: unbound variable"));
        Flow::Fatal
    }

    /// Assigns to `name` or `name[subscript]`, as builtins do.
    pub fn assign_reference(&mut self, reference: &str, value: impl Into<Value>) -> Ran<()> {
        let Some((name, subscript)) = split_reference(reference) else {
            self.refuse_name(reference);
            return Err(Flow::Discard);
        };
        let key = subscript.map(|subscript| self.key_from_source(name, subscript)).transpose()?;
        self.assign(name, key, value.into(), false)
    }

    pub fn refuse_name(&mut self, name: &str) -> i32 {
        self.object(format_args!("`{name}': not a valid identifier"))
    }

    pub fn assign(&mut self, name: &str, key: Option<Key>, value: Value, appends: bool) -> Ran<()> {
        if self.variables.attributes(name) & NAMEREF == 0 {
            return self.assign_directly(name, key, value, appends);
        }
        let (name, key) = self.target(name, key)?;
        self.assign_directly(&name, key, value, appends)
    }

    pub fn check_writable(&mut self, name: &str) -> Ran<()> {
        match self.variables.attributes(name) & READONLY {
            0 => Ok(()),
            _ => self.fail(format_args!("{name}: readonly variable")),
        }
    }

    pub fn assign_directly(&mut self, name: &str, key: Option<Key>, mut value: Value, mut appends: bool) -> Ran<()> {
        let attributes = self.variables.attributes(name);
        if attributes & READONLY != 0 {
            return self.check_writable(name);
        }
        if name.starts_with(|c: char| !c.is_ascii_lowercase()) && self.assign_special(name, &value)? {
            return Ok(());
        }
        if attributes & INTEGER != 0 {
            let old = if std::mem::take(&mut appends) { self.fetch(name, key.as_ref())? } else { Value::Unset };
            value = Value::Number(self.number_of(&old)?.wrapping_add(self.number_of(&value)?));
        } else if attributes & (LOWER | UPPER) != 0 {
            let operator = if attributes & LOWER != 0 { b',' } else { b'^' };
            value =
                value.text().unwrap_or_default().chars().map(|c| change_case(c, operator)).collect::<String>().into();
        }
        let exported = if self.has(Flag::ALLEXPORT) { EXPORTED } else { 0 };
        if key.is_some() || attributes & (INDEXED | ASSOCIATIVE) != 0 {
            return self.assign_element(name, key.unwrap_or(Key::Index(0)), value, appends);
        }
        if appends {
            self.check_size(name, self.value(name).bytes() + value.bytes())?;
        }
        self.variables.change(name, |variable| {
            variable.attributes |= exported;
            if appends {
                let mut text = std::mem::take(&mut variable.value).into_text().unwrap_or_default();
                Rc::make_mut(&mut text).push_str(&value.text().unwrap_or_default());
                value = Value::Text(text);
            }
            variable.value = value;
        });
        Ok(())
    }

    fn number_of(&mut self, value: &Value) -> Ran<i64> {
        match value {
            Value::Number(number) => Ok(*number),
            _ => self.evaluate(&value.text().unwrap_or_default()),
        }
    }

    /// Counts a negative index from the end. `None` if no element can have the key.
    pub fn settled_key(&self, name: &str, key: &Key) -> Option<Key> {
        match key {
            Key::Index(index @ ..0) => {
                Some(self.value(name).into_array(false).end() + index).filter(|index| *index >= 0).map(Key::Index)
            }
            Key::Name(name) if name.is_empty() => None,
            key => Some(key.clone()),
        }
    }

    fn assign_element(&mut self, name: &str, key: Key, value: Value, appends: bool) -> Ran<()> {
        let Some(key) = self.settled_key(name, &key) else {
            return self.fail(format_args!("{name}[{key}]: bad array subscript"));
        };
        let text = value.into_text().unwrap_or_default();
        let bytes = self.variables.change(name, |variable| {
            let mut array = std::mem::take(&mut variable.value).into_array(variable.is(ASSOCIATIVE));
            Rc::make_mut(&mut array).set(key, text, appends);
            variable.attributes |= if array.is_associative() { ASSOCIATIVE } else { INDEXED };
            variable.value = Value::Array(array);
            variable.value.bytes()
        });
        if bytes > MAX_LIST_BYTES { Err(self.stop(too_large(name, MAX_LIST_BYTES))) } else { Ok(()) }
    }

    pub fn environment(&mut self) -> Rc<Environment> {
        if let Some(environment) = &self.variables.environment {
            return environment.clone();
        }
        let mut environment = Environment::new();
        for (name, variable) in self.variables.table.iter() {
            // A local that has no value yet does not hide an exported variable from programs.
            let variable = variable.chain().find(|variable| variable.value != Value::Unset);
            let exported = variable.filter(|variable| variable.is(EXPORTED) && !variable.is(INDEXED | ASSOCIATIVE));
            environment.extend(exported.and_then(|variable| Some((name.to_string(), variable.value.text()?.into()))));
        }
        for (name, function) in self.functions.iter().filter(|(_, function)| function.is_exported) {
            environment.insert(format!("BASH_FUNC_{name}%%"), print::function("", &function.body).trim_start().into());
        }
        self.variables.environment.insert(Rc::new(environment)).clone()
    }
}
