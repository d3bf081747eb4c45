//! `zip`.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Write};

use deskhand_shell_formats::time::{self, TimeZone};
use deskhand_shell_kit::system::absolute;
use deskhand_shell_kit::walk::{Detail, Step, walk};
use deskhand_shell_kit::{
    Failure, FileErrorKind, FileOp, MAX_HELD_BYTES, Options, Outcome, Process, Reader, Stat, text,
};
use deskhand_shell_patterns::Wildcard;
use futures::{StreamExt, stream};
use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipFileBuilder};
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use crate::unpack::{base_name, confined, damaged};
use crate::unzip::{Item, catalogue};

const USAGE: &str = "ARCHIVE FILE... [-x PATTERN...] [-i PATTERN...]\nIt cannot encrypt or split an archive.";
const SPEC: &str = "r|recurse-paths j|junk-paths q|quiet v|verbose u|update f|freshen d|delete m|move g|grow \
                    D|no-dir-entries X|no-extra y|symlinks T|test @|names-stdin filesync show-files #";
const NOT_ZIP: i32 = 3;
const NOTHING_TO_DO: i32 = 12;
const NOT_READ: i32 = 18;

struct Source {
    path: String,
    name: String,
    stat: Stat,
}

struct Job<'a> {
    process: &'a Process,
    options: Options,
    excluded: Vec<Wildcard>,
    included: Vec<Wildcard>,
    archive: String,
}

pub async fn run(process: &Process) -> Outcome {
    let job = Job::read(process).await?;
    let Job { options, archive, .. } = &job;
    let old_bytes = match process.read(archive).await {
        Ok(bytes) if archive != "-" && !bytes.is_empty() => bytes,
        Err(error) if error.kind != FileErrorKind::NotFound => return Err(Failure::about(archive)(error)),
        _ => ZipWriter::new(Cursor::new(Vec::new())).finish().map_err(damaged)?.into_inner(),
    };
    let Ok(mut old) = ZipArchive::new(Cursor::new(&old_bytes[..])) else {
        return job.quit(&format!("Zip file structure invalid ({archive})"), NOT_ZIP).await;
    };
    let (items, zone) = (catalogue(&mut old, None)?, time::zone(process));
    if options.has("show-files") || (options.has("T") && options.operands.len() == 1 && !options.has("@")) {
        return job.inspect(&items).await;
    }
    let mut sources = if options.has("d") { Vec::new() } else { job.gather(&items).await? };
    let named: HashSet<_> = sources.iter().map(|source| source.name.clone()).collect();
    let by_name: HashMap<_, _> = items.iter().map(|item| (&item.name, item)).collect();
    sources.retain(|source| match by_name.get(&source.name) {
        None => !options.has("f"),
        Some(item) => {
            options.last_of(&["u", "f"]).is_none() || item.modified_ms(&zone) / 2000 < source.stat.modified_ms / 2000
        }
    });
    let doomed: Vec<_> =
        options.operands[1..].iter().filter(|_| options.has("d")).map(|text| (text, Wildcard::new(text))).collect();
    let is_doomed = |item: &Item| {
        doomed.iter().any(|(text, pattern)| **text == item.name || pattern.is_match(&item.name))
            || (options.has("filesync") && !named.is_empty() && !named.contains(&item.name))
    };
    if sources.is_empty() && !items.iter().any(is_doomed) {
        return if named.is_empty() {
            job.quit(&format!("Nothing to do! ({archive})"), NOTHING_TO_DO).await
        } else {
            Ok(NOTHING_TO_DO)
        };
    }

    // Old members keep their places, and new ones follow.
    sources.sort_by_key(|source| by_name.get(&source.name).map_or(usize::MAX, |item| item.index));
    let files: Vec<_> = sources.iter().filter(|source| !source.stat.is_dir).map(|source| source.path.clone()).collect();
    let (mut contents, mut sources) = (process.open_each(stream::iter(files)), sources.iter().peekable());
    let (mut writer, mut stored, mut status) = (ZipWriter::new(Cursor::new(Vec::new())), Vec::new(), 0);
    for item in items.iter().map(Some).chain(std::iter::repeat_n(None, sources.len())) {
        if let Some(source) = sources.next_if(|source| item.is_none_or(|item| item.name == source.name)) {
            let opened = if source.stat.is_dir { None } else { contents.next().await };
            match opened.map(|(_, opened)| opened).transpose() {
                Ok(stream) => {
                    let bytes = if let Some(stream) = stream { Reader::new(stream).all().await? } else { Vec::new() };
                    let how = add(&mut writer, source, &bytes, options.number("#")?, &zone)
                        .map_err(|error| error.to_string())?;
                    job.say(&format!(
                        "{}: {} ({how})",
                        if item.is_some() { "updating" } else { "  adding" },
                        source.name
                    ))
                    .await?;
                    if writer.get_ref().is_some_and(|written| written.get_ref().len() > MAX_HELD_BYTES) {
                        return Err(Failure::too_large("the archive"));
                    }
                    stored.push(source);
                    continue;
                }
                Err(error) => {
                    process.warn(&format!("could not read {}: {error}", source.path)).await;
                    status = NOT_READ;
                }
            }
        }
        match item {
            Some(item) if is_doomed(item) => job.say(&format!("deleting: {}", item.name)).await?,
            Some(item) => old
                .by_index_raw(item.index)
                .and_then(|file| writer.raw_copy_file_rename(file, &item.name))
                .map_err(damaged)?,
            None => {}
        }
    }
    let finished = writer.set_raw_comment(old.comment().into()).and_then(|()| writer.finish());
    job.deliver(finished.map_err(|error| error.to_string())?.into_inner(), &stored)
        .await
        .map(|tested| tested.max(status))
}

