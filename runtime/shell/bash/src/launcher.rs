//! Finding and starting programs: the given commands, shells and scripts.

use std::rc::Rc;

use deskhand_shell_formats::escapes::{ansi_c_quoted, has_unprintable};
use deskhand_shell_kit::{Command, Context, FileErrorKind, Launcher, async_trait, text};

use crate::builtins;
use crate::interpreter::Interpreter;
use crate::limits::MAX_DEPTH;
use crate::shared::Shared;

pub const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
pub const NOT_FOUND: i32 = 127;
pub const NOT_RUNNABLE: i32 = 126;
pub const SHELLS: [&str; 2] = ["bash", "sh"];
pub const BUILTIN_PROGRAMS: [&str; 9] = ["[", "echo", "false", "kill", "printf", "pwd", "test", "true", "which"];
const HEAD_BYTES: u32 = 256;

#[derive(Clone, Copy)]
pub enum Program {
    Given(Command),
    Builtin(&'static str),
    Shell,
    Script,
}

/// The launcher of a program that is `depth` deep.
pub struct Programs {
    shared: Rc<Shared>,
    depth: u32,
    /// A process that does nothing but start the program. If that is a shell, it gets the signals sent to this id.
    replaced: Option<u32>,
}

impl Interpreter {
    pub fn programs(&self, is_replaced: bool) -> Programs {
        Programs {
            shared: self.shared.clone(),
            depth: self.depth + 1,
            replaced: is_replaced.then_some(self.process.pid),
        }
    }
}

impl Programs {
    pub fn at_depth(shared: Rc<Shared>, depth: u32) -> Rc<dyn Launcher> {
        Rc::new(Self { shared, depth, replaced: None })
    }
}

#[async_trait(?Send)]
impl Launcher for Programs {
    async fn launch(&self, words: Vec<String>, mut context: Context) -> i32 {
        let (shared, depth, replaced) = (self.shared.clone(), self.depth + 1, self.replaced);
        let name = words.first().cloned().unwrap_or_default();
        if depth >= MAX_DEPTH {
            shared.stop(format!("{name}: maximum nesting level exceeded ({MAX_DEPTH}). Look for endless recursion\n"));
        }
        if shared.is_stopped() {
            return NOT_RUNNABLE;
        }
        context.launcher = Self::at_depth(shared.clone(), depth);
        let task = async move {
            match find(&shared, &context, &name, context.variable("PATH").unwrap_or(USUAL_PATH)).await {
                Ok((program, path)) => program.run(Self { shared, depth, replaced }, path, words, context).await,
                Err((status, message)) => refuse(&context, status, message).await,
            }
        };
        self.shared.spawn(task).await
    }

