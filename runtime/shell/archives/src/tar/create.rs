//! Making an archive, and adding to one.

use std::collections::HashMap;

use deskhand_shell_formats::{mode, time};
use deskhand_shell_kit::walk::{Detail, Step, join, walk};
use deskhand_shell_kit::{Failure, FileErrorKind, FileOp, MAX_HELD_BYTES, Reader, Stat};
use futures::{StreamExt, stream};

use super::Job;
use super::member::{BLOCK, Lister, Member, Owner};
use crate::codecs::{Codec, Encoder};
use crate::unpack::damaged;

const RECORD: usize = 20 * BLOCK;
const LEVEL: u32 = 6;

struct Source {
    path: String,
    /// As the operand leads to it.
    shown: String,
    member: Member,
}

/// Gives whether some file failed.
pub async fn run(job: &Job<'_>) -> Result<bool, Failure> {
    let (Job { process, options, .. }, archive) = (job, job.archive());
    if job.operands.is_empty() && !options.has("T") && options.has("c") {
        return Err("Cowardly refusing to create an empty archive".into());
    } else if archive == "-" && process.out.stream().device().is_terminal() {
        return Err("Refusing to write archive contents to terminal (missing -f option?)".into());
    }
    let is_pax = match options.value("H") {
        None | Some("gnu" | "oldgnu") => options.has("posix"),
        Some("pax" | "posix" | "ustar") => true,
        Some(other) => return Err(format!("{other}: Invalid archive format").into()),
    };
    let mut encoder = Encoder::new(codec(job), LEVEL, None)?;
    let (old, old_times) = if options.has("c") { Default::default() } else { read_old(job).await? };
    encoder.write(&old)?;
    let (mut sources, mut has_failed) = gather(job).await?;
    let is_stale =
        |member: &Member| old_times.get(&member.name).is_none_or(|old| *old < member.stat.modified_ms / 1000);
    sources.retain(|source| !options.has("u") || is_stale(&source.member));

    let (mut lister, mut length, mut stored) = (Lister::new(job, archive == "-"), old.len() as u64, Vec::new());
    let files = sources.iter().filter(|source| !source.member.stat.is_dir).map(|source| process.absolute(&source.path));
    let mut contents = process.open_each(stream::iter(files.collect::<Vec<_>>()));
    for Source { path, shown, mut member } in sources {
        let opened = if member.stat.is_dir { None } else { contents.next().await };
        let bytes = match opened.map(|(_, opened)| opened).transpose() {
            Ok(None) => Vec::new(),
            Ok(Some(stream)) => Reader::new(stream).all().await?,
            Err(error) => {
                process.warn(&format!("{shown}: Cannot open: {error}")).await;
                has_failed = true;
                continue;
            }
        };
        member.stat.size = bytes.len() as u64;
        lister.show(&member, if options.has("show-transformed-names") { &member.name } else { &shown }).await?;
        let header = member.header(is_pax).map_err(|error| error.to_string())?;
        for part in [&header, &bytes, &[0; BLOCK][..bytes.len().next_multiple_of(BLOCK) - bytes.len()]] {
            encoder.write(part)?;
            length += part.len() as u64;
        }
        if archive == "-" {
            process.out.write(&std::mem::take(encoder.output())).await?;
        } else if encoder.output().len() > MAX_HELD_BYTES {
            return Err(Failure::too_large("the archive"));
        }
        stored.push(path);
    }
    let total = (length + 2 * BLOCK as u64).next_multiple_of(RECORD as u64);
    encoder.write(&vec![0; (total - length) as usize])?;
    let bytes = encoder.finish()?;
    if archive == "-" {
        process.out.write(&bytes).await?;
        process.out.finish().await?;
    } else {
        process.write(archive, bytes).await.map_err(|error| format!("{archive}: Cannot open: {error}"))?;
    }
    if options.has("totals") {
        process.print_error(&format!("Total bytes written: {total}\n")).await;
    }
    for path in stored.iter().rev().filter(|_| options.has("remove-files")) {
        if let Err(error) = process.change(FileOp::Remove { path: process.absolute(path), recursive: false }).await {
            process.warn(&format!("{path}: Cannot remove: {error}")).await;
            has_failed = true;
        }
    }
    Ok(has_failed && !options.has("ignore-failed-read"))
}

fn codec(job: &Job) -> Option<Codec> {
    let flags = ["z", "j", "J", "zstd"];
    let by_name =
        |codec: &Codec| job.options.has("a") && codec.endings().iter().any(|ending| job.archive().ends_with(ending));
    let by_flag = flags.iter().position(|flag| job.options.has(flag)).map(|at| Codec::ALL[at]);
    Codec::ALL.into_iter().find(by_name).or(by_flag)
}

