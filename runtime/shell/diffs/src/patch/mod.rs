//! `patch`: finds the file that each patch is for, and stores the result, the backup and the rejects.

mod apply;
mod hunk;
mod parse;

use std::collections::HashSet;

use deskhand_shell_formats::escapes::quoted_if_needed;
use deskhand_shell_kit::{Context, Failure, FileError, FileErrorKind, FileOp, Options, Outcome, Process, text};

use crate::{edits, put};
use apply::Attempt;
use parse::{Format, Parser, Patch};

const USAGE: &str = "[OPTION]... [FILE [PATCH]]\n\
    It reads unified, context, normal and git diffs, but not ed scripts. Each question gets its default answer.";
const OPTIONS: &str = "p|strip= F|fuzz= l|ignore-whitespace c|context n|normal u|unified N|forward R|reverse i|input= \
    o|output= r|reject-file= reject-format= E|remove-empty-files b|backup backup-if-mismatch no-backup-if-mismatch \
    B|prefix= z|suffix= t|batch f|force s|quiet|silent verbose dry-run d|directory= binary g|get=";
const RULE: &str = "--------------------------\n";

struct Patcher<'a> {
    process: &'a Process,
    /// In the directory of `-d`.
    files: Context,
    options: &'a Options,
    strip: Option<usize>,
    max_fuzz: usize,
    /// The backups, rejects and output of this run, which a later patch must not replace.
    made: HashSet<String>,
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, OPTIONS).await?;
    let mut files = process.context.clone();
    if let Some(extra) = options.operands.get(2) {
        return Err(format!("{extra}: extra operand").into());
    } else if let Some(directory) = options.value("d") {
        files.names(directory).await.map_err(fatal("change to directory", directory))?;
        files.cwd = files.absolute(directory).into();
    }
    let mut input = match options.operands.get(1).map(String::as_str).or(options.value("i")) {
        None | Some("-") => process.stdin().all().await?,
        Some(path) => files.read(path).await.map_err(fatal("open patch file", path))?,
    };
    if input.last().is_some_and(|last| *last != b'\n') {
        input.push(b'\n');
    }
    let (strip, max_fuzz) = (options.number("p")?, options.number("F")?.unwrap_or(2));
    let mut patcher = Patcher { process, files, options: &options, strip, max_fuzz, made: HashSet::new() };
    let lines = edits::lines(&input);
    let (mut parser, mut status) = (Parser::new(&lines), None);
    while let Some(patch) = parser.next_patch() {
        status = status.max(Some(patcher.patch(patch).await?));
    }
    status.or(input.is_empty().then_some(0)).ok_or("**** Only garbage was found in the patch input.".into())
}

fn fatal(action: &str, path: &str) -> impl Fn(FileError) -> Failure {
    move |error| format!("**** Can't {action} {} : {error}", quoted_if_needed(path)).into()
}

