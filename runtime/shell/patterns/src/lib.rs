//! Regular expressions in each syntax that commands use, wildcards, and the rules of ignore files.

mod ignore;
mod regex;
mod wildcard;

pub use ignore::{Ignore, PathGlob, Rule, Rules, expand_braces};
pub use regex::{Captures, Dialect, Extent, Regex, Scan, Syntax, char_length};
pub use wildcard::{Wildcard, WildcardOptions};
