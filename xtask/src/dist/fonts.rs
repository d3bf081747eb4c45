//! The fonts of the PDF program and the viewers, from their npm packages.

use anyhow::Result;
use serde_json::{Map, Value};

use super::site::Site;
use crate::repo::{self, Repo};

const REGULAR: &[&str] = &["400Regular"];
const WITH_BOLD: &[&str] = &["400Regular", "700Bold"];
const WITH_ITALICS: &[&str] = &["400Regular", "700Bold", "400Regular_Italic", "700Bold_Italic"];

/// Each package, the start of its files' names, and the faces that `office/pdf/src/fonts.rs` or
/// `app/viewer/fonts.js` asks for.
const FAMILIES: [(&str, &str, &[&str]); 15] = [
    ("arimo", "Arimo", WITH_ITALICS),
    ("caladea", "Caladea", WITH_ITALICS),
    ("carlito", "Carlito", WITH_ITALICS),
    ("cousine", "Cousine", WITH_ITALICS),
    ("ibm-plex-sans-arabic", "IBMPlexSansArabic", WITH_BOLD),
    ("noto-emoji", "NotoEmoji", REGULAR),
    ("noto-sans", "NotoSans", WITH_ITALICS),
    ("noto-sans-jp", "NotoSansJP", WITH_BOLD),
    ("noto-sans-kr", "NotoSansKR", WITH_BOLD),
    ("noto-sans-mono", "NotoSansMono", WITH_BOLD),
    ("noto-sans-sc", "NotoSansSC", WITH_BOLD),
    ("noto-sans-symbols-2", "NotoSansSymbols2", REGULAR),
    ("noto-sans-tc", "NotoSansTC", WITH_BOLD),
    ("noto-sans-thai", "NotoSansThai", WITH_BOLD),
    ("tinos", "Tinos", WITH_ITALICS),
];

/// Adds the fonts and their licences. Returns the address of each by its name.
pub fn add(repo: &Repo, site: &mut Site) -> Result<Value> {
    let mut addresses = Map::new();
    for (package, family, faces) in FAMILIES {
        let folder = repo.root.join("node_modules/@expo-google-fonts").join(package);
        site.add(format!("licences/{family}.txt"), repo::read(&folder.join("LICENSE_FONT"))?)?;
        for face in faces {
            let name = format!("{family}_{face}");
            let address = site.add_asset(&name, "ttf", repo::read(&folder.join(face).join(format!("{name}.ttf")))?)?;
            addresses.insert(name, address.into());
        }
    }
    Ok(addresses.into())
}
