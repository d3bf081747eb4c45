//! Builds repositories with the real git, and compares what the two print.
#![cfg(unix)]

mod disk;
mod everyday;
mod guards;
mod shapes;
mod states;

use std::process::Command;
use std::rc::Rc;

use deskhand_shell_kit::{Context, Machine, Stream};
use disk::Disk;

/// Each `tick` is an hour after the last, so that every commit has its own time.
const PRELUDE: &str = r#"
tick() {
    n=$(($(cat "$HOME/clock" 2>/dev/null || echo 0) + 1)); echo $n > "$HOME/clock"
    export GIT_AUTHOR_DATE="$((1577872800 + n * 3600)) +0530" GIT_COMMITTER_DATE="$((1577876400 + n * 3600)) -0100"
}
save() { tick; git add -A; git commit -q --allow-empty -m "$1" -m "${2-body}"; }
tick
"#;

struct Sandbox {
    home: tempfile::TempDir,
    dir: String,
}

impl Sandbox {
    /// Runs `script` in a new repository.
    fn new(script: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let dir = home.path().canonicalize().unwrap().join("work").to_str().unwrap().to_string();
        std::fs::create_dir(&dir).unwrap();
        let sandbox = Self { home, dir };
        sandbox.run(&format!("git init -qb main\n{script}"));
        sandbox
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.dir).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.home.path()).envs([
            ("GIT_AUTHOR_NAME", "ann"),
            ("GIT_AUTHOR_EMAIL", "ann@example.com"),
            ("GIT_COMMITTER_NAME", "cy"),
            ("GIT_COMMITTER_EMAIL", "cy@example.com"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_TEST_DATE_NOW", "1600000000"),
            ("TZ", "UTC"),
        ]);
        command
    }

    fn run(&self, script: &str) -> String {
        let output = self.command("sh").args(["-ec", &format!("{PRELUDE}{script}")]).output().unwrap();
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn real(&self, line: &str) -> (i32, String) {
        let output = self.command("git").args(words(line)).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8_lossy(&output.stdout).into())
    }

    /// The status, stdout and stderr.
    fn ours(&self, line: &str) -> (i32, String, String) {
        self.ours_through(line, |stdout| stdout)
    }

    fn ours_through(&self, line: &str, wrap: fn(Stream) -> Stream) -> (i32, String, String) {
        let [(stdout, out), (stderr, errors)] = [(); 2].map(|()| Stream::collecting());
        let context = Context {
            cwd: self.dir.as_str().into(),
            env: Rc::default(),
            streams: [(1, wrap(stdout)), (2, stderr)].into(),
            machine: Machine::new(Rc::new(Disk), Rc::new(Disk)),
            launcher: Rc::new(Disk),
        };
        let status = futures::executor::block_on(deskhand_shell_git::COMMANDS[0].start(words(line), context));
        let [out, errors] = [out, errors].map(|bytes| String::from_utf8_lossy(&bytes.take()).into());
        (status, out, errors)
    }

    /// A line that starts with `!` is one that fails.
    #[track_caller]
    fn compare(&self, lines: &str) {
        let mut faults = String::new();
        for line in each(lines) {
            let (fails, line) = (line.starts_with('!'), line.trim_start_matches('!'));
            let ((real_status, real), (status, ours, errors)) = (self.real(line), self.ours(line));
            if (real_status, &real, fails) != (status, &ours, status != 0) {
                let same = real.split('\n').zip(ours.split('\n')).take_while(|(a, b)| a == b).count();
                let [real, ours] = [&real, &ours]
                    .map(|text| text.split('\n').skip(same.saturating_sub(1)).take(4).collect::<Vec<_>>());
                faults +=
                    &format!("git {line}\n  real {real_status} {real:?}\n  ours {status} {ours:?} {errors:.100}\n");
            }
        }
        assert!(faults.is_empty(), "{faults}");
    }
}

/// Command lines are parted by semicolons or newlines.
fn each(lines: &str) -> impl Iterator<Item = &str> {
    lines.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty())
}

/// `␣` is a space inside a word.
fn words(line: &str) -> Vec<String> {
    line.split(' ').map(|word| word.replace('␣', " ")).collect()
}