impl Patcher<'_> {
    async fn say(&self, message: &str) -> Result<(), Failure> {
        if self.options.value("o") != Some("-") {
            return self.process.out.print(message).await;
        }
        self.process.print_error(message).await;
        Ok(())
    }

    async fn tell(&self, message: &str) -> Result<(), Failure> {
        if self.options.has("s") { Ok(()) } else { self.say(message).await }
    }

    fn stripped(&self, name: &str) -> Option<String> {
        let mut rest = name;
        for _ in 0..self.strip.unwrap_or(usize::MAX) {
            match rest.split_once('/') {
                Some((_, after)) => rest = after.trim_start_matches('/'),
                None if self.strip.is_none() => break,
                None => return None,
            }
        }
        (!rest.is_empty()).then(|| rest.into())
    }

    /// The file to read and the file to write.
    async fn choose(&self, patch: &Patch<'_>) -> Result<Option<(String, String)>, Failure> {
        let from = usize::from(self.options.has("R"));
        if let Some(name) = self.options.operands.first() {
            return Ok(Some((name.clone(), name.clone())));
        }
        let mut names =
            [&patch.sides[0].name, &patch.sides[1].name, &patch.index_name].map(|name| self.stripped(name.as_ref()?));
        let (mut existing, mut refused) = (Vec::new(), None);
        for slot in &mut names {
            let is_outside = |name: &mut String| name.starts_with('/') || name.split('/').any(|part| part == "..");
            if let Some(name) = slot.take_if(is_outside).filter(|name| refused.as_ref() != Some(name)) {
                self.say(&format!("Ignoring potentially dangerous file name {}\n", quoted_if_needed(&name))).await?;
                refused = Some(name);
            } else if let Some(name) = slot
                && self.files.stat(name).await.is_ok()
            {
                existing.push(name.clone());
            }
        }
        if patch.is_rename || patch.is_copy {
            return Ok(names[from].clone().filter(|name| existing.contains(name)).zip(names[1 - from].clone()));
        }
        let is_empty = |side: usize| {
            patch.hunks.first().is_some_and(|hunk| hunk.starts[side] == 0 && hunk.side(side).next().is_none())
        };
        if existing.is_empty() && (is_empty(from) || patch.sides.iter().any(|side| side.is_absent)) {
            existing.extend(names.into_iter().flatten());
        }
        let best = existing.into_iter().min_by_key(|name| (name.matches('/').count(), name.len()));
        Ok(best.map(|name| (name.clone(), name)))
    }

    async fn report_missing(&self, patch: &Patch<'_>) -> Outcome {
        if patch.format != Format::Normal {
            let hint = if self.strip.is_some() { "used the wrong" } else { "should have used the" };
            let line = patch.first_line;
            self.tell(&format!(
                "can't find file to patch at input line {line}\nPerhaps you {hint} -p or --strip option?\n"
            ))
            .await?;
        } else {
            self.tell(&format!("can't find file to patch at input line {}\n", patch.first_line)).await?;
        }
        if !patch.preamble.is_empty() {
            let quoted: String = patch.preamble.iter().map(|line| format!("|{}", text::decode(line))).collect();
            self.say(&format!("The text leading up to this was:\n{RULE}{quoted}{RULE}")).await?;
        }
        if self.options.has("f") || self.options.has("t") {
            self.say("No file to patch.  Skipping patch.\n").await?;
        } else {
            self.say("File to patch: \nSkip this patch? [y] \n").await?;
            self.tell("Skipping patch.\n").await?;
        }
        if !patch.hunks.is_empty() {
            self.say(&format!("{} ignored\n", share(patch.hunks.len(), patch))).await?;
        }
        Ok(1)
    }

    async fn patch(&mut self, patch: Patch<'_>) -> Outcome {
        let options = self.options;
        let strips_returns = patch.has_returns && !options.has("binary");
        let bodies = patch.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|_| strips_returns);
        let plain: Vec<Vec<u8>> = bodies
            .map(|(_, line)| line.strip_suffix(b"\r\n").map_or(line.to_vec(), |line| [line, b"\n"].concat()))
            .collect();
        let mut patch = patch;
        patch.hunks.iter_mut().flat_map(|hunk| &mut hunk.lines).zip(&plain).for_each(|(line, plain)| line.1 = plain);
        if strips_returns {
            self.tell("(Stripping trailing CRs from patch; use --binary to disable.)\n").await?;
        }
        let Some((source, target)) = self.choose(&patch).await? else { return self.report_missing(&patch).await };
        let shown = quoted_if_needed(&source);
        if patch.is_binary {
            return self.say(&format!("File {shown}: git binary diffs are not supported.\n")).await.map(|()| 1);
        }
        let old = match self.files.read(&source).await {
            Err(error) if error.kind == FileErrorKind::NotFound => None,
            read => Some(read.map_err(fatal("open file", &source))?),
        };

        let mut attempt = Attempt::new(options);
        let from = usize::from(attempt.is_reversed);
        let doubt = match &old {
            Some(old) if patch.sides[from].is_absent && !old.is_empty() => Some(("create", "already exists")),
            None if patch.sides[1 - from].is_absent => Some(("delete", "does not exist")),
            _ => None,
        };
        if let Some((verb, state)) = doubt {
            let when = if attempt.is_reversed { ", when reversed," } else { "" };
            attempt.doubt(options, &format!("The next patch{when} would {verb} the file {shown},\nwhich {state}!"));
            self.say(&std::mem::take(&mut attempt.report)).await?;
        }
        let output = options.value("o").unwrap_or(&target);
        let is_started = !attempt.is_skipped;
        if is_started {
            let verb = if options.has("dry-run") { "checking" } else { "patching" };
            let how = if patch.is_rename {
                "renamed"
            } else if patch.is_copy {
                "copied"
            } else {
                "read"
            };
            let origin = if output == source { String::new() } else { format!(" ({how} from {source})") };
            self.tell(&format!("{verb} file {}{origin}\n", quoted_if_needed(output))).await?;
        }
        attempt.apply(options, self.max_fuzz, &patch, old.as_deref().unwrap_or_default());
        self.say(&attempt.report).await?;
        if let Some(fault) = &patch.fault {
            return Err(format!("**** {fault}").into());
        }

        let mut status = i32::from(attempt.failed > 0 || attempt.is_skipped);
        if !attempt.is_skipped {
            status |= self.store(&patch, &mut attempt, (&source, output), old).await?;
        }
        if attempt.failed > 0 {
            let mut summary =
                format!("{} {}", share(attempt.failed, &patch), if attempt.is_skipped { "ignored" } else { "FAILED" });
            let path = options.value("r").map_or(format!("{output}.rej"), String::from);
            if is_started && path != "-" && !options.has("dry-run") {
                summary += &format!(" -- saving rejects to file {}", quoted_if_needed(&path));
                self.add_to(&path, [self.reject_header(&patch, &attempt), attempt.rejects].concat()).await?;
            }
            self.say(&(summary + "\n")).await?;
        }
        Ok(status)
    }

    fn reject_header(&self, patch: &Patch, attempt: &Attempt) -> Vec<u8> {
        let marks = if attempt.rejects.starts_with(b"@") { ["---", "+++"] } else { ["***", "---"] };
        let mut header = Vec::new();
        for (at, mark) in marks.into_iter().enumerate() {
            let side = &patch.sides[at ^ usize::from(attempt.is_reversed)];
            let name = side.name.as_ref().and_then(|name| self.stripped(name));
            put!(header, "{mark} {}{}\n", name.as_deref().unwrap_or("/dev/null"), side.stamp);
        }
        header
    }

    async fn store(
        &mut self,
        patch: &Patch<'_>,
        attempt: &mut Attempt,
        (source, target): (&str, &str),
        old: Option<Vec<u8>>,
    ) -> Outcome {
        let (options, result) = (self.options, &patch.sides[usize::from(!attempt.is_reversed)]);
        let text = std::mem::take(&mut attempt.text);
        let is_left_over = result.is_absent && !text.is_empty() && !options.has("o");
        if is_left_over {
            self.tell(&format!("Not deleting file {} as content differs from patch\n", quoted_if_needed(target)))
                .await?;
        }
        if options.has("dry-run") {
            return Ok(is_left_over.into());
        } else if options.has("o") {
            return if target == "-" { self.process.out.write(&text).await } else { self.add_to(target, text).await }
                .map(|()| 0);
        }
        let on_mismatch =
            options.last_of(&["backup-if-mismatch", "no-backup-if-mismatch"]) != Some("no-backup-if-mismatch");
        let suffix = options.value("z").unwrap_or(if options.has("B") { "" } else { ".orig" });
        let backup = format!("{}{source}{suffix}", options.value("B").unwrap_or_default());
        if self.made.insert(backup.clone()) && (options.has("b") || (on_mismatch && attempt.is_inexact)) {
            self.write(&backup, old.clone().unwrap_or_default()).await?;
        }
        if text.is_empty() && (result.is_absent || options.has("E")) {
            return if old.is_some() { self.remove(source).await.map(|()| 0) } else { Ok(0) };
        }
        if attempt.failed < patch.hunks.len() || patch.hunks.is_empty() || source != target {
            self.write(target, text).await?;
        }
        let inherited = if source == target { None } else { self.files.stat(source).await.ok().map(|stat| stat.mode) };
        if let Some(mode) = result.mode.map(|mode| mode & 0o777).filter(|mode| *mode != 0).or(inherited) {
            let change = FileOp::SetMode { path: self.files.absolute(target), mode };
            self.files.change(change).await.map_err(fatal("set the mode of", target))?;
        }
        if patch.is_rename && source != target {
            self.remove(source).await?;
        }
        Ok(is_left_over.into())
    }

    async fn write(&self, path: &str, bytes: Vec<u8>) -> Result<(), Failure> {
        if path.contains('/') && self.files.device(path).is_none() {
            let system = self.files.machine.system().await;
            system.make_parents(&self.files.absolute(path)).await.map_err(fatal("create the directory of", path))?;
        }
        self.files.write(path, bytes).await.map_err(fatal("write file", path))
    }

    async fn add_to(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), Failure> {
        if self.made.insert(path.into()) || self.files.device(path).is_some() {
            return self.write(path, bytes).await;
        }
        self.files.change(FileOp::Append(self.files.absolute(path), bytes)).await.map_err(fatal("write file", path))
    }

    /// Removes a file, and the directories in its name that this leaves empty.
    async fn remove(&self, mut path: &str) -> Result<(), Failure> {
        let remove = async |path: &str| {
            self.files.change(FileOp::Remove { path: self.files.absolute(path), recursive: false }).await
        };
        remove(path).await.map_err(fatal("remove file", path))?;
        while let Some((parent, _)) = path.rsplit_once('/')
            && self.files.absolute(parent).len() > self.files.cwd.len()
            && remove(parent).await.is_ok()
        {
            path = parent;
        }
        Ok(())
    }
}

fn share(count: usize, patch: &Patch) -> String {
    format!("{count} out of {} hunk{}", patch.hunks.len(), if patch.hunks.len() == 1 { "" } else { "s" })
}
