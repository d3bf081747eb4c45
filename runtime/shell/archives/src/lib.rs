//! Commands for archives and compression.

mod codecs;
mod gzip;
mod inflate;
mod tar;
mod unpack;
mod unzip;
mod zgrep;
mod zip;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[
    command!("bunzip2", gzip::run),
    command!("bzcat", gzip::run),
    command!("bzip2", gzip::run),
    command!("gunzip", gzip::run),
    command!("gzip", gzip::run),
    command!("tar", tar::run, 2),
    command!("unxz", gzip::run),
    command!("unzip", unzip::run, 10),
    command!("unzstd", gzip::run),
    command!("xz", gzip::run),
    command!("xzcat", gzip::run),
    command!("zcat", gzip::run),
    command!("zgrep", zgrep::run, 2),
    command!("zip", zip::run, 16),
    command!("zipinfo", unzip::zipinfo, 10),
    command!("zstd", gzip::run),
    command!("zstdcat", gzip::run),
];
