//! Runaways that are quick to reach. tests/browser/shell-limits.test.mjs has those of size, on the browser's own stack.

use crate::Desk;

#[test]
fn a_runaway_ends_with_a_message_and_keeps_what_was_written() {
    let runaways = [
        "f() { f; }; f",
        "f() { eval f; }; f",
        "echo 'source s' > s; source s",
        "f() { f | f & }; f; wait",
        "echo {1..9999}{1..9999}",
        "awk 'function f() { f() } BEGIN { f() }'",
        "jq -n 'def f: 1 + f; f'",
    ];
    for script in runaways {
        let desk = Desk::new(&[]);
        let ran = desk.run(&format!("echo kept > first\n{script}"));
        assert!(!ran.stderr.is_empty(), "{script}");
        assert_eq!(desk.run("cat first").stdout, "kept\n", "{script}");
    }
}

#[test]
fn timeout_ends_a_loop_that_never_waits() {
    for command in [
        "bash -c 'while :; do :; done'",
        "awk 'BEGIN { while (1); }'",
        "sed ':a; ba' <<< x",
        "yes > /dev/null",
        "cat /dev/zero > /dev/null",
    ] {
        assert_eq!(Desk::new(&[]).run(&format!("timeout 0.05 {command}")).status, 124, "{command}");
    }
}
