//! `${…}`.

use std::borrow::Cow;
use std::rc::Rc;

use futures::future::LocalBoxFuture;

use super::{Fields, Purpose};
use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::Flag;
use crate::syntax::{Operation, Parameter, Part, Subscript, is_name, split_reference};
use crate::variables::{DYNAMIC, Key, NAMEREF, Value};

/// A parameter, after any indirection.
pub(super) struct Target<'a> {
    pub name: Cow<'a, str>,
    pub key: Option<Key>,
    /// For all the elements: whether it was asked with `*`.
    pub is_star: Option<bool>,
}

pub(super) enum Found {
    Unset,
    One(Rc<String>),
    Many(Vec<Rc<String>>),
}

impl Found {
    pub fn map(self, mut change: impl FnMut(&str) -> Ran<String>) -> Ran<Self> {
        Ok(match self {
            Self::Unset => Self::Unset,
            Self::One(text) => Self::One(change(&text)?.into()),
            Self::Many(all) => Self::Many(all.iter().map(|text| change(text).map(Rc::new)).collect::<Ran<_>>()?),
        })
    }

    pub fn many(items: impl IntoIterator<Item = String>) -> Self {
        Self::Many(items.into_iter().map(Rc::new).collect())
    }
}

impl Target<'_> {
    pub fn is_arguments(&self) -> bool {
        matches!(&*self.name, "@" | "*")
    }

    fn shown(&self) -> String {
        match (&self.key, self.is_star) {
            (Some(key), _) => format!("{}[{key}]", self.name),
            (_, Some(is_star)) if !self.is_arguments() => format!("{}[{}]", self.name, if is_star { '*' } else { '@' }),
            _ => self.name.to_string(),
        }
    }
}

