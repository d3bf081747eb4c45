//! `gzip`, and the commands that are like it for other kinds of compression.

use std::io::Read;

use deskhand_shell_kit::walk::{Detail, Step, walk};
use deskhand_shell_kit::{Failure, FileOp, Options, Outcome, Process, Reader, Stat, Stream, Writer};
use futures::StreamExt;

use crate::codecs::{Codec, Encoder};
use crate::inflate::{Header, Inflater, TRAILER_BYTES};
use crate::unpack::{PIECE_BYTES, base_name, check_expansion, store};

const SPEC: &str = "c|stdout|to-stdout d|decompress|uncompress f|force k|keep l|list n|no-name N|name q|quiet \
                    r|recursive S|suffix= t|test v|verbose fast best rsyncable #";
const WARNING: i32 = 2;

struct Job<'a> {
    process: &'a Process,
    options: &'a Options,
    codec: Codec,
    expands: bool,
    prints: bool,
    level: u32,
    /// What `-l` has listed: the packed size, the full size and the size of the framing.
    listed: Vec<[u64; 3]>,
}

#[derive(Default)]
struct Measured {
    packed: u64,
    full: u64,
    header: Header,
    has_garbage: bool,
}

pub async fn run(process: &Process) -> Outcome {
    let options = &process.options("[FILE]...\nxz and zstd can be read but not written.", SPEC).await?;
    let codec = match process.name {
        "gzip" | "gunzip" | "zcat" => Codec::Gzip,
        "bzip2" | "bunzip2" | "bzcat" => Codec::Bzip2,
        "xz" | "unxz" | "xzcat" => Codec::Xz,
        _ => Codec::Zstd,
    };
    let level = match options.last_of(&["#", "fast", "best"]) {
        Some("#") => options.number("#")?.filter(|level| (1..=9).contains(level)).ok_or("the level is from 1 to 9")?,
        Some("fast") => 1,
        None if codec == Codec::Gzip => 6,
        _ => 9,
    };
    if options.value("S") == Some("") {
        return Err("invalid suffix ''".into());
    }
    let expands = process.name != codec.name() || options.last_of(&["d", "t", "l"]).is_some();
    let prints = options.has("c") || process.name.ends_with("cat");
    let (mut job, mut statuses) =
        (Job { process, options, codec, expands, prints, level, listed: Vec::new() }, Vec::new());
    for operand in if options.operands.is_empty() { vec!["-".into()] } else { options.operands.clone() } {
        for (path, stat) in job.files(operand).await {
            statuses.push(match job.one(&path, stat).await {
                Err(Failure::Said(message)) => {
                    job.complain(&message).await;
                    1
                }
                other => other?,
            });
        }
    }
    if let [_, .., [_, _, framing]] = job.listed[..] {
        let [packed, full] = [0, 1].map(|at| job.listed.iter().map(|sizes| sizes[at]).sum());
        process.out.print(&row([packed, full, framing], "(totals)")).await?;
    }
    Ok(statuses.into_iter().filter(|status| *status != 0).min().unwrap_or(0))
}

fn ratio([packed, full, framing]: [u64; 3]) -> String {
    let saved = if full == 0 { 0.0 } else { 100.0 - packed.saturating_sub(framing) as f64 * 100.0 / full as f64 };
    format!("{saved:5.1}%")
}

fn row(sizes: [u64; 3], name: &str) -> String {
    format!("{:19} {:19} {} {name}\n", sizes[0], sizes[1], ratio(sizes))
}

