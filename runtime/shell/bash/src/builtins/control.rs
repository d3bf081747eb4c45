//! Builtins that steer a script: `eval`, `source`, `exec`, `exit`, `return`, `break`, `shift`, `let` and `caller`.

use std::rc::Rc;

use deskhand_shell_kit::text;

use super::{BAD_USAGE, after_dashes, integer};
use crate::interpreter::{Flow, Frame, Interpreter, Ran};
use crate::launcher::{self, NOT_FOUND, Program};
use crate::options::Flag;
use crate::signals::RETURN;

pub async fn eval(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (script, line) = (after_dashes(args).join(" "), shell.line);
    shell.trace_level += 1;
    let ran = shell.run_script(&script, line, "eval").await;
    (shell.trace_level, shell.line) = (shell.trace_level - 1, line);
    ran
}

pub async fn source(shell: &mut Interpreter, args: &[String]) -> Ran {
    let Some((name, arguments)) = after_dashes(args).split_first() else {
        return Err(shell.misuse("filename argument required"));
    };
    let found = launcher::search(&shell.shared, &shell.context, name, &shell.search_path(), 1).await.pop();
    let path = found.filter(|(program, _)| matches!(program, Program::Script)).map_or(name.clone(), |(_, path)| path);
    let script = match shell.wait_for(shell.context.read(&path)).await? {
        Ok(bytes) => text::decode(&bytes).replace('\0', ""),
        Err(error) => return shell.fail(format_args!("{name}: {error}")),
    };
    let (line, own) = (shell.line, Rc::new(arguments.iter().cloned().collect()));
    let outer = (!arguments.is_empty()).then(|| std::mem::replace(&mut shell.arguments, own));
    shell.frames.push(Rc::new(Frame { function: None, source: path.into(), called_at: line }));
    shell.trace_level += 1;
    let ran = shell.run_script(&script, 1, "").await;
    shell.frames.pop();
    (shell.trace_level, shell.line) = (shell.trace_level - 1, line);
    if let Some(outer) = outer {
        shell.arguments = outer;
    }
    match ran {
        Ok(status) | Err(Flow::Return(status)) => shell.run_trap(RETURN).await.map(|()| status),
        ran => ran,
    }
}

pub async fn exec(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "cla:")?;
    let Some(name) = given.operands.first() else { return Ok(0) };
    let (program, path) = match launcher::find(&shell.shared, &shell.context, name, &shell.search_path()).await {
        Ok(found) => found,
        Err((status, message)) => {
            let is_searched = status == NOT_FOUND && !name.contains('/');
            shell.complain(if is_searched {
                format!("exec: {}", message.replacen("command not", "not", 1))
            } else {
                message
            });
            return Err(Flow::Exit(status));
        }
    };
    let (mut context, mut words) = (shell.context_of_program(), given.operands.to_vec());
    if given.has('c') {
        context.env = Rc::default();
    }
    words[0] = given.value('a').unwrap_or(name).into();
    shell.traps = Rc::default();
    Err(Flow::Exit(shell.wait_for(program.run(shell.programs(true), path, words, context)).await?))
}

/// The operand, if there is one. `Some(None)` if it is no number.
fn number(shell: &mut Interpreter, args: &[String]) -> Ran<Option<Option<i64>>> {
    let args = after_dashes(args);
    let Some(first) = args.first() else { return Ok(None) };
    match integer(first) {
        Some(_) if args.len() > 1 => shell.refuse("too many arguments"),
        Some(number) => Ok(Some(Some(number))),
        None => {
            shell.object(format_args!("{first}: numeric argument required"));
            Ok(Some(None))
        }
    }
}

fn status(shell: &mut Interpreter, args: &[String], usual: i32) -> Ran {
    Ok(number(shell, args)?.map_or(usual, |number| number.map_or(BAD_USAGE, |number| (number & 255) as i32)))
}

pub fn exit(shell: &mut Interpreter, args: &[String]) -> Ran {
    let usual = shell.status_before_trap.unwrap_or(shell.status);
    Err(Flow::Exit(status(shell, args, usual).unwrap_or(1)))
}

pub fn leave_function(shell: &mut Interpreter, args: &[String]) -> Ran {
    let status = status(shell, args, shell.status)?;
    if shell.frames.is_empty() {
        shell.object("can only `return' from a function or sourced script");
        return Ok(BAD_USAGE);
    }
    Err(Flow::Return(status))
}

pub fn leave_loop(shell: &mut Interpreter, args: &[String], flow: fn(u32) -> Flow) -> Ran {
    if shell.loops == 0 {
        shell.object("only meaningful in a `for', `while', or `until' loop");
        return Ok(0);
    }
    match number(shell, args)?.unwrap_or(Some(1)) {
        None => Err(Flow::Exit(128)),
        Some(levels @ ..1) => {
            shell.object(format_args!("{levels}: loop count out of range"));
            Err(Flow::Break(shell.loops))
        }
        Some(levels) => Err(flow(levels.min(shell.loops.into()) as u32)),
    }
}

pub fn shift(shell: &mut Interpreter, args: &[String]) -> Ran {
    let Some(count) = number(shell, args)?.unwrap_or(Some(1)) else { return Ok(1) };
    if (0..=shell.arguments.len() as i64).contains(&count) {
        Rc::make_mut(&mut shell.arguments).drain(..count as usize);
        Ok(0)
    } else if count < 0 || shell.has(Flag::SHIFT_VERBOSE) {
        shell.refuse(format_args!("{count}: shift count out of range"))
    } else {
        Ok(1)
    }
}

/// `let`.
pub fn evaluate(shell: &mut Interpreter, args: &[String]) -> Ran {
    match after_dashes(args) {
        [] => shell.refuse("expression expected"),
        args => args.iter().try_fold(0, |_, expression| Ok((shell.evaluate(expression)? == 0).into())),
    }
}

pub fn caller(shell: &mut Interpreter, args: &[String]) -> Ran {
    let level = args.first().map(|level| level.parse::<usize>().map_err(|_| format!("{level}: invalid number")));
    let level = level.transpose().map_err(|message| shell.misuse(message))?;
    let mut frames = shell.frames.iter().rev().skip(level.unwrap_or(0));
    let Some(line) = frames.next().map(|frame| frame.called_at) else { return Ok(1) };
    let outer = frames.next().map(|frame| (frame.function.as_deref().unwrap_or("source"), &*frame.source));
    let answer = match (level, outer.or(shell.inherited.script_file.as_deref().map(|file| ("main", file)))) {
        (None, outer) => format!("{line} {}", outer.map_or("NULL", |(_, file)| file)),
        (Some(_), Some((function, file))) => format!("{line} {function} {file}"),
        (Some(_), None) => return Ok(1),
    };
    shell.print_line(answer);
    Ok(0)
}