impl Interpreter {
    pub(super) fn expand_parameter<'a>(
        &'a mut self,
        parameter: &'a Parameter,
        is_quoted: bool,
        fields: &'a mut Fields,
    ) -> LocalBoxFuture<'a, Ran<()>> {
        Box::pin(async move {
            let key = match &parameter.subscript {
                Some(Subscript::One(subscript)) => Some(self.expand_key(&parameter.name, subscript).await?),
                _ => None,
            };
            let (target, found) = self.look_up(parameter, key)?;
            let found = match &parameter.operation {
                Operation::Value | Operation::Length | Operation::Keys | Operation::Names(_) => found,
                Operation::Fallback { operator, or_empty, word } => {
                    match (operator, self.is_missing(&found, *or_empty, is_quoted && target.is_star == Some(true))) {
                        (b'+', false) | (b'-', true) => return self.expand_operand(word, is_quoted, fields).await,
                        (b'+', true) if matches!(&found, Found::Many(all) if all.is_empty()) => found,
                        (b'+', true) => Found::Unset,
                        (_, false) => found,
                        _ => self.make_up(&target, *operator, *or_empty, word).await?,
                    }
                }
                Operation::Slice { offset, length } => self.slice(&target, found, offset, length.as_ref()).await?,
                Operation::Transform(letter) => self.transform(&target, found, *letter).await?,
                operation => self.edit(found, operation).await?,
            };
            match found {
                Found::Unset => self.push_expansion("", is_quoted, fields),
                Found::One(text) => self.push_expansion(&text, is_quoted, fields),
                Found::Many(items) => self.push_list(&items, target.is_star == Some(true), is_quoted, fields),
            }
        })
    }

    /// What the operation works on, or its result if it has no operand.
    fn look_up<'a>(&mut self, parameter: &'a Parameter, key: Option<Key>) -> Ran<(Target<'a>, Found)> {
        let name = parameter.name.as_str();
        let mut target = match &parameter.subscript {
            Some(Subscript::One(_)) => Target { name: self.followed(name), key, is_star: None },
            Some(Subscript::All(is_star)) => Target { name: self.followed(name), key, is_star: Some(*is_star) },
            None => self.target_named(self.followed(name))?,
        };
        if parameter.is_indirect {
            if self.variables.attributes(name) & NAMEREF != 0 && parameter.subscript.is_none() {
                return Ok((target, Found::One(Rc::new(self.followed(name).into()))));
            }
            target = self.indirect(&target)?;
        }
        let found = match &parameter.operation {
            Operation::Length => Found::One(self.length(&target)?.to_string().into()),
            Operation::Keys => {
                Found::many(self.value(&target.name).into_array(false).entries().map(|(key, _)| key.to_string()))
            }
            Operation::Names(is_star) => {
                target.is_star = Some(*is_star);
                Found::many(self.variable_names().into_iter().filter(|known| known.starts_with(name)))
            }
            Operation::Fallback { .. } => self.find(&target)?,
            // A slice of an array takes only the elements that it needs.
            Operation::Slice { .. } if target.is_star.is_some() => Found::Unset,
            _ => self.find_set(&target)?,
        };
        Ok((target, found))
    }

    pub fn variable_names(&self) -> Vec<String> {
        let set = self.variables.sorted().into_iter().filter(|(_, variable)| variable.value != Value::Unset);
        let mut names: Vec<_> = set.map(|(name, _)| name).chain(DYNAMIC).filter(|name| is_name(name)).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(String::from).collect()
    }

    fn target_named<'a>(&mut self, reference: Cow<'a, str>) -> Ran<Target<'a>> {
        let Some((name, Some(subscript))) = split_reference(&reference) else {
            let is_star = matches!(&*reference, "@" | "*").then(|| reference == "*");
            return Ok(Target { name: reference, key: None, is_star });
        };
        let is_star = matches!(subscript, "@" | "*").then(|| subscript == "*");
        let key = if is_star.is_none() { Some(self.key_from_source(name, subscript)?) } else { None };
        Ok(Target { name: self.followed(name).into_owned().into(), key, is_star })
    }

    fn indirect(&mut self, pointer: &Target) -> Ran<Target<'static>> {
        let reference = match self.find(pointer)? {
            Found::One(text) => text.to_string(),
            Found::Many(all) => all.iter().map(|text| text.as_str()).collect::<Vec<_>>().join(" "),
            Found::Unset if is_name(&pointer.name) && self.variables.get(&pointer.name).is_none() => {
                return self.fail(format_args!("{}: invalid indirect expansion", pointer.shown()));
            }
            Found::Unset => return Ok(Target { name: format!("!{}", pointer.name).into(), key: None, is_star: None }),
        };
        let is_special = reference.parse::<u32>().is_ok() || (reference.len() == 1 && "@*#?-$!".contains(&reference));
        if !is_special && split_reference(&reference).is_none() {
            return self.fail(format_args!("{reference}: invalid variable name"));
        }
        self.target_named(self.followed(&reference).into_owned().into())
    }

    pub(super) fn find(&mut self, target: &Target) -> Ran<Found> {
        Ok(if target.is_arguments() {
            Found::many(self.arguments.iter().cloned())
        } else if target.is_star.is_some() {
            Found::Many(self.value(&target.name).into_array(false).entries().map(|(_, text)| text.clone()).collect())
        } else {
            self.fetch(&target.name, target.key.as_ref())?.into_text().map_or(Found::Unset, Found::One)
        })
    }

    /// As [`Self::find`], under `set -u`.
    pub(super) fn find_set(&mut self, target: &Target) -> Ran<Found> {
        match self.find(target)? {
            Found::Unset if self.has(Flag::NOUNSET) => {
                let is_named = target.name.len() > 1 && target.name.starts_with('!') || is_name(&target.name);
                Err(self.unbound(&format!("{}{}", if is_named { "" } else { "$" }, target.shown())))
            }
            found => Ok(found),
        }
    }

    fn is_missing(&self, found: &Found, or_empty: bool, is_joined: bool) -> bool {
        match found {
            Found::Unset => true,
            Found::One(text) => or_empty && text.is_empty(),
            Found::Many(all) => {
                let joins_to_nothing = all.len() == 1 || (is_joined && self.separators().all().is_empty());
                all.is_empty() || (or_empty && joins_to_nothing && all.iter().all(|text| text.is_empty()))
            }
        }
    }

    /// The word of `${name:-word}`, whose unquoted text is split as a value would be.
    async fn expand_operand(&mut self, word: &[Part], is_quoted: bool, fields: &mut Fields) -> Ran<()> {
        if is_quoted {
            fields.push_quoted("");
        }
        for part in word {
            match part {
                Part::Literal(text) if fields.purpose == Purpose::Words => self.push_expansion(text, false, fields)?,
                _ => self.expand(std::slice::from_ref(part), fields).await?,
            }
        }
        Ok(())
    }

    /// `${name=word}` and `${name?word}`, for a parameter that is missing.
    async fn make_up(&mut self, target: &Target<'_>, operator: u8, or_empty: bool, word: &[Part]) -> Ran<Found> {
        let text = self.expand_text(word).await?;
        if operator == b'?' {
            let usual = if or_empty { "parameter null or not set" } else { "parameter not set" };
            self.complain(format_args!("{}: {}", target.shown(), if word.is_empty() { usual } else { &text }));
            return Err(Flow::Fatal);
        }
        if !is_name(&target.name) {
            return self.fail(format_args!("${}: cannot assign in this way", target.name));
        }
        self.assign(&target.name, target.key.clone(), text.into(), false)?;
        self.find(target)
    }
}
