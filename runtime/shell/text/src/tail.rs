//! `tail`.

use deskhand_shell_kit::{Failure, Outcome, Process};

use crate::input::{FIRST_PART_BYTES, Inputs, is_file};
use crate::portion::{Headings, Portion, modern_arguments};
use crate::words::cannot_open;

const USAGE: &str = "[OPTION]... [FILE]...\n-f prints the end and stops, since nothing else can write to a file here.";
const SPEC: &str = "c|bytes= n|lines= q|quiet|silent v|verbose z|zero-terminated f F follow=? retry pid= \
                    s|sleep-interval= max-unchanged-stats= #";

pub async fn run(process: &Process) -> Outcome {
    let options = modern_arguments(process, true).options(USAGE, SPEC).await?;
    let (portion, mut headings) = (Portion::parse(&options)?, Headings::new(&options));
    let mut inputs = Inputs::in_parts(process, &options.operands);
    let mut has_read_file = false;
    while let Some((path, mut reader)) = inputs.next_or(cannot_open).await {
        headings.write(process, &path).await?;
        has_read_file |= is_file(process, &path);
        if portion.sign == Some('+') {
            let mut skipped = Portion { count: portion.count.saturating_sub(1), ..portion };
            while let Some(chunk) = reader.chunk().await? {
                process.out.write(&chunk[skipped.take_from(chunk)..]).await?;
            }
        } else if is_file(process, &path)
            && reader.fill().await?
            && reader.buffered().len() == FIRST_PART_BYTES as usize
        {
            write_end_of_file(process, &path, portion).await?;
        } else {
            while let Some(length) = portion.excess(&mut reader).await? {
                reader.consume(length);
            }
            process.out.write(&reader.all().await?).await?;
        }
    }
    if has_read_file && options.last_of(&["f", "F", "follow"]).is_some() {
        process.warn("not following: nothing else can write to a file here. Run tail again to see later lines").await;
    }
    Ok(inputs.status)
}

/// Fetches ever more of the end of a large file, until that holds the portion.
async fn write_end_of_file(process: &Process, path: &str, portion: Portion) -> Result<(), Failure> {
    let size = process.stat(path).await.map_err(Failure::about(path))?.size;
    let mut length = FIRST_PART_BYTES;
    loop {
        let at = size.saturating_sub(length.into());
        let bytes = process.read_range(path, at, length).await.map_err(Failure::about(path))?;
        match portion.start_of_last(&bytes) {
            0 if at > 0 => length = length.checked_mul(8).ok_or_else(|| Failure::too_large("the end of the file"))?,
            start => return process.out.write(&bytes[start..]).await,
        }
    }
}
