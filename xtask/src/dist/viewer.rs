//! The scripts of `app/viewer`, which draw Office and PDF files, and the parts of their libraries that they need.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::patches;
use super::site::{Files, Site};
use crate::repo::{self, Repo};

const OOXML_ENTRIES: [&str; 7] = ["chart-ex", "docx", "math", "pptx", "three-d", "tiff", "xlsx"];
const PDFJS_ENTRY: &str = "legacy/build/pdf.min.mjs";
/// Files, and whole folders with their licences. Its engine for the scripts inside a PDF is left out.
const PDFJS_PARTS: [&str; 8] = [
    PDFJS_ENTRY,
    "legacy/build/pdf.worker.min.mjs",
    "cmaps",
    "iccs",
    "standard_fonts",
    "wasm/jbig2.wasm",
    "wasm/openjpeg.wasm",
    "wasm/qcms_bg.wasm",
];

/// Returns the address of the folder that holds `pane.js` and `painter.js`.
pub fn add(repo: &Repo, site: &mut Site, fonts: &Value) -> Result<String> {
    let packages = repo.root.join("node_modules");
    let entries = OOXML_ENTRIES.map(|entry| format!("{entry}.mjs"));
    let mut ooxml = reachable(&packages.join("@silurus/ooxml/dist"), &entries)?;
    patches::apply(&mut ooxml)?;
    let ooxml = site.add_folder("viewer-ooxml", ooxml)?;
    let pdfjs = site.add_folder("viewer-pdfjs", parts(&packages.join("pdfjs-dist"), &PDFJS_PARTS)?)?;

    let mut imports = BTreeMap::from([("pdfjs-dist".to_owned(), format!("{pdfjs}{PDFJS_ENTRY}"))]);
    imports.extend(OOXML_ENTRIES.map(|entry| (format!("@silurus/ooxml/{entry}"), format!("{ooxml}{entry}.mjs"))));
    let addresses = format!("export const fonts = {fonts};\nexport const pdfjs = '{pdfjs}';\n");
    let mut scripts = Files::from([("addresses.js".into(), addresses.into_bytes())]);
    for path in repo::list(&repo.root.join("app/viewer"))? {
        let name = file_name(&path)?;
        if name.ends_with(".js") {
            // A worker has no import map, so each package's name is replaced by its address.
            let resolve = |script: String, (name, url)| script.replace(&format!("'{name}'"), &format!("'{url}'"));
            scripts.insert(name.into(), imports.iter().fold(repo::read_text(&path)?, resolve).into_bytes());
        }
    }
    site.add_folder("viewer", scripts)
}

/// The `entries` of `folder`, and every file there that a script among them names in double quotes, and so on.
fn reachable(folder: &Path, entries: &[String]) -> Result<Files> {
    let (mut files, mut pending) = (Files::new(), entries.to_vec());
    while let Some(name) = pending.pop() {
        if files.contains_key(&name) {
            continue;
        }
        let bytes = repo::read(&folder.join(&name))?;
        let quoted = str::from_utf8(&bytes).unwrap_or_default().split('"').map(|text| text.trim_start_matches("./"));
        let is_code = |text: &&str| [".js", ".mjs", ".wasm"].iter().any(|ending| text.ends_with(ending));
        let is_inside = |text: &&str| !text.starts_with(['/', '.']) && folder.join(text).is_file();
        pending.extend(quoted.filter(is_code).filter(is_inside).map(String::from));
        files.insert(name, bytes);
    }
    Ok(files)
}

fn parts(package: &Path, names: &[&str]) -> Result<Files> {
    let mut files = Files::new();
    for name in names {
        let path = package.join(name);
        if path.is_dir() {
            for file in repo::list(&path)? {
                files.insert(format!("{name}/{}", file_name(&file)?), repo::read(&file)?);
            }
        } else {
            files.insert(name.to_string(), repo::read(&path)?);
        }
    }
    Ok(files)
}

fn file_name(path: &Path) -> Result<&str> {
    path.file_name().and_then(|name| name.to_str()).with_context(|| format!("{} has no usable name", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_an_entry_leads_to_is_shipped() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("a.mjs", r#"import "./b.js"; import("./gone.js")"#),
            ("b.js", r#"import "./a.mjs"; new URL("c.wasm", import.meta.url)"#),
            ("c.wasm", ""),
            ("node.mjs", r#"import "./b.js""#),
        ] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let files = reachable(folder.path(), &["a.mjs".into()]).unwrap();
        assert_eq!(files.keys().collect::<Vec<_>>(), ["a.mjs", "b.js", "c.wasm"]);
    }
}
