//! What the shell keeps between calls, and how it meets the workspace's rules.

use deskhand_process::ShellState;

use crate::Desk;

#[test]
fn the_directory_variables_and_functions_carry_over_but_strict_mode_does_not() {
    let desk = Desk::new(&[("my docs/a.txt", "A\n")]);
    desk.session.replace(Some(ShellState::default()));
    desk.run("set -eu; cd 'my docs'; export E=$'1\\n\\xff'; declare -A m=([k]='v w'); show() { cat <<END\n$1\nEND\n}; exit 3");
    assert_eq!(desk.session.borrow().as_ref().unwrap().cwd, "/workspace/my docs");
    let ran = desk.run("false; echo $unset; cat a.txt; printenv E | od -An -tx1; show \"${m[k]}\"");
    assert_eq!(ran.stdout, "\nA\n 31 0a ff 0a\nv w\n", "{ran:?}");

    desk.run("rm -r ../my*");
    let ran = desk.run("pwd");
    assert!(ran.stdout == "/workspace\n" && ran.stderr.contains("my docs"), "{ran:?}");
}

#[test]
fn no_command_shows_a_private_file() {
    let desk = Desk::new(&[(".env", "hunter2\n"), ("a.txt", "")]);
    let readers = [
        "cat .env",
        "source .env",
        "echo $(<.env)",
        "grep -r . .",
        "rg -uuu .",
        "awk 1 .env",
        "sed p .env",
        "jq -R . .env",
        "diff a.txt .env",
        "tar cf - . | strings",
        "zip -r0 /tmp/a.zip .; strings /tmp/a.zip",
        "dd if=.env",
        "head .env",
        "cp .env b; cat b",
        "mv .env c; cat c",
        "gzip -c .env | zcat",
        "xargs -a .env echo",
    ];
    for script in readers {
        let ran = desk.run(script);
        assert!(!format!("{ran:?}").contains("hunter2") && ran.stderr.contains("private"), "{script}: {ran:?}");
    }
}

#[test]
fn office_takes_only_the_input_that_it_names() {
    let ran = Desk::new(&[]).run(
        "seq 2 | while read -r n; do office read $n; done; echo a | office import -; office query q t=<(printf b)",
    );
    assert_eq!(ran.stdout, "read 1 <>\nread 2 <>\nimport - <a\n>\nquery q t=- <b>\n");
}

#[test]
fn a_command_that_cannot_exist_says_what_to_use() {
    let ran = Desk::new(&[]).run("python3.12 -c 1");
    assert!(ran.status == 127 && ran.stderr.contains("Use node, awk"), "{ran:?}");
}

#[test]
fn every_command_has_help_and_refuses_an_option_that_it_lacks() {
    let desk = Desk::new(&[]);
    let programs = desk.run("compgen -c").stdout;
    let builtins = desk.run("compgen -b; compgen -k").stdout;
    // These take any word as an operand, only say why they cannot work, or are answered by a stand-in.
    let is_exempt = |name: &&str| {
        builtins.lines().chain(["expr", "which", "df", "ln", "office", "node", "esbuild"]).any(|other| other == *name)
    };
    let wrong = |name: &&str| {
        let (help, unknown) = (desk.run(&format!("{name} --help")), desk.run(&format!("{name} --no-such-option")));
        help.status != 0 || help.stdout.is_empty() || unknown.status == 0 || unknown.stderr.is_empty()
    };
    assert!(programs.lines().count() > 100);
    assert_eq!(programs.lines().filter(|name| !is_exempt(name)).filter(wrong).collect::<Vec<_>>(), [""; 0]);
}
