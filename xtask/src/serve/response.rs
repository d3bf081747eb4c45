//! What a request gets.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use percent_encoding::percent_decode_str;

use super::header_rules;
use crate::repo;

pub struct Response {
    pub status: &'static str,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Response {
    pub fn to_get(site: &Path, target: &str) -> Self {
        Self::from_site(site, target).unwrap_or_else(|error| Self::plain("500 Server Error", &format!("{error:#}")))
    }

    pub fn plain(status: &'static str, text: &str) -> Self {
        Self { status, headers: vec![("Content-Type".into(), "text/plain; charset=utf-8".into())], body: text.into() }
    }

    fn from_site(site: &Path, target: &str) -> Result<Self> {
        let path = percent_decode_str(target.split('?').next().unwrap_or_default()).decode_utf8_lossy();
        let mut headers = header_rules::headers_for(&repo::read_text(&site.join("_headers"))?, &path)?;
        let found = file_for(&path).and_then(|file| Some((fs::read(site.join(&file)).ok()?, file)));
        let (status, body, file) = match found {
            Some((body, file)) => ("200 OK", body, file),
            None => {
                // Or a missing asset would be remembered as missing for good.
                headers.retain(|(name, _)| !name.eq_ignore_ascii_case("Cache-Control"));
                ("404 Not Found", repo::read(&site.join("404.html"))?, "404.html".into())
            }
        };
        if !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("Cache-Control")) {
            headers.push(("Cache-Control".into(), "no-cache".into()));
        }
        headers.push(("Content-Type".into(), media_type(&file).into()));
        Ok(Self { status, headers, body })
    }
}

/// The file that a decoded URL path names, unless it could lead out of the site on any system.
fn file_for(path: &str) -> Option<PathBuf> {
    let path = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    // Windows drops trailing dots and spaces, and reads `\` and `:` as a separator and a drive.
    let is_plain = |name: &str| !name.is_empty() && !name.ends_with(['.', ' ']) && !name.contains(['\\', ':']);
    (path != "_headers" && path.split('/').all(is_plain)).then(|| path.split('/').collect())
}

fn media_type(file: &Path) -> &'static str {
    match file.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
        "css" => "text/css; charset=utf-8",
        "html" => "text/html; charset=utf-8",
        "ico" => "image/x-icon",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "json" => "application/json",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "txt" => "text/plain; charset=utf-8",
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asks a small site, beside which lies a file named `secret`.
    fn get(target: &str) -> (&'static str, String, Vec<String>) {
        let parent = tempfile::tempdir().unwrap();
        let site = parent.path().join("site");
        fs::create_dir_all(site.join("assets")).unwrap();
        let rules = "/assets/*\n  Cache-Control: immutable\n";
        let files = [("_headers", rules), ("index.html", "home"), ("404.html", "lost"), ("assets/a b.wasm", "code")];
        for (path, content) in files.into_iter().chain([("../secret", "secret")]) {
            fs::write(site.join(path), content).unwrap();
        }
        let target = target.replace("PARENT", parent.path().to_str().unwrap());
        let Response { status, headers, body } = Response::to_get(&site, &target);
        (status, String::from_utf8(body).unwrap(), headers.into_iter().map(|(_, value)| value).collect())
    }

    #[test]
    fn a_file_comes_with_its_type_and_rules() {
        assert_eq!(get("/?x=1"), ("200 OK", "home".into(), vec!["no-cache".into(), "text/html; charset=utf-8".into()]));
        let asset = ("200 OK", "code".into(), vec!["immutable".into(), "application/wasm".into()]);
        assert_eq!(get("/assets/a%20b.wasm"), asset);
    }

    #[test]
    fn a_missing_asset_gets_the_404_page_and_is_not_cached() {
        let lost = ("404 Not Found", "lost".into(), vec!["no-cache".into(), "text/html; charset=utf-8".into()]);
        for target in ["/assets/gone.wasm", "/assets", "/_headers"] {
            assert_eq!(get(target), lost, "{target}");
        }
    }

    #[test]
    fn no_path_leaves_the_site() {
        for target in ["/../secret", "/%2e%2e/secret", "/assets/..%2f..%2fsecret", "/PARENT/secret", "../secret"] {
            assert_eq!(get(target).1, "lost", "{target}");
        }
        for windows_path in ["/..\\secret", "/C:/secret", "/.. /secret"] {
            assert_eq!(file_for(windows_path), None, "{windows_path}");
        }
    }
}