impl Job<'_> {
    fn ending(&self) -> &str {
        self.options.value("S").unwrap_or(self.codec.endings()[0])
    }

    /// The name without its ending, if it has one.
    fn expanded_name(&self, path: &str) -> Option<String> {
        let [usual, of_tar] = self.codec.endings();
        [(self.ending(), ""), (usual, ""), (of_tar, ".tar")].into_iter().find_map(|(ending, instead)| {
            let (stem, end) = path.split_at_checked(path.len().checked_sub(ending.len())?)?;
            (end.eq_ignore_ascii_case(ending) && !base_name(stem).is_empty()).then(|| format!("{stem}{instead}"))
        })
    }

    /// What an operand stands for. Stdin and a missing file have no `Stat`.
    async fn files(&self, operand: String) -> Vec<(String, Option<Stat>)> {
        if operand == "-" {
            return vec![(operand, None)];
        }
        let completed = format!("{operand}{}", self.ending());
        let is_short =
            self.expands && self.expanded_name(&operand).is_none() && self.process.stat(&operand).await.is_err();
        let (root, recurses) = (if is_short { completed } else { operand }, self.options.has("r"));
        let chosen = |step| match step {
            Step::Found(found) if found.is_dir && recurses => None,
            Step::Found(found) if found.depth > 0 && self.expanded_name(&found.path).is_some() != self.expands => None,
            Step::Found(found) => Some((found.path, found.stat)),
            Step::Failed(path, _) => Some((path, None)),
            Step::Left(_) => None,
        };
        let steps: Vec<_> = walk(self.process, &root, Detail::Stats, |_| recurses).await.collect().await;
        steps.into_iter().filter_map(chosen).collect()
    }

    /// `gunzip` and `zcat` speak as `gzip`.
    async fn complain(&self, message: &str) {
        self.process.print_error(&format!("{}: {message}\n", self.codec.name())).await;
    }

    async fn warn(&self, message: String, status: i32) -> Outcome {
        if !self.options.has("q") {
            self.complain(&message).await;
        }
        Ok(status)
    }

    async fn one(&mut self, path: &str, stat: Option<Stat>) -> Outcome {
        let Self { process, options, .. } = *self;
        if stat.is_some_and(|stat| stat.is_dir) {
            return self.warn(format!("{path} is a directory -- ignored"), WARNING).await;
        }
        let input = process.input(path).await.map_err(Failure::about(path))?;
        let only_reads = options.has("t") || options.has("l");
        let target = match self.expanded_name(path) {
            _ if self.prints || only_reads || path == "-" => None,
            None if self.expands => return self.warn(format!("{path}: unknown suffix -- ignored"), WARNING).await,
            Some(_) if !self.expands && !options.has("f") => {
                return self.warn(format!("{path} already has {} suffix -- unchanged", self.ending()), 0).await;
            }
            name if self.expands => name,
            _ => Some(format!("{path}{}", self.ending())),
        };
        // A file is stored only once all of it has been read and checked.
        let (collecting, collected) = Stream::collecting();
        let output = match target {
            Some(_) => Writer::new(collecting),
            None if only_reads => Writer::new(Stream::null()),
            None if !self.expands && !options.has("f") && process.out.stream().device().is_terminal() => {
                return Err("compressed data not written to a terminal. Use -f to force compression.".into());
            }
            None => process.out.clone(),
        };
        let done = if self.expands {
            self.expand(input, &output, target.is_none()).await
        } else {
            self.pack(input, &output, path, stat).await
        };
        let Measured { packed, full, header, has_garbage } = done.map_err(|failure| match failure {
            Failure::Said(message) => format!("{}: {message}", if path == "-" { "stdin" } else { path }).into(),
            other => other,
        })?;
        output.send().await?;
        let sizes = [packed, full, (header.length + TRAILER_BYTES) as u64];
        if options.has("l") {
            if self.listed.is_empty() && !options.has("q") {
                process.out.print("         compressed        uncompressed  ratio uncompressed_name\n").await?;
            }
            process.out.print(&row(sizes, &self.expanded_name(path).unwrap_or(path.into()))).await?;
            self.listed.push(sizes);
        } else if options.has("t") && options.has("v") {
            process.print_error(&format!("{path}:\t OK\n")).await;
        }
        if let Some(mut target) = target {
            let mut stat = stat.unwrap_or_default();
            if let Some(name) = header.name.as_deref().map(base_name).filter(|_| options.has("N")) {
                target = [&path[..path.len() - base_name(path).len()], name].concat();
                stat.modified_ms = u64::from(header.modified) * 1000;
            }
            let is_itself = target.to_lowercase() == path.to_lowercase();
            if is_itself || (!options.has("f") && process.stat(&target).await.is_ok()) {
                return self.warn(format!("{target} already exists;\tnot overwritten"), WARNING).await;
            }
            store(process, &target, collected.take(), stat).await.map_err(Failure::about(&target))?;
            let keeps = options.has("k") || self.codec == Codec::Zstd;
            if !keeps {
                let removal = FileOp::Remove { path: process.absolute(path), recursive: false };
                process.change(removal).await.map_err(Failure::about(path))?;
            }
            if options.has("v") {
                let how = if keeps { "created" } else { "replaced with" };
                process.print_error(&format!("{path}:\t{} -- {how} {target}\n", ratio(sizes))).await;
            }
        }
        if has_garbage {
            self.warn(format!("{path}: decompression OK, trailing garbage ignored"), WARNING).await
        } else {
            Ok(0)
        }
    }

    async fn pack(
        &self,
        mut input: Reader,
        output: &Writer,
        path: &str,
        stat: Option<Stat>,
    ) -> Result<Measured, Failure> {
        let origin =
            stat.filter(|_| !self.options.has("n")).map(|stat| (base_name(path), (stat.modified_ms / 1000) as u32));
        let (mut encoder, mut sizes) = (Encoder::new(Some(self.codec), self.level, origin)?, Measured::default());
        sizes.header.length = 10 + origin.map_or(0, |(name, _)| name.len() + 1);
        while let Some(bytes) = input.chunk().await? {
            encoder.write(bytes)?;
            let packed = std::mem::take(encoder.output());
            (sizes.full, sizes.packed) = (sizes.full + bytes.len() as u64, sizes.packed + packed.len() as u64);
            output.write(&packed).await?;
            self.process.machine.breathe().await;
        }
        let rest = encoder.finish()?;
        sizes.packed += rest.len() as u64;
        output.write(&rest).await.map(|()| sizes)
    }

    async fn expand(&self, mut input: Reader, output: &Writer, is_streamed: bool) -> Result<Measured, Failure> {
        while input.buffered().len() < 6 && input.fill().await? {}
        let (mut sizes, mut piece) = (Measured::default(), vec![0; PIECE_BYTES]);
        let mut emit = async |bytes: &[u8], packed: u64| {
            (sizes.packed, sizes.full) = (sizes.packed + packed, sizes.full + bytes.len() as u64);
            if !is_streamed {
                check_expansion(sizes.full)?;
            }
            self.process.machine.breathe().await;
            output.write(bytes).await
        };
        let is_known = Codec::of_content(input.buffered()) == Some(self.codec);
        if !is_known && is_streamed && self.options.has("f") && !self.options.has("t") {
            while let Some(bytes) = input.chunk().await? {
                emit(bytes, bytes.len() as u64).await?;
            }
        } else if self.codec == Codec::Gzip {
            let (mut inflater, mut is_last) = (Inflater::default(), false);
            loop {
                match inflater.step(input.buffered(), is_last, &mut piece)? {
                    (0, 0) if is_last => break,
                    (0, 0) => is_last = !input.fill().await?,
                    (taken, filled) => {
                        input.consume(taken);
                        emit(&piece[..filled], taken as u64).await?;
                    }
                }
            }
            (sizes.header, sizes.has_garbage) = (inflater.header.unwrap_or_default(), inflater.has_garbage);
        } else if is_known {
            let packed = input.all().await?;
            let mut decoder = self.codec.decoder(&packed);
            while let filled @ 1.. = decoder.read(&mut piece).map_err(|error| error.to_string())? {
                emit(&piece[..filled], 0).await?;
            }
            sizes.packed = packed.len() as u64;
        } else {
            return Err(format!("not in {} format", self.codec.name()).into());
        }
        Ok(sizes)
    }
}
