mod report;
mod request;

use deskhand_shell_kit::system::{Request, Response};
use deskhand_shell_kit::{Failure, FileOp, Options, Outcome, Process, text};

use crate::transfer::{Trouble, remote_name, transfer, with_scheme};

const USAGE: &str = "[OPTION]... URL...
Requests go through the browser. The user is asked about each site, and the site must let web pages read it (CORS), as \
most public APIs and raw-file hosts do and most ordinary pages do not. No cookies are sent, only some response headers \
can be seen, and a redirect is an error without -L. Braces and brackets in a URL are not expanded.";
const OPTIONS: &str = "s|silent S|show-error L|location f|fail fail-with-body o|output= O|remote-name output-dir= \
    create-dirs X|request= H|header= d|data|data-ascii= data-raw= data-binary= data-urlencode= json= url-query= F|form= \
    form-string= G|get I|head i|include|show-headers D|dump-header= u|user= oauth2-bearer= A|user-agent= e|referer= \
    b|cookie= r|range= T|upload-file= w|write-out= m|max-time= connect-timeout= retry= retry-delay= url= v|verbose \
    compressed g|globoff N|no-buffer no-progress-meter progress-bar";
const PASSING_STATUSES: [u16; 6] = [408, 429, 500, 502, 503, 504];
const HTTP_ERROR: i32 = 22;
const WRITE_ERROR: i32 = 23;

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, OPTIONS).await?;
    let urls: Vec<_> =
        options.operands.iter().map(String::as_str).chain(options.values("url")).map(with_scheme).collect();
    if urls.is_empty() {
        return Err("no URL specified. See curl --help".into());
    }
    let draft = request::draft(process, &options).await?;
    let mut outputs = options.given.iter().filter(|(name, _)| ["o", "O"].contains(name));
    let mut status = 0;
    for url in urls {
        let output = match outputs.next() {
            Some((_, None)) => Some(remote_name(&url).ok_or("the URL has no file name. Give one with -o")?),
            named => named.and_then(|(_, file)| file.as_deref()).filter(|file| *file != "-"),
        };
        let output = output.map(|file| options.value("output-dir").map_or(file.into(), |dir| format!("{dir}/{file}")));
        status = fetch(process, &options, draft.to(&url), output).await?;
    }
    Ok(status)
}

async fn fetch(process: &Process, options: &Options, request: Request, output: Option<String>) -> Outcome {
    let began_ms = process.machine.host.now_ms();
    let (response, trouble) = match with_retries(process, options, &request).await? {
        Ok(response) => {
            let fails = response.status >= 400 && options.last_of(&["f", "fail-with-body"]).is_some();
            let trouble = fails.then(|| (HTTP_ERROR, format!("The requested URL returned error: {}", response.status)));
            if options.has("v") {
                process.print_error(&report::exchange(&request, &response)).await;
            }
            let is_shown = !(fails && options.has("f"));
            let unsaved = if is_shown { deliver(process, options, &response, output).await? } else { None };
            (response, unsaved.map(|message| (WRITE_ERROR, message)).or(trouble))
        }
        Err(trouble) => {
            (Response { url: request.url.clone(), ..Response::default() }, Some((trouble.status, trouble.message)))
        }
    };
    // Even under -s, since the cause is seldom one that real curl would have, and nothing else would show it.
    let is_told = |status: i32| status != HTTP_ERROR || !options.has("s") || options.has("S");
    if let Some((status, message)) = trouble.as_ref().filter(|(status, _)| is_told(*status)) {
        process.warn(&format!("({status}) {message}")).await;
    }
    let status = trouble.map_or(0, |(status, _)| status);
    if let Some(format) = options.value("w") {
        let ms = process.machine.host.now_ms().saturating_sub(began_ms);
        process.out.print(&report::write_out(format, &request, &response, status, ms)?).await?;
    }
    Ok(status)
}

async fn with_retries(
    process: &Process,
    options: &Options,
    request: &Request,
) -> Result<Result<Response, Trouble>, Failure> {
    let (seconds, delay) = (options.number("m")?, options.number::<u32>("retry-delay")?);
    for attempt in 0..options.number::<u32>("retry")?.unwrap_or(0) {
        match transfer(process, request.clone(), seconds).await {
            Ok(response) if PASSING_STATUSES.contains(&response.status) => {}
            Err(trouble) if trouble.may_pass => {}
            settled => return Ok(settled),
        }
        process.machine.sleep(delay.unwrap_or(1 << attempt.min(6)).saturating_mul(1000)).await;
    }
    Ok(transfer(process, request.clone(), seconds).await)
}

/// Says what could not be saved, if anything.
async fn deliver(
    process: &Process,
    options: &Options,
    response: &Response,
    output: Option<String>,
) -> Result<Option<String>, Failure> {
    let head = text::encode(&report::head(response)).into_owned();
    let shown_head = if options.last_of(&["i", "I"]).is_some() { &head[..] } else { &[] };
    let content = [shown_head, &response.body].concat();
    let dump = options.value("D").map(|file| (Some(file).filter(|file| *file != "-"), head.clone()));
    for (file, bytes) in dump.into_iter().chain([(output.as_deref(), content)]) {
        let Some(file) = file else {
            process.out.write(&bytes).await?;
            continue;
        };
        if options.has("create-dirs") && process.device(file).is_none() {
            // A failure shows in the write.
            let _ =
                process.change(FileOp::MakeDir { path: process.absolute(&format!("{file}/..")), parents: true }).await;
        }
        if let Err(error) = process.write(file, bytes).await {
            return Ok(Some(format!("Failure writing output to {file}: {error}")));
        }
    }
    Ok(None)
}
