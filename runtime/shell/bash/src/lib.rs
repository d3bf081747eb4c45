//! The Bash language and its builtins.
//!
//! An [`interpreter::Interpreter`] is one shell process. Subshells are cheap copies of it, which run as tasks on one
//! thread.

mod arithmetic;
mod builtins;
mod execute;
mod expand;
mod interpreter;
mod invocation;
mod launcher;
mod limits;
mod options;
mod session;
mod shared;
mod signals;
mod syntax;
mod variables;

use std::collections::BTreeMap;
use std::rc::Rc;

use deskhand_shell_kit::{Command, Context, Environment, Machine, Stream, text};

use interpreter::Interpreter;
use launcher::Programs;
use options::Flag;
use shared::Shared;

pub struct Shell {
    /// The programs in `/bin` and `/usr/bin`.
    pub commands: Vec<Command>,
    /// What to add to "command not found" for a name.
    pub advice: fn(&str) -> Option<&'static str>,
}

pub struct Start {
    pub cwd: String,
    pub env: Environment,
    pub streams: BTreeMap<u32, Stream>,
    pub machine: Rc<Machine>,
}

pub struct Finished {
    pub status: i32,
    pub cwd: String,
    /// A script that restores the directory, variables, functions and aliases.
    pub session: Option<String>,
}

impl Shell {
    /// Runs `script` as `bash -c` does. Given a session, which is empty at first, it carries on from there and gives
    /// the next one.
    pub async fn run(self, script: &str, session: Option<&str>, start: Start) -> Finished {
        let Start { cwd, env, streams, machine } = start;
        let (shared, errors) = (Shared::new(self, machine.clone()), streams.get(&2).cloned());
        let launcher = Programs::at_depth(shared.clone(), 0);
        let context = Context { cwd: cwd.into(), env: Rc::new(env), streams, machine: machine.clone(), launcher };
        let main = async {
            let mut shell = Interpreter::start(shared.clone(), context, 0);
            shell.options.set(Flag::COMMAND, true);
            let fresh = shell.variables.clone();
            if let Some(session) = session {
                shell.restore(session).await;
            }
            let ending = shell.run_script(script, 1, "-c").await;
            let status = shell.finish(ending).await;
            let session = session.map(|_| shell.session(&fresh));
            let _ = shell.deliver().await;
            let cwd = shell.context.cwd.to_string();
            drop(shell);
            (Finished { status, cwd, session }, shared.settle().await)
        };
        let (mut finished, notes) = shared.drive(main).await;
        if shared.is_stopped() {
            finished.status = finished.status.max(1);
        }
        if let Some(errors) = errors {
            let _ = errors.write(&text::encode(&notes)).await;
        }
        machine.system().await;
        finished
    }
}
