//! Builtins for regular expressions. Each takes the pattern and the flags as its first arguments.

use std::ops::Range;

use deskhand_shell_patterns::{Captures, Dialect, Regex, Syntax, char_length};

use super::Table;
use super::strings::Counted;
use crate::operators::add;
use crate::value::{Answer, Value};

pub const TABLE: Table = &[
    ("_arguments", 1, |_, _, arguments| match &arguments[0] {
        Value::String(_) => Ok(arguments.to_vec().into()),
        Value::Array(_) => Ok(arguments[0].clone()),
        other => Err(format!("{} not a string or array", other.kind()).into()),
    }),
    ("test", 2, |_, input, arguments| {
        let search = Search::new(&input, arguments)?;
        Ok(Value::Bool(if search.skips_empty {
            !search.all()?.is_empty()
        } else {
            search.regex.is_match(search.text.as_bytes())?
        }))
    }),
    ("_matches", 2, |_, input, arguments| Search::new(&input, arguments)?.matches()),
    ("_captures", 2, |_, input, arguments| {
        let search = Search::new(&input, arguments)?;
        let names = search.names();
        let named = |captures: &Captures| {
            Value::object(names.iter().map(|(group, name)| (*name, search.part(captures.get(*group)))))
        };
        Ok(search.all()?.iter().map(named).collect())
    }),
    ("_scan", 2, |_, input, arguments| {
        let search = Search::new(&input, arguments)?;
        let found = |captures: &Captures| match search.regex.group_count() {
            0 => search.part(captures.get(0)),
            count => (1..=count).map(|group| search.part(captures.get(group))).collect(),
        };
        Ok(search.all()?.iter().map(found).collect())
    }),
    ("split", 2, |_, input, arguments| {
        Ok(Search { is_global: true, ..Search::new(&input, arguments)? }.gaps()?.into())
    }),
    ("_replace", 3, |_, input, arguments| replace(&Search::new(&input, arguments)?.gaps()?, &arguments[2])),
];

struct Search<'a> {
    text: &'a str,
    pattern: &'a str,
    regex: Regex,
    is_global: bool,
    skips_empty: bool,
}

impl<'a> Search<'a> {
    fn new(input: &'a Value, arguments: &'a [Value]) -> Answer<Self> {
        let text = input.text().ok_or_else(|| input.refused("cannot be matched, as it is not a string"))?;
        let string = |value: &'a Value| value.text().ok_or_else(|| value.refused("is not a string"));
        let (pattern, flags) =
            (string(&arguments[0])?, if let Value::Null = arguments[1] { "" } else { string(&arguments[1])? });
        if flags.contains(|flag| !"gixnsmpl".contains(flag)) {
            return Err(format!("{flags} is not a valid modifier string").into());
        }
        let anchored = if text.ends_with('\n') { with_lenient_ends(pattern) } else { pattern.into() };
        let modes = [(flags.contains('x'), "(?x)"), (flags.contains(['m', 'p']), "(?s)"), (true, &anchored[..])];
        let whole: String = modes.into_iter().filter_map(|(is_on, text)| is_on.then_some(text)).collect();
        let regex = Regex::new(&whole, Dialect::from(Syntax::Perl).ignoring_case(flags.contains('i')));
        let regex = regex.map_err(|message| format!("Regex failure: {message}"))?;
        Ok(Self { text, pattern, regex, is_global: flags.contains('g'), skips_empty: flags.contains('n') })
    }

    fn all(&self) -> Answer<Vec<Captures>> {
        let (bytes, mut all, mut at) = (self.text.as_bytes(), Vec::new(), 0);
        while let Some(captures) = self.regex.captures_at(bytes, at)? {
            let whole = captures.whole();
            at = whole.end + if whole.is_empty() { char_length(&bytes[whole.end..]) } else { 0 };
            all.extend((!whole.is_empty() || !self.skips_empty).then_some(captures));
            if at >= bytes.len() || !(self.is_global || all.is_empty()) {
                break;
            }
        }
        Ok(all)
    }

    /// The groups that have names.
    fn names(&self) -> Vec<(usize, &'a str)> {
        let candidates = self.pattern.split('<').skip(1).filter_map(|rest| rest.split('>').next());
        candidates.filter_map(|name| Some((self.regex.group_named(name)?, name))).collect()
    }

    fn part(&self, range: Option<Range<usize>>) -> Value {
        range.and_then(|range| self.text.get(range)).map(Value::from).unwrap_or_default()
    }

    /// The text before, between and after the matches.
    fn gaps(&self) -> Answer<Vec<Value>> {
        let (all, mut start) = (self.all()?, 0);
        let matches = all.iter().map(Captures::whole).chain(std::iter::once(self.text.len()..0));
        Ok(matches.map(|found| self.part(Some(std::mem::replace(&mut start, found.end)..found.start))).collect())
    }

    fn matches(&self) -> Answer {
        let (names, mut counted) = (self.names(), Counted::default());
        let mut describe = |range: Option<Range<usize>>, (key, last): (&str, Value)| {
            let (string, is_group) = (self.part(range.clone()), key == "name");
            let length = string.text().map_or(0, |text| text.chars().count());
            let offset = range.map_or(-1.0, |range| counted.characters_before(self.text, range.start) as f64);
            let mut entries = [("offset", offset.into()), ("length", length.into()), ("string", string), (key, last)];
            if is_group && length == 0 {
                entries.swap(1, 2);
            }
            Value::object(entries)
        };
        let name = |group| {
            names.iter().find(|(named, _)| *named == group).map(|(_, name)| Value::from(*name)).unwrap_or_default()
        };
        let describe_match = |captures: Captures| {
            let groups = (1..=self.regex.group_count())
                .map(|group| describe(captures.get(group), ("name", name(group))))
                .collect();
            describe(captures.get(0), ("captures", groups))
        };
        Ok(self.all()?.into_iter().map(describe_match).collect())
    }
}

/// `$` also matches before a newline that ends the text.
fn with_lenient_ends(pattern: &str) -> String {
    let (mut out, mut is_escaped, mut is_in_class) = (String::new(), false, false);
    for c in pattern.chars() {
        if c == '$' && !is_escaped && !is_in_class {
            out.push_str(r"(?:$|(?=\n\z))");
            continue;
        }
        out.push(c);
        if !is_escaped && matches!(c, '[' | ']') {
            is_in_class = c == '[';
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    out
}

/// `choices` has, for each match, the values of the replacement. The nth result takes the nth of each.
fn replace(gaps: &[Value], choices: &Value) -> Answer {
    let count = choices.children().map(|values| values.children().count()).min().unwrap_or(1);
    let result = |nth| {
        let mut pieces =
            choices.children().zip(&gaps[1..]).flat_map(|(values, gap)| values.child(nth).into_iter().chain([gap]));
        pieces.try_fold(gaps[0].clone(), |text, piece| add(text, piece.clone()))
    };
    (0..count).map(result).collect()
}
