//! `dd`. Every read fills its block, as with `iflag=fullblock`.

use deskhand_shell_formats::size;
use deskhand_shell_kit::{Failure, FileError, FileErrorKind, MAX_HELD_BYTES, Outcome, Process, Stream, Writer};

use crate::names::quoted;
use crate::report::cannot;
use crate::truncate::held;

const USAGE: &str = "[if=FILE] [of=FILE] [bs=N] [ibs=N] [obs=N] [count=N] [skip=N] [seek=N] [status=none|noxfer]\n\
                     [conv=notrunc,ucase,lcase,swab,sync,excl,nocreat] [iflag=skip_bytes,count_bytes] \
                     [oflag=append,seek_bytes]";
const LISTS: [(&str, &str); 4] = [
    ("conv", "notrunc ucase lcase swab sync excl nocreat noerror fsync fdatasync sparse"),
    ("iflag", "fullblock skip_bytes count_bytes direct nocache binary"),
    ("oflag", "append seek_bytes direct dsync sync nocache binary"),
    ("status", "none noxfer progress"),
];
const STEP_BYTES: usize = 64 << 10;

struct Operands<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Operands<'a> {
    fn parse(args: &'a [String]) -> Result<Self, String> {
        let one = |arg: &'a String| {
            let (key, value) = arg.split_once('=').unwrap_or_default();
            let is_known = match LISTS.iter().find(|(name, _)| *name == key) {
                Some((_, known)) => value.split(',').all(|item| known.split(' ').any(|word| word == item)),
                None => ["if", "of", "bs", "ibs", "obs", "count", "skip", "seek"].contains(&key),
            };
            if is_known {
                Ok((key, value))
            } else {
                Err(format!("unrecognized operand {}\nUsage: dd {USAGE}", quoted(arg)))
            }
        };
        args.iter().map(one).collect::<Result<_, _>>().map(Self)
    }

    fn value(&self, key: &str) -> Option<&'a str> {
        self.0.iter().rfind(|(name, _)| *name == key).map(|(_, value)| *value)
    }

    fn has(&self, key: &str, item: &str) -> bool {
        self.0.iter().any(|(name, list)| *name == key && list.split(',').any(|given| given == item))
    }

    fn number(&self, key: &str) -> Result<Option<u64>, String> {
        let factor = |text: &str| match text.strip_suffix('w') {
            Some(words) => size::parse(words)?.checked_mul(2),
            None => size::parse(text).or_else(|| size::parse(text.strip_suffix(['c', 'B'])?)),
        };
        let product = |text: &str| text.split('x').try_fold(1, |product: u64, text| product.checked_mul(factor(text)?));
        self.value(key).map(|text| product(text).ok_or(format!("invalid number: {}", quoted(text)))).transpose()
    }

    fn block(&self, key: &str) -> Result<u64, Failure> {
        match self.number("bs")?.or(self.number(key)?).unwrap_or(512) {
            0 => Err("invalid number: '0'".into()),
            bytes if bytes > MAX_HELD_BYTES as u64 => Err(Failure::too_large("the block size")),
            bytes => Ok(bytes),
        }
    }

    /// `count`, `skip` or `seek` in bytes.
    fn extent(&self, key: &str, flags: &str, block: u64) -> Result<Option<u64>, String> {
        let is_bytes =
            self.has(flags, &format!("{key}_bytes")) || self.value(key).is_some_and(|text| text.ends_with('B'));
        Ok(self.number(key)?.map(|count| count.saturating_mul(if is_bytes { 1 } else { block })))
    }

    fn convert(&self, bytes: &mut Vec<u8>, block: usize) {
        if self.has("conv", "sync") {
            bytes.resize(bytes.len().next_multiple_of(block), 0);
        }
        if self.has("conv", "ucase") {
            bytes.make_ascii_uppercase();
        } else if self.has("conv", "lcase") {
            bytes.make_ascii_lowercase();
        }
        if self.has("conv", "swab") {
            bytes.chunks_exact_mut(2).for_each(|pair| pair.swap(0, 1));
        }
    }
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, "").await?;
    let operands = Operands::parse(&options.operands)?;
    let (in_block, out_block) = (operands.block("ibs")?, operands.block("obs")?);
    let mut skip = operands.extent("skip", "iflag", in_block)?.unwrap_or(0);
    let limit = operands.extent("count", "iflag", in_block)?.unwrap_or(u64::MAX);
    let seek = operands.extent("seek", "oflag", out_block)?.unwrap_or(0);
    let (started, source) = (process.machine.host.now_ms(), operands.value("if").unwrap_or("-"));
    let mut input = process.input(source).await.map_err(cannot("failed to open", source))?;

    // A write into the middle of a file is gathered, then stored in one step.
    let (patch, patched) = Stream::collecting();
    let (appends, keeps) = (operands.has("oflag", "append"), operands.has("conv", "notrunc"));
    let target = operands.value("of");
    let patches = target.filter(|path| (seek > 0 || keeps) && !(appends && keeps) && process.device(path).is_none());
    let output = match target {
        None => process.out.clone(),
        Some(path) => Writer::new(
            match process.stat(path).await {
                Ok(_) if operands.has("conv", "excl") => Err(FileErrorKind::Exists.into()),
                Err(error) if operands.has("conv", "nocreat") => Err(error),
                _ if patches.is_some() => Ok(patch),
                _ => process.create(path, keeps).await,
            }
            .map_err(cannot("failed to open", path))?,
        ),
    };
    while skip > 0
        && let Some(bytes) = input.bytes(skip.min(STEP_BYTES as u64) as usize).await?
    {
        skip -= bytes.len() as u64;
    }
    let (step, mut read, mut written) = (STEP_BYTES.next_multiple_of(in_block as usize) as u64, 0, 0);
    while let Some(bytes) = input.bytes(step.min(limit - read) as usize).await? {
        let mut bytes = bytes.to_vec();
        read += bytes.len() as u64;
        operands.convert(&mut bytes, in_block as usize);
        written += bytes.len() as u64;
        output.write(&bytes).await?;
    }
    output.finish().await?;
    if let Some(path) = patches {
        write_at(process, path, seek, &patched.take(), keeps).await.map_err(cannot("error writing", path))?;
    }
    if !operands.has("status", "none") {
        let records =
            |bytes: u64, block| format!("{}+{} records", bytes / block, u8::from(!bytes.is_multiple_of(block)));
        process.print_error(&format!("{} in\n{} out\n", records(read, in_block), records(written, out_block))).await;
        if !operands.has("status", "noxfer") {
            let seconds = process.machine.host.now_ms().saturating_sub(started) as f64 / 1000.0;
            process.print_error(&format!("{written} bytes copied, {seconds} s\n")).await;
        }
    }
    Ok(0)
}

async fn write_at(process: &Process, path: &str, at: u64, patch: &[u8], keeps_rest: bool) -> Result<(), FileError> {
    let end = held(at.saturating_add(patch.len() as u64))?;
    let mut bytes = match process.read(path).await {
        Err(error) if error.kind == FileErrorKind::NotFound => Vec::new(),
        read => read?,
    };
    bytes.resize(if keeps_rest { end.max(bytes.len()) } else { end }, 0);
    bytes[end - patch.len()..end].copy_from_slice(patch);
    process.write(path, bytes).await
}
