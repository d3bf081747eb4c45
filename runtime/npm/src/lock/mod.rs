//! package-lock.json, in versions 1 to 3.

mod nested;
mod write;

use std::rc::Rc;

use crate::json::{Json, Style};
use crate::location;
use crate::overrides::Scope;
use crate::package::{Kind, Package};
use crate::policy::Policy;
use crate::project::Project;
use crate::spec;
use crate::tree::{Node, Tree};

/// What an entry says of its place in the tree, which is worked out anew for each tree.
const PLACE_KEYS: [&str; 7] = ["name", "dev", "optional", "devOptional", "peer", "inBundle", "extraneous"];

pub struct Lock {
    pub version: u64,
    pub style: Style,
    /// Entries by location, whatever the version.
    packages: Json,
}

impl Lock {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let mut json = Json::parse(bytes)?;
        let version = if let Json::Number(number) = json.get("lockfileVersion") { number.as_u64() } else { None };
        let (version, packages) = match json.remove("packages") {
            _ if !json.is_object() => return Err("it is not an object".into()),
            Some(packages) => (version.unwrap_or(3).max(2), packages),
            None => (1, nested::flatten(json.get("dependencies"))),
        };
        if let Some((location, _)) = packages.entries().find(|(location, _)| !is_sound(location)) {
            return Err(format!("\"{location}\" is not a place for a package"));
        }
        Ok(Self { version, style: Style::of(bytes), packages })
    }

    /// The folders of the user's that it links to.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        let links = self.packages.entries().filter(|(_, entry)| entry.get("link").is_true());
        links.filter_map(|(_, entry)| entry.get("resolved").text()).filter(|target| location::is_local(target))
    }

    /// Adds its packages to a tree that has the user's folders.
    pub fn fill(&self, tree: &mut Tree, policy: &Policy) {
        let installed = self
            .packages
            .entries()
            .filter_map(|(location, entry)| Some((location, location::split(location)?.1, entry)));
        let (links, packages): (Vec<_>, Vec<_>) = installed.partition(|(.., entry)| entry.get("link").is_true());
        for (location, name, entry) in packages {
            let package = Package::from_entry(entry.get("name").text().unwrap_or(name), without_place(entry));
            // What the project itself bundles is installed like any other package.
            let is_bundled = entry.get("inBundle").is_true() && self.is_in_archive(location);
            tree.insert(location, Node { is_bundled, ..policy.node(Rc::new(package), Scope::default()) });
        }
        for (location, _, entry) in links {
            let target = entry.get("resolved").text().unwrap_or_default();
            if let Some(node) = tree.get(target).filter(|node| node.link.is_none()) {
                tree.insert(location, Node::link_to(target, node.package.clone()));
            }
        }
    }

    fn is_in_archive(&self, location: &str) -> bool {
        let mut holders = location::ancestry(location).skip(1).filter(|holder| !location::is_local(holder));
        holders.any(|holder| {
            let entry = self.packages.get(holder);
            !entry.get("inBundle").is_true() || !entry.get("bundleDependencies").is_empty()
        })
    }

    /// The first way in which a tree's packages are not these.
    pub fn difference(&self, tree: &Tree) -> Option<String> {
        let differs = |(location, node): (&str, &Node)| {
            let (entry, id) = (self.packages.get(location), node.package.id());
            let is_same = match &node.link {
                Some(target) => entry.get("resolved").text() == Some(target),
                None => ["version", "resolved"].iter().all(|key| entry.get(key) == node.package.entry.get(key)),
            };
            match entry.get("version").text() {
                _ if entry.is_null() => Some(format!("Missing: {id} from lock file")),
                _ if is_same => None,
                locked => Some(format!(
                    "Invalid: lock file's {}@{} does not satisfy {id}",
                    node.package.name,
                    locked.unwrap_or("link")
                )),
            }
        };
        tree.installed().find_map(differs)
    }

    /// Whether there is nothing to write. How another npm would have spelled the same facts is no reason to.
    pub fn describes(&self, tree: &Tree) -> bool {
        let is_kept =
            |(location, entry): (&str, &Json)| tree.get(location).is_some() || entry.get("extraneous").is_true();
        let is_current = |(location, node): (&str, &Node)| {
            let keys = Kind::SECTIONS.map(Kind::section).into_iter().chain(["version"]);
            keys.map(|key| (self.packages.get(location).get(key), node.package.entry.get(key)))
                .all(|(locked, now)| locked == now || (locked.is_empty() && now.is_empty()))
        };
        self.difference(tree).is_none()
            && self.packages.entries().all(is_kept)
            && (self.version == 1 || tree.iter().filter(|(location, _)| location::is_local(location)).all(is_current))
    }

    /// The text of the file for a tree. It keeps the version and layout of an earlier one.
    pub fn print(earlier: Option<&Self>, tree: &Tree, project: &Project, has_addresses: bool) -> String {
        let has_nested = earlier.is_some_and(|lock| lock.version == 2);
        let document = write::document(tree, project, has_nested, has_addresses);
        earlier.map_or(&project.root().style, |lock| &lock.style).with_last_line_end().print(&document)
    }
}

fn without_place(entry: &Json) -> Json {
    entry.entries().filter(|(key, _)| !PLACE_KEYS.contains(key)).map(|(key, value)| (key, value.clone())).collect()
}

/// A location becomes a path, so each step through a `node_modules` must be one package's name.
fn is_sound(location: &str) -> bool {
    let (mut rest, mut steps) = (location, 0);
    while let Some((holder, name)) = location::split(rest) {
        if !spec::is_valid_name(name) {
            return false;
        }
        (rest, steps) = (holder, steps + 1);
    }
    steps == 0 || location::join("", rest) == rest
}
