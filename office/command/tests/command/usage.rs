//! Help, and mistakes on the command line.

use crate::{Folder, assert_has};

#[test]
fn each_subcommand_has_help_that_the_overview_names() {
    let folder = Folder::default();
    for name in ["read", "import", "convert"] {
        assert_has(&folder.ok("--help").stdout, &[&format!("office {name} ")]);
        assert!(folder.ok(&format!("{name} a.csv --help")).stdout.starts_with(&format!("office {name} ")));
    }
}

#[test]
fn a_mistake_names_its_cause_and_the_next_step() {
    let folder = Folder::with("a.csv", "Item,Cost\nTea,2\n").and("a.md", "Text");
    for (command, phrases) in [
        ("frobnicate", ["no subcommand \"frobnicate\"", "office --help"]),
        ("read a.csv --pretty", ["no option --pretty", "office read --help"]),
        ("read a.csv --max-rows many", ["--max-rows cannot be \"many\"", "whole number"]),
        ("read a.csv --sheet One", ["has no sheets", "Leave out --sheet"]),
        ("read b.csv", ["b.csv: No such file", "ls"]),
        ("import a.csv --json --tsv", ["only one of", "office import --help"]),
        ("import a.csv ./a.csv", ["named twice", "once"]),
        ("import a.csv --text Price", ["no column \"Price\"", "\"Item\", \"Cost\""]),
        ("import a.csv --source item", ["already a column", "another name"]),
        ("convert a.csv", ["an input and an output", "office convert --help"]),
        ("convert a.md a.pdf", ["cannot write", ".docx"]),
        ("convert a.csv a.docx", ["only Markdown", "office read"]),
        ("convert a.csv a.csv", ["cannot be converted", "office import"]),
        ("convert a.csv a.xlsx --paper a4", ["--paper does not apply", "office convert --help"]),
        ("convert Q1/Q2=a.csv a.xlsx", ["cannot name a sheet", "31 characters"]),
        ("convert Q=a.csv q=a.csv a.xlsx", ["cannot name a sheet", "no other sheet"]),
    ] {
        folder.fails(command, &phrases);
    }
}