/// Stores a member that compression would not shrink. Gives what was done, in Info-ZIP's words.
fn add(
    writer: &mut ZipWriter<Cursor<Vec<u8>>>,
    source: &Source,
    bytes: &[u8],
    level: Option<i64>,
    zone: &TimeZone,
) -> ZipResult<String> {
    let when = time::at_ms(source.stat.modified_ms.next_multiple_of(1000), zone);
    let [month, day, hour, minute, second] =
        [when.month(), when.day(), when.hour(), when.minute(), when.second()].map(|part| part as u8);
    let when = DateTime::from_date_and_time(when.year() as u16, month, day, hour, minute, second).unwrap_or_default();
    let options =
        SimpleFileOptions::DEFAULT.system(System::Unix).last_modified_time(when).unix_permissions(source.stat.mode);
    if level != Some(0) && !bytes.is_empty() {
        let mut packer = ZipFileBuilder::new(
            &source.name,
            options.compression_method(CompressionMethod::Deflated).compression_level(level),
        )?;
        packer.write_all(bytes)?;
        let (packed, size) = (packer.finish()?, bytes.len() as u64);
        if let Some(saved @ 1..) = size.checked_sub(packed.compressed_size()) {
            return writer
                .add_prepared_file(packed)
                .map(|()| format!("deflated {}%", (200 * saved / size).div_ceil(2)));
        }
    }
    let options = options.compression_method(CompressionMethod::Stored);
    if source.stat.is_dir {
        writer.add_directory(&source.name, options)?;
    } else {
        writer.start_file(&source.name, options)?;
        writer.write_all(bytes)?;
    }
    Ok("stored 0%".into())
}

impl<'a> Job<'a> {
    /// `-x` and `-i` take all the words up to the next option.
    async fn read(process: &'a Process) -> Result<Self, Failure> {
        let (mut args, mut lists, mut list) = (Vec::new(), [Vec::new(), Vec::new()], None);
        for arg in &process.args {
            let mut pattern = None;
            match arg.split_once('=').map_or((arg.as_str(), None), |(name, value)| (name, Some(value))) {
                ("-x" | "--exclude", value) => (list, pattern) = (Some(0), value),
                ("-i" | "--include", value) => (list, pattern) = (Some(1), value),
                _ if arg.starts_with("-x") => (list, pattern) = (Some(0), Some(&arg[2..])),
                _ if list.is_some() && !arg.starts_with('-') => pattern = Some(arg),
                ("-sf", _) => args.push("--show-files".into()),
                _ => {
                    let is_sync = arg.starts_with('-') && arg.contains("FS");
                    args.extend(is_sync.then(|| "--filesync".into()));
                    args.extend((arg != "-FS").then(|| if is_sync { arg.replace("FS", "") } else { arg.clone() }));
                    list = None;
                }
            }
            if let Some((at, pattern)) = list.zip(pattern) {
                lists[at].push(Wildcard::new(pattern.trim_start_matches("./")));
                list = list.filter(|_| pattern == arg);
            }
        }
        let parser = Process { name: process.name, args, out: process.out.clone(), context: process.context.clone() };
        let (options, [excluded, included]) = (parser.options(USAGE, SPEC).await?, lists);
        let mut archive = options.operands.first().ok_or("missing archive")?.clone();
        if archive != "-" && !base_name(&archive).contains('.') && process.device(&archive).is_none() {
            archive += ".zip";
        }
        Ok(Self { process, options, excluded, included, archive })
    }

