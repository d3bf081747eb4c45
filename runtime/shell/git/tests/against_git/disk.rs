//! The system that our git runs on in these tests.

use std::fs;
use std::io::{Error, ErrorKind};
use std::os::unix::fs::MetadataExt;

use deskhand_shell_kit::system::{FileReply, Job, Output, System};
use deskhand_shell_kit::{
    Context, Device, Failure, FileError, FileErrorKind, FileOp, Host, Launcher, Stat, Stream, async_trait,
};

/// The real disk, on which `.env` and what is in `.ssh` are private, whether or not they exist.
pub struct Disk;

#[async_trait(?Send)]
impl System for Disk {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        let reply = match op {
            FileOp::Read(path) | FileOp::ReadRange { path, .. }
                if path.ends_with("/.env") || path.contains("/.ssh/") =>
            {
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
        1_600_000_000_000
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

pub struct Terminal(pub Stream);

#[async_trait(?Send)]
impl Device for Terminal {
    async fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.0.write(bytes).await
    }

    fn is_terminal(&self) -> bool {
        true
    }
}
