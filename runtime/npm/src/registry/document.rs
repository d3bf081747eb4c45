//! What a registry knows of one name. It can be tens of megabytes, so a version is parsed only when it is chosen.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use nodejs_semver::Version;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::integrity;
use crate::json::Json;
use crate::package::Package;
use crate::spec::Wanted;

/// The version of Node that packages are chosen for.
pub const NODE_VERSION: &str = "20.20.2";

pub struct Document {
    name: String,
    body: Vec<u8>,
    pub tags: Json,
    /// The newest first.
    releases: Vec<Release>,
}

struct Release {
    version: Version,
    span: Range<usize>,
    package: OnceCell<Rc<Package>>,
}

#[derive(Deserialize)]
struct Outline<'a> {
    #[serde(rename = "dist-tags", default)]
    tags: Json,
    #[serde(borrow, default)]
    versions: HashMap<String, &'a RawValue>,
}

impl Document {
    pub fn parse(name: &str, body: Vec<u8>) -> Result<Self, String> {
        let Outline { tags, versions } = serde_json::from_slice(&body).map_err(|error| error.to_string())?;
        let release = |(version, raw): (String, &RawValue)| {
            let start = raw.get().as_ptr().addr() - body.as_ptr().addr();
            Some(Release {
                version: Version::parse(version).ok()?,
                span: start..start + raw.get().len(),
                package: OnceCell::new(),
            })
        };
        let mut releases: Vec<Release> = versions.into_iter().filter_map(release).collect();
        releases.sort_by(|left, right| right.version.cmp(&left.version).then(left.span.start.cmp(&right.span.start)));
        Ok(Self { name: name.into(), body, tags, releases })
    }

    /// The `latest` tag if it will do, or else the newest. One that is deprecated or for another Node comes last.
    pub fn choose(&self, wanted: &Wanted) -> Option<Rc<Package>> {
        let range = match wanted {
            Wanted::Tag(tag) => return self.tagged(tag).map(|release| self.package(release)),
            Wanted::Range(range) => Some(range),
            Wanted::Any => None,
        };
        let latest = self.tagged("latest").filter(|release| wanted.accepts(Some(&release.version)));
        let fits = |release: &&Release| {
            range.map_or(!release.version.is_prerelease(), |range| range.satisfies(&release.version))
        };
        let mut best: Option<(u8, Rc<Package>)> = None;
        for package in latest.into_iter().chain(self.releases.iter().filter(fits)).map(|release| self.package(release))
        {
            let flaws = 2 * u8::from(!runs_here(&package)) + u8::from(!package.entry.get("deprecated").is_empty());
            if flaws == 0 {
                return Some(package);
            }
            best = best.filter(|(fewest, _)| *fewest <= flaws).or(Some((flaws, package)));
        }
        best.map(|(_, package)| package)
    }

    /// The oldest first.
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.releases.iter().rev().map(|release| &release.version)
    }

    pub fn whole(&self) -> Json {
        Json::parse(&self.body).unwrap_or_default()
    }

    fn tagged(&self, tag: &str) -> Option<&Release> {
        let version = Version::parse(self.tags.get(tag).text()?).ok()?;
        self.releases.iter().find(|release| release.version == version)
    }

    fn package(&self, release: &Release) -> Rc<Package> {
        let parse = || {
            let mut manifest = Json::parse(&self.body[release.span.clone()]).unwrap_or_default();
            manifest.set("version", release.version.to_string());
            let mut package = Package::from_manifest(&self.name, &manifest, false);
            let dist = manifest.get("dist");
            let old_hash = || integrity::of_sha1_hex(dist.get("shasum").text()?);
            if let Some(integrity) = dist.get("integrity").text().map(String::from).or_else(old_hash) {
                package.entry.set("integrity", integrity);
            }
            // A registry has no say over the project's own files.
            if let Some(address) = dist.get("tarball").text().filter(|address| crate::spec::is_address(address)) {
                package.entry.set("resolved", address);
            }
            Rc::new(package)
        };
        release.package.get_or_init(parse).clone()
    }
}

fn runs_here(package: &Package) -> bool {
    let wanted = package.entry.get("engines").get("node").text().and_then(Wanted::parse);
    wanted.is_none_or(|wanted| wanted.accepts(Version::parse(NODE_VERSION).ok().as_ref()))
}
