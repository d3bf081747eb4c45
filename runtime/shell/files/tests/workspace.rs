//! What GNU cannot judge: a disk that ignores case, and the workspace's refusals.

use std::rc::Rc;

use deskhand_shell_files::COMMANDS;
use deskhand_shell_kit::system::{FileReply, Job, Output, ROOT, System};
use deskhand_shell_kit::{Context, FileError, FileOp, Host, Launcher, Machine, Stream, async_trait};
use deskhand_workspace::{Actor, Workspace, memory};
use futures::executor::block_on;

struct Project(Workspace, Actor);

#[async_trait(?Send)]
impl System for Project {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        self.0.file(&self.1, op).await
    }

    async fn spawn(&self, _: Job) -> Output {
        unreachable!()
    }
}

#[async_trait(?Send)]
impl Host for Project {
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
impl Launcher for Project {
    async fn launch(&self, line: Vec<String>, context: Context) -> i32 {
        COMMANDS.iter().find(|command| command.name == line[0]).unwrap().start(line[1..].to_vec(), context).await
    }
}

/// Gives the status, and each file that is left as `path=contents`.
fn run(files: &[(&str, &str)], line: &str) -> (i32, String) {
    block_on(async {
        let disk = memory::Machine::with_files(files);
        disk.ignores_case.set(true);
        let project = Rc::new(Project(disk.open().await.unwrap().0, Actor::new("model", "1")));
        let context = Context {
            cwd: ROOT.into(),
            env: Rc::default(),
            streams: [0, 1, 2].map(|descriptor| (descriptor, Stream::null())).into(),
            machine: Machine::new(project.clone(), project.clone()),
            launcher: project.clone(),
        };
        let status = context.clone().launch(line.split(' ').map(String::from).collect()).await;
        let mut left = Vec::new();
        for (path, _) in project.0.walk(ROOT, &|_| true, 100).await.unwrap().iter().filter(|(_, is_dir)| !is_dir) {
            let contents = String::from_utf8(context.read(path).await.unwrap()).unwrap();
            left.push(format!("{}={contents}", &path[ROOT.len() + 1..]));
        }
        left.sort();
        (status, left.join(" "))
    })
}

#[test]
fn a_move_may_change_only_the_case() {
    assert_eq!(run(&[("a", "1")], "mv -b a A"), (0, "A=1".into()));
    assert_eq!(run(&[("d/a", "1")], "mv d D"), (0, "D/a=1".into()));
}

#[test]
fn names_that_differ_in_case_are_one_file() {
    assert_eq!(run(&[("a", "1")], "cp -b a A"), (1, "a=1".into()));
    assert_eq!(run(&[("d/a", "1")], "cp -r d D/in"), (1, "d/a=1".into()));
    assert_eq!(run(&[("a/r", "1"), ("b/R", "2")], "mv a/r b/R ."), (1, "b/R=2 r=1".into()));
}

#[test]
fn backups_get_names_that_the_browser_accepts() {
    let files = [("a", "1"), ("b", "2"), ("b.1.bak", "3")];
    assert_eq!(run(&files, "mv -b a b"), (0, "b.1.bak=3 b.2.bak=2 b=1".into()));
}

#[test]
fn a_refusal_fails_and_loses_nothing() {
    assert_eq!(run(&[("a", "1")], "mv a 10:30"), (1, "a=1".into()));
    assert_eq!(run(&[("d/.git/x", "1"), ("d/a", "2")], "rm -rf d"), (1, "d/.git/x=1 d/a=2".into()));
    assert_eq!(run(&[("a", "1")], "touch -d 2020-01-01 a"), (1, "a=1".into()));
}
