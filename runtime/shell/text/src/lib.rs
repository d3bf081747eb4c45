//! Commands that filter text and bytes.

mod base;
mod cat;
mod checksum;
mod column;
mod comm;
mod csplit;
mod cut;
mod dump;
mod fmt;
mod fold;
mod follow;
mod head;
mod iconv;
mod input;
mod join;
mod line_ends;
mod nl;
mod paste;
mod portion;
mod reverse;
mod shuf;
mod sort;
mod split;
mod strings;
mod tabs;
mod tail;
mod tee;
mod tr;
mod tsort;
mod uniq;
mod wc;
mod words;
mod yes;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[
    command!("b2sum", checksum::run),
    command!("base32", base::run),
    command!("base64", base::run),
    command!("basenc", base::run),
    command!("cat", cat::run),
    command!("cksum", checksum::run),
    command!("column", column::run),
    command!("comm", comm::run),
    command!("csplit", csplit::run),
    command!("cut", cut::run),
    command!("dos2unix", line_ends::run),
    command!("expand", tabs::expand),
    command!("fmt", fmt::run),
    command!("fold", fold::run),
    command!("hd", dump::hexdump::run),
    command!("head", head::run),
    command!("hexdump", dump::hexdump::run),
    command!("iconv", iconv::run),
    command!("join", join::run),
    command!("less", cat::page),
    command!("md5sum", checksum::run),
    command!("more", cat::page),
    command!("nl", nl::run),
    command!("od", dump::od::run),
    command!("paste", paste::run),
    command!("rev", reverse::rev),
    command!("sha1sum", checksum::run),
    command!("sha224sum", checksum::run),
    command!("sha256sum", checksum::run),
    command!("sha384sum", checksum::run),
    command!("sha512sum", checksum::run),
    command!("shasum", checksum::run),
    command!("shuf", shuf::run),
    command!("sort", sort::run, 2),
    command!("split", split::run),
    command!("strings", strings::run),
    command!("sum", checksum::sum),
    command!("tac", reverse::tac),
    command!("tail", tail::run),
    command!("tee", tee::run),
    command!("tr", tr::run),
    command!("tsort", tsort::run),
    command!("unexpand", tabs::unexpand),
    command!("uniq", uniq::run),
    command!("unix2dos", line_ends::run),
    command!("wc", wc::run),
    command!("xxd", dump::xxd::run),
    command!("yes", yes::run),
];
