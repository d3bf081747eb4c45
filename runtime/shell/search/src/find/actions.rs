//! Applies find's expression to one file after another.

use std::collections::BTreeMap;

use deskhand_shell_kit::walk::Found;
use deskhand_shell_kit::{Failure, FileOp, Outcome, Process, Stat};

use super::format::split;
use super::program::{Exec, Primary, Program};
use crate::xargs::MAX_COMMAND_BYTES;

pub struct Finder<'a> {
    process: &'a Process,
    program: &'a Program,
    /// By the index of their step.
    batches: BTreeMap<usize, Batch>,
    status: i32,
}

struct Batch {
    dir: String,
    words: Vec<String>,
    bytes: usize,
}

#[derive(Default)]
pub struct Verdict {
    pub prunes: bool,
    pub quits: bool,
}

impl<'a> Finder<'a> {
    pub fn new(process: &'a Process, program: &'a Program) -> Self {
        Self { process, program, batches: BTreeMap::new(), status: 0 }
    }

    pub async fn complain(&mut self, message: &str) {
        self.status = 1;
        self.process.warn(message).await;
    }

    pub async fn visit(&mut self, root: &str, mut found: Found) -> Result<Verdict, Failure> {
        let mut verdict = Verdict::default();
        let mut at = self.program.start;
        while let Some(step) = self.program.steps.get(at) {
            let truth = match &step.primary {
                Primary::Test(test) => test.holds(&found)?,
                Primary::StatTest(test) => self.stat(&mut found).await.is_some_and(|stat| test.holds(&stat)),
                Primary::Empty if found.is_dir => match self.process.names(&found.path).await {
                    Ok(names) => names.is_empty(),
                    Err(error) => self.refused(format!("‘{}’: {error}", found.path)).await,
                },
                Primary::Empty => self.stat(&mut found).await.is_some_and(|stat| stat.size == 0),
                Primary::Print(out, format) => {
                    if !format.needs_stat() || self.stat(&mut found).await.is_some() {
                        format.print(self.process, root, &found, &mut out.buffer());
                        out.send_if_full().await?;
                    }
                    true
                }
                Primary::Exec(exec) => self.exec(at, exec, &found.path).await?,
                Primary::Delete => self.delete(&found).await,
                Primary::Prune => {
                    verdict.prunes = true;
                    true
                }
                Primary::Quit => return Ok(Verdict { quits: true, ..verdict }),
            };
            at = if truth { step.if_true } else { step.if_false };
        }
        Ok(verdict)
    }

    pub async fn finish(mut self) -> Outcome {
        // Steps are laid out from the last to the first.
        while let Some((_, batch)) = self.batches.pop_last() {
            self.run_batch(batch).await?;
        }
        for step in &self.program.steps {
            if let Primary::Print(out, _) = &step.primary {
                out.finish().await?;
            }
        }
        Ok(self.status)
    }

    async fn refused(&mut self, message: String) -> bool {
        self.complain(&message).await;
        false
    }

    async fn stat(&mut self, found: &mut Found) -> Option<Stat> {
        if found.stat.is_none() {
            match self.process.stat(&found.path).await {
                Ok(stat) => found.stat = Some(stat),
                Err(error) => self.complain(&format!("‘{}’: {error}", found.path)).await,
            }
        }
        found.stat
    }

    async fn delete(&mut self, found: &Found) -> bool {
        let path = self.process.absolute(&found.path);
        let why = match found.name() {
            "." | ".." if found.path == "." => return true,
            "." | ".." => "Invalid argument".into(),
            _ => match self.process.change(FileOp::Remove { path, recursive: false }).await {
                Ok(()) => return true,
                Err(error) => error.message,
            },
        };
        self.refused(format!("cannot delete ‘{}’: {why}", found.path)).await
    }

    async fn exec(&mut self, step: usize, exec: &Exec, path: &str) -> Result<bool, Failure> {
        let (dir, path) = match split(path) {
            (dir, name) if exec.is_in_dir => (format!("{dir}/"), format!("./{name}")),
            _ => (".".into(), path.into()),
        };
        if !exec.gathers {
            return self.launch(&dir, exec.words.iter().map(|word| word.replace("{}", &path)).collect()).await;
        }
        let is_full = |batch: &Batch| batch.dir != dir || batch.bytes + path.len() >= MAX_COMMAND_BYTES;
        if self.batches.get(&step).is_some_and(is_full)
            && let Some(batch) = self.batches.remove(&step)
        {
            self.run_batch(batch).await?;
        }
        let batch = self.batches.entry(step).or_insert_with(|| Batch {
            dir,
            words: exec.words.clone(),
            bytes: exec.words.iter().map(|word| word.len() + 1).sum(),
        });
        batch.bytes += path.len() + 1;
        batch.words.push(path);
        Ok(true)
    }

    async fn run_batch(&mut self, batch: Batch) -> Result<(), Failure> {
        if !self.launch(&batch.dir, batch.words).await? {
            self.status = 1;
        }
        Ok(())
    }

    async fn launch(&self, dir: &str, words: Vec<String>) -> Result<bool, Failure> {
        self.process.out.send().await?;
        self.process.machine.breathe().await;
        let mut context = self.process.context.clone();
        context.cwd = context.absolute(dir).into();
        Ok(context.launch(words).await == 0)
    }
}
