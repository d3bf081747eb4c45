//! Files that a page leads to go to the project, not to the browser's downloads.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_bridge::{Download, File, MAX_FILE_BYTES};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::state::Held;
use crate::tab::Tab;

const CHUNK_BYTES: usize = 1 << 20;
const FROM_PAGE: &str = "a file from the page";

pub fn too_large() -> Failure {
    let megabytes = MAX_FILE_BYTES >> 20;
    Failure::error(format!(
        "One call can bring at most {megabytes} MB of files. Get fewer at once, or ask the user to download it."
    ))
}

fn header<'a>(event: &'a Value, name: &str) -> &'a str {
    let found = event["responseHeaders"].items().iter().find(|header| header.text("name").eq_ignore_ascii_case(name));
    found.map_or("", |header| header.text("value"))
}

/// Takes the answer to a navigation if it is a file, and says whether it was.
pub async fn take(tab: Tab, held: &Held, is_top: bool) -> Result<bool> {
    let disposition = header(&held.event, "content-disposition");
    let media_type = header(&held.event, "content-type").split(';').next().unwrap_or_default().trim().to_lowercase();
    let wanted = tab.live(|live| live.wanted_file.clone());
    let is_attachment = disposition.trim().to_lowercase().starts_with("attachment");
    let is_page = media_type.is_empty() || media_type.contains("html");
    let is_for_reading = media_type == "application/pdf" && !is_attachment && wanted.is_none();
    let is_file = is_attachment || (!is_page && (wanted.is_some() || !is_shown(&media_type)));
    if !is_file || (is_for_reading && !is_top) || held.event["responseStatusCode"] == 204 {
        return Ok(false);
    }
    if !is_top && !super::pop_ups::is_acting() {
        return Err(Failure::denied("").quoting("it sent a file that nothing had asked for"));
    }
    if header(&held.event, "content-length").parse().is_ok_and(|bytes: usize| bytes > MAX_FILE_BYTES) {
        return Err(too_large());
    }
    let base64 = BASE64_STANDARD.encode(body(tab, held).await?);
    let name = given_name(disposition).or(wanted.filter(|name| !name.is_empty()));
    let name = name.unwrap_or_else(|| last_segment(held.event["request"].text("url")));
    let download = Download { file: File { name, media_type, base64 }, action: None, is_for_reading };
    tab.live(|live| live.downloads.push(download));
    Ok(true)
}

/// Whether a browser shows it as a page that can be read.
fn is_shown(media_type: &str) -> bool {
    let is_data = ["text/csv", "text/tab-separated-values", "text/calendar", "text/vcard"].contains(&media_type);
    let is_media = ["text/", "image/", "video/", "audio/"].iter().any(|kind| media_type.starts_with(kind));
    (is_media && !is_data) || ["json", "/xml", "+xml", "javascript"].iter().any(|end| media_type.ends_with(end))
}

async fn body(tab: Tab, held: &Held) -> Result<Vec<u8>> {
    let session = held.session.as_deref();
    let request = json!({"requestId": held.event["requestId"]});
    let stream = tab.send(session, "Fetch.takeResponseBodyAsStream", request).await?["stream"].take();
    let mut bytes = Vec::new();
    let read = loop {
        let chunk =
            chrome::within(60_000, tab.send(session, "IO.read", json!({"handle": stream, "size": CHUNK_BYTES})));
        let Some(Ok(chunk)) = chunk.await else { break Err(Failure::error("The download broke off. Try it again.")) };
        if chunk["base64Encoded"] == true {
            bytes.extend(BASE64_STANDARD.decode(chunk.text("data")).unwrap_or_default());
        } else {
            bytes.extend(chunk.text("data").as_bytes());
        }
        if bytes.len() > MAX_FILE_BYTES {
            break Err(too_large());
        } else if chunk["eof"] == true {
            break Ok(bytes);
        }
    };
    let _ = tab.send(session, "IO.close", json!({"handle": stream})).await;
    read
}

fn given_name(disposition: &str) -> Option<String> {
    let lower = disposition.to_ascii_lowercase();
    let after = |key: &str| lower.find(key).map(|at| disposition[at + key.len()..].trim_start());
    let encoded = after("filename*=").and_then(|value| value.split(';').next()?.rsplit('\'').next());
    let plain = after("filename=").and_then(|value| match value.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => value.split(';').next(),
    });
    Some(percent_decode_str(encoded.or(plain)?.trim()).decode_utf8_lossy().into_owned()).filter(|name| !name.is_empty())
}

pub fn last_segment(url: &str) -> String {
    let path = url.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    percent_decode_str(path.rsplit('/').next().unwrap_or_default()).decode_utf8_lossy().into_owned()
}

/// What `downloads.js` reports.
pub fn hear_page(tab: Tab, message: &Value) {
    if message["downloading"] == true {
        return tab.busy_with(FROM_PAGE, 20_000.0);
    }
    let download = &message["download"];
    let [name, media_type, base64] = ["name", "media_type", "base64"].map(|key| download.text(key).to_string());
    if let Some(url) = download["url"].as_str() {
        // As a navigation it passes the guard, redirects and all, and is then taken.
        tab.live(|live| live.wanted_file = Some(name));
        let navigated = tab.post(None, "Page.navigate", json!({"url": url}));
        return wasm_bindgen_futures::spawn_local(async move {
            let _ = navigated.await;
            tab.done_with(FROM_PAGE);
        });
    }
    tab.live(|live| match download["base64"].is_string() {
        true => live.downloads.push(Download {
            file: File { name, media_type, base64 },
            action: None,
            is_for_reading: false,
        }),
        false if download["is_too_large"] == true => live.blocked = Some(too_large()),
        false => live.notices.push(format!("The file {name:?} could not be taken from the page.")),
    });
    tab.done_with(FROM_PAGE);
}

/// The file that a tab shows.
pub async fn fetch(url: &str, is_for_reading: bool) -> Result<Download> {
    let fetched = chrome::call("loader.fetchFile", json!([url, MAX_FILE_BYTES])).await;
    let fetched = fetched
        .map_err(|words| Failure::error("The file could not be fetched. Open its link again.").quoting(words))?;
    let file: Option<File> = serde_json::from_value(fetched).unwrap_or_default();
    Ok(Download { file: File { name: last_segment(url), ..file.ok_or_else(too_large)? }, action: None, is_for_reading })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_in_each_spelling() {
        assert_eq!(given_name("attachment; filename=\"a; b.pdf\"").unwrap(), "a; b.pdf");
        assert_eq!(given_name("attachment; FILENAME=a.csv; size=3").unwrap(), "a.csv");
        assert_eq!(given_name("attachment; filename=x; filename*=UTF-8''%E5%8F%91%E7%A5%A8.pdf").unwrap(), "发票.pdf");
        assert_eq!(given_name("attachment"), None);
        assert_eq!(last_segment("https://a.example/files/March%201.pdf?v=a/b"), "March 1.pdf");
    }
}
