//! `cd`, `pwd` and the stack of directories.

use std::rc::Rc;

use deskhand_shell_kit::{FileError, FileErrorKind};

use crate::interpreter::{Interpreter, Ran};

impl Interpreter {
    /// With the present directory first.
    pub fn directory_stack(&self) -> Vec<String> {
        std::iter::once(self.context.cwd.to_string()).chain(self.inherited.directories.iter().cloned()).collect()
    }

    /// What `+N` or `-N` stands for.
    pub fn stack_index(&self, place: &str) -> Option<usize> {
        let count = self.inherited.directories.len();
        match place.strip_prefix('-') {
            Some(number) => count.checked_sub(number.parse().ok()?),
            None => place.parse().ok().filter(|index| *index <= count),
        }
    }

    /// With `~` for the home directory.
    pub fn abbreviated(&self, path: &str) -> String {
        let rest = self.variables.text("HOME").filter(|home| home.len() > 1).and_then(|home| path.strip_prefix(&*home));
        rest.filter(|rest| rest.is_empty() || rest.starts_with('/')).map_or(path.into(), |rest| format!("~{rest}"))
    }

    async fn check_directory(&self, path: &str) -> Result<(), FileError> {
        // Joining `missing/..` would hide that it is missing.
        if let Some((before, _)) =
            path.split_once("/..").filter(|(_, after)| after.is_empty() || after.starts_with('/'))
        {
            self.context.stat(&format!("{before}/")).await?;
        }
        if self.context.stat(path).await?.is_dir { Ok(()) } else { Err(FileErrorKind::NotDir.into()) }
    }

    async fn change_directory(&mut self, path: &str) -> Ran<()> {
        let target = if path.is_empty() { "." } else { path };
        if let Err(error) = self.check_directory(target).await {
            return self.refuse(format_args!("{path}: {error}"));
        }
        let old = self.variables.text("PWD").map_or_else(|| self.context.cwd.to_string(), String::from);
        self.context.cwd = self.context.absolute(target).into();
        self.assign("OLDPWD", None, old.into(), false)?;
        self.assign("PWD", None, (*self.context.cwd).into(), false)
    }
}

pub async fn cd(shell: &mut Interpreter, args: &[String]) -> Ran {
    let variable = |shell: &mut Interpreter, name| match shell.variables.text(name) {
        Some(path) => Ok(path.into_owned()),
        None => shell.refuse(format_args!("{name} not set")),
    };
    let (mut path, mut is_shown) = match shell.options(args, "LPe")?.operands {
        [] => (variable(shell, "HOME")?, false),
        [path] if path == "-" => (variable(shell, "OLDPWD")?, true),
        [path] => (path.clone(), false),
        _ => return shell.refuse("too many arguments"),
    };
    let is_searched = !matches!(path.split('/').next(), Some("" | "." | ".."));
    let bases = shell.variables.text("CDPATH").filter(|_| is_searched).unwrap_or_default().into_owned();
    for base in bases.split_terminator(':') {
        let joined = if base.is_empty() { path.clone() } else { format!("{base}/{path}") };
        if shell.check_directory(&joined).await.is_ok() {
            (path, is_shown) = (joined, !base.is_empty());
            break;
        }
    }
    shell.change_directory(&path).await?;
    if is_shown { pwd(shell, &[]) } else { Ok(0) }
}

pub fn pwd(shell: &mut Interpreter, args: &[String]) -> Ran {
    shell.options(args, "LP")?;
    shell.print_line(shell.context.cwd.clone());
    Ok(0)
}

fn is_place(arg: &str) -> bool {
    arg.starts_with(['+', '-']) && arg[1..].parse::<u32>().is_ok()
}

fn index(shell: &mut Interpreter, place: &str) -> Ran<usize> {
    match shell.stack_index(place) {
        Some(index) => Ok(index),
        None if shell.inherited.directories.is_empty() => shell.refuse("directory stack empty"),
        None => shell.refuse(format_args!("{place}: directory stack index out of range")),
    }
}

/// Whether `-n` keeps the directory as it is, and the operand.
fn stack_arguments<'a>(shell: &mut Interpreter, args: &'a [String]) -> Ran<(bool, Option<&'a str>)> {
    let mut operands = args.iter().map(String::as_str).filter(|arg| !matches!(*arg, "-n" | "--"));
    match (operands.next(), operands.next()) {
        (operand, None) => Ok((args.iter().any(|arg| arg == "-n"), operand)),
        _ => shell.refuse("too many arguments"),
    }
}

/// Makes `stack` the stack, and goes to its top.
async fn adopt(shell: &mut Interpreter, mut stack: Vec<String>, moves: bool) -> Ran {
    let top = stack.remove(0);
    if moves {
        shell.change_directory(&top).await?;
    }
    shell.inherited.directories = Rc::new(stack);
    dirs(shell, &[])
}

pub async fn pushd(shell: &mut Interpreter, args: &[String]) -> Ran {
    let ((stays, operand), mut stack) = (stack_arguments(shell, args)?, shell.directory_stack());
    match operand {
        None if stack.len() < 2 => return shell.refuse("no other directory"),
        None => stack.swap(0, 1),
        Some(place) if is_place(place) => stack.rotate_left(index(shell, place)?),
        Some("-") => stack.insert(stays.into(), shell.variables.text("OLDPWD").unwrap_or_default().into()),
        Some(path) => stack.insert(stays.into(), path.into()),
    }
    adopt(shell, stack, !stays).await
}

pub async fn popd(shell: &mut Interpreter, args: &[String]) -> Ran {
    let ((stays, operand), mut stack) = (stack_arguments(shell, args)?, shell.directory_stack());
    let at = match operand {
        Some(place) if !is_place(place) => return Err(shell.misuse(format_args!("{place}: invalid argument"))),
        _ if stack.len() < 2 => return shell.refuse("directory stack empty"),
        Some(place) => index(shell, place)?,
        None => 0,
    };
    stack.remove(at.max(stays.into()));
    adopt(shell, stack, at == 0 && !stays).await
}

pub fn dirs(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (places, options): (Vec<_>, Vec<_>) = args.iter().cloned().partition(|arg| is_place(arg));
    let given = shell.options(&options, "clpv")?;
    if let Some(operand) = given.operands.first() {
        return Err(shell.misuse(format_args!("{operand}: invalid option")));
    }
    if given.has('c') {
        shell.inherited.directories = Rc::default();
        return Ok(0);
    }
    let only = places.last().map(|place| index(shell, place)).transpose()?;
    let show = |(at, path): (usize, String)| {
        let path = if given.has('l') { path } else { shell.abbreviated(&path) };
        if given.has('v') { format!("{at:2}  {path}") } else { path }
    };
    let entries = shell.directory_stack().into_iter().enumerate().filter(|(at, _)| only.is_none_or(|only| only == *at));
    let shown: Vec<_> = entries.map(show).collect();
    shell.print_line(shown.join(if given.has('p') || given.has('v') { "\n" } else { " " }));
    Ok(0)
}
