//! pnpm-lock.yaml, in versions 5, 6 and 9.

use std::collections::HashMap;

use super::{Pin, Pins, request};
use crate::json::Json;
use crate::package::Kind;
use crate::{location, spec, yaml};

impl Pins {
    pub fn of_pnpm(text: &str) -> Result<Self, String> {
        let lock = yaml::parse(text)?;
        let version = lock.get("lockfileVersion").text().ok_or("it has no lockfileVersion")?;
        let reader = Reader::new(&lock, version.starts_with(['3', '4', '5']));
        let mut pins = Self::default();
        let only = lock.get("importers").is_null().then_some((".", &lock));
        for (folder, importer) in lock.get("importers").entries().chain(only) {
            let folder = location::join("", folder);
            let pin = |(name, entry): (&str, &Json)| {
                let asked = entry.get("specifier").text().or(importer.get("specifiers").get(name).text())?;
                Some((request(name, asked), reader.pin(name, entry.get("version").text().or(entry.text())?, &folder)?))
            };
            let requests = dependencies(importer).filter_map(pin).collect();
            pins.by_folder.insert(folder, requests);
        }
        let graph = if lock.get("snapshots").is_null() { lock.get("packages") } else { lock.get("snapshots") };
        for (key, entry) in graph.entries() {
            let pin = |(name, given): (&str, &Json)| Some((name.to_string(), reader.pin(name, given.text()?, "")?));
            // A package is listed once for each set of peers that it meets. The first stands for all.
            pins.by_package.entry(reader.id(key)).or_insert_with(|| dependencies(entry).filter_map(pin).collect());
        }
        Ok(pins)
    }
}

fn dependencies(entry: &Json) -> impl Iterator<Item = (&str, &Json)> {
    [Kind::Prod, Kind::Optional, Kind::Dev].into_iter().flat_map(|kind| entry.get(kind.section()).entries())
}

struct Reader<'a> {
    /// Before version 6, a key is `/name/version_peers`. Since then it is `name@version(peers)`.
    has_slashes: bool,
    integrities: HashMap<String, &'a str>,
}

impl<'a> Reader<'a> {
    fn new(lock: &'a Json, has_slashes: bool) -> Self {
        let mut reader = Self { has_slashes, integrities: HashMap::new() };
        for (key, entry) in lock.get("packages").entries() {
            let id = reader.id(key);
            reader.integrities.extend(entry.get("resolution").get("integrity").text().map(|integrity| (id, integrity)));
        }
        reader
    }

    fn id(&self, key: &str) -> String {
        let key = key.trim_start_matches('/');
        let (name, version) =
            if self.has_slashes { key.rsplit_once('/').unwrap_or((key, "")) } else { spec::split(key) };
        format!("{name}@{}", without_peers(version))
    }

    fn pin(&self, name: &str, given: &str, folder: &str) -> Option<Pin> {
        if let Some(path) = given.strip_prefix("link:") {
            return Some(Pin { text: format!("link:{}", location::join(folder, path)), integrity: None });
        }
        let version = without_peers(given);
        let is_version = version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains(['@', '/']);
        let id = if is_version { format!("{name}@{version}") } else { self.id(given) };
        let (real_name, version) = spec::split(&id);
        nodejs_semver::Version::parse(version).ok()?;
        Some(Pin::version(name, real_name, version, self.integrities.get(&id).map(|integrity| integrity.to_string())))
    }
}

fn without_peers(version: &str) -> &str {
    version.split(['(', '_']).next().unwrap_or(version)
}
