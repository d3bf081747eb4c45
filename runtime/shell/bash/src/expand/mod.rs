//! Word expansion.

mod braces;
mod fields;
mod glob;
mod parameter;
mod patterns;
mod slices;
mod substitution;
mod transform;

use std::borrow::Cow;
use std::fmt::Write;
use std::rc::Rc;

pub use fields::{Fields, Purpose, Separators};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
pub use patterns::{Patterns, change_case};
pub use substitution::Substituted;

use crate::interpreter::{Interpreter, Ran};
use crate::limits::{MAX_LIST_BYTES, too_large};
use crate::options::Flag;
use crate::syntax::{Expression, Operation, Parameter, Parser, Part, Word};
use crate::variables::{Key, Value};

/// Commands and expansions, one inside another, that are polled on one native stack.
const MAX_STACKED: u32 = 32;

impl Interpreter {
    pub async fn expand_words(&mut self, words: &[Word]) -> Ran<Vec<String>> {
        let mut fields = Fields::new(Purpose::Words);
        fields.words.reserve(words.len());
        for word in words {
            if let Some(assignment) = &word.assignment {
                let argument = self.expand_declaration(assignment).await?;
                fields.push_word(argument);
            } else if !word.braces.is_empty() && self.has(Flag::BRACEEXPAND) {
                Box::pin(self.expand_braces(word, &mut fields)).await?;
            } else {
                self.expand(&word.parts, &mut fields).await?;
                fields.end_word();
            }
            if !fields.globs.is_empty() {
                Box::pin(self.expand_globs(&mut fields)).await?;
            }
        }
        Ok(fields.words)
    }

    pub async fn expand_text(&mut self, parts: &[Part]) -> Ran<String> {
        let mut fields = Fields::default();
        self.expand(parts, &mut fields).await.map(|()| fields.text)
    }

    pub async fn expand_pattern(&mut self, parts: &[Part]) -> Ran<Fields> {
        let mut fields = Fields::new(Purpose::Pattern);
        self.expand(parts, &mut fields).await.map(|()| fields)
    }

    /// What an assignment stores. A number stays one.
    pub async fn expand_value(&mut self, parts: &[Part]) -> Ran<Value> {
        match parts {
            [Part::Arithmetic { expression, .. }] => self.calculate(expression).await.map(Value::Number),
            _ => self.expand_text(parts).await.map(Value::from),
        }
    }