    async fn finds(&self, name: &str, context: &Context) -> bool {
        !search(&self.shared, context, name, context.variable("PATH").unwrap_or(USUAL_PATH), 1).await.is_empty()
    }
}

async fn refuse(context: &Context, status: i32, message: String) -> i32 {
    let _ = context.stream(2).write(&text::encode(&(message + "\n"))).await;
    status
}

fn built_in(shared: &Shared, name: &str) -> Option<Program> {
    let builtin = || BUILTIN_PROGRAMS.into_iter().find(|known| *known == name).map(Program::Builtin);
    let shell = || SHELLS.contains(&name).then_some(Program::Shell);
    shared.commands.get(name).copied().map(Program::Given).or_else(builtin).or_else(shell)
}

/// The program at a path like `/usr/bin/awk`.
pub fn installed(shared: &Shared, path: &str) -> Option<Program> {
    built_in(shared, path.strip_prefix("/usr").unwrap_or(path).strip_prefix("/bin/")?)
}

/// The programs of that name on the search path, and where each is.
pub async fn search(
    shared: &Shared,
    context: &Context,
    name: &str,
    search_path: &str,
    most: usize,
) -> Vec<(Program, String)> {
    let mut found = Vec::new();
    for directory in search_path.split(':') {
        let path = match directory {
            _ if name.contains('/') => name.into(),
            "" => format!("./{name}"),
            _ => format!("{}/{name}", directory.trim_end_matches('/')),
        };
        // No file can be in the system's directories, and asking takes time.
        let is_system = ["/usr/", "/bin/", "/sbin/"].iter().any(|start| path.starts_with(start));
        if let Some(program) = installed(shared, &path) {
            found.push((program, path));
        } else if !is_system && !name.is_empty() && context.stat(&path).await.is_ok_and(|stat| !stat.is_dir) {
            found.push((Program::Script, path));
        }
        if found.len() >= most || name.contains('/') {
            break;
        }
    }
    found
}

/// A program and its path, or else a status and a message.
pub async fn find(
    shared: &Shared,
    context: &Context,
    name: &str,
    search_path: &str,
) -> Result<(Program, String), (i32, String)> {
    if let Some(found) = search(shared, context, name, search_path, 1).await.pop() {
        return Ok(found);
    }
    let advice = (shared.advice)(name.rsplit('/').next().unwrap_or(name));
    let advice = advice.map_or(String::new(), |advice| format!(". {advice}"));
    if !name.contains('/') {
        let shown = if has_unprintable(name) { ansi_c_quoted(name) } else { name.into() };
        return Err((NOT_FOUND, format!("{shown}: command not found{advice}")));
    }
    Err(match context.stat(name).await {
        Ok(stat) if stat.is_dir => (NOT_RUNNABLE, format!("{name}: Is a directory")),
        Err(error) if error.kind != FileErrorKind::NotFound => (NOT_RUNNABLE, format!("{name}: {error}")),
        _ => (NOT_FOUND, format!("{name}: No such file or directory{advice}")),
    })
}

impl Program {
    /// `words` starts with the name that it was called by.
    pub async fn run(self, caller: Programs, path: String, mut words: Vec<String>, context: Context) -> i32 {
        let (name, shared, depth) = (words.remove(0), caller.shared.clone(), caller.depth);
        match self {
            Self::Given(command) => command.start(words, context).await,
            Self::Script => Box::pin(run_script(&caller, path, words, context)).await,
            Self::Builtin(name) => {
                Box::pin(builtins::run_as_program(Interpreter::start(shared, context, depth), name, words)).await
            }
            Self::Shell => {
                let mut shell = Interpreter::start(shared.clone(), context, depth);
                caller.replaced.inspect(|pid| shared.redirect_signals(*pid, &shell.process));
                let life = async move {
                    let ending = shell.invoke(&name, &words).await;
                    shell.finish(ending).await
                };
                shared.spawn(life).await
            }
        }
    }
}

/// Hands a file to the program that its first line names, or else to a shell.
async fn run_script(caller: &Programs, path: String, arguments: Vec<String>, context: Context) -> i32 {
    let head = match context.read_range(&path, 0, HEAD_BYTES).await {
        Ok(head) => head,
        Err(_) if context.device(&path).is_some() => Vec::new(),
        Err(error) => return refuse(&context, NOT_RUNNABLE, format!("bash: {path}: {error}")).await,
    };
    let line = head.split(|byte| *byte == b'\n').next().unwrap_or_default();
    if line.contains(&0) {
        let message =
            format!("bash: {path}: cannot execute binary file: only scripts and the built-in commands run here");
        return refuse(&context, NOT_RUNNABLE, message).await;
    }
    let line = text::decode(line);
    let line = line.strip_prefix("#!").map(str::trim).filter(|line| !line.is_empty()).unwrap_or("/bin/bash");
    let (program, option) = line.split_once([' ', '\t']).map_or((line, ""), |(program, rest)| (program, rest.trim()));
    let name = program.rsplit('/').next().unwrap_or(program);
    let mut words: Vec<String> = match (name, built_in(&caller.shared, name)) {
        ("env", _) if !option.contains('=') => {
            option.strip_prefix("-S").unwrap_or(option).split_whitespace().map(String::from).collect()
        }
        (_, Some(_)) => vec![format!("/bin/{name}"), option.into()],
        (_, None) => vec![program.into(), option.into()],
    };
    words.retain(|word| !word.is_empty());
    words.push(path);
    words.extend(arguments);
    caller.launch(words, context).await
}
