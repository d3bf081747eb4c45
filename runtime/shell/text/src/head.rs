//! `head`.

use deskhand_shell_kit::{Outcome, Process};

use crate::input::Inputs;
use crate::portion::{Headings, Portion, modern_arguments};
use crate::words::cannot_open;

pub async fn run(process: &Process) -> Outcome {
    let spec = "c|bytes= n|lines= q|quiet|silent v|verbose z|zero-terminated #";
    let options = modern_arguments(process, false).options("[OPTION]... [FILE]...", spec).await?;
    let (portion, mut headings) = (Portion::parse(&options)?, Headings::new(&options));
    let mut inputs = Inputs::in_parts(process, &options.operands);
    while let Some((path, mut reader)) = inputs.next_or(cannot_open).await {
        headings.write(process, &path).await?;
        let mut left = portion;
        loop {
            let length = match portion.sign {
                Some('-') => portion.excess(&mut reader).await?,
                _ if left.count == 0 || reader.is_at_end().await? => None,
                _ => Some(left.take_from(reader.buffered())),
            };
            let Some(length) = length else { break };
            process.out.write(&reader.buffered()[..length]).await?;
            reader.consume(length);
        }
    }
    Ok(inputs.status)
}
