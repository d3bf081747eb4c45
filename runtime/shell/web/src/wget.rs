use deskhand_shell_kit::system::Request;
use deskhand_shell_kit::{Failure, FileOp, Outcome, Process};

use crate::transfer::{drop_reserved, header, remote_name, transfer, with_scheme};

const USAGE: &str = "[OPTION]... URL...\nDownloads files, with the limits that `curl --help` gives.";
const OPTIONS: &str = "O|output-document= P|directory-prefix= q|quiet header= T|timeout= no-verbose";
const NETWORK_FAILURE: i32 = 4;
const SERVER_ERROR: i32 = 8;

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, OPTIONS).await?;
    if options.operands.is_empty() {
        return Err("missing URL".into());
    }
    let mut headers = options.values("header").map(header).collect::<Result<Vec<_>, _>>()?;
    drop_reserved(process, &mut headers).await;
    let (mut status, mut has_written) = (0, false);
    for url in options.operands.iter().map(|address| with_scheme(address)) {
        let request = Request {
            method: "GET".into(),
            url: url.clone(),
            headers: headers.clone(),
            follows_redirects: true,
            ..Request::default()
        };
        let body = match transfer(process, request, options.number("T")?).await {
            Ok(response) if response.status < 400 => response.body,
            failed => {
                let problem = failed.map(|response| format!("ERROR {}: {}", response.status, response.reason));
                status = if problem.is_ok() { SERVER_ERROR } else { NETWORK_FAILURE };
                process.warn(&format!("{url}: {}", problem.unwrap_or_else(|trouble| trouble.message))).await;
                continue;
            }
        };
        let file = match options.value("O") {
            Some("-") => {
                process.out.write(&body).await?;
                continue;
            }
            Some(file) => file.into(),
            None => free_name(process, options.value("P"), remote_name(&url).unwrap_or("index.html")).await?,
        };
        let (size, change) = (body.len(), if has_written { FileOp::Append } else { FileOp::Write });
        match process.device(&file) {
            Some(stream) => stream.write(&body).await?,
            None => process.change(change(process.absolute(&file), body)).await.map_err(Failure::about(&file))?,
        }
        has_written = true;
        if !options.has("q") {
            process.print_error(&format!("'{file}' saved [{size}]\n")).await;
        }
    }
    Ok(status)
}

/// A file that exists is kept, and the new one gets a number.
async fn free_name(process: &Process, dir: Option<&str>, name: &str) -> Result<String, Failure> {
    if let Some(dir) = dir {
        process
            .change(FileOp::MakeDir { path: process.absolute(dir), parents: true })
            .await
            .map_err(Failure::about(dir))?;
    }
    let first = dir.map_or(name.into(), |dir| format!("{}/{name}", dir.trim_end_matches('/')));
    let (mut file, mut number) = (first.clone(), 0);
    while process.stat(&file).await.is_ok() {
        number += 1;
        file = format!("{first}.{number}");
    }
    Ok(file)
}
