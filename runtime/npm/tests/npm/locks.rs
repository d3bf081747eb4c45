//! package-lock.json, read and written.

use serde_json::{Value, json};

use crate::project;
use crate::registry::{Registry, archive_address};

const RELEASES: &str = "b@1.0.0, b@1.1.0, b@2.0.0, b@2.1.0, a@1.0.0 b@^1 bin:a, a@1.1.0, c@1.0.0";

fn manifest() -> Value {
    json!({ "name": "p", "dependencies": { "a": "^1.0.0", "b": "^2.0.0" } })
}

/// It holds older versions than a fresh install would choose.
fn lock(version: u32, registry: &Registry) -> String {
    let entry =
        |id: &str| json!({ "version": id[2..], "resolved": archive_address(id), "integrity": registry.integrity(id) });
    let (mut old, mut new) = (entry("a@1.0.0"), entry("a@1.0.0"));
    (old["requires"], old["dependencies"]) = (json!({ "b": "^1" }), json!({ "b": entry("b@1.0.0") }));
    (new["dependencies"], new["bin"]) = (json!({ "b": "^1" }), json!({ "a": "cli.js" }));
    let mut lock = json!({ "name": "p", "lockfileVersion": version, "requires": true });
    if version < 3 {
        lock["dependencies"] = json!({ "a": old, "b": entry("b@2.0.0") });
    }
    if version > 1 {
        lock["packages"] = json!({
            "": manifest(),
            "node_modules/a": new,
            "node_modules/a/node_modules/b": entry("b@1.0.0"),
            "node_modules/b": entry("b@2.0.0"),
        });
    }
    format!("{lock:#}\n")
}

#[test]
fn each_version_is_honoured_and_left_alone_until_something_changes() {
    for (version, written) in [(1, 3), (2, 2), (3, 3)] {
        let (desk, registry) = project(manifest(), RELEASES);
        let text = lock(version, &registry);
        desk.write("package-lock.json", text.clone());
        for command in ["npm ci", "npm install"] {
            desk.ok(&format!("{command} && node_modules/.bin/a"));
            assert_eq!(desk.layout(), "a@1.0.0 a/b@1.0.0 b@2.0.0", "{command} with version {version}");
            assert_eq!(desk.text("package-lock.json").unwrap(), text);
        }
        desk.ok("npm install c && npm ci");
        assert_eq!(desk.layout(), "a@1.0.0 a/b@1.0.0 b@2.0.0 c@1.0.0");
        let lock = desk.json("package-lock.json");
        assert_eq!(lock["lockfileVersion"], written);
        assert_eq!(lock["packages"]["node_modules/a"]["bin"]["a"], "cli.js");
        assert_eq!(lock["dependencies"]["a"]["dependencies"]["b"]["version"] == "1.0.0", version == 2);
    }
}

#[test]
fn a_locked_install_fetches_only_archives_and_from_the_registry_in_use() {
    let (desk, registry) = project(manifest(), RELEASES);
    desk.write("package-lock.json", lock(3, &registry).replace("registry.test", "mirror.test"));
    desk.ok("npm ci");
    assert_eq!(registry.take_requests(), ["a/-/a-1.0.0.tgz", "b/-/b-1.0.0.tgz", "b/-/b-2.0.0.tgz"]);
}

#[test]
fn a_lock_file_may_name_no_addresses() {
    let (desk, registry) = project(manifest(), RELEASES);
    desk.write(
        "package-lock.json",
        lock(3, &registry).replace("\"resolved\": \"https://registry.test", "\"other\": \""),
    );
    desk.ok("npm ci");
    assert_eq!(desk.layout(), "a@1.0.0 a/b@1.0.0 b@2.0.0");
    desk.npmrc.borrow_mut().insert("omit-lockfile-registry-resolved".into(), "true".into());
    desk.ok("npm install c && npm ci");
    assert!(!desk.text("package-lock.json").unwrap().contains("registry.test"));
}

#[test]
fn ci_refuses_a_lock_file_that_is_behind_and_discards_edits() {
    let (desk, registry) = project(manifest(), RELEASES);
    desk.write("package-lock.json", lock(3, &registry));
    desk.ok(
        "npm ci && echo edited > node_modules/b/cli.js && npm install && test $(cat node_modules/b/cli.js) = edited",
    );
    assert_eq!(desk.ok("npm ci -s && cat node_modules/b/cli.js"), "#!/usr/bin/env node\n");
    desk.fails("npm pkg set dependencies.b=^2.1.0 && npm ci", "lock file's b@2.0.0 does not satisfy b@2.1.0");
    desk.fails("npm pkg set dependencies.b=2 dependencies.c=1 && npm ci", "Missing: c@1.0.0 from lock file");
}

#[test]
fn update_moves_within_the_ranges() {
    let (desk, registry) = project(manifest(), RELEASES);
    desk.write("package-lock.json", lock(3, &registry));
    desk.ok("npm update b");
    assert_eq!(desk.layout(), "a@1.0.0 a/b@1.1.0 b@2.1.0");
    desk.ok("npm update");
    assert_eq!((desk.layout(), desk.json("package.json")), ("a@1.1.0 b@2.1.0".into(), manifest()));
}

#[test]
fn a_new_lock_file_is_in_npms_order_and_the_projects_style() {
    let (desk, registry) = project(json!({}), "a@1.0.0 bin:a");
    desk.write("package.json", "{\r\n\t\"version\": \"1.0.0\",\r\n\t\"name\": \"p\"\r\n}");
    desk.ok("npm install -D a");
    let (address, integrity) = (archive_address("a@1.0.0"), registry.integrity("a@1.0.0"));
    let lock = desk.text("package-lock.json").unwrap();
    assert!(lock.starts_with("{\r\n\t\"name\"") && lock.ends_with("}\r\n"), "{lock}");
    let wanted = format!(
        r#"{{"name":"p","version":"1.0.0","lockfileVersion":3,"requires":true,"packages":{{
            "":{{"name":"p","version":"1.0.0","devDependencies":{{"a":"^1.0.0"}}}},
            "node_modules/a":{{"version":"1.0.0","resolved":"{address}","integrity":"{integrity}","dev":true,
                "bin":{{"a":"cli.js"}}}}}}}}"#
    );
    assert_eq!(lock.split_whitespace().collect::<String>(), wanted.split_whitespace().collect::<String>());
    let saved = "{\r\n\t\"version\": \"1.0.0\",\r\n\t\"name\": \"p\",\r\n\
        \t\"devDependencies\": {\r\n\t\t\"a\": \"^1.0.0\"\r\n\t}\r\n}";
    assert_eq!(desk.text("package.json").unwrap(), saved);
}