    async fn say(&self, line: &str) -> Result<(), Failure> {
        if self.options.has("q") {
            return Ok(());
        } else if self.archive == "-" {
            self.process.print_error(&format!("{line}\n")).await;
            return Ok(());
        }
        self.process.out.print(&format!("{line}\n")).await
    }

    async fn quit(&self, message: &str, status: i32) -> Outcome {
        self.process.out.print(&format!("\nzip error: {message}\n")).await.map(|()| status)
    }

    async fn test(&self) -> Outcome {
        self.process.out.send().await?;
        let status =
            self.process.context.clone().launch(["unzip", "-tqq", &self.archive].map(String::from).to_vec()).await;
        self.say(&format!("test of {} {}", self.archive, if status == 0 { "OK" } else { "FAILED" })).await?;
        Ok(if status == 0 { 0 } else { 8 })
    }

    async fn inspect(&self, items: &[Item]) -> Outcome {
        if !self.options.has("show-files") {
            return self.test().await;
        }
        let names: String = items.iter().map(|item| format!("  {}\n", item.name)).collect();
        let bytes = items.iter().map(|item| item.size).fold(0, u64::saturating_add);
        self.process
            .out
            .print(&format!("Archive contains:\n{names}Total {} entries ({bytes} bytes)\n", items.len()))
            .await
            .map(|()| 0)
    }

    async fn deliver(&self, bytes: Vec<u8>, stored: &[&Source]) -> Outcome {
        let Self { process, archive, options, .. } = self;
        if archive == "-" {
            process.out.write(&bytes).await?;
            process.out.finish().await?;
        } else {
            process.write(archive, bytes).await.map_err(Failure::about(archive))?;
        }
        let status = if options.has("T") && archive != "-" { self.test().await? } else { 0 };
        for source in stored.iter().rev().filter(|_| options.has("m") && status == 0) {
            match process.change(FileOp::Remove { path: process.absolute(&source.path), recursive: false }).await {
                Err(error) if !source.stat.is_dir => {
                    process.warn(&format!("error deleting {}: {error}", source.path)).await
                }
                _ => {}
            }
        }
        Ok(status)
    }

    async fn gather(&self, items: &[Item]) -> Result<Vec<Source>, Failure> {
        let Self { process, options, .. } = self;
        let mut roots = options.operands[1..].to_vec();
        if options.has("@") {
            roots.extend(text::decode(&process.stdin().all().await?).lines().map(String::from));
        } else if roots.is_empty() && options.last_of(&["u", "f"]).is_some() {
            roots.extend(items.iter().map(|item| confined(&item.name)));
        }
        let (mut sources, mut paths, itself) =
            (Vec::new(), HashMap::new(), process.absolute(&self.archive).to_lowercase());
        for root in roots {
            let steps = match root.as_str() {
                "-" => return Err("a member cannot come from stdin. Write it to a file first".into()),
                _ => walk(process, &root, Detail::Stats, |_| options.has("r")).await,
            };
            for step in steps.collect::<Vec<_>>().await {
                let found = match step {
                    Step::Found(found) => found,
                    Step::Left(_) => continue,
                    Step::Failed(path, _) => {
                        self.say(&format!("\tzip warning: name not matched: {path}")).await?;
                        continue;
                    }
                };
                let full = confined(&absolute("/", &found.path)) + if found.is_dir { "/" } else { "" };
                let fits = |pattern: &Wildcard| pattern.is_match(&full) || pattern.is_match(&found.path);
                let (name, whole) = (
                    if options.has("j") { base_name(&full) } else { &full }.to_string(),
                    process.absolute(&found.path),
                );
                if matches!(&*name, "" | "/")
                    || (found.is_dir && options.has("D"))
                    || whole.to_lowercase() == itself
                    || self.excluded.iter().any(fits)
                    || !(self.included.is_empty() || self.included.iter().any(fits))
                {
                    continue;
                }
                match paths.insert(name.clone(), whole.clone()) {
                    None => sources.push(Source { path: found.path, name, stat: found.stat.unwrap_or_default() }),
                    Some(other) if other == whole => {}
                    Some(other) => {
                        return Err(
                            format!("cannot repeat names in zip file: {other} and {whole} are both {name}").into()
                        );
                    }
                }
            }
        }
        Ok(sources)
    }
}
