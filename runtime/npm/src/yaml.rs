//! YAML as lock files use it. Every scalar stays text, since `1.10` is a version and no number.

use yaml_rust2::parser::{Event, Parser};

use crate::json::Json;

const MAX_DEPTH: usize = 64;

/// Gives the last document. An alias is not expanded.
pub fn parse(text: &str) -> Result<Json, String> {
    let mut parser = Parser::new_from_str(text.trim_start_matches('\u{feff}'));
    let mut open: Vec<(Json, Option<String>)> = Vec::new();
    let mut document = Json::Null;
    loop {
        let value = match parser.next_token().map_err(|error| error.to_string())?.0 {
            Event::StreamEnd => return Ok(document),
            _ if open.len() > MAX_DEPTH => return Err("it is nested too deeply".into()),
            Event::MappingStart(..) => {
                open.push((Json::object(), None));
                continue;
            }
            Event::SequenceStart(..) => {
                open.push((Json::List(Vec::new()), None));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().map(|(value, _)| value).unwrap_or_default(),
            Event::Scalar(text, ..) => Json::Text(text),
            Event::Alias(_) => Json::Null,
            _ => continue,
        };
        match open.last_mut() {
            Some((Json::List(list), _)) => list.push(value),
            Some((object, pending)) => match pending.take() {
                Some(key) => object.set(&key, value),
                None => *pending = Some(value.text().unwrap_or_default().into()),
            },
            None => document = value,
        }
    }
}
