//! Storing an archive's members: never outside the target, and never without bound.

use std::collections::HashSet;
use std::io::Read;

use deskhand_shell_formats::mode::UMASK;
use deskhand_shell_kit::walk::join;
use deskhand_shell_kit::{Failure, FileError, FileOp, MAX_HELD_BYTES, Process, Stat, Writer};
use futures::future::join_all;

pub const PIECE_BYTES: usize = 64 << 10;
const BATCH_FILES: usize = 32;
const BATCH_BYTES: usize = 8 << 20;
const MAX_MEMBERS: usize = 200_000;
/// Real archives seldom grow tenfold. A small one may still hold a file of the largest size.
const MAX_GROWTH: u64 = 100;

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A member's name as a path below the target, without a root, `.` or `..`.
pub fn confined(name: &str) -> String {
    name.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect::<Vec<_>>().join("/")
}

pub fn climbs(name: &str) -> bool {
    name.split('/').any(|part| part == "..")
}

pub fn check_expansion(bytes: u64) -> Result<(), Failure> {
    if bytes > MAX_HELD_BYTES as u64 { Err(Failure::too_large("the expanded file")) } else { Ok(()) }
}

/// Writes a file with the mode and time of `like`.
pub async fn store(process: &Process, path: &str, bytes: Vec<u8>, like: Stat) -> Result<(), FileError> {
    let path = process.path(path)?;
    process.change(FileOp::Write(path.clone(), bytes)).await?;
    process.change(FileOp::SetModified { path: path.clone(), ms: like.modified_ms }).await?;
    if like.mode == 0o644 { Ok(()) } else { process.change(FileOp::SetMode { path, mode: like.mode }).await }
}

/// Copies a member to `output`, and fails unless it has just the `size` that it claims.
pub async fn pour(process: &Process, member: impl Read, size: u64, output: &Writer) -> Result<(), Failure> {
    let (mut member, mut poured) = (member.take(size.saturating_add(1)), 0);
    let mut piece = vec![0; size.saturating_add(1).min(PIECE_BYTES as u64) as usize];
    while let filled @ 1.. = member.read(&mut piece).map_err(damaged)? {
        poured += filled as u64;
        output.write(&piece[..filled]).await?;
        process.machine.breathe().await;
    }
    if poured == size { output.send().await } else { Err(damaged("a member is not of the size that it claims")) }
}

pub fn damaged(cause: impl std::fmt::Display) -> Failure {
    format!("the archive is damaged or cut short ({cause}). Get a fresh copy").into()
}

pub struct Unpacker<'a> {
    process: &'a Process,
    root: String,
    dirs: HashSet<String>,
    waiting: Vec<(String, Vec<u8>, Stat)>,
    bytes_left: u64,
    members_left: usize,
    pub has_failed: bool,
}

impl<'a> Unpacker<'a> {
    pub fn new(process: &'a Process, root: &str, archive_bytes: usize) -> Self {
        Self {
            process,
            root: root.into(),
            dirs: HashSet::new(),
            waiting: Vec::new(),
            bytes_left: (archive_bytes as u64 * MAX_GROWTH).max(MAX_HELD_BYTES as u64),
            members_left: MAX_MEMBERS,
            has_failed: false,
        }
    }

    pub fn path(&self, name: &str) -> String {
        join(&self.root, &confined(name))
    }

    /// What is at a member's place now.
    pub async fn existing(&mut self, name: &str) -> Option<Stat> {
        self.settle(name).await;
        self.process.stat(&self.path(name)).await.ok()
    }

    pub async fn dir(&mut self, name: &str) -> Result<(), Failure> {
        self.count(0)?;
        self.make_dir(self.path(name)).await;
        Ok(())
    }

    pub async fn file(&mut self, name: &str, member: impl Read, stat: Stat) -> Result<(), Failure> {
        check_expansion(stat.size)?;
        self.count(stat.size)?;
        let (stream, collected) = deskhand_shell_kit::Stream::collecting();
        pour(self.process, member, stat.size, &Writer::new(stream)).await?;
        self.settle(name).await;
        let path = self.path(name);
        if self.make_dir(path.rsplit_once('/').map_or("", |(dir, _)| dir).into()).await {
            self.waiting.push((path, collected.take(), Stat { mode: stat.mode & 0o777 & !UMASK, ..stat }));
        }
        if self.waiting.len() >= BATCH_FILES
            || self.waiting.iter().map(|file| file.1.len()).sum::<usize>() > BATCH_BYTES
        {
            self.flush().await;
        }
        Ok(())
    }

    /// Stores the files that are waiting. It must be called at the end, even after a failure.
    pub async fn flush(&mut self) {
        let process = self.process;
        let one = |(path, bytes, stat): (String, _, _)| async move {
            store(process, &path, bytes, stat).await.map_err(|error| (path, error))
        };
        for (path, error) in join_all(self.waiting.drain(..).map(one)).await.into_iter().filter_map(Result::err) {
            self.fail(&format!("{path}: Cannot open: {error}")).await;
        }
    }

    pub async fn fail(&mut self, message: &str) {
        self.process.warn(message).await;
        self.has_failed = true;
    }

    /// Two members of one name must be stored in order.
    async fn settle(&mut self, name: &str) {
        let path = self.path(name).to_lowercase();
        if self.waiting.iter().any(|(other, ..)| other.to_lowercase() == path) {
            self.flush().await;
        }
    }

    async fn make_dir(&mut self, dir: String) -> bool {
        if self.dirs.contains(&dir) {
            return true;
        }
        let made = self.process.change(FileOp::MakeDir { path: self.process.absolute(&dir), parents: true }).await;
        match &made {
            Ok(()) => drop(self.dirs.insert(dir)),
            Err(error) => self.fail(&format!("{dir}: Cannot mkdir: {error}")).await,
        }
        made.is_ok()
    }

    fn count(&mut self, bytes: u64) -> Result<(), Failure> {
        let bomb = |what: String| {
            format!("stopped: the archive {what}, as a bomb would. List it, and name the members that you need")
        };
        self.bytes_left =
            self.bytes_left.checked_sub(bytes).ok_or_else(|| bomb(format!("grows over {MAX_GROWTH} times")))?;
        self.members_left =
            self.members_left.checked_sub(1).ok_or_else(|| bomb(format!("has over {MAX_MEMBERS} members")))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use deskhand_shell_kit::system::absolute;

    use super::confined;

    #[test]
    fn no_name_leaves_the_target() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let name: String = (0..random.usize(..9)).map(|_| ["/", "..", ".", "a"][random.usize(..4)]).collect();
            assert!((absolute("/top/target", &confined(&name)) + "/").starts_with("/top/target/"), "{name}");
        }
    }
}