    /// Expands text that turns up while something is evaluated, such as the subscript of `unset 'a[$i]'`.
    pub fn expand_at_once<'a>(&mut self, text: &'a str) -> Ran<Cow<'a, str>> {
        if !text.contains(['$', '\\', '"', '\'', '`']) {
            return Ok(text.into());
        }
        let Ok(parts) = Parser::whole_word(text) else { return Ok(text.into()) };
        let stacked = self.stacked;
        let expanded = self.expand_text(&parts).now_or_never();
        self.stacked = stacked;
        match expanded {
            Some(expanded) => expanded.map(Cow::Owned),
            None => self.fail(format_args!("{text}: a command cannot be substituted here. Put it in a variable first")),
        }
    }

    /// Most parts need no waiting, and so no future of their own.
    pub async fn expand(&mut self, parts: &[Part], fields: &mut Fields) -> Ran<()> {
        for part in parts {
            if self.expand_simply(part, fields)? {
                continue;
            }
            if self.stacked >= MAX_STACKED {
                return self.fail("expansions are nested too deeply. Use variables for the inner ones");
            }
            self.stacked += 1;
            let expanded = self.expand_slowly(part, fields).await;
            self.stacked -= 1;
            expanded?;
        }
        Ok(())
    }

    /// False if the part needs [`Self::expand_slowly`].
    fn expand_simply(&mut self, part: &Part, fields: &mut Fields) -> Ran<bool> {
        match part {
            Part::Literal(text) => fields.push_unquoted(text),
            Part::Quoted(text) => fields.push_quoted(text),
            Part::Tilde(user) => fields.push_quoted(&self.home_of(user).unwrap_or_else(|| format!("~{user}"))),
            Part::Parameter { parameter, is_quoted } => {
                let Parameter { name, subscript: None, is_indirect: false, operation: Operation::Value } = &**parameter
                else {
                    return Ok(false);
                };
                match self.variables.get(name).map_or_else(|| self.special(name), |found| found.plain_value()) {
                    Value::Text(text) => self.push_expansion(&text, *is_quoted, fields)?,
                    Value::Number(number) if fields.purpose == Purpose::Text => drop(write!(fields.text, "{number}")),
                    Value::Number(number) => self.push_expansion(&number.to_string(), *is_quoted, fields)?,
                    _ => return Ok(false),
                }
            }
            Part::BadSubstitution(message) => return self.fail(message),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn expand_slowly<'a>(&'a mut self, part: &'a Part, fields: &'a mut Fields) -> LocalBoxFuture<'a, Ran<()>> {
        match part {
            Part::Parameter { parameter, is_quoted } => self.expand_parameter(parameter, *is_quoted, fields),
            Part::Arithmetic { expression, is_quoted } => Box::pin(async move {
                let number = self.calculate(expression).await?;
                self.push_expansion(&number.to_string(), *is_quoted, fields)
            }),
            _ => self.substitute(part, fields),
        }
    }

    pub fn separators(&self) -> Separators {
        Separators(self.variables.get("IFS").and_then(|variable| variable.value.clone().into_text()))
    }

    fn push_expansion(&self, text: &str, is_quoted: bool, fields: &mut Fields) -> Ran<()> {
        self.check_size("an expansion", fields.text.len() + text.len())?;
        match fields.purpose {
            _ if is_quoted => fields.push_quoted(text),
            Purpose::Words => fields.push_split(text, &self.separators()),
            _ => fields.push_unquoted(text),
        }
        self.check_words(fields)
    }

    fn check_words(&self, fields: &Fields) -> Ran<()> {
        if fields.is_too_long() { Err(self.stop(too_large("a list of words", MAX_LIST_BYTES))) } else { Ok(()) }
    }

    /// Pushes `$@` or `$*`, or the like of an array.
    fn push_list(&self, items: &[Rc<String>], is_star: bool, is_quoted: bool, fields: &mut Fields) -> Ran<()> {
        let separators = self.separators();
        if is_star && is_quoted {
            fields.push_quoted("");
        }
        for (index, item) in items.iter().enumerate() {
            match fields.purpose {
                _ if index == 0 => {}
                Purpose::Words if !is_quoted && !separators.all().is_empty() => {
                    fields.push_split(separators.first(), &separators);
                }
                Purpose::Words if !(is_star && is_quoted) => fields.end_word(),
                _ => fields.push_quoted(if is_star { separators.first() } else { " " }),
            }
            self.push_expansion(item, is_quoted, fields)?;
        }
        Ok(())
    }

    fn home_of(&self, user: &str) -> Option<String> {
        let variable = |name| self.variables.text(name).map(String::from);
        match user {
            "" | "user" => variable("HOME").or_else(|| Some(deskhand_shell_kit::system::ROOT.into())),
            "+" => variable("PWD"),
            "-" => variable("OLDPWD"),
            _ => self.directory_stack().into_iter().nth(self.stack_index(user)?),
        }
    }

    pub async fn calculate(&mut self, expression: &Expression) -> Ran<i64> {
        match &expression.parts[..] {
            [Part::Quoted(text) | Part::Literal(text)] => self.evaluate_kept(text, &expression.code),
            parts => {
                let text = self.expand_arithmetic(parts).await?;
                self.evaluate(&text)
            }
        }
    }

    /// What expands inside brackets is escaped, since subscripts are expanded again when they are evaluated.
    pub fn expand_arithmetic<'a>(&'a mut self, parts: &'a [Part]) -> LocalBoxFuture<'a, Ran<String>> {
        Box::pin(async move {
            let (mut fields, mut open) = (Fields::default(), 0);
            for part in parts {
                let start = fields.text.len();
                self.expand(std::slice::from_ref(part), &mut fields).await?;
                let is_special = |c: char| "[]$`'\"\\~".contains(c);
                if let Part::Quoted(text) | Part::Literal(text) = part {
                    open += text.bytes().map(|byte| i32::from(byte == b'[') - i32::from(byte == b']')).sum::<i32>();
                } else if open > 0 && fields.text[start..].contains(is_special) {
                    for c in fields.text.split_off(start).chars() {
                        fields.text.extend(is_special(c).then_some('\\').into_iter().chain([c]));
                    }
                }
            }
            Ok(fields.text)
        })
    }

    pub async fn expand_key(&mut self, name: &str, subscript: &Expression) -> Ran<Key> {
        if self.is_associative(name) {
            self.expand_text(&subscript.parts).await.map(Key::Name)
        } else {
            self.calculate(subscript).await.map(Key::Index)
        }
    }
}
