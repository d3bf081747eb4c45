//! The notices of the libraries that the site ships, and of the code and data that crates embed in the workers.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::site::Site;
use crate::command::Run;
use crate::repo::{self, Repo};
use crate::setup::{Tools, WASM};

/// The name of each notice, and its files in `node_modules`.
const OF_PACKAGES: [(&str, &[&str]); 2] = [
    ("silurus-ooxml", &["@silurus/ooxml/LICENSE", "@silurus/ooxml/THIRD_PARTY_NOTICES.md"]),
    (
        "pdfjs",
        &[
            "pdfjs-dist/LICENSE",
            "pdfjs-dist/cmaps/LICENSE",
            "pdfjs-dist/iccs/LICENSE",
            "pdfjs-dist/standard_fonts/LICENSE_FOXIT",
            "pdfjs-dist/standard_fonts/LICENSE_LIBERATION",
            "pdfjs-dist/wasm/LICENSE_JBIG2",
            "pdfjs-dist/wasm/LICENSE_OPENJPEG",
            "pdfjs-dist/wasm/LICENSE_QCMS",
            "pdfjs-dist/wasm/LICENSE_PDFJS_JBIG2",
            "pdfjs-dist/wasm/LICENSE_PDFJS_OPENJPEG",
            "pdfjs-dist/wasm/LICENSE_PDFJS_QCMS",
        ],
    ),
];

/// The name of each notice, its crate, and its file there.
const OF_CRATES: [(&str, &str, &str); 5] = [
    ("csl-styles-and-locales", "hayagriva", "NOTICE"),
    ("quickjs", "rquickjs-sys", "quickjs/LICENSE"),
    ("hayro-standard-fonts", "hayro-font", "assets/LICENSE_FOXIT"),
    ("hayro-cmaps", "hayro-cmap", "assets/LICENSE.txt"),
    ("hayro-colour-profiles", "hayro-interpret", "assets/CGATS_LICENSE.txt"),
];

pub fn add(repo: &Repo, tools: &Tools, site: &mut Site) -> Result<()> {
    for (name, files) in OF_PACKAGES {
        let read =
            |file: &&str| Ok(format!("{file}\n\n{}", repo::read_text(&repo.root.join("node_modules").join(file))?));
        let notices = files.iter().map(read).collect::<Result<Vec<_>>>()?;
        site.add(format!("licences/{name}.txt"), notices.join("\n\n").into_bytes())?;
    }
    let metadata = tools.command("cargo").args(["metadata", "--format-version=1", "--filter-platform", WASM]).read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    for (name, package, file) in OF_CRATES {
        let found = metadata["packages"].as_array().into_iter().flatten().find(|found| found["name"] == package);
        let manifest = found.and_then(|found| found["manifest_path"].as_str());
        let manifest = Path::new(manifest.with_context(|| format!("{package} is no longer a dependency"))?);
        site.add(format!("licences/{name}.txt"), repo::read(&manifest.with_file_name(file))?)?;
    }
    Ok(())
}
