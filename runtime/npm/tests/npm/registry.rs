//! A registry in memory, which can be made to fail.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use deskhand_process::{RegistryRequest, Response, WebError};
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use sha2::{Digest, Sha512};

pub const ADDRESS: &str = "https://registry.test/";

#[derive(Default)]
pub struct Registry {
    documents: RefCell<BTreeMap<String, Value>>,
    archives: RefCell<BTreeMap<String, Vec<u8>>>,
    /// Statuses to answer with before it works again. 0 is a broken connection.
    pub faults: RefCell<VecDeque<u16>>,
    pub is_down: Cell<bool>,
    requests: RefCell<Vec<String>>,
}

impl Registry {
    /// Releases are parted by commas, and each becomes the latest. After `NAME@VERSION` come its dependencies, as
    /// `a@^1`, `optional:a@1`, `peer:a@1` or `optional-peer:a@1`, and its commands, as `bin:NAME`.
    pub fn with(releases: &str) -> Rc<Self> {
        let registry = Self::default();
        registry.add(releases);
        registry.into()
    }

    pub fn add(&self, releases: &str) {
        for release in releases.split(',').filter(|release| !release.trim().is_empty()) {
            let (mut words, mut manifest) = (release.split_whitespace(), json!({}));
            let id = words.next().unwrap();
            for word in words {
                let (kind, rest) = word.split_once(':').filter(|(kind, _)| !kind.contains('@')).unwrap_or(("", word));
                let section = match kind {
                    "bin" => {
                        manifest["bin"][rest] = "cli.js".into();
                        continue;
                    }
                    "optional" => "optionalDependencies",
                    "peer" | "optional-peer" => "peerDependencies",
                    _ => "dependencies",
                };
                let (name, range) = split(rest);
                manifest[section][name] = range.into();
                if kind == "optional-peer" {
                    manifest["peerDependenciesMeta"][name]["optional"] = true.into();
                }
            }
            self.publish(id, manifest);
        }
    }

    pub fn publish(&self, id: &str, mut manifest: Value) {
        (manifest["name"], manifest["version"]) = (split(id).0.into(), split(id).1.into());
        let files = [("package/package.json", &*manifest.to_string()), ("package/cli.js", "#!/usr/bin/env node\n")];
        self.publish_archive(id, manifest.clone(), archive(&files));
    }

    pub fn publish_archive(&self, id: &str, mut manifest: Value, bytes: Vec<u8>) {
        let (name, version) = split(id);
        manifest["dist"] = json!({ "tarball": archive_address(id), "integrity": integrity(&bytes) });
        self.edit(name, |document| document["versions"][version] = manifest);
        self.tag(id, "latest");
        self.serve_archive(id, bytes);
    }

    /// Leaves the published hash as it is.
    pub fn serve_archive(&self, id: &str, bytes: Vec<u8>) {
        self.archives.borrow_mut().insert(archive_address(id), bytes);
    }

    pub fn take_archive(&self, id: &str) -> Vec<u8> {
        self.archives.borrow_mut().remove(&archive_address(id)).unwrap()
    }

    pub fn integrity(&self, id: &str) -> String {
        integrity(&self.archives.borrow()[&archive_address(id)])
    }

    pub fn tag(&self, id: &str, tag: &str) {
        self.edit(split(id).0, |document| document["dist-tags"][tag] = split(id).1.into());
    }

    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Value)) {
        change(self.documents.borrow_mut().entry(name.into()).or_insert_with(|| json!({ "name": name })));
    }

    /// What has been asked for since the last call, sorted, and without the registry's own address.
    pub fn take_requests(&self) -> Vec<String> {
        let mut requests = self.requests.take();
        requests.sort();
        requests
    }

    pub fn get(&self, RegistryRequest { url, .. }: RegistryRequest) -> Result<Response, WebError> {
        let path = url.strip_prefix(ADDRESS).unwrap_or(&url);
        self.requests.borrow_mut().push(path.into());
        let document = self.documents.borrow().get(&path.replace("%2f", "/")).map(|json| json.to_string().into());
        let body = document.or_else(|| self.archives.borrow().get(&url).cloned());
        match (self.is_down.get().then_some(0).or_else(|| self.faults.borrow_mut().pop_front()), body) {
            (Some(0), _) => Err(WebError::Unreachable("the connection failed".into())),
            (Some(status), _) => Ok(Response { status, ..Response::default() }),
            (None, Some(body)) => Ok(Response { status: 200, body, ..Response::default() }),
            (None, None) => Ok(Response { status: 404, ..Response::default() }),
        }
    }
}

pub fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    archive_of(files.iter().map(|(path, text)| (tar::EntryType::Regular, *path, *text)))
}

/// The text of a link is its target. Names go in unchecked, as a hostile archive would have them.
pub fn archive_of<'a>(entries: impl IntoIterator<Item = (tar::EntryType, &'a str, &'a str)>) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (kind, path, text) in entries {
        let (mut header, body) = (tar::Header::new_ustar(), if kind.is_file() { text } else { "" });
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        if !kind.is_file() {
            header.as_old_mut().linkname[..text.len()].copy_from_slice(text.as_bytes());
        }
        header.set_entry_type(kind);
        header.set_mode(0o644);
        header.set_size(body.len() as u64);
        header.set_cksum();
        builder.append(&header, body.as_bytes()).unwrap();
    }
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&builder.into_inner().unwrap()).unwrap();
    encoder.finish().unwrap()
}

pub fn archive_address(id: &str) -> String {
    let (name, version) = split(id);
    format!("{ADDRESS}{name}/-/{}-{version}.tgz", name.rsplit('/').next().unwrap())
}

fn integrity(bytes: &[u8]) -> String {
    format!("sha512-{}", STANDARD.encode(Sha512::digest(bytes)))
}

fn split(id: &str) -> (&str, &str) {
    let at = id[1..].find('@').unwrap() + 1;
    (&id[..at], &id[at + 1..])
}
