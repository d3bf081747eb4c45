//! Commands that list, copy and remove files.

mod chmod;
mod dd;
mod du;
mod file;
mod install;
mod ls;
mod mkdir;
mod mktemp;
mod names;
mod order;
mod paths;
mod report;
mod rm;
mod stat;
mod touch;
mod transfer;
mod tree;
mod truncate;
mod units;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[
    command!("basename", paths::basename),
    command!("chmod", chmod::run),
    command!("cp", transfer::cp),
    command!("dd", dd::run),
    command!("df", du::df),
    command!("dirname", paths::dirname),
    command!("du", du::run),
    command!("file", file::run),
    command!("install", install::run),
    command!("ln", transfer::ln),
    command!("ls", ls::run, 2),
    command!("mkdir", mkdir::run),
    command!("mktemp", mktemp::run),
    command!("mv", transfer::mv),
    command!("readlink", paths::readlink),
    command!("realpath", paths::realpath),
    command!("rm", rm::run),
    command!("rmdir", rm::rmdir),
    command!("stat", stat::run),
    command!("touch", touch::run),
    command!("tree", tree::run),
    command!("truncate", truncate::run),
];
