//! The package managers, run from a shell against a registry in memory.

mod archives;
mod commands;
mod desk;
mod failures;
mod folders;
mod locks;
mod other_tools;
mod properties;
mod ranges;
mod registry;
mod resolving;

use std::rc::Rc;

use serde_json::Value;

use desk::Desk;
use registry::Registry;

/// A project with this package.json, and a registry with these [releases](Registry::with).
fn project(manifest: Value, releases: &str) -> (Rc<Desk>, Rc<Registry>) {
    let registry = Registry::with(releases);
    (Desk::new(registry.clone(), &[("package.json", &manifest.to_string())]), registry)
}

/// What `npm install` lays out for them.
#[track_caller]
fn installed(manifest: Value, releases: &str) -> String {
    let (desk, _) = project(manifest, releases);
    desk.ok("npm install && npm ls --all && npm ci");
    desk.layout()
}
