//! A file spells some things otherwise than a person types them. Excel offers to repair a file that does not.

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{listed, quoted};

use super::{Kind, Scope, Selector, Token, rewrite, tokens};
use crate::address::{Position, same_name};
use crate::calc::stored_function_name;

const LONGEST: usize = 8_192;
const DEEPEST: usize = 64;

pub fn as_shown(formula: &str) -> String {
    rewrite(formula, |token| {
        let is_word = matches!(token.kind, Kind::Function | Kind::Name) && token.source.starts_with("_xl");
        is_word.then(|| {
            ["_xlfn.", "_xlws.", "_xlpm."]
                .iter()
                .fold(token.source, |name, prefix| name.trim_start_matches(prefix))
                .into()
        })
    })
}

/// Spells a formula for the cell `at` as a file does, and refuses what no spreadsheet would take.
pub fn as_stored(typed: &str, scope: &Scope, sheet: usize, at: Position) -> Result<String> {
    if typed.chars().count() > LONGEST {
        return Err(Error::new(
            format!("a formula is longer than {LONGEST} characters"),
            "Spread it over several cells",
        ));
    }
    let all: Vec<_> = tokens(typed).collect();
    let variables = variables(&all)?;
    let (mut stored, mut rest) = (String::new(), all.iter().peekable());
    let mut intersects = false;
    while let Some(token) = rest.next() {
        if let Some(names) = token.sheet().filter(|names| !names.contains('['))
            && let Some(unknown) = names.split(':').find(|name| scope.sheet(name).is_none())
        {
            let known = listed(scope.sheets.iter().map(|name| quoted(name)), 20);
            return Err(Error::new(format!("there is no sheet {}", quoted(unknown)), format!("Use one of {known}")));
        }
        let text = match token.kind {
            Kind::Plain if token.source == "@" && rest.peek().is_some_and(|next| next.kind != Kind::Function) => {
                intersects = true;
                continue;
            }
            Kind::Name | Kind::Function if variables.iter().any(|name| same_name(name, token.source)) => {
                format!("_xlpm.{}", token.source.trim_start_matches("_xlpm."))
            }
            Kind::Function => {
                token.function().and_then(|name| stored_function_name(&name)).unwrap_or(token.source.into())
            }
            Kind::Reference(reference) if rest.next_if(|next| next.source == "#").is_some() => {
                format!("_xlfn.ANCHORARRAY({}{reference})", token.prefix())
            }
            Kind::Reference(reference) => format!("{}{reference}", token.prefix()),
            Kind::Structured { table, selector } if token.prefix().is_empty() => {
                structured(table, selector, scope, sheet, at)?
            }
            Kind::Name if scope.table(token.source, sheet, at).is_some() => format!("{}[]", token.source),
            _ => token.source.into(),
        };
        stored += &if std::mem::take(&mut intersects) { format!("_xlfn.SINGLE({text})") } else { text };
    }
    Ok(stored)
}

fn structured(name: &str, selector: &str, scope: &Scope, sheet: usize, at: Position) -> Result<String> {
    let table = scope.table(name, sheet, at).ok_or_else(|| match name {
        "" => Error::new(
            format!("[{selector}] is used outside a table"),
            "Put the table's name before it, or use cell references",
        ),
        _ => Error::new(
            format!("there is no table {}", quoted(name)),
            "Make it with the table operation, or use cell references",
        ),
    })?;
    let selector = Selector::parse(selector);
    match selector.columns.iter().find(|name| !table.columns.iter().any(|known| same_name(known, name))) {
        Some(unknown) => Err(Error::new(
            format!("the table {} has no column {}", table.name, quoted(unknown)),
            format!("Use one of {}", listed(table.columns.iter().map(|name| quoted(name)), 40)),
        )),
        None => Ok(format!("{}{selector}", table.name)),
    }
}

/// The names that LET and LAMBDA declare. On the way, checks that brackets pair up.
fn variables<'a>(all: &[Token<'a>]) -> Result<Vec<&'a str>> {
    let unpaired = || Error::new("the brackets of a formula do not pair up", "Close each ( with a )");
    let all: Vec<_> = all.iter().filter(|token| !token.source.trim().is_empty()).collect();
    // For each open bracket: its function, and the index of the current argument.
    let (mut open, mut found): (Vec<(Option<String>, usize)>, _) = (Vec::new(), Vec::new());
    for (index, token) in all.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| all[index]);
        match (token.source, open.last_mut()) {
            ("(" | "{", _) => open.push((before.and_then(Token::function), 0)),
            (")" | "}", _) => drop(open.pop().ok_or_else(unpaired)?),
            (",", Some((_, argument))) => *argument += 1,
            (name, Some((Some(function), argument))) if token.kind == Kind::Name => {
                let is_alone = before.is_some_and(|token| ["(", ","].contains(&token.source))
                    && all.get(index + 1).is_some_and(|next| next.source == ",");
                let declares = function == "LAMBDA" || (function == "LET" && *argument % 2 == 0);
                found.extend((is_alone && declares).then_some(name));
            }
            _ => {}
        }
        if open.len() > DEEPEST {
            return Err(Error::new(format!("a formula is nested over {DEEPEST} deep"), "Spread it over several cells"));
        }
    }
    if open.is_empty() { Ok(found) } else { Err(unpaired()) }
}
