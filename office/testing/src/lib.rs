//! Runs an office program as the shell does, on files held in memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read, Write};

use async_trait::async_trait;
use deskhand_process::{FileError, FileErrorKind, FileOp, FileReply, Job, Output, ROOT, Stat, System, absolute};

/// Defines `Folder` for the program with the entry point `$run`.
#[macro_export]
macro_rules! folder_for {
    ($run:path) => {
        #[derive(Default)]
        struct Tested;

        impl $crate::Program for Tested {
            async fn run(job: &$crate::process::Job, system: &dyn $crate::process::System) -> $crate::process::Output {
                $run(job, system).await
            }
        }

        type Folder = $crate::Folder<Tested>;
    };
}

pub use deskhand_process as process;

pub trait Program: Default {
    fn run(job: &Job, system: &dyn System) -> impl Future<Output = Output>;
}

#[derive(Default)]
pub struct Folder<P> {
    program: std::marker::PhantomData<P>,
    pub files: RefCell<BTreeMap<String, Vec<u8>>>,
    directories: RefCell<BTreeSet<String>>,
}

#[async_trait(?Send)]
impl<P> System for Folder<P> {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        let read = |path: &str| self.files.borrow().get(path).cloned().ok_or(FileErrorKind::NotFound);
        match op {
            FileOp::Read(path) => return Ok(FileReply::Bytes(read(&path)?)),
            FileOp::Stat(path) => {
                return Ok(FileReply::Stat(Stat { size: read(&path)?.len() as u64, ..Stat::default() }));
            }
            FileOp::MakeDir { path, parents: true } => drop(self.directories.borrow_mut().insert(path)),
            FileOp::Write(path, bytes) if self.directories.borrow().contains(&absolute(&path, "..")) => {
                self.files.borrow_mut().insert(path, bytes);
            }
            _ => return Err(FileErrorKind::NotFound.into()),
        }
        Ok(FileReply::Done)
    }

    async fn spawn(&self, job: Job) -> Output {
        panic!("office started {}", job.program)
    }
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl<P: Program> Folder<P> {
    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        Self::default().and(name, content)
    }

    pub fn and(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.files.borrow_mut().insert(absolute(ROOT, name), content.as_ref().into());
        self
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        self.files.borrow()[&absolute(ROOT, name)].clone()
    }

    /// One part of a zipped file.
    pub fn part(&self, name: &str, part: &str) -> String {
        let mut text = String::new();
        let mut archive = zip::ZipArchive::new(Cursor::new(self.bytes(name))).unwrap();
        archive.by_name(part).unwrap().read_to_string(&mut text).unwrap();
        text
    }

    /// Words are split as in a shell, and the file called `stdin` is piped in.
    pub fn run(&self, command: &str) -> Output {
        let stdin = self.files.borrow().get(&absolute(ROOT, "stdin")).cloned().unwrap_or_default();
        let args = shlex::split(command).expect("a quote is not closed");
        let job = Job { program: "office".into(), args, cwd: ROOT.into(), stdin, ..Job::default() };
        futures::executor::block_on(P::run(&job, self))
    }

    #[track_caller]
    pub fn ok(&self, command: &str) -> Printed {
        let output = self.run(command);
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.exit_code, 0, "{command}: {stderr}");
        Printed { stdout, stderr }
    }

    /// Checks that the command fails, leaves no trace, and says each of `phrases`.
    #[track_caller]
    pub fn fails(&self, command: &str, phrases: &[&str]) {
        let before = self.files.borrow().clone();
        let output = self.run(command);
        assert_eq!((output.exit_code, String::from_utf8_lossy(&output.stdout).as_ref()), (1, ""), "{command}");
        assert!(*self.files.borrow() == before, "{command} changed a file");
        assert_has(&String::from_utf8(output.stderr).unwrap(), phrases);
    }
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        writer.start_file(*name, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A relationships part. Each entry is a kind and a target, and its id is `r` and its index.
pub fn relationships(entries: &[(&str, &str)]) -> String {
    let entries = entries.iter().enumerate().map(|(index, (kind, target))| {
        let mode = if *kind == "hyperlink" { "External" } else { "Internal" };
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="r{index}" Type="{kind}" Target="{target}" TargetMode="{mode}"/>"#)
    });
    format!("<Relationships>{}</Relationships>", entries.collect::<String>())
}
