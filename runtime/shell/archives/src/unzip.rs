//! `unzip` and `zipinfo`.

mod catalogue;
mod listing;

use std::io::Cursor;

pub use catalogue::{Item, catalogue};
use deskhand_shell_formats::time;
use deskhand_shell_kit::{Failure, Options, Outcome, Process, Stat, Stream, Writer};
use deskhand_shell_patterns::{Wildcard, WildcardOptions};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive, ZipReadOptions};

use crate::unpack::{Unpacker, base_name, climbs, damaged, pour};

const USAGE: &str = "ARCHIVE [MEMBER]... [-x MEMBER...] [-d DIRECTORY]\nIt never asks: give -o or -n. Links are skipped. \
                     -O names the encoding of old names.";
const SPEC: &str = "l v t p c z d= o n u f j q C L D P= O|I=";
const WARNED: i32 = 1;
const DAMAGED: i32 = 2;
const NOT_ZIP: i32 = 9;
const NOT_MATCHED: i32 = 11;
const NOT_WRITTEN: i32 = 50;
const UNSUPPORTED: i32 = 81;
const BAD_PASSWORD: i32 = 82;

pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

struct Job<'a> {
    process: &'a Process,
    options: Options,
    excluded: Vec<String>,
    is_info: bool,
}

pub async fn run(process: &Process) -> Outcome {
    let Some(letters) = process.args.first().and_then(|first| first.strip_prefix("-Z")) else {
        return start(process, &process.args, false).await;
    };
    let first = (!letters.is_empty()).then(|| format!("-{letters}"));
    start(process, &[first.as_slice(), &process.args[1..]].concat(), true).await
}

pub async fn zipinfo(process: &Process) -> Outcome {
    start(process, &process.args, true).await
}

async fn start(process: &Process, args: &[String], is_info: bool) -> Outcome {
    let (mut kept, mut excluded, mut is_excluding) = (Vec::new(), Vec::new(), false);
    for arg in args {
        is_excluding = arg == "-x" || (is_excluding && !arg.starts_with('-'));
        if is_excluding { &mut excluded } else { &mut kept }.extend((arg != "-x").then(|| arg.clone()));
    }
    let parser = Process { name: process.name, args: kept, out: process.out.clone(), context: process.context.clone() };
    let options = if is_info {
        parser.options("ARCHIVE [MEMBER]...", "1 2 s l h t T C O|I=")
    } else {
        parser.options(USAGE, SPEC)
    };
    let job = Job { process, options: options.await?, excluded, is_info };
    let given = job.options.operands.first().ok_or("missing archive")?;
    let mut paths = Vec::new();
    for path in ["", ".zip", ".ZIP"].map(|ending| format!("{given}{ending}")) {
        if paths.is_empty() && process.stat(&path).await.is_ok_and(|stat| !stat.is_dir) {
            paths.push(path);
        }
    }
    if paths.is_empty() {
        let (dir, pattern) = (&given[..given.len() - base_name(given).len()], Wildcard::new(base_name(given)));
        let names = process.names(&format!("{dir}.")).await.unwrap_or_default();
        paths.extend(
            names
                .iter()
                .filter(|(name, is_dir)| !is_dir && pattern.is_match(name))
                .map(|(name, _)| format!("{dir}{name}")),
        );
    }
    if paths.is_empty() {
        process.warn(&format!(" cannot find or open {given}, {given}.zip or {given}.ZIP.")).await;
        return Ok(NOT_ZIP);
    }
    let mut status = 0;
    for (index, path) in paths.iter().enumerate() {
        process.out.print(if index > 0 && job.is_loud() { "\n" } else { "" }).await?;
        status = status.max(match job.archive(path).await {
            Err(Failure::Said(message)) => {
                process.warn(&format!("{path}: {message}")).await;
                DAMAGED
            }
            other => other?,
        });
    }
    Ok(status)
}

