//! Help, and mistakes on the command line.

use crate::{Folder, assert_has};

#[test]
fn each_subcommand_has_help_that_the_overview_names() {
    let folder = Folder::default();
    for name in ["read", "import", "query", "convert", "render"] {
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
        ("convert a.md a.odt", ["cannot write", ".docx"]),
        ("convert a.csv a.docx", ["only Markdown", "office read"]),
        ("convert a.csv a.csv", ["cannot be converted", "office import"]),
        ("convert a.xlsx a.csv --lenient", ["--lenient does not apply", "office convert --help"]),
        ("set a.csv A1=2", ["ends in .xlsx or .xlsm", "office convert FILE NEW.xlsx"]),
        ("edit b.doc []", ["b.doc: No such file", "ls"]),
        ("inspect", ["needs a file", "office inspect --help"]),
        ("check a.md", ["does not know", ".docx"]),
        ("convert Q1/Q2=a.csv a.xlsx", ["cannot name a sheet", "31 characters"]),
        ("convert Q=a.csv q=a.csv a.xlsx", ["cannot name a sheet", "no other sheet"]),
    ] {
        folder.fails(command, &phrases);
    }
}

#[test]
fn help_on_a_format_is_that_of_its_crate() {
    let folder = Folder::default();
    assert_eq!(folder.ok("help docx").stdout, deskhand_office_docx::HELP);
    assert_eq!(folder.ok("edit a.pptx --help").stdout, deskhand_office_pptx::HELP);
    assert_eq!(folder.ok("set -h").stdout, deskhand_office_xlsx::HELP);
    assert_has(&folder.ok("edit --help").stdout, &["office help xlsx"]);
}

#[test]
#[should_panic(expected = "office started pdf")]
fn a_piped_pdf_goes_to_its_own_program() {
    Folder::with("stdin", "%PDF-1.7").run("read -");
}

#[test]
fn check_lists_the_faults_of_a_csv_file() {
    assert_eq!(Folder::with("a.csv", "Item,Cost\nTea,2\n").ok("check a.csv").stdout, "a.csv: no faults\n");
    let output = Folder::with("a.csv", "Item,Cost\nTea,#REF!\nJam,2\nNuts, salted,3\n").run("check a.csv");
    assert_eq!(output.exit_code, 1);
    assert_has(
        &String::from_utf8(output.stdout).unwrap(),
        &["line 4 has 3 fields", "line 2, column 2 holds the error"],
    );
}
