//! `tail`.

use deskhand_shell_kit::{Failure, Outcome, Process};

use crate::follow::{Followed, follow};
use crate::input::{FIRST_PART_BYTES, Inputs, is_file};
use crate::portion::{Headings, Portion, modern_arguments};
use crate::words::cannot_open;

const USAGE: &str = "[OPTION]... [FILE]...\n-f goes on until it is interrupted, so give it a `timeout`.";
const SPEC: &str = "c|bytes= n|lines= q|quiet|silent v|verbose z|zero-terminated f F follow=? retry pid= \
                    s|sleep-interval= max-unchanged-stats= #";

pub async fn run(process: &Process) -> Outcome {
    let options = modern_arguments(process, true).options(USAGE, SPEC).await?;
    let (portion, mut headings) = (Portion::parse(&options)?, Headings::new(&options));
    let mut inputs = Inputs::in_parts(process, &options.operands);
    let is_following = options.last_of(&["f", "F", "follow"]).is_some();
    let named = options.operands.iter().filter(|path| is_following && is_file(process, path));
    let mut followed: Vec<_> = named.map(|path| Followed { path: path.clone(), length: None }).collect();
    while let Some((path, mut reader)) = inputs.next_or(cannot_open).await {
        headings.write(process, &path).await?;
        for file in followed.iter_mut().filter(|file| file.path == path) {
            file.length = process.stat(&path).await.ok().map(|stat| stat.size);
        }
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
    followed.retain(|file| file.length.is_some() || options.last_of(&["F", "retry"]).is_some());
    if !followed.is_empty() {
        follow(process, &options, headings, followed).await?;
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
