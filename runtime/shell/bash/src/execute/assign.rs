//! Assignments, to scalars and to whole arrays.

use std::rc::Rc;

use deskhand_shell_formats::escapes::quoted_if_needed;
use futures::future::LocalBoxFuture;

use crate::interpreter::{Interpreter, Ran};
use crate::options::Flag;
use crate::syntax::{Assigned, Assignment, Element};
use crate::variables::{ASSOCIATIVE, Array, INDEXED, Key, NAMEREF, Value};

/// Stands for the value in an argument like `a=(1 2)`, whose elements wait in the interpreter. No real argument has it.
pub const ARRAY_MARK: &str = "\0";

pub struct ExpandedElement {
    pub key: Option<String>,
    pub appends: bool,
    pub value: String,
}

impl ExpandedElement {
    pub fn plain(value: String) -> Self {
        Self { key: None, appends: false, value }
    }
}

impl Interpreter {
    pub(super) async fn run_assignment(&mut self, assignment: &Assignment) -> Ran<()> {
        let Assignment { raw, name, subscript, appends, value } = assignment;
        let parts = match value {
            Assigned::Scalar(parts) => parts,
            Assigned::Array(_) if subscript.is_some() => {
                return self.fail(format_args!("{}: cannot assign list to array member", assigned_part(raw)));
            }
            Assigned::Array(elements) => {
                if self.has(Flag::XTRACE) {
                    Box::pin(self.trace(raw)).await?;
                }
                let elements = self.expand_elements(elements, self.is_associative(name)).await?;
                return self.assign_array(name, elements, *appends);
            }
        };
        let value = self.expand_value(parts).await?;
        if self.has(Flag::XTRACE) {
            Box::pin(self.trace_assignment(assigned_part(raw), *appends, &value.text().unwrap_or_default())).await?;
        }
        let key = match subscript {
            Some(subscript) if subscript.raw.is_empty() => {
                return self.fail(format_args!("{name}[]: bad array subscript"));
            }
            Some(subscript) => Some(self.expand_key(name, subscript).await?),
            None => None,
        };
        self.assign(name, key, value, *appends)
    }

    pub async fn trace_assignment(&mut self, name: &str, appends: bool, value: &str) -> Ran<()> {
        let value = if value.is_empty() { "".into() } else { quoted_if_needed(value) };
        self.trace(format!("{name}{}={value}", if appends { "+" } else { "" })).await
    }

    /// An argument of `declare` and its kin, which is not split.
    pub fn expand_declaration<'a>(&'a mut self, assignment: &'a Assignment) -> LocalBoxFuture<'a, Ran<String>> {
        Box::pin(async move {
            let mut argument = assignment.name.clone();
            if let Some(subscript) = &assignment.subscript {
                argument.extend(["[", &subscript.raw, "]"]);
            }
            argument.push_str(if assignment.appends { "+=" } else { "=" });
            match &assignment.value {
                Assigned::Scalar(parts) => Ok(argument + &self.expand_text(parts).await?),
                Assigned::Array(elements) => {
                    let elements = self.expand_elements(elements, false).await?;
                    self.array_arguments.push_back(elements);
                    Ok(argument + ARRAY_MARK)
                }
            }
        })
    }

    pub fn expand_elements<'a>(
        &'a mut self,
        elements: &'a [Element],
        is_associative: bool,
    ) -> LocalBoxFuture<'a, Ran<Vec<ExpandedElement>>> {
        Box::pin(async move {
            let mut expanded = Vec::new();
            for element in elements {
                match element {
                    Element::Plain(word) if is_associative && !word.raw.contains('@') => {
                        expanded.push(ExpandedElement::plain(self.expand_text(&word.parts).await?));
                    }
                    Element::Plain(word) => {
                        let words = self.expand_words(std::slice::from_ref(word)).await?;
                        expanded.extend(words.into_iter().map(ExpandedElement::plain));
                    }
                    Element::Keyed { key, appends, value } => {
                        let key = Some(self.expand_text(&key.parts).await?);
                        expanded.push(ExpandedElement {
                            key,
                            appends: *appends,
                            value: self.expand_text(value).await?,
                        });
                    }
                }
            }
            Ok(expanded)
        })
    }

    pub fn assign_array(&mut self, name: &str, elements: Vec<ExpandedElement>, appends: bool) -> Ran<()> {
        let name = &*self.followed(name);
        self.check_writable(name)?;
        let (is_associative, mut next) = self.variables.change(name, |variable| {
            let (old, is_associative) = (std::mem::take(&mut variable.value), variable.is(ASSOCIATIVE));
            let array = if appends { old.into_array(is_associative) } else { Rc::new(Array::new(is_associative)) };
            variable.attributes = variable.attributes & !NAMEREF | if is_associative { 0 } else { INDEXED };
            let end = array.end();
            variable.value = Value::Array(array);
            (is_associative, end)
        });
        let is_paired = is_associative && elements.first().is_some_and(|first| first.key.is_none());
        let mut elements = elements.into_iter();
        while let Some(ExpandedElement { key, appends, mut value }) = elements.next() {
            let key = match key {
                _ if is_paired => {
                    Key::Name(std::mem::replace(&mut value, elements.next().map(|next| next.value).unwrap_or_default()))
                }
                Some(key) => self.key(name, &key)?,
                None if is_associative => {
                    self.complain(format_args!("{name}: {value}: must use subscript when assigning associative array"));
                    continue;
                }
                None => Key::Index(next),
            };
            if let Key::Index(index) = key {
                next = index.saturating_add(1);
            }
            self.assign_directly(name, Some(key), value.into(), appends)?;
        }
        Ok(())
    }
}

/// What stands before the `=` or `+=`.
fn assigned_part(raw: &str) -> &str {
    let length = crate::syntax::name_length(raw);
    let subscript = raw[length..].starts_with('[').then(|| crate::syntax::closing(&raw[length..])).flatten();
    &raw[..length + subscript.map_or(0, |end| end + 1)]
}
