//! `ulimit`, `umask` and `times`. A browser has none of these to enforce, so they only keep their settings.

use std::rc::Rc;

use crate::interpreter::{Interpreter, Ran};

/// The letter, the name, the unit and the first value.
const RESOURCES: [(char, &str, &str, &str); 10] = [
    ('c', "core file size", "blocks, ", "0"),
    ('d', "data seg size", "kbytes, ", "unlimited"),
    ('f', "file size", "blocks, ", "unlimited"),
    ('l', "max locked memory", "kbytes, ", "8192"),
    ('m', "max memory size", "kbytes, ", "unlimited"),
    ('n', "open files", "", "1024"),
    ('s', "stack size", "kbytes, ", "8192"),
    ('t', "cpu time", "seconds, ", "unlimited"),
    ('u', "max user processes", "", "6000"),
    ('v', "virtual memory", "kbytes, ", "unlimited"),
];

pub fn ulimit(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "SHacdflmnstuv")?;
    let mut chosen: Vec<_> = RESOURCES.iter().filter(|(letter, ..)| given.has(*letter) || given.has('a')).collect();
    if chosen.is_empty() {
        chosen.extend(RESOURCES.iter().find(|(letter, ..)| *letter == 'f'));
    }
    for (letter, name, unit, first) in &chosen {
        let now = shell.inherited.resource_limits.get(letter).map_or(*first, String::as_str).to_string();
        match given.operands.first().map(String::as_str) {
            None if chosen.len() == 1 => shell.print_line(now),
            None => shell.print_line(format_args!("{name:20} {:>20} {now}", format!("({unit}-{letter})"))),
            Some("hard" | "soft") => {}
            Some(limit) if limit != "unlimited" && limit.parse::<u64>().is_err() => {
                return shell.refuse(format_args!("{limit}: invalid number"));
            }
            Some(limit) if limit != "unlimited" && *first == "unlimited" => {
                return shell.refuse(format_args!("{name}: cannot be limited here. Use timeout or head"));
            }
            Some(limit) => drop(Rc::make_mut(&mut shell.inherited.resource_limits).insert(*letter, limit.into())),
        }
    }
    Ok(0)
}

pub fn umask(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "pS")?;
    if let Some(mode) = given.operands.first() {
        let is_octal = mode.starts_with(|c: char| c.is_ascii_digit());
        let mask = if is_octal { u32::from_str_radix(mode, 8).ok() } else { symbolic(mode, shell.inherited.umask) };
        let fault = if is_octal { "octal number out of range" } else { "invalid symbolic mode" };
        let Some(mask) = mask.filter(|mask| *mask <= 0o7777) else {
            return shell.refuse(format_args!("{mode}: {fault}"));
        };
        shell.inherited.umask = mask & 0o777;
        if !given.has('S') {
            return Ok(0);
        }
    }
    let mask = shell.inherited.umask;
    let allowed = |shift: u32| -> String {
        [('r', 4), ('w', 2), ('x', 1)].into_iter().filter(|(_, bit)| mask >> shift & bit == 0).map(|(c, _)| c).collect()
    };
    let (option, shown) = match given.has('S') {
        true => ("-S ", format!("u={},g={},o={}", allowed(6), allowed(3), allowed(0))),
        false => ("", format!("{mask:04o}")),
    };
    shell.print_line(if given.has('p') { format!("umask {option}{shown}") } else { shown });
    Ok(0)
}

fn symbolic(mode: &str, mask: u32) -> Option<u32> {
    let bits = |letters: &str, known: &str, values: &[u32]| {
        letters.chars().try_fold(0, |bits, letter| Some(bits | values[known.find(letter)?]))
    };
    mode.split(',').try_fold(mask, |mask, clause| {
        let (who, rest) = clause.split_at(clause.find(['+', '-', '='])?);
        let who = if who.is_empty() { 0o777 } else { bits(who, "ugoa", &[0o700, 0o70, 0o7, 0o777])? };
        let named = who & bits(&rest[1..], "rwx", &[0o444, 0o222, 0o111])?;
        Some(match &rest[..1] {
            "+" => mask & !named,
            "-" => mask | named,
            _ => (mask | who) & !named,
        })
    })
}

pub fn times(shell: &mut Interpreter, _: &[String]) -> Ran {
    shell.print("0m0.000s 0m0.000s\n0m0.000s 0m0.000s\n");
    Ok(0)
}
