//! `tail -f`: prints what is added to files, until it is interrupted.

use deskhand_shell_kit::{Failure, Options, Process};

use crate::portion::Headings;

/// Shorter than GNU's second, since GNU is told of changes at once.
const USUAL_INTERVAL_SECONDS: f64 = 0.1;
const PIECE_BYTES: u64 = 1 << 20;

/// A file, and how much of it has been printed. One that is missing has no length.
pub struct Followed {
    pub path: String,
    pub length: Option<u64>,
}

pub async fn follow(
    process: &Process,
    options: &Options,
    mut headings: Headings,
    mut files: Vec<Followed>,
) -> Result<(), Failure> {
    let interval_ms = (options.number("s")?.unwrap_or(USUAL_INTERVAL_SECONDS) * 1000.0).max(10.0) as u32;
    let mut last_printed = files.iter().rposition(|file| file.length.is_some());
    loop {
        let has_ended = match options.value("pid") {
            Some(pid) => !is_running(process, pid).await,
            None => false,
        };
        for (number, Followed { path, length }) in files.iter_mut().enumerate() {
            let Ok(size) = process.stat(path).await.map(|stat| stat.size) else { continue };
            match *length {
                None => process.warn(&format!("'{path}' has appeared;  following new file")).await,
                Some(printed) if size < printed => process.warn(&format!("{path}: file truncated")).await,
                Some(_) => {}
            }
            let start = length.replace(size).filter(|printed| *printed <= size).unwrap_or(0);
            for at in (start..size).step_by(PIECE_BYTES as usize) {
                if last_printed.replace(number) != Some(number) {
                    headings.write(process, path).await?;
                }
                let piece = process.read_range(path, at, (size - at).min(PIECE_BYTES) as u32).await;
                process.out.write(&piece.map_err(Failure::about(path))?).await?;
            }
        }
        process.out.finish().await?;
        if has_ended {
            return Ok(());
        }
        process.machine.sleep(interval_ms).await;
    }
}

async fn is_running(process: &Process, pid: &str) -> bool {
    let script = ["bash", "-c", r#"kill -0 "$0" 2>/dev/null"#, pid];
    process.context.clone().launch(script.map(String::from).into()).await == 0
}
