//! Builds the browser extension, and the zip of it that the site offers.

use std::io::{Cursor, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::site::{Files, Site};
use super::{Mode, bindgen, compile, output, template};
use crate::repo::{self, Repo};
use crate::setup::Tools;

pub const ZIP: &str = "deskhand-extension.zip";

/// Each module, from the package `extension-NAME`, and the site's package whose compiled dependencies it reuses.
const MODULES: [(&str, &str); 2] = [("worker", "deskhand-engine"), ("views", "deskhand-ui")];
const SHARED_STYLES: [&str; 4] = ["10-tokens.css", "20-base.css", "30-controls.css", "32-callouts.css"];
/// The browser itself shows the entries of the catalogue that start with these.
const BROWSER_MESSAGES: [&str; 2] = ["manifest-", "overlay-"];

/// Where the extension goes, given the site's folder. Fails if something else is there.
pub fn folder_beside(site: &Path) -> Result<PathBuf> {
    let site = path::absolute(site)?;
    let folder = site.with_file_name("extension");
    ensure!(folder != site, "the extension goes to {}, so the site needs another name", folder.display());
    output::check_replaceable(&folder, output::EXTENSION)?;
    Ok(folder)
}

pub fn gather(repo: &Repo, tools: &Tools, mode: Mode, registry: &str) -> Result<Files> {
    let mut gathered = Site::default();
    for folder in ["extension/static", "extension/worker/js"].map(|folder| repo.root.join(folder)) {
        gathered.copy(&folder, &folder)?;
    }
    let mut files = gathered.into_files();
    files.retain(|path, _| !path.ends_with(".d.ts"));

    let manifest = files.get_mut("manifest.json").context("extension/static has no manifest.json")?;
    *manifest = template::fill(str::from_utf8(manifest)?, &[("version", env!("CARGO_PKG_VERSION"))])?.into_bytes();
    let messages = browser_messages(&repo::read_text(&repo.root.join("app/locales/en/extension.ftl"))?)?;
    files.insert("_locales/en/messages.json".into(), format!("{messages:#}\n").into_bytes());
    let sheets = SHARED_STYLES.iter().map(|name| repo::read(&repo.root.join("public/styles").join(name)));
    files.insert("shared.css".into(), sheets.collect::<Result<Vec<_>>>()?.join(&b'\n'));

    for (name, peer) in MODULES {
        let wasm = compile::binary(tools, &format!("extension-{name}"), Some(peer), mode.page_profile(), registry)?;
        let mut module = bindgen::generate(&wasm, mode == Mode::Quick, &repo.cache.join("bindgen"))?;
        // `background.js` starts the worker, once it has added its listeners.
        if name == "views" {
            module.glue += &bindgen::start("views.wasm");
        }
        files.insert(format!("{name}.js"), module.glue.into_bytes());
        files.insert(format!("{name}.wasm"), module.wasm);
    }
    Ok(files)
}

/// The same files give the same bytes, at any time and on any system.
pub fn zip(files: &Files, mode: Mode) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level((mode == Mode::Quick).then_some(1))
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn browser_messages(catalogue: &str) -> Result<Value> {
    let mut messages = Map::new();
    let mut lines = catalogue.lines().peekable();
    while let Some(line) = lines.next() {
        let is_wanted = BROWSER_MESSAGES.iter().any(|start| line.starts_with(start));
        let Some((id, text)) = line.split_once('=').filter(|_| is_wanted) else { continue };
        let (id, goes_on) = (id.trim(), lines.peek().is_some_and(|next| next.starts_with(' ')));
        ensure!(!goes_on && !text.contains('{'), "the browser shows `{id}`, so it must be one line of plain text");
        messages.insert(id.replace('-', "_"), json!({ "message": text.trim().replace('$', "$$") }));
    }
    Ok(messages.into())
}

#[cfg(test)]
mod tests {
    use std::{fs, io};

    use super::*;

    #[test]
    fn the_browser_gets_only_its_own_messages() {
        let catalogue = "# overlay-old = No\noverlay-stop-now = Stop = $0\nother = { $name }\nmanifest-name = D\n";
        let expected = json!({ "overlay_stop_now": { "message": "Stop = $$0" }, "manifest_name": { "message": "D" } });
        assert_eq!(browser_messages(catalogue).unwrap(), expected);
        assert!(browser_messages("overlay-a = In { $tab }").is_err());
        assert!(browser_messages("overlay-a =\n    Two lines").is_err());
    }

    #[test]
    fn the_zip_holds_each_file_and_no_time() {
        let files = Files::from([("icons/16.png".into(), b"picture".to_vec())]);
        let mut archive = zip::ZipArchive::new(Cursor::new(zip(&files, Mode::Release).unwrap())).unwrap();
        let file = archive.by_name("icons/16.png").unwrap();
        assert_eq!(file.last_modified().unwrap().year(), 1980);
        assert_eq!(io::read_to_string(file).unwrap(), "picture");
    }

    #[test]
    fn another_extension_beside_the_site_is_not_replaced() {
        let parent = tempfile::tempdir().unwrap();
        let (site, extension) = (parent.path().join("site"), parent.path().join("extension"));
        assert_eq!(folder_beside(&site).unwrap(), extension);
        assert!(folder_beside(&extension).is_err());
        fs::create_dir(&extension).unwrap();
        fs::write(extension.join("manifest.json"), "{}").unwrap();
        assert!(folder_beside(&site).is_err());
    }
}
