//! Commands about the time, the environment and the machine.

mod date;
mod environment;
mod identity;
mod timing;
mod tput;
mod wrappers;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[
    command!("clear", tput::clear),
    command!("date", date::run),
    command!("env", environment::env, 125),
    command!("envsubst", environment::envsubst),
    command!("hostname", identity::hostname),
    command!("id", identity::id),
    command!("nice", wrappers::nice, 125),
    command!("nohup", wrappers::nohup, 125),
    command!("nproc", identity::nproc),
    command!("printenv", environment::printenv, 2),
    command!("sleep", timing::sleep),
    command!("stdbuf", wrappers::stdbuf, 125),
    command!("sync", wrappers::sync),
    command!("timeout", timing::timeout, 125),
    command!("tput", tput::run, 4),
    command!("uname", identity::uname),
    command!("uuidgen", identity::uuidgen),
    command!("whoami", identity::whoami),
];
