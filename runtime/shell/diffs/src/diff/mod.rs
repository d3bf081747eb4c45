//! `diff`: pairs up files and directories, and says how each pair differs.

mod formats;
mod printer;
mod settings;
mod side_by_side;

use std::collections::BTreeMap;

use deskhand_shell_formats::{escapes, time};
use deskhand_shell_kit::{Failure, FileError, FileErrorKind, FileOp, Outcome, Process, system::FileReply};
use futures::future::join;
use futures::{FutureExt, StreamExt, stream};

use crate::{edits, put, quoting};
use printer::Printer;
use settings::{Layout, Settings};

const USAGE: &str = "[OPTION]... FILE1 FILE2";
const READ_AHEAD: usize = 32;
/// A NUL this near the start makes a file binary.
const PROBED_BYTES: usize = 4096;
const TROUBLE: i32 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Absent,
    File,
    Directory,
}

#[derive(Clone)]
struct Side {
    path: String,
    kind: Kind,
}

struct Diff<'a> {
    process: &'a Process,
    settings: Settings,
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, settings::OPTIONS).await?;
    let diff = Diff { process, settings: Settings::new(process, options).await? };
    let options = &diff.settings.options;
    let operands = options.operands.iter().map(String::as_str);
    let pairs: Vec<[&str; 2]> = match (options.value("from-file"), options.value("to-file"), &options.operands[..]) {
        (Some(_), Some(_), _) => return Err("--from-file and --to-file both specified".into()),
        (Some(from), None, _) => operands.map(|to| [from, to]).collect(),
        (None, Some(to), _) => operands.map(|from| [from, to]).collect(),
        (None, None, [from, to]) => vec![[from, to]],
        (None, None, [_, _, extra, ..]) => return Err(format!("extra operand '{extra}'").into()),
        _ => return Err(format!("missing operand after '{}'", process.args.last().map_or("diff", |last| last)).into()),
    };
    let mut status = 0;
    for pair in pairs {
        status = status.max(diff.operands(pair).await?);
    }
    Ok(status)
}

fn joined(directory: &str, name: &str) -> String {
    format!("{}/{name}", directory.trim_end_matches('/'))
}

