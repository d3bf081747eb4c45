//! One version of a package, as a lock file records it.

use std::collections::BTreeMap;

use nodejs_semver::Version;

use crate::json::Json;
use crate::location;

const RECORDED: [&str; 14] = [
    "version",
    "dependencies",
    "peerDependencies",
    "peerDependenciesMeta",
    "optionalDependencies",
    "acceptDependencies",
    "funding",
    "engines",
    "os",
    "cpu",
    "libc",
    "license",
    "hasInstallScript",
    "deprecated",
];
pub const INSTALL_SCRIPTS: [&str; 3] = ["preinstall", "install", "postinstall"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Prod,
    Dev,
    Optional,
    Peer,
    OptionalPeer,
}

impl Kind {
    /// Where a name is in several sections, the last of these counts.
    pub const SECTIONS: [Self; 4] = [Self::Peer, Self::Prod, Self::Optional, Self::Dev];

    pub fn section(self) -> &'static str {
        match self {
            Self::Prod => "dependencies",
            Self::Dev => "devDependencies",
            Self::Optional => "optionalDependencies",
            Self::Peer | Self::OptionalPeer => "peerDependencies",
        }
    }

    pub fn is_peer(self) -> bool {
        matches!(self, Self::Peer | Self::OptionalPeer)
    }

    pub fn is_optional(self) -> bool {
        matches!(self, Self::Optional | Self::OptionalPeer)
    }
}

#[derive(Clone, Debug)]
pub struct Package {
    pub name: String,
    pub version: Option<Version>,
    /// Without its name, and without what depends on its place in a tree.
    pub entry: Json,
}

impl Package {
    pub fn from_entry(name: &str, entry: Json) -> Self {
        let version = entry.get("version").text().and_then(|text| Version::parse(text).ok());
        Self { name: name.into(), version, entry }
    }

    /// From a package.json, or a registry's copy of one. Only a folder of the user's has its development needs met.
    pub fn from_manifest(name: &str, manifest: &Json, is_local: bool) -> Self {
        let keys = RECORDED.iter().chain(if is_local { &["devDependencies", "workspaces"][..] } else { &[] });
        let values = keys.map(|key| (*key, manifest.get(key))).filter(|(_, value)| !value.is_empty());
        let mut entry: Json = values.map(|(key, value)| (key, value.clone())).collect();
        let bundled = match [manifest.get("bundleDependencies"), manifest.get("bundledDependencies")] {
            [Json::Bool(true), _] | [Json::Null, Json::Bool(true)] => {
                Json::List(manifest.get("dependencies").entries().map(|(name, _)| name.into()).collect())
            }
            [Json::Null, names] | [names, _] => names.clone(),
        };
        let funding = manifest.get("funding").text().map(|url| Json::from_iter([("url", url)]));
        let has_script = INSTALL_SCRIPTS.iter().any(|name| !manifest.get("scripts").get(name).is_empty());
        let derived = [
            ("bundleDependencies", bundled),
            ("bin", bins(name, manifest).into_iter().collect()),
            ("funding", funding.filter(|_| !is_local).unwrap_or_default()),
            ("license", manifest.get("license").get("type").clone()),
            ("hasInstallScript", has_script.into()),
        ];
        derived.into_iter().filter(|(_, value)| !value.is_empty()).for_each(|(key, value)| entry.set(key, value));
        // A registry repeats the optional dependencies among the others.
        for (optional, _) in manifest.get("optionalDependencies").entries() {
            entry.member("dependencies").remove(optional);
        }
        entry.members().retain(|_, value| !value.is_empty());
        Self::from_entry(name, entry)
    }

    pub fn version_text(&self) -> &str {
        self.entry.get("version").text().unwrap_or_default()
    }

    pub fn resolved(&self) -> Option<&str> {
        self.entry.get("resolved").text()
    }

    pub fn integrity(&self) -> Option<&str> {
        self.entry.get("integrity").text()
    }

    pub fn id(&self) -> String {
        match self.version_text() {
            "" => self.name.clone(),
            version => format!("{}@{version}", self.name),
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        match (self.integrity(), other.integrity()) {
            (Some(ours), Some(theirs)) if ours == theirs => true,
            _ => self.name == other.name && self.version == other.version && self.resolved() == other.resolved(),
        }
    }

    pub fn bundles(&self, name: &str) -> bool {
        self.entry.get("bundleDependencies").texts().any(|bundled| bundled == name)
    }

    /// Whether it is made for certain systems or processors, none of which a browser is.
    pub fn is_for_a_platform(&self) -> bool {
        let names = ["os", "cpu"].into_iter().flat_map(|key| self.entry.get(key).texts());
        names.into_iter().any(|name| !name.starts_with('!') && name != "any")
    }

    pub fn dependencies(&self, with_peers: bool) -> BTreeMap<&str, (&str, Kind)> {
        let mut all = BTreeMap::new();
        for kind in Kind::SECTIONS.into_iter().filter(|kind| with_peers || !kind.is_peer()) {
            for (name, text) in self.entry.get(kind.section()).text_entries() {
                let is_optional = self.entry.get("peerDependenciesMeta").get(name).get("optional").is_true();
                all.insert(name, (text, if kind.is_peer() && is_optional { Kind::OptionalPeer } else { kind }));
            }
        }
        all
    }
}

/// Each command's name, and its file within the package. Neither can lead out of its folder.
pub fn bins(name: &str, manifest: &Json) -> Vec<(String, String)> {
    let declared: Vec<(&str, &str)> = match manifest.get("bin") {
        Json::Text(path) => vec![(name, path)],
        list @ Json::List(_) => list.texts().map(|path| (path, path)).collect(),
        other => other.text_entries().collect(),
    };
    let clean = |(command, path): (&str, &str)| {
        let command = command.rsplit(['/', '\\', ':']).next().filter(|name| !["", ".", ".."].contains(name))?;
        let path = location::join("", &format!("/{}", path.replace('\\', "/")))[1..].to_string();
        (!path.is_empty()).then(|| (command.to_string(), path))
    };
    declared.into_iter().filter_map(clean).collect()
}
