//! What curl prints about an exchange.

use deskhand_shell_kit::Failure;
use deskhand_shell_kit::system::{Request, Response};

const VARIABLES: &str =
    "http_code, url, url_effective, method, content_type, size_download, size_upload, time_total, exitcode";

/// The browser does not say which version of HTTP it spoke.
pub fn head(response: &Response) -> String {
    let headers: String = response.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    format!("HTTP/1.1 {} {}\r\n{headers}\r\n", response.status, response.reason)
}

pub fn exchange(request: &Request, response: &Response) -> String {
    let sent = request.headers.iter().map(|(name, value)| format!("> {name}: {value}\n"));
    let received: String = head(response).lines().map(|line| format!("< {line}\n")).collect();
    format!("> {} {}\n{}>\n{received}", request.method, request.url, sent.collect::<String>())
}

pub fn write_out(
    format: &str,
    request: &Request,
    response: &Response,
    status: i32,
    ms: u64,
) -> Result<String, Failure> {
    let format = format.replace("\\n", "\n").replace("\\t", "\t").replace("\\r", "\r");
    let mut pieces = format.split("%{");
    let mut text = pieces.next().unwrap_or_default().replace("%%", "%");
    for piece in pieces {
        let (name, after) = piece.split_once('}').ok_or("--write-out has a %{ without its }")?;
        let content_type = response.headers.iter().find(|(name, _)| name == "content-type");
        text += &match name {
            "http_code" | "response_code" => format!("{:03}", response.status),
            "url" => request.url.clone(),
            "url_effective" => response.url.clone(),
            "method" => request.method.clone(),
            "content_type" => content_type.map(|(_, value)| value.clone()).unwrap_or_default(),
            "size_download" => response.body.len().to_string(),
            "size_upload" => request.body.len().to_string(),
            "time_total" => format!("{:.6}", ms as f64 / 1000.0),
            "exitcode" => status.to_string(),
            _ => return Err(format!("--write-out has no %{{{name}}} here. It has {VARIABLES}").into()),
        };
        text += &after.replace("%%", "%");
    }
    Ok(text)
}
