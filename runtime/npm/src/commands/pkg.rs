//! `npm pkg`: fields of package.json, by paths such as `scripts.test`, `files[0]` and `exports[./a.js]`.

use crate::call::Call;
use crate::error::{Error, Result};
use crate::json::Json;

const USAGE: &str = "Use `npm pkg get [KEY...]`, `npm pkg set KEY=VALUE...` or `npm pkg delete KEY...`";
const MAX_STEPS: usize = 64;

pub async fn run(call: &Call<'_>, operands: &[String]) -> Result<i32> {
    let (action, keys) = operands.split_first().ok_or_else(|| Error::usage(USAGE))?;
    let mut answers = Json::object();
    for index in call.selected()? {
        let mut member = call.project.members[index].1.required()?.clone();
        match (action.as_str(), keys) {
            ("get", _) => {
                answers.set(member.name(), get(&member.json, keys));
                continue;
            }
            ("set", [_, ..]) => {
                keys.iter().try_for_each(|pair| set(&mut member.json, pair, call.flags().is_on("json")))?
            }
            ("delete", [_, ..]) => keys.iter().for_each(|key| delete(&mut member.json, &steps(key))),
            _ => return Err(Error::usage(USAGE)),
        }
        member.write(call.process).await?;
    }
    let is_by_workspace = call.flags().is_on("workspaces") || call.flags().get("workspace").is_some();
    if let Some((_, first)) = answers.entries().next() {
        call.print(&if is_by_workspace { &answers } else { first }.pretty()).await?;
    }
    Ok(0)
}

pub fn field<'a>(json: &'a Json, key: &str) -> &'a Json {
    steps(key).iter().fold(json, |json, step| json.get(step))
}

fn get(json: &Json, keys: &[String]) -> Json {
    match keys {
        [] => json.clone(),
        [key] if !field(json, key).is_null() => field(json, key).clone(),
        _ => keys.iter().map(|key| (key, field(json, key).clone())).filter(|(_, value)| !value.is_null()).collect(),
    }
}

fn set(mut json: &mut Json, pair: &str, is_json: bool) -> Result<()> {
    let (key, text) =
        pair.split_once('=').filter(|(key, _)| !steps(key).is_empty()).ok_or_else(|| Error::usage(USAGE))?;
    let invalid = |reason| Error::new("EJSONPARSE", format!("the value of {key} is not JSON: {reason}"));
    let value = if is_json { Json::parse(text.as_bytes()).map_err(invalid)? } else { text.into() };
    if steps(key).len() > MAX_STEPS {
        return Err(Error::usage(format!("a key has at most {MAX_STEPS} parts")));
    }
    for step in steps(key) {
        let index = step.parse::<usize>().ok();
        if json.is_null() && (step.is_empty() || index.is_some()) {
            *json = Json::List(Vec::new());
        }
        json = match json {
            Json::List(list) => {
                let index = index.or(step.is_empty().then_some(list.len())).filter(|index| *index <= list.len());
                let index =
                    index.ok_or_else(|| Error::usage(format!("{key} names no place in a list of {}", list.len())))?;
                list.resize(list.len().max(index + 1), Json::Null);
                &mut list[index]
            }
            Json::Null | Json::Object(_) => json.member(step),
            _ => {
                return Err(Error::usage(format!("{key} leads into a value that is not an object. Delete that first")));
            }
        };
    }
    *json = value;
    Ok(())
}

fn delete(json: &mut Json, steps: &[&str]) {
    let Some((step, rest)) = steps.split_first() else { return };
    match (json, step.parse::<usize>()) {
        (Json::List(list), Ok(index)) if index < list.len() && rest.is_empty() => drop(list.remove(index)),
        (Json::List(list), Ok(index)) => list.get_mut(index).into_iter().for_each(|inner| delete(inner, rest)),
        (Json::Object(object), _) if rest.is_empty() => drop(object.shift_remove(*step)),
        (Json::Object(object), _) => object.get_mut(*step).into_iter().for_each(|inner| delete(inner, rest)),
        _ => {}
    }
}

/// `[]` gives an empty step, which stands for the end of a list.
fn steps(key: &str) -> Vec<&str> {
    let (mut steps, mut rest) = (Vec::new(), key);
    loop {
        let bracketed = rest.split_once('[').and_then(|(plain, later)| Some((plain, later.split_once(']')?)));
        steps.extend(bracketed.map_or(rest, |(plain, _)| plain).split('.').filter(|step| !step.is_empty()));
        let Some((_, (inner, later))) = bracketed else { return steps };
        steps.push(inner.trim_matches(['"', '\'']));
        rest = later;
    }
}
