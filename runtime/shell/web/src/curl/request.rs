//! From curl's options to a request.

use base64::prelude::{BASE64_STANDARD, Engine};
use deskhand_shell_kit::system::Request;
use deskhand_shell_kit::{Failure, Options, Process, text};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::transfer::{drop_reserved, header};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const READ_ERROR: i32 = 26;

/// A request that lacks only its address.
pub struct Draft {
    request: Request,
    query: Vec<String>,
}

impl Draft {
    pub fn to(&self, url: &str) -> Request {
        let url = url.split('#').next().unwrap_or_default();
        let join = |url: String, part: &String| format!("{url}{}{part}", if url.contains('?') { '&' } else { '?' });
        Request { url: self.query.iter().fold(url.into(), join), ..self.request.clone() }
    }
}

pub async fn draft(process: &Process, options: &Options) -> Result<Draft, Failure> {
    let (mut data, mut query, mut form) = (Vec::new(), Vec::new(), Vec::new());
    let boundary = format!("------------------------{:016x}", process.machine.random().u64(..));
    for (name, value) in &options.given {
        let value = value.as_deref().unwrap_or_default();
        match (*name, value.strip_prefix('@')) {
            ("d", Some(file)) => {
                data.push(read(process, file).await?.into_iter().filter(|byte| !b"\r\n".contains(byte)).collect())
            }
            ("data-binary" | "json", Some(file)) => data.push(read(process, file).await?),
            ("d" | "data-binary" | "data-raw" | "json", _) => data.push(text::encode(value).into()),
            ("data-urlencode", _) => data.push(url_encoded(process, value).await?.into()),
            ("url-query", _) => query.push(url_encoded(process, value).await?),
            ("F" | "form-string", _) => form.extend(form_part(process, value, *name == "F", &boundary).await?),
            _ => {}
        }
    }
    if options.has("G") {
        query.extend(data.drain(..).map(|part| text::decode(&part).into()));
    }
    let (method, content_type, body) = match options.value("T") {
        Some(file) => ("PUT", None, read(process, file).await?),
        None if !form.is_empty() => {
            form.extend(format!("--{boundary}--\r\n").bytes());
            ("POST", Some(format!("multipart/form-data; boundary={boundary}")), form)
        }
        None if data.is_empty() => (if options.has("I") { "HEAD" } else { "GET" }, None, Vec::new()),
        None if options.has("json") => ("POST", Some("application/json".into()), data.concat()),
        None => ("POST", Some("application/x-www-form-urlencoded".into()), data.join(&b'&')),
    };
    let mut headers = headers(options, content_type)?;
    drop_reserved(process, &mut headers).await;
    let method = options.value("X").unwrap_or(method).to_ascii_uppercase();
    Ok(Draft {
        request: Request { method, url: String::new(), headers, body, follows_redirects: options.has("L") },
        query,
    })
}

/// One given with -H takes the place of one that another option implies, and an empty one removes it.
fn headers(options: &Options, content_type: Option<String>) -> Result<Vec<(String, String)>, Failure> {
    let mut headers = options.values("H").map(header).collect::<Result<Vec<_>, _>>()?;
    let basic = options.value("u").map(|user| format!("Basic {}", BASE64_STANDARD.encode(text::encode(user))));
    let implied = [
        ("Content-Type", content_type),
        ("Accept", options.has("json").then(|| "application/json".into())),
        ("Authorization", basic.or(options.value("oauth2-bearer").map(|token| format!("Bearer {token}")))),
        ("Range", options.value("r").map(|range| format!("bytes={range}"))),
        ("User-Agent", options.value("A").map(String::from)),
        ("Referer", options.value("e").map(String::from)),
        ("Cookie", options.value("b").map(String::from)),
    ];
    for (name, value) in implied {
        if !headers.iter().any(|(given, _)| given.eq_ignore_ascii_case(name)) {
            headers.extend(value.map(|value| (name.into(), value)));
        }
    }
    headers.retain(|(_, value)| !value.is_empty());
    Ok(headers)
}

/// From `content`, `name=content` or `name@file`.
async fn url_encoded(process: &Process, part: &str) -> Result<String, Failure> {
    let (name, content) = match (part.split_once('='), part.split_once('@')) {
        (Some((name, content)), _) => (name, text::encode(content).into_owned()),
        (None, Some((name, file))) => (name, read(process, file).await?),
        (None, None) => ("", text::encode(part).into_owned()),
    };
    let content = percent_encode(&content, ESCAPED).to_string().replace("%20", "+");
    Ok(if name.is_empty() { content } else { format!("{name}={content}") })
}

/// From `name=text`, `name=<file` or `name=@file;type=TYPE;filename=NAME`.
async fn form_part(process: &Process, field: &str, reads_files: bool, boundary: &str) -> Result<Vec<u8>, Failure> {
    let (name, value) =
        field.split_once('=').ok_or_else(|| format!("'{field}' is not a form field. Write name=value"))?;
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A"));
    let mut head = format!("--{boundary}\r\nContent-Disposition: form-data; name={}", quoted(name));
    let content = match value.strip_prefix(['@', '<']).filter(|_| reads_files) {
        Some(source) => {
            let file = source.split(';').next().unwrap_or_default();
            let setting = |name: &str| source.split(';').skip(1).find_map(|setting| setting.trim().strip_prefix(name));
            if value.starts_with('@') {
                let shown = setting("filename=").or(file.rsplit('/').next()).unwrap_or_default();
                let media_type = setting("type=").unwrap_or("application/octet-stream");
                head += &format!("; filename={}\r\nContent-Type: {media_type}", quoted(shown));
            }
            read(process, file).await?
        }
        None => text::encode(value).into(),
    };
    Ok([&text::encode(&head)[..], b"\r\n\r\n", &content, b"\r\n"].concat())
}

async fn read(process: &Process, file: &str) -> Result<Vec<u8>, Failure> {
    match process.input(file).await {
        Ok(input) => input.all().await,
        Err(error) => {
            process.warn(&format!("({READ_ERROR}) {file}: {error}")).await;
            Err(Failure::Status(READ_ERROR))
        }
    }
}
