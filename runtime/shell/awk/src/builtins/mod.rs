//! The built-in functions.

mod format;
mod numbers;
mod random;
mod strings;
mod substitute;
mod time;

pub use format::format;
pub use random::Random;

use crate::data::text::{Text, change_case};
use crate::data::value::Value;
use crate::vm::{Flow, Pause, Vm};

macro_rules! builtins {
    ($($variant:ident $name:literal $kinds:literal)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Builtin { $($variant),* }

        const BUILTINS: &[(Builtin, &str, &str)] = &[$((Builtin::$variant, $name, $kinds)),*];
    };
}

// A letter for each argument: a scalar, a number, a regex, an array, either, or a target to change.
// Those after `?` may be left out, and `*` repeats the last.
builtins! {
    Length "length" "?e"
    Substr "substr" "sn?n"
    Index "index" "ss"
    Split "split" "sa?ra"
    PatSplit "patsplit" "sa?ra"
    Sub "sub" "rs?t"
    Gsub "gsub" "rs?t"
    Gensub "gensub" "rss?s"
    Match "match" "sr?a"
    Sprintf "sprintf" "s*"
    ToLower "tolower" "s"
    ToUpper "toupper" "s"
    StrToNum "strtonum" "s"
    Asort "asort" "a?as"
    Asorti "asorti" "a?as"
    TypeOf "typeof" "e"
    IsArray "isarray" "e"
    MkBool "mkbool" "s"
    Int "int" "n"
    Sqrt "sqrt" "n"
    Exp "exp" "n"
    Log "log" "n"
    Sin "sin" "n"
    Cos "cos" "n"
    Atan2 "atan2" "nn"
    Rand "rand" ""
    Srand "srand" "?n"
    And "and" "nn*"
    Or "or" "nn*"
    Xor "xor" "nn*"
    Compl "compl" "n"
    LShift "lshift" "nn"
    RShift "rshift" "nn"
    SysTime "systime" ""
    StrfTime "strftime" "?sns"
    MkTime "mktime" "s?s"
    Close "close" "s?s"
    Fflush "fflush" "?s"
    System "system" "s"
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        BUILTINS.iter().find(|(_, known, _)| *known == name).map(|(builtin, ..)| *builtin)
    }

    pub fn name(self) -> &'static str {
        BUILTINS[self as usize].1
    }

    /// `None` if it does not take that many arguments.
    pub fn kinds(self, count: usize) -> Option<impl Iterator<Item = char>> {
        let kinds = BUILTINS[self as usize].2;
        let letters = kinds.chars().filter(char::is_ascii_alphabetic);
        let least = kinds.find(['?', '*']).unwrap_or(kinds.len());
        let most = if kinds.ends_with('*') { usize::MAX } else { letters.clone().count() };
        (least..=most).contains(&count).then(|| letters.cycle())
    }
}

impl Vm<'_> {
    /// Its arguments are the last `count` values on the stack.
    pub fn builtin(&mut self, builtin: Builtin, count: usize) -> Flow {
        let result = match builtin {
            Builtin::Length => self.length(count)?,
            Builtin::Substr => self.substr(count),
            Builtin::Index => self.index(),
            Builtin::Split | Builtin::PatSplit => self.split(count, builtin == Builtin::PatSplit)?,
            Builtin::Match => self.find_match(count)?,
            Builtin::Gensub => self.gensub(count)?,
            Builtin::Sprintf => {
                let first = self.stack.len() - count;
                self.scratch.clear();
                format(&mut self.scratch, &self.stack[first..], &self.settings)?;
                self.stack.truncate(first);
                Value::String(Text::new(&self.scratch))
            }
            Builtin::ToLower | Builtin::ToUpper => {
                Value::String(change_case(&self.pop_text(), builtin == Builtin::ToUpper, self.settings.is_bytes))
            }
            Builtin::TypeOf => self.pop().type_name().into(),
            Builtin::IsArray => self.pop().array().is_some().into(),
            Builtin::MkBool => self.pop().is_true().into(),
            Builtin::StrfTime => self.strftime(count),
            Builtin::MkTime => self.mktime(count),
            Builtin::Close => {
                let end = self.optional(count, 2).map(|end| self.text(end).to_ascii_lowercase());
                let (output, input) = (end.as_deref() != Some(b"from"), end.as_deref() != Some(b"to"));
                return Err(Pause::Close { name: self.pop_text(), output, input }.into());
            }
            Builtin::Fflush => return Err(Pause::Flush(self.optional(count, 1).map(|name| self.text(name))).into()),
            Builtin::System => return Err(Pause::System(self.pop_text()).into()),
            _ => return self.calculate(builtin, count),
        };
        self.push(result);
        Ok(())
    }

    /// Pops the argument at `position`, counted from 1, if there are that many.
    fn optional(&mut self, count: usize, position: usize) -> Option<Value> {
        (count >= position).then(|| self.pop())
    }

    fn or_record(&mut self, given: Option<Value>) -> Flow<Value> {
        given.map_or_else(|| self.record.field(0, &self.settings), Ok)
    }
}
