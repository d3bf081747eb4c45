//! Where packages come from, and their way into the cache.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use deskhand_shell_kit::async_trait;
use deskhand_shell_kit::system::{self, Action, PackageFile, Progress};
use futures::{StreamExt, TryStreamExt, stream};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::json::Json;
use crate::manifest::Manifest;
use crate::package::Package;
use crate::policy::Policy;
use crate::registry::Registry;
use crate::resolve::{NO_GIT, Source};
use crate::spec::{self, Wanted};
use crate::tree::{Node, Tree};
use crate::{archive, integrity};

const IN_FLIGHT: usize = 16;

pub struct Sources<'a> {
    call: &'a Call<'a>,
    pub registry: Registry<'a>,
}

#[async_trait(?Send)]
impl Source for Sources<'_> {
    async fn published(&self, name: &str, wanted: &Wanted) -> Result<Rc<Package>> {
        self.registry.choose(name, wanted).await
    }

    async fn archive(&self, address: &str) -> Result<Rc<Package>> {
        let bytes = match address.strip_prefix("file:") {
            Some(location) => self.read(location).await?,
            None => self.registry.get(address, "").await?,
        };
        let (files, integrity) = (unpack(address, &bytes)?, integrity::of(&bytes));
        let manifest =
            files.iter().rfind(|file| file.path == "package.json").and_then(|file| Json::parse(&file.bytes).ok());
        let manifest =
            manifest.ok_or_else(|| Error::new("EBADARCHIVE", format!("{address} has no readable package.json")))?;
        let mut package = Package::from_manifest(manifest.get("name").text().unwrap_or_default(), &manifest, false);
        package.entry.set("resolved", address);
        package.entry.set("integrity", integrity.as_str());
        self.store(address, integrity, files).await?;
        Ok(package.into())
    }

    async fn folder(&self, location: &str) -> Result<Rc<Package>> {
        let dir = self.call.project.path(location);
        let missing = |error| {
            Error::new("ENOENT", format!("{dir}: {error}. Only what is inside the granted folder can be linked"))
        };
        self.call.process.stat(&dir).await.map_err(missing)?;
        Ok(Manifest::read(self.call.process, &dir).await?.package().into())
    }
}

impl<'a> Sources<'a> {
    pub fn new(call: &'a Call<'a>) -> Self {
        Self { call, registry: call.registry() }
    }

    /// Asks the registry for what a lock file leaves out: any missing hash, and with `is_old` all that version 1 lacks.
    pub async fn fill_in(&self, tree: &mut Tree, policy: &Policy, is_old: bool) -> Result<()> {
        let is_lacking = |node: &Node| {
            let is_published =
                node.package.resolved().is_none_or(|address| address.contains("/-/") && !spec::is_git(address));
            node.link.is_none() && !node.is_bundled && is_published && (is_old || node.package.integrity().is_none())
        };
        let fill = async |(location, node): (&str, &Node)| {
            let Some(exact) = Wanted::parse(node.package.version_text()).filter(|_| node.package.version.is_some())
            else {
                return Ok(None);
            };
            let mut package = Package::clone(&*self.registry.choose(&node.package.name, &exact).await?);
            for (key, value) in [("resolved", node.package.resolved()), ("integrity", node.package.integrity())] {
                value.inspect(|value| package.entry.set(key, *value));
            }
            Ok::<_, Error>(Some((location.to_string(), policy.node(package.into(), node.scope))))
        };
        let lacking = stream::iter(tree.installed().filter(|(_, node)| is_lacking(node)));
        let filled: Vec<_> = lacking.map(fill).buffered(IN_FLIGHT).try_collect().await?;
        filled.into_iter().flatten().for_each(|(location, node)| tree.insert(&location, node));
        Ok(())
    }

    /// Gets each package into the cache, and gives its key there by location. An optional one may fail.
    pub async fn download(
        &self,
        packages: &[(&str, &Package)],
        required: &BTreeSet<&str>,
    ) -> Result<BTreeMap<String, String>> {
        let mut distinct: BTreeMap<String, (&Package, Vec<&str>)> = BTreeMap::new();
        for (location, package) in packages {
            let key = package
                .integrity()
                .and_then(integrity::strongest)
                .map_or_else(|| format!("unknown {location}"), String::from);
            distinct.entry(key).or_insert((package, Vec::new())).1.push(location);
        }
        let system = self.call.process.machine.system().await;
        let cached = system
            .cached_packages(distinct.keys().cloned().collect())
            .await
            .map_err(Error::about("the package cache"))?;
        let (done, total) = (Cell::new(0), cached.iter().filter(|is_cached| !**is_cached).count() as u32);
        let fetch = async |key: &String, package: &Package, locations: &[&str], is_cached: bool| {
            let key = match if is_cached { Ok(key.clone()) } else { self.fetch(package).await } {
                Ok(key) => key,
                Err(error)
                    if !error.has_code("EINTEGRITY")
                        && !locations.iter().any(|location| required.contains(location)) =>
                {
                    self.call
                        .warn(&format!("skipping optional dependency {}: {}", package.id(), error.message()))
                        .await;
                    return Ok(Vec::new());
                }
                Err(error) => {
                    return Err(
                        error.with_line(&format!("{} could not be installed, so nothing was changed", package.id()))
                    );
                }
            };
            if !is_cached {
                system.progress(Progress {
                    action: Action::Reading,
                    file: package.id(),
                    parts: Some((done.replace(done.get() + 1), total)),
                });
            }
            Ok(locations.iter().map(|location| (location.to_string(), key.clone())).collect())
        };
        let fetches = stream::iter(distinct.iter().zip(cached))
            .map(|((key, (package, at)), is_cached)| fetch(key, package, at, is_cached));
        Ok(fetches.buffer_unordered(IN_FLIGHT).try_concat().await?.into_iter().collect())
    }

    async fn fetch(&self, package: &Package) -> Result<String> {
        let (address, id) = (package.resolved().unwrap_or_default(), package.id());
        let bytes = match address.strip_prefix("file:") {
            Some(location) => self.read(location).await?,
            None if spec::is_git(address) => return Err(Error::unsupported(NO_GIT)),
            None => self.registry.archive(package).await?,
        };
        let listed = package.integrity().unwrap_or_default();
        let found = integrity::like(integrity::strongest(listed).unwrap_or_default(), &bytes);
        if listed.is_empty() {
            self.call.warn(&format!("nothing gives a hash for {id}, so its archive could not be checked")).await;
        } else if !listed.split_whitespace().any(|hash| hash.split('?').next() == Some(&found)) {
            let message = format!(
                "the archive of {id} is not the one that was published or locked: wanted {listed} but got {found}"
            );
            return Err(Error::new("EINTEGRITY", message));
        }
        self.store(&id, found.clone(), unpack(&id, &bytes)?).await?;
        Ok(found)
    }

    async fn read(&self, location: &str) -> Result<Vec<u8>> {
        let path = self.call.project.path(location);
        self.call.process.read(&path).await.map_err(Error::about(&path))
    }

    async fn store(&self, what: &str, integrity: String, files: Vec<PackageFile>) -> Result<()> {
        let system = self.call.process.machine.system().await;
        system.store_package(system::Package { integrity, files }).await.map_err(Error::about(what))
    }
}

fn unpack(what: &str, bytes: &[u8]) -> Result<Vec<PackageFile>> {
    archive::unpack(bytes)
        .map_err(|reason| Error::new("EBADARCHIVE", format!("the archive of {what} cannot be used: {reason}")))
}
