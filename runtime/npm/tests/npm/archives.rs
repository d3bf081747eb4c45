//! What is checked before an archive's files show.

use serde_json::json;
use sha2::Digest;
use tar::EntryType::{Link, Regular, Symlink};

use crate::project;
use crate::registry::{archive, archive_address, archive_of};

const MANIFEST: (&str, &str) = ("package/package.json", r#"{ "name": "a", "version": "1.0.0" }"#);

#[test]
fn an_archive_must_match_its_hash_even_if_optional() {
    for section in ["dependencies", "optionalDependencies"] {
        let (desk, registry) = project(json!({ section: { "a": "1" } }), "a@1.0.0");
        registry.serve_archive("a@1.0.0", archive(&[MANIFEST]));
        desk.fails("npm install", "EINTEGRITY");
        assert_eq!(desk.ok("ls"), "package.json\n");
    }
}

#[test]
fn the_lock_files_hash_counts_over_the_registrys() {
    let (desk, registry) = project(json!({ "dependencies": { "a": "1" } }), "a@1.0.0");
    desk.ok("npm install --package-lock-only");
    registry.publish_archive("a@1.0.0", json!({}), archive(&[MANIFEST]));
    desk.fails("npm ci", "EINTEGRITY");
    desk.fails("npm install", "EINTEGRITY");
}

#[test]
fn an_old_release_is_checked_by_its_sha1() {
    let (desk, registry) = project(json!({}), "a@1.0.0");
    let bytes = archive(&[MANIFEST]);
    let hex: String = sha1::Sha1::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    let dist = json!({ "tarball": archive_address("a@1.0.0"), "shasum": hex });
    registry.edit("a", |document| document["versions"]["1.0.0"]["dist"] = dist);
    desk.fails("npm install a", "wanted sha1-");
    registry.serve_archive("a@1.0.0", bytes);
    desk.ok("npm install a");
}

#[test]
fn a_path_that_leaves_the_folder_refuses_the_package() {
    for path in ["package/../../x", "../x", "/tmp/x", "package/a/../../b/x", "package\\..\\..\\x"] {
        let (desk, registry) = project(json!({}), "");
        registry.publish_archive("a@1.0.0", json!({}), archive(&[MANIFEST, (path, "out")]));
        desk.fails("npm install a", "a path that leaves its folder");
        assert_eq!(desk.ok("find . /tmp -type f"), "./package.json\n", "{path}");
    }
}

#[test]
fn links_in_an_archive_are_left_out() {
    let (desk, registry) = project(json!({}), "");
    let entries = [
        (Regular, "any/package.json", MANIFEST.1),
        (Symlink, "any/up", "../.."),
        (Link, "any/hard", "../../package.json"),
        (Regular, "any/up/x", "in"),
    ];
    registry.publish_archive("a@1.0.0", json!({}), archive_of(entries));
    let files = desk.ok("npm install -s a && find . -type f");
    assert_eq!(files, "./node_modules/a/package.json\n./node_modules/a/up/x\n./package-lock.json\n./package.json\n");
}

#[test]
fn names_and_commands_stay_in_node_modules() {
    let (desk, registry) = project(json!({}), "bad@1.0.0 ../../src@1");
    desk.fails("npm install bad", "not a valid package name");
    registry.publish("a@1.0.0", json!({ "bin": { "../../run": "../../../cli.js" } }));
    assert_eq!(desk.ok("npm install -s a && readlink node_modules/.bin/*"), "../a/cli.js\n");
    let lock = json!({ "lockfileVersion": 3, "packages": { "node_modules/../src": { "version": "1.0.0" } } });
    desk.write("package-lock.json", lock.to_string());
    desk.fails("npm ci", "is not a place for a package");
}

#[test]
fn a_broken_archive_is_named() {
    let whole = archive(&[MANIFEST, ("package/big", &"0123456789".repeat(999))]);
    for bytes in [b"<html>".to_vec(), Vec::new(), whole[..whole.len() / 2].to_vec()] {
        let (desk, registry) = project(json!({}), "");
        registry.publish_archive("a@1.0.0", json!({}), bytes);
        desk.fails("npm install a", "the archive of a@1.0.0 cannot be used");
    }
}

#[test]
fn an_archive_can_come_from_a_file_or_an_address() {
    let (desk, registry) = project(json!({}), "c@1.0.0, a@1.0.0 c@1, b@1.0.0");
    desk.write("vendor/a.tgz", registry.take_archive("a@1.0.0"));
    desk.ok(&format!("npm install ./vendor/a.tgz {} && npm ci", archive_address("b@1.0.0")));
    assert_eq!(desk.layout(), "a@1.0.0 b@1.0.0 c@1.0.0");
    assert_eq!(desk.json("package.json")["dependencies"]["a"], "file:vendor/a.tgz");
}

#[test]
fn install_scripts_never_run_and_it_says_so() {
    let (desk, registry) = project(json!({ "scripts": { "prepare": "touch ran", "preinstall": "touch ran" } }), "");
    registry.publish("a@1.0.0", json!({ "scripts": { "postinstall": "touch ran" } }));
    let ran = desk.run("npm install -s a --loglevel=warn >/dev/null && find . -name ran");
    assert_eq!((ran.status, &*ran.stdout), (0, ""));
    for words in ["install scripts never run here", "a@1.0.0", "prepare script was not run", "npm run preinstall"] {
        assert!(ran.stderr.contains(words), "{ran:?}");
    }
}
