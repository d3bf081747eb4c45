//! Builds a repository with the real git, and compares what the two print.
#![cfg(unix)]

use std::io::{Error, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::{fs, process::Command, rc::Rc};

use deskhand_shell_kit::system::{FileReply, Job, Output, System};
use deskhand_shell_kit::{
    Context, FileError, FileErrorKind, FileOp, Host, Launcher, Machine, Stat, Stream, async_trait,
};

const HISTORY: &str = r"git init -qb main; n=0
save() { n=$((n+1)); git add -A; GIT_AUTHOR_DATE=2020-01-0${n}T10:00:00+0530 GIT_COMMITTER_DATE=2020-01-0${n}T11:00:00Z git commit -qm $1 -m body; }
mkdir src; (echo main; seq 300) > src/a; seq 50 > old; echo '*.log' > .gitignore; printf 'a\0' > bin; echo SECRET > .env; save first
git checkout -qb side; sed -i s/^9$/x/ src/a; echo é > 'é f'; save side; git checkout -q main
git mv old src/new; echo 51 >> src/new; printf 'b\0' > bin; save move; git tag -am one v1
git merge -q --no-commit side; save merge; sed -i /^20/d src/a; echo SECRET2 >> .env; save last; git branch -qu side
echo s > staged; git add staged; printf more >> src/a; rm bin; mkdir -p u/v; touch u/v/w x.log";

const LINES: &str = "status;status -sb;status --porcelain -uall;-C src status -s;diff;diff --cached;diff HEAD --stat;\
    diff v1 HEAD -U1 -- src;diff v1...side --numstat;diff HEAD~3 HEAD~1;diff --quiet;diff -w --name-status HEAD~3;log;\
    log --oneline --decorate --all;log -p -- src;log --stat -3 HEAD~1;log --oneline side..main;log --oneline src/a;\
    log --pretty=format:%h|%an|%ad|%s|%b|%p --date=iso --reverse;log --grep=^m --no-merges --name-only;show side;\
    log --first-parent --format=%H%d;log --since=2020-01-03T00:00:00Z --oneline;show --stat -p HEAD~2;show HEAD~3:old;\
    blame HEAD src/a;blame src/new;blame -s -L 299,+5 src/a;\
    tag;merge-base v1 side;merge-base --is-ancestor main side;rev-list --count HEAD;log -Sx -p;\
    show nope;ls-files;ls-files -o --exclude-standard;branch -a;rev-parse --abbrev-ref HEAD;rev-parse --short HEAD^^2";

/// The real disk, on which `.env` is private.
struct Disk;

#[async_trait(?Send)]
impl System for Disk {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        let reply = match op {
            FileOp::Read(path) | FileOp::ReadRange { path, .. } if path.ends_with("/.env") => {
                return Err(FileErrorKind::Denied.into());
            }
            FileOp::Read(path) => fs::read(path).map(FileReply::Bytes),
            FileOp::ReadRange { path, at, length } => fs::read(path)
                .map(|all| FileReply::Bytes(all.into_iter().skip(at as usize).take(length as usize).collect())),
            FileOp::Stat(path) => fs::metadata(path).map(|meta| {
                let modified_ms = (meta.mtime() * 1000 + meta.mtime_nsec() / 1_000_000) as u64;
                FileReply::Stat(Stat { is_dir: meta.is_dir(), size: meta.len(), modified_ms, mode: 0o644 })
            }),
            FileOp::Names(path) => fs::read_dir(path).map(|entries| {
                FileReply::Names(
                    entries
                        .flatten()
                        .map(|entry| (entry.file_name().into_string().unwrap(), entry.path().is_dir()))
                        .collect(),
                )
            }),
            _ => Err(Error::from(ErrorKind::Unsupported)),
        };
        reply.map_err(|_| FileErrorKind::NotFound.into())
    }

    async fn spawn(&self, _: Job) -> Output {
        unreachable!()
    }
}

#[async_trait(?Send)]
impl Host for Disk {
    fn now_ms(&self) -> u64 {
        0
    }
    async fn sleep(&self, _: u32) {}
    fn time_zone(&self) -> String {
        "UTC".into()
    }
    fn random(&self, _: &mut [u8]) {}
}

#[async_trait(?Send)]
impl Launcher for Disk {
    async fn launch(&self, _: Vec<String>, _: Context) -> i32 {
        unreachable!()
    }
}

fn real(dir: &str, script: &str, line: &str) -> (i32, String) {
    let people =
        ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"].map(|name| (format!("GIT_{name}"), "ann"));
    let mut shell = Command::new("sh");
    shell.args(["-ec", script, "sh"]).args(line.split(' ')).current_dir(dir).envs(people);
    let output = shell
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("LC_ALL", "C")
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8_lossy(&output.stdout).into())
}

fn ours(dir: &str, line: &str) -> (i32, String) {
    let (stream, out) = Stream::collecting();
    let machine = Machine::new(Rc::new(Disk), Rc::new(Disk));
    let context = Context {
        cwd: dir.into(),
        env: Rc::default(),
        streams: [(1, stream)].into(),
        machine,
        launcher: Rc::new(Disk),
    };
    let status = futures::executor::block_on(
        deskhand_shell_git::COMMANDS[0].start(line.split(' ').map(String::from).collect(), context),
    );
    (status, String::from_utf8_lossy(&out.take()).into())
}

#[test]
fn it_prints_what_git_prints_keeps_secrets_and_survives_damage() {
    let temporary = tempfile::tempdir().unwrap();
    let dir = temporary.path().to_str().unwrap();
    for step in [HISTORY, "git gc -q; git update-index --index-version 4"] {
        assert_eq!(real(dir, step, "").0, 0);
        for line in LINES.split(';') {
            assert_eq!(ours(dir, line), real(dir, "git -c advice.statusHints=false \"$@\"", line), "git {line}");
        }
    }
    for line in
        ["show", "log -p", "diff HEAD~1", "show HEAD:.env", "show :.env", "blame HEAD .env", "show HEAD:src/../.env"]
    {
        assert!(!ours(dir, line).1.contains("SECRET"), "git {line}");
    }
    real(dir, "git remote add o https://ann:SECRET@example.com/r", "");
    assert_eq!(ours(dir, "remote -v").1, "o\thttps://example.com/r (fetch)\no\thttps://example.com/r (push)\n");
    assert_eq!(ours(dir, "log -SSECRET").1, "");
    assert_eq!(ours(dir, "commit -m x").0, 128);
    let mut random = fastrand::Rng::with_seed(5);
    for path in real(dir, "chmod -R u+w .git; ls $PWD/.git/index $PWD/.git/objects/pack/*", "").1.lines() {
        let whole = fs::read(path).unwrap();
        for _ in 0..40 {
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] = random.u8(..);
            fs::write(path, bytes).unwrap();
            assert!(["status", "log -p"].iter().all(|line| [0, 128].contains(&ours(dir, line).0)));
        }
        fs::write(path, whole).unwrap();
    }
}
