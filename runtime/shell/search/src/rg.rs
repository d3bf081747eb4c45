//! `rg`, as ripgrep 15.

mod decode;
mod files;
mod filter;
mod json;
mod palette;
mod printer;
mod search;
mod settings;
mod template;
mod types;

use std::cell::Cell;

use deskhand_shell_kit::{Failure, FileError, FileErrorKind, Options, Outcome, Process};
use futures::StreamExt;

use files::Files;
use search::Search;
use settings::{Mode, Settings};

const USAGE: &str = "[OPTION]... PATTERN [PATH]...\nAs ripgrep, always in sorted order. It reads no configuration \
    file or global ignore file, and -z knows only gzip.";
const SPEC: &str = "e|regexp= f|file= pre= pre-glob= z|search-zip s|case-sensitive i|ignore-case S|smart-case crlf \
    no-crlf dfa-size-limit= regex-size-limit= E|encoding= engine= P|pcre2 no-pcre2 auto-hybrid-regex F|fixed-strings \
    no-fixed-strings v|invert-match x|line-regexp w|word-regexp m|max-count= mmap no-mmap U|multiline no-multiline \
    multiline-dotall no-unicode|no-pcre2-unicode unicode null-data a|text no-text binary no-binary j|threads= L|follow \
    no-follow one-file-system g|glob= iglob= glob-case-insensitive .|hidden no-hidden ignore-file= \
    ignore-file-case-insensitive d|max-depth|maxdepth= max-filesize= no-ignore ignore no-ignore-dot no-ignore-exclude \
    no-ignore-files no-ignore-global no-ignore-parent no-ignore-vcs no-require-git t|type= T|type-not= type-add= \
    type-clear= type-list u|unrestricted A|after-context= B|before-context= C|context= passthru|passthrough \
    block-buffered line-buffered b|byte-offset color= colors= column no-column context-separator= \
    no-context-separator field-context-separator= field-match-separator= heading no-heading include-zero \
    n|line-number N|no-line-number M|max-columns= max-columns-preview 0|null o|only-matching path-separator= p|pretty \
    q|quiet r|replace= sort= sortr= sort-files trim vimgrep H|with-filename I|no-filename c|count count-matches \
    l|files-with-matches files-without-match json files stats no-messages no-ignore-messages no-config h V";

pub async fn run(process: &Process) -> Outcome {
    let is_of_grep = |arg: &&String| ["--include=", "--exclude"].iter().any(|name| arg.starts_with(name));
    let mut options = match process.options(USAGE, SPEC).await {
        Err(Failure::Said(_)) if let Some(flag) = process.args.iter().find(is_of_grep) => {
            return Err(format!(
                "unrecognized flag {flag}. Use -g GLOB to include files, and -g '!GLOB' to exclude them"
            )
            .into());
        }
        options => options?,
    };
    let types = types::Types::read(&options)?;
    let answer = match options.last_of(&["h", "V", "type-list"]) {
        Some("h") => format!("Usage: rg {USAGE}\nrg --help lists the options.\n"),
        Some("V") => "rg (Deskhand), as ripgrep 15\n".into(),
        Some(_) => types.list(),
        None => String::new(),
    };
    if !answer.is_empty() {
        return process.out.print(&answer).await.map(|()| 0);
    }
    let filter = filter::Filter::read(process, &options, &types).await?;
    let settings = Settings::read(process, &mut options).await?;
    if settings.selection.max_count == 0 && settings.mode != Mode::Files {
        return Ok(1);
    }
    let trouble = Trouble { process, options: &options, has_failed: Cell::new(false) };

    let files = Files::new(process, &options, &filter, settings.mode).await?;
    let mut search = Search::new(process, &options, &settings, files.is_many)?;
    let mut paths = files.paths(&trouble).await;
    let mut has_seen_file = false;
    if settings.mode == Mode::Files {
        while !search.is_settled()
            && let Some(path) = paths.next().await
        {
            search.list(&path).await?;
        }
    } else {
        let (skips_binary, files) = (search.skips_binary(), &files);
        let mut inputs = process.open_each_text(paths, move |path| skips_binary && !files.is_named(path));
        while !search.is_settled()
            && let Some((path, opened)) = inputs.next().await
        {
            has_seen_file = true;
            match opened {
                Ok(stream) => search.file(&path, files.is_named(&path), stream, &trouble).await?,
                Err(error) => trouble.about(&path, error).await,
            }
        }
        if !has_seen_file && options.operands.is_empty() {
            let hint = "No files were searched, which means ripgrep probably applied a filter you didn't expect.";
            trouble.report(&format!("{hint}\nTry --hidden or --no-ignore, and check -g and -t.")).await;
        }
    }
    let has_matched = search.finish();
    Ok(if trouble.has_failed.get() && !(has_matched && settings.is_quiet) { 2 } else { i32::from(!has_matched) })
}

/// Failures that do not end the search.
struct Trouble<'a> {
    process: &'a Process,
    options: &'a Options,
    has_failed: Cell<bool>,
}

impl Trouble<'_> {
    async fn report(&self, message: &str) {
        self.has_failed.set(true);
        if !self.options.has("no-messages") {
            self.process.warn(message).await;
        }
    }

    async fn about(&self, path: &str, error: FileError) {
        let code = if error.kind == FileErrorKind::NotFound { " (os error 2)" } else { "" };
        self.report(&format!("{path}: {error}{code}")).await;
    }
}

fn bad_flag(name: &str, why: impl std::fmt::Display) -> String {
    format!("error parsing flag {}{name}: {why}", if name.len() == 1 { "-" } else { "--" })
}

fn number(options: &Options, name: &str) -> Result<Option<usize>, String> {
    let parse = |value: &str| value.trim_start_matches('=').parse::<u64>().map(|n| n.try_into().unwrap_or(usize::MAX));
    options
        .value(name)
        .map(parse)
        .transpose()
        .map_err(|why| bad_flag(name, format!("value is not a valid number: {why}")))
}

/// Whether the last of some options and their opposite was one of `on`.
fn is_on(options: &Options, on: &[&str], off: &str) -> bool {
    options.last_of(&[on, &[off]].concat()).is_some_and(|last| last != off)
}

/// How many times `-u` was given.
fn unrestricted(options: &Options) -> usize {
    options.given.iter().filter(|(name, _)| *name == "u").count()
}