impl Job<'_> {
    fn is_loud(&self) -> bool {
        !self.is_info && self.options.last_of(&["q", "p"]).is_none()
    }

    async fn say(&self, line: String) -> Result<(), Failure> {
        if self.is_loud() { self.process.out.print(&(line + "\n")).await } else { Ok(()) }
    }

    async fn archive(&self, path: &str) -> Outcome {
        let Self { process, options, .. } = self;
        let bytes = process.read(path).await.map_err(|error| error.to_string())?;
        self.say(format!("Archive:  {path}")).await?;
        let Ok(mut archive) = ZipArchive::new(Cursor::new(&bytes[..])) else {
            process
                .warn(&format!("cannot find zipfile directory in {path}: it is not a zip archive, or it is cut short"))
                .await;
            return Ok(NOT_ZIP);
        };
        let mut items = catalogue(&mut archive, options.value("O"))?;
        let count = items.len();
        let pattern = |text: &String| {
            Wildcard::with(text, WildcardOptions { ignores_case: options.has("C"), ..Default::default() })
        };
        let [wanted, excluded] =
            [&options.operands[1..], &self.excluded].map(|texts| texts.iter().map(pattern).collect::<Vec<_>>());
        // A name like `[Content_Types].xml` is meant as it is written.
        let fits = |at: usize, item: &Item| wanted[at].is_match(&item.name) || options.operands[at + 1] == item.name;
        let unmatched: Vec<_> = (0..wanted.len()).filter(|at| !items.iter().any(|item| fits(*at, item))).collect();
        items.retain(|item| wanted.is_empty() || (0..wanted.len()).any(|at| fits(at, item)));
        items.retain(|item| !excluded.iter().any(|pattern| pattern.is_match(&item.name)));
        if !archive.comment().is_empty() {
            self.say(String::from_utf8_lossy(archive.comment()).trim_end().into()).await?;
        }
        let status = if self.is_info {
            process.out.print(&listing::info(options, &items, path, bytes.len(), count)).await.map(|()| 0)?
        } else if options.has("z") {
            0
        } else if options.has("l") || (options.has("v") && !options.has("t")) {
            process.out.print(&listing::table(options, &items)).await?;
            return Ok(if items.is_empty() && !wanted.is_empty() { NOT_MATCHED } else { 0 });
        } else if archive.has_overlapping_files().map_err(damaged)? {
            return Err("invalid zip file with overlapped components (possible zip bomb)".into());
        } else {
            let mut unpacker = Unpacker::new(process, options.value("d").unwrap_or_default(), bytes.len());
            let status = self.read_all(&mut archive, &items, &mut unpacker).await;
            unpacker.flush().await;
            status?.max(if unpacker.has_failed { NOT_WRITTEN } else { 0 })
        };
        for at in &unmatched {
            process.print_error(&format!("caution: filename not matched:  {}\n", options.operands[at + 1])).await;
        }
        if !self.is_info && options.has("t") && options.given.iter().filter(|(name, _)| *name == "q").count() < 2 {
            let verdict = match items.len() {
                _ if status != 0 || !unmatched.is_empty() => format!("At least one error was detected in {path}."),
                tested if tested < count => {
                    format!("No errors detected in {path} for the {} tested.", listing::files(tested))
                }
                _ => format!("No errors detected in compressed data of {path}."),
            };
            process.out.print(&(verdict + "\n")).await?;
        }
        Ok(if unmatched.is_empty() { status } else { status.max(NOT_MATCHED) })
    }

    async fn read_all(&self, archive: &mut Archive<'_>, items: &[Item], unpacker: &mut Unpacker<'_>) -> Outcome {
        let Self { process, options, .. } = self;
        let (zone, mut status, mut kept) = (time::zone(process), 0, 0);
        for item in items {
            let password = ZipReadOptions::new().password(options.value("P").map(str::as_bytes));
            let contents = match archive.by_index_with_options(item.index, password) {
                Ok(contents) => contents,
                Err(error @ (ZipError::Io(_) | ZipError::InvalidArchive(_))) => return Err(damaged(error)),
                Err(error) => {
                    let hint = if item.is_encrypted { ". Give it with -P; AES cannot be read" } else { "" };
                    process.warn(&format!("skipping {}: {error}{hint}", item.name)).await;
                    status = status.max(if item.is_encrypted { BAD_PASSWORD } else { UNSUPPORTED });
                    continue;
                }
            };
            let verb = if item.method == CompressionMethod::Stored { " extracting" } else { "  inflating" };
            if options.has("t") {
                pour(process, contents, item.size, &Writer::new(Stream::null())).await?;
                self.say(format!("    testing: {:22}   OK", item.name)).await?;
                continue;
            } else if options.has("p") || options.has("c") {
                self.say(format!("{verb}: {:22}  ", item.name)).await?;
                pour(process, contents, item.size, &process.out).await?;
                self.say(String::new()).await?;
                continue;
            }
            let mut name =
                if options.has("L") { item.name.to_lowercase() } else { item.name.clone() }.replace('\\', "/");
            let is_dir = name.ends_with('/');
            if options.has("j") {
                name = base_name(&name).into();
            } else if climbs(&name) || name.starts_with('/') {
                process.warn(&format!("{name} leads outside, so it goes to {}", unpacker.path(&name))).await;
                status = status.max(WARNED);
            }
            let (path, old) = (unpacker.path(&name), unpacker.existing(&name).await);
            let modified_ms = item.modified_ms(&zone);
            let only_newer = options.has("u") || options.has("f");
            match old {
                _ if item.is_link => process.warn(&format!("skipping {name}: the browser has no links")).await,
                _ if is_dir && (options.has("j") || path.is_empty()) => {}
                None if options.has("f") => {}
                None if is_dir => {
                    unpacker.dir(&name).await?;
                    self.say(format!("   creating: {path}/")).await?;
                }
                Some(old)
                    if is_dir || options.has("n") || (only_newer && old.modified_ms / 2000 >= modified_ms / 2000) => {}
                Some(_) if !options.has("o") => kept += 1,
                _ => {
                    unpacker
                        .file(&name, contents, Stat { is_dir, size: item.size, modified_ms, mode: item.mode })
                        .await?;
                    self.say(format!("{verb}: {path:22}  ")).await?;
                }
            }
        }
        if kept > 0 {
            process
                .warn(&format!(
                    "kept {} already there. Give -o to replace, or -n to keep in silence",
                    listing::files(kept)
                ))
                .await;
        }
        Ok(status.max(if kept > 0 { WARNED } else { 0 }))
    }
}
