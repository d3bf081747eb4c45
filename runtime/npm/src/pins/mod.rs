//! The versions that a lock file of Yarn or pnpm has chosen. Where each package goes is still ours to decide.

mod pnpm;
mod yarn;

use std::collections::HashMap;

use crate::package::Package;

#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    /// A version, an alias of one, or a path from the root.
    pub text: String,
    pub integrity: Option<String>,
}

impl Pin {
    fn version(name: &str, real_name: &str, version: &str, integrity: Option<String>) -> Self {
        Self { text: if name == real_name { version.into() } else { format!("npm:{real_name}@{version}") }, integrity }
    }
}

#[derive(Default)]
pub struct Pins {
    /// Yarn's: by `name@range`, whoever asks.
    by_request: HashMap<String, Pin>,
    /// pnpm's: by the folder that asks and then `name@range`.
    by_folder: HashMap<String, HashMap<String, Pin>>,
    /// pnpm's: by the `name@version` that asks and then the name.
    by_package: HashMap<String, HashMap<String, Pin>>,
}

impl Pins {
    /// `texts` are the ways in which the request may have been recorded.
    pub fn find(&self, from: &Package, folder: Option<&str>, name: &str, texts: [&str; 3]) -> Option<&Pin> {
        let requests = match folder {
            _ if !self.by_request.is_empty() => &self.by_request,
            Some(folder) => self.by_folder.get(folder)?,
            None => return self.by_package.get(&from.id())?.get(name),
        };
        texts.iter().find_map(|text| requests.get(&request(name, text)))
    }

    /// Whether all that this package is to get is listed.
    pub fn knows(&self, from: &Package, folder: Option<&str>) -> bool {
        folder.map_or_else(|| self.by_package.contains_key(&from.id()), |folder| self.by_folder.contains_key(folder))
    }
}

fn request(name: &str, text: &str) -> String {
    format!("{name}@{}", text.trim_start_matches("npm:"))
}