impl Diff<'_> {
    async fn trouble(&self, path: &str, error: FileError) -> Outcome {
        self.process.warn(&format!("{path}: {error}")).await;
        Ok(TROUBLE)
    }

    async fn say(&self, line: String, status: i32) -> Outcome {
        self.process.out.print(&(line + "\n")).await.map(|()| status)
    }

    fn may_be_absent(&self, side: usize) -> bool {
        self.settings.options.has("N") || (side == 0 && self.settings.options.has("P"))
    }

    async fn kind(&self, path: &str) -> Result<Kind, FileError> {
        Ok(if path != "-" && self.process.stat(path).await?.is_dir { Kind::Directory } else { Kind::File })
    }

    async fn operands(&self, paths: [&str; 2]) -> Outcome {
        let kinds = [self.kind(paths[0]).await, self.kind(paths[1]).await];
        let mut sides = paths.map(|path| Side { path: path.into(), kind: Kind::Absent });
        let mut status = 0;
        for (side, kind) in kinds.iter().enumerate() {
            match kind {
                Ok(kind) => sides[side].kind = *kind,
                Err(error)
                    if error.kind == FileErrorKind::NotFound && self.may_be_absent(side) && kinds[1 - side].is_ok() => {
                }
                Err(error) => status = self.trouble(paths[side], error.clone()).await?,
            }
        }
        match sides.iter().position(|side| side.kind == Kind::Directory) {
            _ if status != 0 => return Ok(status),
            Some(side) if paths[1 - side] == "-" => return Err("cannot compare '-' to a directory".into()),
            Some(side) if sides[1 - side].kind == Kind::File => {
                let name = paths[1 - side].rsplit('/').next().unwrap_or_default();
                sides[side] = Side { path: joined(paths[side], name), kind: Kind::File };
            }
            Some(_) => return self.directories(&sides, true).await,
            None => {}
        }
        self.files(&sides, [None, None], false).await
    }

    async fn directories(&self, sides: &[Side; 2], is_top: bool) -> Outcome {
        let options = &self.settings.options;
        let folds =
            options.last_of(&["ignore-file-name-case", "no-ignore-file-name-case"]) == Some("ignore-file-name-case");
        let first = options.value("S").filter(|_| is_top).unwrap_or_default();
        let list = async |side: &Side| match side.kind {
            Kind::Absent => Ok(Vec::new()),
            _ => self.process.names(&side.path).await,
        };
        let listed = join(list(&sides[0]), list(&sides[1])).await;
        let mut entries: BTreeMap<String, [Side; 2]> = BTreeMap::new();
        for (side, names) in [listed.0, listed.1].into_iter().enumerate() {
            let names = match names {
                Ok(names) => names,
                Err(error) => return self.trouble(&sides[side].path, error).await,
            };
            for (name, is_dir) in names {
                if name.as_str() >= first && !self.settings.excluded.iter().any(|pattern| pattern.is_match(&name)) {
                    let absent = |parent: &Side| Side { path: joined(&parent.path, &name), kind: Kind::Absent };
                    let key = if folds { name.to_ascii_lowercase() } else { name.clone() };
                    let kind = if is_dir { Kind::Directory } else { Kind::File };
                    entries.entry(key).or_insert_with(|| sides.each_ref().map(absent))[side] =
                        Side { kind, ..absent(&sides[side]) };
                }
            }
        }
        let read_ahead = async |pair: [Side; 2]| {
            let is_compared = pair.iter().all(|side| side.kind == Kind::File) || options.has("N");
            let small = async |side: &Side| {
                let read = FileOp::ReadSmall(self.process.absolute(&side.path));
                if !is_compared || side.kind != Kind::File {
                    return None;
                }
                if let Ok(FileReply::Bytes(bytes)) = self.process.machine.file(read).await { Some(bytes) } else { None }
            };
            let contents = join(small(&pair[0]), small(&pair[1])).await;
            (pair, [contents.0, contents.1])
        };
        let mut pairs = stream::iter(entries.into_values()).map(read_ahead).buffered(READ_AHEAD);
        let mut status = 0;
        while let Some((pair, contents)) = pairs.next().await {
            status = status.max(self.entry(sides, &pair, contents).await?);
        }
        Ok(status)
    }

    async fn entry(&self, parents: &[Side; 2], pair: &[Side; 2], contents: [Option<Vec<u8>>; 2]) -> Outcome {
        let [old, new] = pair;
        if let Some(side) = (0..2).find(|side| pair[*side].kind == Kind::Absent && !self.may_be_absent(*side)) {
            let name = pair[side].path.rsplit('/').next().unwrap_or_default();
            return self.say(format!("Only in {}: {name}", parents[1 - side].path), 1).await;
        }
        if pair.iter().all(|side| side.kind != Kind::Directory) {
            self.files(pair, contents, true).await
        } else if pair.iter().any(|side| side.kind == Kind::File) {
            let describe = async |side: &Side| match self.process.stat(&side.path).await {
                Ok(stat) if stat.is_dir => "directory",
                Ok(stat) if stat.size == 0 => "regular empty file",
                _ => "regular file",
            };
            let (left, right) = (describe(old).await, describe(new).await);
            self.say(format!("File {} is a {left} while file {} is a {right}", old.path, new.path), 1).await
        } else if self.settings.options.has("r") {
            self.directories(pair, false).boxed_local().await
        } else {
            self.say(format!("Common subdirectories: {} and {}", old.path, new.path), 0).await
        }
    }

    async fn files(&self, sides: &[Side; 2], contents: [Option<Vec<u8>>; 2], is_nested: bool) -> Outcome {
        let (settings, options) = (&self.settings, &self.settings.options);
        let mut texts = [Vec::new(), Vec::new()];
        for (at, (side, known)) in sides.iter().zip(contents).enumerate() {
            texts[at] = match known {
                Some(bytes) => bytes,
                None if side.kind == Kind::Absent => Vec::new(),
                None if at == 1 && side.path == sides[0].path => texts[0].clone(),
                None => match self.process.input(&side.path).await {
                    Ok(reader) => reader.all().await?,
                    Err(error) => return self.trouble(&side.path, error).await,
                },
            };
        }
        let labels: Vec<&str> = options.values("L").collect();
        let names = [0, 1].map(|side| labels.get(side).copied().unwrap_or(&sides[side].path));
        let is_binary = !options.has("a") && texts.iter().any(|text| text[..text.len().min(PROBED_BYTES)].contains(&0));
        if options.has("strip-trailing-cr") && !is_binary {
            texts = texts.map(|text| strip_returns(&text));
        }
        let mut differs = texts[0] != texts[1];
        let is_settled = is_binary || (options.has("q") && !settings.is_lenient());
        if !is_settled && (differs || settings.prints_everything()) {
            let lacks_end = texts.each_ref().map(|text| text.last().is_some_and(|last| *last != b'\n'));
            let is_ed = matches!(settings.layout, Layout::Ed);
            for side in (0..2).filter(|side| is_ed && lacks_end[*side]) {
                texts[side].push(b'\n');
            }
            let lines = texts.each_ref().map(|text| edits::lines(text));
            let mut printer = Printer::new(settings, [&lines[0], &lines[1]]);
            differs = printer.differs();
            if !options.has("q") && (differs || settings.prints_everything()) {
                if is_nested {
                    let names = names.map(header_name);
                    put!(printer.out, "diff{} {} {}\n", self.switches(), names[0], names[1]);
                }
                if matches!(settings.layout, Layout::Unified | Layout::Context) {
                    printer.header([
                        self.title(&sides[0], labels.first()).await?,
                        self.title(&sides[1], labels.get(1)).await?,
                    ]);
                }
                self.process.out.write(&printer.finish()).await?;
                if is_ed && lacks_end.contains(&true) {
                    for side in (0..2).filter(|side| lacks_end[*side]) {
                        self.process.warn(&format!("{}: No newline at end of file\n", names[side])).await;
                    }
                    return Ok(TROUBLE);
                }
            }
        }
        let [old, new] = names;
        match differs {
            true if options.has("q") => self.say(format!("Files {old} and {new} differ"), 1).await,
            true if is_binary => self.say(format!("Binary files {old} and {new} differ"), 1).await,
            false if options.has("s") => self.say(format!("Files {old} and {new} are identical"), 0).await,
            _ => Ok(differs.into()),
        }
    }

    async fn title(&self, side: &Side, label: Option<&&str>) -> Result<String, Failure> {
        let ms = match label {
            Some(label) => return Ok(label.to_string()),
            None if side.kind == Kind::Absent => 0,
            None if side.path == "-" => self.process.machine.host.now_ms(),
            None => self.process.stat(&side.path).await.map_err(Failure::about(&side.path))?.modified_ms,
        };
        Ok(format!(
            "{}\t{}",
            header_name(&side.path),
            time::strftime("%F %T.%N %z", &time::at_ms(ms, &time::zone(self.process)))
        ))
    }

    /// The options as they were typed, which head each pair of files in a directory.
    fn switches(&self) -> String {
        let mut args: Vec<&String> = self.process.args.iter().collect();
        for operand in self.settings.options.operands.iter().rev() {
            if let Some(at) = args.iter().rposition(|arg| *arg == operand) {
                args.remove(at);
            }
        }
        let quoted = |arg: &str| {
            if arg.contains('=') { escapes::single_quoted(arg) } else { escapes::quoted_if_needed(arg).into() }
        };
        args.into_iter().map(|arg| format!(" {}", quoted(arg))).collect()
    }
}

fn header_name(name: &str) -> String {
    quoting::quote(name, name.contains(' '), false)
}

fn strip_returns(text: &[u8]) -> Vec<u8> {
    let mut stripped = Vec::with_capacity(text.len());
    let mut start = 0;
    for at in memchr::memmem::find_iter(text, b"\r\n") {
        stripped.extend_from_slice(&text[std::mem::replace(&mut start, at + 1)..at]);
    }
    stripped.extend_from_slice(&text[start..]);
    stripped
}
