//! npm, npx, yarn and pnpm. All four share one resolver and one layout of `node_modules`.

mod archive;
mod call;
mod commands;
mod config;
mod dialects;
mod error;
mod flags;
mod install;
mod integrity;
mod json;
mod location;
mod lock;
mod manifest;
mod overrides;
mod package;
mod pins;
mod policy;
mod project;
mod registry;
mod resolve;
mod setup;
mod spec;
mod tree;
mod yaml;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[
    command!("npm", dialects::npm),
    command!("npx", dialects::npx),
    command!("pnpm", dialects::pnpm),
    command!("yarn", dialects::yarn),
];
