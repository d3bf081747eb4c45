//! `getopts`.

use super::{after_dashes, integer};
use crate::interpreter::{Interpreter, Ran};
use crate::variables::Value;

pub fn getopts(shell: &mut Interpreter, args: &[String]) -> Ran {
    let [spec, name, own @ ..] = after_dashes(args) else { return Err(shell.show_usage()) };
    let arguments = shell.arguments.clone();
    let count = if own.is_empty() { arguments.len() } else { own.len() } as i64;
    let argument = |number: i64| {
        let at = usize::try_from(number - 1).ok()?;
        if own.is_empty() { arguments.get(at) } else { own.get(at) }
    };
    let mut number = shell.variables.text("OPTIND").and_then(|text| integer(&text)).unwrap_or(1).clamp(1, count + 1);
    let (known, place) = shell.inherited.option_place;
    let current = argument(number).map_or("", String::as_str);
    let mut place = Some(place)
        .filter(|place| known == number && *place > 0 && *place < current.len() && current.is_char_boundary(*place))
        .unwrap_or(1);
    let letter =
        current.starts_with('-').then(|| current[place..].chars().next()).flatten().filter(|_| current != "--");
    let Some(letter) = letter else {
        return conclude(shell, name, '?', None, (number + i64::from(current == "--"), 0)).map(|()| 1);
    };
    place += letter.len_utf8();
    let after = spec.split_once(letter).map(|(_, after)| after).filter(|_| letter != ':');
    let (takes_value, mut value) = (after.is_some_and(|after| after.starts_with(':')), None);
    if takes_value || place == current.len() {
        number += 1;
        value = Some(&current[std::mem::take(&mut place)..]).filter(|rest| !rest.is_empty());
    }
    if takes_value && value.is_none() {
        value = argument(number).map(String::as_str);
        number += i64::from(value.is_some());
    }
    let (fault, found) = match after {
        None => ("illegal option", '?'),
        Some(_) if takes_value && value.is_none() => ("option requires an argument", ':'),
        Some(_) => return conclude(shell, name, letter, value, (number, place)).map(|()| 0),
    };
    if spec.starts_with(':') {
        return conclude(shell, name, found, Some(&letter.to_string()), (number, place)).map(|()| 0);
    }
    if shell.variables.text("OPTERR").is_none_or(|is_told| is_told != "0") {
        shell.print_error(&format!("{}: {fault} -- {letter}\n", shell.inherited.name));
    }
    conclude(shell, name, '?', None, (number, place)).map(|()| 0)
}

fn conclude(shell: &mut Interpreter, name: &str, found: char, value: Option<&str>, place: (i64, usize)) -> Ran<()> {
    shell.assign("OPTIND", None, Value::Number(place.0), false)?;
    shell.inherited.option_place = place;
    shell.variables.put("OPTARG", value.map_or(Value::Unset, Value::from));
    shell.assign_reference(name, found.to_string())
}
