//! SQL over imported tables, with decimal arithmetic.
//!
//! `sqlparser` gives the tree, and `query`, `select` and `join` evaluate it directly, with `bind` turning its
//! expressions into an `Expr` over column positions. Each of them takes a node apart field by field, so that a
//! clause which is not carried out is an error and never ignored.

mod aggregate;
mod bind;
mod call;
mod expr;
mod functions;
mod join;
mod pivot;
mod query;
mod relation;
mod select;
mod value;
mod window;

use std::fmt::Display;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::Table;
use deskhand_office_core::text::quoted;
use sqlparser::ast::Statement;
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, Tokenizer};

/// A chain such as `a + b + …` makes a tree as deep as it is long, and walking that recurses.
const MOST_WORDS: usize = 2000;

/// Where a query's tables come from, and where its remarks go.
pub trait Tables {
    /// `name` has the parts of a name such as `book.Sheet1`. Each name is asked for once.
    fn load(&mut self, name: &[String]) -> Result<Table>;
    fn note(&mut self, note: String);
}

/// Runs one `SELECT`. With `pivot`, each value in that column of the result becomes a column.
pub fn run(sql: &str, pivot: Option<&str>, tables: &mut dyn Tables) -> Result<Table> {
    let [Statement::Query(query)] = &parse(sql)?[..] else {
        return Err(Error::new(
            "the SQL must be exactly one SELECT",
            "Files are only read; send the result to a new one",
        ));
    };
    let result = query::Engine::new(tables).query(query)?;
    Ok(match pivot {
        Some(column) => pivot::spread(&result, column)?.into_table(),
        None => result.into_table(),
    })
}

fn parse(sql: &str) -> Result<Vec<Statement>> {
    let unreadable = |error: &dyn Display| {
        let cause = error.to_string().replace("sql parser error: ", "");
        let next_step = r#"Put a name that has spaces or is a keyword in "double quotes", and text in 'single' ones"#;
        Error::new(format!("the SQL cannot be read ({cause})"), next_step)
    };
    let tokens = Tokenizer::new(&GenericDialect, sql).tokenize_with_location().map_err(|error| unreadable(&error))?;
    let is_filler = |token: &Token| {
        matches!(token, Token::Whitespace(_) | Token::Comma | Token::Number(..) | Token::SingleQuotedString(_))
    };
    if tokens.iter().filter(|token| !is_filler(&token.token)).count() > MOST_WORDS {
        return Err(Error::new(format!("the SQL has over {MOST_WORDS} words"), "Do it in steps, each saved as a file"));
    }
    let mut parser = Parser::new(&GenericDialect).with_tokens_with_locations(tokens);
    parser.parse_statements().map_err(|error| unreadable(&error))
}

fn unsupported(sql: impl Display) -> Error {
    Error::new(format!("{} is not supported", quoted(sql.to_string().trim())), "`office query --help` lists what is")
}

/// Fails on the first of the named clauses that is present.
fn refuse(clauses: &[(&str, bool)]) -> Result<()> {
    clauses.iter().find(|(_, present)| *present).map_or(Ok(()), |(name, _)| Err(unsupported(name)))
}
