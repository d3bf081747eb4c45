//! `trap`.

use std::rc::Rc;

use deskhand_shell_formats::escapes::single_quoted;

use crate::interpreter::{Interpreter, Ran};
use crate::signals::{self, DEBUG, NAMES};

pub fn trap(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "lp")?;
    if given.has('l') {
        list_signals(shell);
        return Ok(0);
    }
    let is_shown = given.has('p') || given.operands.is_empty();
    let (script, names) = match given.operands {
        [only] if !is_shown && signals::number(only).is_none() => return Err(shell.show_usage()),
        [first, names @ ..] if !is_shown && !names.is_empty() && first.parse::<u8>().is_err() => {
            (Some(first.as_str()).filter(|script| *script != "-"), names)
        }
        names => (None, names),
    };
    let traps = shell.inherited.parent_traps.clone().unwrap_or_else(|| shell.traps.clone());
    let (mut chosen, mut status) = (traps.keys().copied().filter(|_| names.is_empty()).collect::<Vec<_>>(), 0);
    for name in names {
        match signals::number(name) {
            Some(signal) => chosen.push(signal),
            None => status = shell.object(format_args!("{name}: invalid signal specification")),
        }
    }
    for signal in chosen {
        if !is_shown {
            let traps = Rc::make_mut(&mut shell.traps);
            traps.remove(&signal);
            traps.extend(script.map(|script| (signal, script.into())));
            shell.inherited.parent_traps = None;
        } else if let Some(script) = traps.get(&signal) {
            let prefix = if (1..DEBUG).contains(&signal) { "SIG" } else { "" };
            shell.print_line(format_args!("trap -- {} {prefix}{}", single_quoted(script), NAMES[usize::from(signal)]));
        }
    }
    Ok(status)
}

pub fn list_signals(shell: &mut Interpreter) {
    for number in 1..DEBUG {
        let end = if number % 5 == 0 || number + 1 == DEBUG { '\n' } else { '\t' };
        shell.print(&format!("{number:2}) SIG{}{end}", NAMES[usize::from(number)]));
    }
}
