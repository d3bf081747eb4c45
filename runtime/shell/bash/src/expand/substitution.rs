//! Command and process substitution.

use std::rc::Rc;

use deskhand_shell_kit::{Failure, Reader, Stream, pipe, text};
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, RemoteHandle};

use super::Fields;
use crate::interpreter::{Interpreter, Ran};
use crate::options::Flag;
use crate::syntax::{Descriptor, Kind, List, Part, Word, print};

const HIGHEST_DESCRIPTOR: u32 = 63;

/// A substituted process, whose descriptor is open until the command that names it ends.
pub struct Substituted {
    descriptor: u32,
    /// For one that is written to. It is cancelled when the process ends.
    pub ended: Option<oneshot::Receiver<()>>,
}

impl Interpreter {
    pub(super) fn substitute<'a>(&'a mut self, part: &'a Part, fields: &'a mut Fields) -> LocalBoxFuture<'a, Ran<()>> {
        Box::pin(async move {
            let (is_quoted, (mut bytes, status)) = match part {
                Part::Command { list, is_quoted } => match only_input(list) {
                    Some(word) => (is_quoted, Box::pin(self.contents(word)).await?),
                    None => (is_quoted, self.capture(|child| child.spawn(list.clone(), Self::run_alone)).await?),
                },
                Part::Backquoted { script, is_quoted } => {
                    (is_quoted, self.capture(|child| child.spawn(Rc::new(script.clone()), Self::run_backquoted)).await?)
                }
                Part::Process { list, is_written } => {
                    fields.push_quoted(&self.substitute_process(list, *is_written)?);
                    return Ok(());
                }
                _ => return Ok(()),
            };
            if memchr::memchr(0, &bytes).is_some() {
                self.complain("warning: command substitution: ignored null byte in input");
                bytes.retain(|byte| *byte != 0);
            }
            (self.status, self.substitution_status) = (status, Some(status));
            self.push_expansion(text::decode(&bytes).trim_end_matches('\n'), *is_quoted, fields)
        })
    }

    fn run_backquoted<'a>(&'a mut self, script: &'a Rc<String>) -> LocalBoxFuture<'a, Ran> {
        self.run_script(script, self.line, "command substitution")
    }

    async fn capture(&mut self, start: impl FnOnce(Box<Self>) -> RemoteHandle<i32>) -> Ran<(Vec<u8>, i32)> {
        self.deliver().await?;
        let (mut child, (reading, writing)) = (self.fork()?, pipe());
        child.context.streams.insert(1, writing);
        child.trace_level += 1;
        child.jobs = self.jobs_of_subshell();
        if !self.has(Flag::INHERIT_ERREXIT) && !self.has(Flag::POSIX) {
            child.options.set(Flag::ERREXIT, false);
        }
        let running = start(child);
        let bytes = self.read_all(reading, "the output of a command substitution").await?;
        Ok((bytes, self.wait_for(running).await?))
    }

    pub async fn read_all(&mut self, stream: Stream, what: &str) -> Ran<Vec<u8>> {
        let (mut reader, mut bytes) = (Reader::new(stream), Vec::new());
        loop {
            match self.wait_for(reader.chunk()).await? {
                Ok(Some(chunk)) => {
                    self.check_size(what, bytes.len() + chunk.len())?;
                    bytes.extend_from_slice(chunk);
                }
                Err(Failure::Said(reason)) => return self.fail(reason),
                _ => return Ok(bytes),
            }
        }
    }

    /// `$(< file)`.
    async fn contents(&mut self, word: &Word) -> Ran<(Vec<u8>, i32)> {
        let Some(path) = self.redirection_target(word).await? else { return Ok((Vec::new(), 1)) };
        match self.context.open(&path).await {
            Ok(stream) => Ok((self.read_all(stream, &path).await?, 0)),
            Err(error) => {
                self.complain(format_args!("{path}: {error}"));
                Ok((Vec::new(), 1))
            }
        }
    }

    fn substitute_process(&mut self, list: &Rc<List>, is_written: bool) -> Ran<String> {
        let (mut child, (reading, writing)) = (self.fork()?, pipe());
        let (theirs, ours) = if is_written { (reading, writing) } else { (writing, reading) };
        child.context.streams.insert(u32::from(!is_written), theirs);
        child.trace_level += 1;
        // A reader must not wait for the copy of its pipe that a sibling would hold.
        for sibling in self.substituted.iter().filter(|sibling| sibling.ended.is_some()) {
            child.context.streams.remove(&sibling.descriptor);
        }
        let descriptor = self.free_high_descriptor();
        self.context.streams.insert(descriptor, ours);
        let (alive, ended) = oneshot::channel::<()>();
        self.substituted.push(Substituted { descriptor, ended: is_written.then_some(ended) });
        let (pid, life) = (child.process.pid, child.live(list.clone(), Self::run_alone));
        let text = list.first().map(|item| print::chain(&item.chain)).unwrap_or_default();
        self.start_job(pid, text, false, async move { (life.await, drop(alive)).0 });
        Ok(format!("/dev/fd/{descriptor}"))
    }

    pub fn free_high_descriptor(&self) -> u32 {
        let mut descriptors = (10..=HIGHEST_DESCRIPTOR).rev().chain(HIGHEST_DESCRIPTOR + 1..);
        descriptors.find(|descriptor| !self.context.streams.contains_key(descriptor)).unwrap_or_default()
    }

    /// Closes the substitutions after the first `kept`. Unlike Bash, it lets each `>(…)` finish, so that the next
    /// command finds its work done.
    pub async fn end_substitutions(&mut self, kept: usize) {
        let ending = self.substituted.split_off(kept);
        for substituted in &ending {
            self.context.streams.remove(&substituted.descriptor);
        }
        for ended in ending.into_iter().filter_map(|substituted| substituted.ended) {
            self.shared.within_grace(ended).await;
        }
    }
}

fn only_input(list: &List) -> Option<&Word> {
    let [item] = &list[..] else { return None };
    let command = item.chain.only_command()?;
    match (&command.kind, &command.redirects[..]) {
        (Kind::Simple(simple), [redirect]) if simple.words.is_empty() && simple.assignments.is_empty() => {
            (redirect.operator == "<" && matches!(redirect.descriptor, Descriptor::Usual)).then_some(&redirect.target)
        }
        _ => None,
    }
}
