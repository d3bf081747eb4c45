//! `set`, `shopt`, `alias` and `unalias`.

use std::rc::Rc;

use deskhand_shell_formats::escapes::{ansi_c_quoted, has_unprintable, quoted_if_needed, single_quoted};

use super::BAD_USAGE;
use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::{Family, Flag, name_of_letter};
use crate::syntax::{is_name, print};
use crate::variables::{self, Value};

pub fn set(shell: &mut Interpreter, mut args: &[String]) -> Ran {
    if args.is_empty() {
        list_everything(shell);
    }
    let mut sets_arguments = false;
    while let Some(option) = args.first().filter(|arg| arg.starts_with(['-', '+'])) {
        args = &args[1..];
        sets_arguments = option == "--";
        if option == "-" {
            shell.options.set(Flag::XTRACE, false);
            shell.options.set(Flag::VERBOSE, false);
        }
        if sets_arguments || option == "-" {
            break;
        }
        let is_on = option.starts_with('-');
        for letter in option[1..].chars() {
            let name = match (letter, args.first()) {
                ('o', Some(name)) if !name.starts_with(['-', '+']) => {
                    args = &args[1..];
                    name.as_str()
                }
                ('o', _) => {
                    Family::Set.all().for_each(|option| show_option(shell, Family::Set, option, !is_on));
                    continue;
                }
                _ => name_of_letter(letter)
                    .ok_or_else(|| shell.misuse(format_args!("{}{letter}: invalid option", &option[..1])))?,
            };
            if let Err(message) = shell.options.set_named(Family::Set, name, is_on) {
                shell.object(message);
                return Err(Flow::Refused(BAD_USAGE));
            }
        }
    }
    if sets_arguments || !args.is_empty() {
        shell.arguments = Rc::new(args.iter().cloned().collect());
    }
    Ok(0)
}

pub fn list_everything(shell: &mut Interpreter) {
    for (name, variable) in shell.variables.clone().sorted().into_iter().filter(|(name, _)| is_name(name)) {
        let shown = match (&variable.value, variable.value.text()) {
            (Value::Array(array), _) => variables::listed(array),
            (_, Some(text)) if has_unprintable(&text) => ansi_c_quoted(&text),
            (_, Some(text)) if text.is_empty() => String::new(),
            (_, Some(text)) => quoted_if_needed(&text).into(),
            (_, None) => continue,
        };
        shell.print_line(format_args!("{name}={shown}"));
    }
    for (name, function) in shell.functions.clone().iter() {
        shell.print_line(print::function(name, &function.body));
    }
}

fn show_option(shell: &mut Interpreter, family: Family, (name, flag): (&str, Flag), as_command: bool) {
    let is_on = shell.has(flag);
    shell.print_line(match family {
        _ if !as_command => format!("{name:15}\t{}", if is_on { "on" } else { "off" }),
        Family::Set => format!("set {}o {name}", if is_on { '-' } else { '+' }),
        Family::Shopt => format!("shopt -{} {name}", if is_on { 's' } else { 'u' }),
    });
}

pub fn shopt(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (given, mut status) = (shell.options(args, "pqsuo")?, 0);
    let family = if given.has('o') { Family::Set } else { Family::Shopt };
    let wanted = match (given.has('s'), given.has('u')) {
        (true, true) => return shell.refuse("cannot set and unset shell options simultaneously"),
        (is_set, is_unset) => (is_set || is_unset).then_some(is_set),
    };
    for (name, flag) in family.all().filter(|_| given.operands.is_empty() && !given.has('q')) {
        if wanted.is_none_or(|wanted| wanted == shell.has(flag)) {
            show_option(shell, family, (name, flag), given.has('p'));
        }
    }
    for name in given.operands {
        if let (None, Some(flag)) = (wanted, family.flag(name)) {
            status |= i32::from(!shell.has(flag));
            if !given.has('q') {
                show_option(shell, family, (name, flag), given.has('p'));
            }
        } else if let Err(message) = shell.options.set_named(family, name, wanted == Some(true)) {
            status = shell.object(message);
        }
    }
    Ok(status)
}

pub fn alias(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (given, mut status) = (shell.options(args, "p")?, 0);
    let all = shell.aliases.keys().filter(|_| given.operands.is_empty() || given.has('p'));
    for operand in &all.chain(given.operands).cloned().collect::<Vec<_>>() {
        match (operand.split_once('=').filter(|(name, _)| !name.is_empty()), shell.aliases.get(operand)) {
            (Some((name, _)), _) if name.contains(|c| " \t\n/$`'\"\\|&;()<>".contains(c)) => {
                status = shell.object(format_args!("`{name}': invalid alias name"));
            }
            (Some((name, text)), _) => drop(Rc::make_mut(&mut shell.aliases).insert(name.into(), text.into())),
            (None, Some(text)) => shell.print_line(format!("alias {operand}={}", single_quoted(text))),
            (None, None) => status = shell.object(format_args!("{operand}: not found")),
        }
    }
    Ok(status)
}

pub fn unalias(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (given, mut status) = (shell.options(args, "a")?, 0);
    if given.has('a') {
        shell.aliases = Rc::default();
        return Ok(0);
    }
    if given.operands.is_empty() {
        return Err(shell.show_usage());
    }
    for name in given.operands {
        if Rc::make_mut(&mut shell.aliases).remove(name).is_none() {
            status = shell.object(format_args!("{name}: not found"));
        }
    }
    Ok(status)
}
