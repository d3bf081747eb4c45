//! The cases that were recorded from the real programs. tests/shell/cases.mjs describes their format.

use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use deskhand_protocol::ProjectSettings;

use crate::{Desk, Ran};

/// `CASES=awk` runs only the files with that in their name.
#[test]
fn scripts_print_and_exit_as_the_real_programs_did() {
    let wanted = env::var("CASES").unwrap_or_default();
    let files = fs::read_dir("cases").unwrap().map(|entry| entry.unwrap().path());
    let (mut count, mut failures) = (0, Vec::new());
    for file in files.filter(|file| file.to_string_lossy().contains(&wanted)) {
        let text = format!("\n{}", fs::read_to_string(&file).unwrap());
        let starts: Vec<_> = text.match_indices("\n=== ").map(|(at, _)| at + 1).chain([text.len()]).collect();
        for case in starts.windows(2).map(|range| &text[range[0] + 4..range[1]]) {
            count += 1;
            failures.extend(check(case).map(|failure| format!("{}: {failure}", file.display())));
        }
    }
    assert!(count > 0 && failures.is_empty(), "{}\n{} of {count} failed", failures.join("\n"), failures.len());
}

fn check(case: &str) -> Option<String> {
    let (name, rest) = case.split_once('\n').unwrap();
    let (script, result) = rest.rsplit_once("\n--- ").unwrap_or_else(|| panic!("{name} is not recorded"));
    let (heading, lines) = result.split_once('\n').unwrap();
    let (status, stdout) = match heading.split_once(' ') {
        Some((status, quoted)) => (status, serde_json::from_str(quoted).unwrap()),
        None => (heading, lines.to_string()),
    };
    let Some(ran) = run(format!("{script}\n")) else { return Some(format!("{name}: panicked or never ended")) };
    match (ran.stdout == stdout && ran.status.to_string() == status, name.contains("[gap: ")) {
        (true, true) => Some(format!("{name}: this gap is closed, so take the mark off")),
        (false, false) => Some(format!(
            "{name}\n{script}\n  wanted {status} {stdout:?}\n  got    {} {:?}\n  stderr {:?}",
            ran.status, ran.stdout, ran.stderr
        )),
        _ => None,
    }
}

/// On a thread of its own, so that a script that hangs is named.
fn run(script: String) -> Option<Ran> {
    let (send, ran) = mpsc::channel();
    let work = move || {
        let desk = Desk::new(&[]);
        desk.workspace.configure(&ProjectSettings { private_files: Vec::new(), ..ProjectSettings::default() });
        send.send(desk.run(&script))
    };
    thread::Builder::new().stack_size(16 << 20).spawn(work).unwrap();
    ran.recv_timeout(Duration::from_secs(60)).ok()
}
