//! Listing and extracting.

use std::cell::Cell;
use std::io::{self, Read};

use deskhand_shell_kit::walk::join;
use deskhand_shell_kit::{Failure, Stat};
use tar::Archive;

use super::Job;
use super::member::{Lister, Member};
use super::select::Pattern;
use crate::codecs::Codec;
use crate::unpack::{PIECE_BYTES, Unpacker, base_name, climbs, confined, damaged, pour};

/// What may lie between the contents of two members: headers, long names and extended attributes.
const MAX_HEADER_BYTES: u64 = 4 << 20;
const MAX_NAME_BYTES: usize = 4096;
const MAX_EXPANDED_BYTES: u64 = 8 << 30;

/// Ends at a limit that moves on with each member, since the `tar` crate holds a long name however long it is.
struct Metered<'a> {
    source: Box<dyn Read + 'a>,
    at: u64,
    limit: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        if self.at > self.limit.get().min(MAX_EXPANDED_BYTES) {
            return Err(io::Error::other("it grows as a bomb would"));
        }
        self.source.read(output).inspect(|filled| self.at += *filled as u64)
    }
}

/// Gives whether some member failed.
pub async fn run(job: &Job<'_>) -> Result<bool, Failure> {
    let (process, path) = (job.process, job.archive());
    let bytes = process.input(path).await.map_err(|error| format!("{path}: Cannot open: {error}"))?.all().await?;
    let mut root = job.dir.clone();
    if job.options.has("one-top-level") {
        let stem = base_name(path).split(".tar").next().unwrap_or_default().trim_end_matches(".tgz");
        root = join(&root, job.options.value("one-top-level").unwrap_or(stem));
    }
    let mut unpacker = Unpacker::new(process, &root, bytes.len());
    let outcome = read_members(job, &bytes, &root, &mut unpacker).await;
    unpacker.flush().await;
    outcome.map(|()| unpacker.has_failed)
}

async fn read_members(job: &Job<'_>, bytes: &[u8], root: &str, unpacker: &mut Unpacker<'_>) -> Result<(), Failure> {
    let Job { process, options, .. } = job;
    let not_tar = || Failure::from("This does not look like a tar archive. `file` tells what it is");
    if bytes.is_empty() {
        return Err(not_tar());
    }
    let source = Codec::of_content(bytes).map_or(Box::new(bytes) as Box<dyn Read>, |codec| codec.decoder(bytes));
    let limit = &Cell::new(MAX_HEADER_BYTES);
    let mut archive = Archive::new(Metered { source, at: 0, limit });
    archive.set_ignore_zeros(options.has("i"));
    let wanted = |(_, name): &(_, String)| (Pattern::new(name.trim_end_matches('/'), options, false), false);
    let mut wanted: Vec<_> = job.operands.iter().map(wanted).collect();
    let stripped = options.number("strip-components")?.unwrap_or(0);
    let mut lister = Lister::new(job, options.has("O"));
    for (index, entry) in archive.entries().map_err(damaged)?.enumerate() {
        let mut entry =
            entry.map_err(
                |error| if index == 0 && Codec::of_content(bytes).is_none() { not_tar() } else { damaged(error) },
            )?;
        limit.set(entry.raw_file_position().saturating_add(entry.size()).saturating_add(MAX_HEADER_BYTES));
        process.machine.breathe().await;
        if entry.header().entry_type().is_pax_global_extensions()
            || entry.header().entry_type().is_pax_local_extensions()
        {
            continue;
        }
        let member = Member::read(&mut entry).map_err(damaged)?;
        if member.name.len() > MAX_NAME_BYTES {
            return Err(damaged("a name is too long"));
        }
        let fitting = wanted.iter_mut().filter(|(pattern, _)| pattern.fits(&member.name));
        let is_wanted = fitting.fold(job.operands.is_empty(), |_, (_, is_found)| {
            *is_found = true;
            true
        });
        if !is_wanted || job.exclusions.has(&member.name) {
            continue;
        }
        let renamed = job.renaming.apply(member.name.trim_matches('/'))?;
        let mut name = renamed.split('/').filter(|part| !part.is_empty()).skip(stripped).collect::<Vec<_>>().join("/");
        if name.is_empty() && options.has("x") {
            continue;
        }
        let new_name = format!("{name}{}", if member.stat.is_dir { "/" } else { "" });
        lister.show(&member, if options.has("show-transformed-names") { &new_name } else { &member.name }).await?;
        if options.has("one-top-level") {
            name = format!("{}/", confined(&name)).strip_prefix(&join(base_name(root), "")).unwrap_or(&name).into();
        }
        match member.kind {
            _ if options.has("t") => {}
            _ if Member::is_pax_sparse(&mut entry) => {
                unpacker
                    .fail(&format!("{name}: Cannot extract a sparse file. Make the archive without --sparse"))
                    .await;
            }
            '-' if options.has("O") => pour(process, entry, member.stat.size, &process.out).await?,
            _ if options.has("O") => {}
            _ if climbs(&name) => unpacker.fail(&format!("{}: Member name contains '..'", member.name)).await,
            'd' => unpacker.dir(&name).await?,
            '-' => extract(job, unpacker, &name, entry, member.stat).await?,
            _ => {
                let target = member.link.map(|link| format!(" (a link to {link})")).unwrap_or_default();
                process
                    .warn(&format!(
                        "{}{target}: Skipped, since the browser has only files and directories",
                        member.name
                    ))
                    .await;
            }
        }
    }
    // A checksum of the whole comes after the last member.
    let (mut rest, mut piece) = (archive.into_inner(), vec![0; PIECE_BYTES]);
    limit.set(u64::MAX);
    while rest.read(&mut piece).map_err(damaged)? > 0 {
        process.machine.breathe().await;
    }
    for ((_, name), _) in job.operands.iter().zip(wanted).filter(|(_, (_, is_found))| !is_found) {
        let hint =
            if name.contains(['*', '?']) && !options.has("wildcards") { ". Use --wildcards for a pattern" } else { "" };
        unpacker.fail(&format!("{name}: Not found in archive{hint}")).await;
    }
    Ok(())
}

async fn extract(
    job: &Job<'_>,
    unpacker: &mut Unpacker<'_>,
    name: &str,
    contents: impl Read,
    mut stat: Stat,
) -> Result<(), Failure> {
    if let Some(guard) = job.options.last_of(&["k", "skip-old-files", "keep-newer-files"])
        && let Some(old) = unpacker.existing(name).await
        && (guard != "keep-newer-files" || old.modified_ms >= stat.modified_ms)
    {
        if guard == "k" {
            unpacker.fail(&format!("{name}: Cannot open: File exists")).await;
        }
        return Ok(());
    }
    if job.options.has("m") {
        stat.modified_ms = job.process.machine.host.now_ms();
    }
    unpacker.file(name, contents, stat).await
}