/// The archive without its ending, and the time in seconds of each member.
async fn read_old(job: &Job<'_>) -> Result<(Vec<u8>, HashMap<String, u64>), Failure> {
    let mut bytes = match job.process.read(job.archive()).await {
        _ if job.archive() == "-" => return Err("Options '-ru' are incompatible with '-f -'".into()),
        Err(error) if error.kind == FileErrorKind::NotFound => Vec::new(),
        read => read.map_err(Failure::about(job.archive()))?,
    };
    if Codec::of_content(&bytes).or(codec(job)).is_some() {
        return Err("Cannot update compressed archives".into());
    }
    let (mut times, mut end) = (HashMap::new(), 0);
    for entry in tar::Archive::new(&bytes[..]).entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        let stored = if entry.header().entry_type().is_gnu_sparse() {
            entry.header().entry_size().map_err(damaged)?
        } else {
            entry.size()
        };
        end = entry.raw_file_position().saturating_add(stored).min(bytes.len() as u64) as usize;
        let member = Member::read(&mut entry).map_err(damaged)?;
        times.insert(member.name, member.stat.modified_ms / 1000);
    }
    bytes.resize(end.next_multiple_of(BLOCK), 0);
    Ok((bytes, times))
}

/// `NAME`, `ID` or `NAME:ID`.
fn owner(job: &Job, option: &str) -> Owner {
    let given = job.options.value(option).unwrap_or("user");
    let (name, id) = match given.split_once(':').unwrap_or((given, given)) {
        ("0" | "root", "0" | "root") => ("root", 0),
        (name, id) => (if name.parse::<u32>().is_ok() { "" } else { name }, id.parse().unwrap_or(1000)),
    };
    Owner { name: if job.options.has("numeric-owner") { String::new() } else { name.into() }, id }
}

/// A date, or the time of a file that starts with `.` or `/`.
async fn chosen_time(job: &Job<'_>, option: &str) -> Result<Option<u64>, Failure> {
    Ok(Some(match job.options.value(option) {
        None => return Ok(None),
        Some(path) if path.starts_with(['.', '/']) => {
            job.process.stat(path).await.map_err(Failure::about(path))?.modified_ms
        }
        Some(date) => {
            time::to_ms(&time::parse_date(date, &time::now(job.process)).ok_or(format!("invalid date '{date}'"))?)
        }
    }))
}

/// All that is to be stored, in order of name, and whether something was missing.
async fn gather(job: &Job<'_>) -> Result<(Vec<Source>, bool), Failure> {
    let Job { process, options, .. } = job;
    let (mtime, oldest) = (chosen_time(job, "mtime").await?, chosen_time(job, "N").await?);
    let (owners, itself) = ([owner(job, "owner"), owner(job, "group")], process.absolute(job.archive()));
    let recurses = options.last_of(&["recursion", "no-recursion"]) != Some("no-recursion");
    let (mut sources, mut has_failed, mut removed_prefix) = (Vec::new(), false, "");
    for (dir, operand) in &job.operands {
        let root = if operand.starts_with('/') || operand.is_empty() { operand.clone() } else { join(dir, operand) };
        let shown = |path: &str| path[root.len() - operand.len()..].to_string();
        let climbed = operand.match_indices("..").filter(|(at, _)| {
            (*at == 0 || operand[..*at].ends_with('/')) && matches!(operand.as_bytes().get(at + 2), None | Some(b'/'))
        });
        let kept = operand[climbed.last().map_or(0, |(at, _)| at + 2)..].trim_start_matches('/');
        let prefix = if options.has("P") { "" } else { &operand[..operand.len() - kept.len()] };
        if !prefix.is_empty() && std::mem::replace(&mut removed_prefix, prefix) != prefix {
            process.warn(&format!("Removing leading `{prefix}' from member names")).await;
        }
        let mut steps =
            walk(process, &root, Detail::Stats, |dir| recurses && !job.exclusions.has(&shown(&dir.path))).await;
        while let Some(step) = steps.next().await {
            let (path, mut stat): (_, Stat) = match step {
                Step::Found(found) if !job.exclusions.has(&shown(&found.path)) => {
                    (found.path, found.stat.unwrap_or_default())
                }
                Step::Failed(path, error) => {
                    process.warn(&format!("{}: Cannot stat: {error}", shown(&path))).await;
                    has_failed = true;
                    continue;
                }
                _ => continue,
            };
            if process.absolute(&path).to_lowercase() == itself.to_lowercase() {
                process.warn(&format!("{}: file is the archive; not dumped", shown(&path))).await;
                continue;
            } else if !stat.is_dir && oldest.is_some_and(|oldest| stat.modified_ms < oldest) {
                continue;
            }
            stat.modified_ms =
                mtime.filter(|ms| !options.has("clamp-mtime") || *ms < stat.modified_ms).unwrap_or(stat.modified_ms);
            if let Some(change) = options.value("mode") {
                stat.mode = mode::changed(stat.mode, change, stat.is_dir).ok_or("Invalid mode given on option")?;
            }
            let (shown, end) = (shown(&path), if stat.is_dir { "/" } else { "" });
            let name = shown[prefix.len()..].trim_end_matches('/');
            let name = job.renaming.apply(if prefix.is_empty() { name } else { name.trim_start_matches('/') })?;
            let name = format!("{}{end}", if name.is_empty() { "." } else { name.trim_end_matches('/') });
            let member =
                Member { name, kind: if stat.is_dir { 'd' } else { '-' }, stat, owners: owners.clone(), link: None };
            sources.push(Source { path, shown: format!("{}{end}", shown.trim_end_matches('/')), member });
        }
    }
    Ok((sources, has_failed))
}
