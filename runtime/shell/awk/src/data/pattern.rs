//! A regular expression, which `IGNORECASE` may apply to at any time.

use std::cell::OnceCell;
use std::rc::Rc;

use deskhand_shell_patterns::{Dialect, Regex, Syntax};

use super::text::Text;

pub struct Pattern {
    pub source: Text,
    exact: Regex,
    caseless: OnceCell<Regex>,
    dialect: Dialect,
}

impl Pattern {
    pub fn new(source: Text, is_bytes: bool) -> Result<Rc<Self>, String> {
        let dialect = Dialect { is_bytes, ..Syntax::Awk.into() };
        let exact = Regex::new(&source.to_string(), dialect).map_err(|error| format!("{error}: /{source}/"))?;
        Ok(Rc::new(Self { source, exact, caseless: OnceCell::new(), dialect }))
    }

    pub fn regex(&self, ignores_case: bool) -> Result<&Regex, String> {
        match self.caseless.get() {
            _ if !ignores_case => Ok(&self.exact),
            Some(regex) => Ok(regex),
            None => {
                let regex = Regex::new(&self.source.to_string(), self.dialect.ignoring_case(true))?;
                Ok(self.caseless.get_or_init(|| regex))
            }
        }
    }
}
