//! Which versions are chosen, and where they go.

use serde_json::json;

use crate::{installed, project};

#[test]
fn packages_are_hoisted_unless_they_clash() {
    let releases = "c@1.0.0, c@2.0.0, d@1.0.0, a@1.0.0 c@^1 d@1, @s/b@1.0.0 c@^2 d@*";
    let layout = installed(json!({ "dependencies": { "a": "1", "@s/b": "1" } }), releases);
    assert_eq!(layout, "@s/b@1.0.0 a@1.0.0 a/c@1.0.0 c@2.0.0 d@1.0.0");
    let layout = installed(json!({ "dependencies": { "@s/b": "1", "c": "1" } }), releases);
    assert_eq!(layout, "@s/b@1.0.0 @s/b/c@2.0.0 c@1.0.0 d@1.0.0");
}

#[test]
fn rings_of_dependencies_end() {
    assert_eq!(installed(json!({ "dependencies": { "a": "1" } }), "a@1.0.0 b@1, b@1.0.0 a@1"), "a@1.0.0 b@1.0.0");
    let releases = "a@1.0.0 b@1, b@1.0.0 a@2, a@2.0.0 b@2, b@2.0.0 a@1";
    assert!(installed(json!({ "dependencies": { "a": "1" } }), releases).contains("->"));
}

#[test]
fn the_latest_tag_wins_and_flawed_versions_come_last() {
    let (desk, registry) = project(json!({}), "a@1.2.0, a@2.0.0-rc.1, a@1.1.0, b@1.0.0");
    registry.tag("a@2.0.0-rc.1", "next");
    registry.publish("b@1.1.0", json!({ "deprecated": "It leaks" }));
    registry.publish("b@1.2.0", json!({ "engines": { "node": ">=99" } }));
    desk.ok("npm install a b@^1");
    assert_eq!(desk.layout(), "a@1.1.0 b@1.0.0");
    let ran = desk.run("npm install a@next b@1.1.0");
    assert!(ran.stderr.contains("deprecated b@1.1.0: It leaks"), "{ran:?}");
    assert_eq!(desk.json("package.json")["dependencies"], json!({ "a": "^2.0.0-rc.1", "b": "^1.1.0" }));
    desk.fails("npm install a@nightly", "No matching version found for a. The latest is 1.1.0");
}

#[test]
fn an_alias_installs_under_its_own_name() {
    let (desk, _) = project(json!({}), "@s/a@1.0.0, @s/a@2.0.0, b@1.0.0 inner@npm:@s/a@^2");
    desk.ok("npm install old@npm:@s/a@1 b && npm ci");
    assert_eq!(desk.layout(), "b@1.0.0 inner@2.0.0 old@1.0.0");
    assert_eq!(desk.json("package.json")["dependencies"]["old"], "npm:@s/a@^1.0.0");
    assert_eq!(desk.json("package-lock.json")["packages"]["node_modules/old"]["name"], "@s/a");
}

const PEERS: &str = "host@1.0.0, host@2.0.0, old@1.0.0 peer:host@1, any@1.0.0 peer:host@*, \
    app@1.0.0 old@1 host@1, may@1.0.0 optional-peer:host@1";

#[test]
fn peers_are_added_and_shared() {
    let layout = |dependencies| installed(json!({ "dependencies": dependencies }), PEERS);
    assert_eq!(layout(json!({ "old": "1" })), "host@1.0.0 old@1.0.0");
    assert_eq!(layout(json!({ "any": "1", "old": "1" })), "any@1.0.0 host@1.0.0 old@1.0.0");
    assert_eq!(layout(json!({ "host": "*", "old": "1" })), "host@1.0.0 old@1.0.0");
    assert_eq!(layout(json!({ "app": "1", "host": "2" })), "app@1.0.0 app/host@1.0.0 app/old@1.0.0 host@2.0.0");
    assert_eq!(layout(json!({ "may": "1" })), "may@1.0.0");
}

#[test]
fn a_conflict_of_peers_needs_an_option() {
    let (desk, _) = project(json!({ "dependencies": { "host": "2", "old": "1" } }), PEERS);
    desk.fails("npm install", "old@1.0.0 needs peer host@\"1\", but finds host@2.0.0");
    assert_eq!(desk.text("package-lock.json"), None);
    assert!(desk.run("npm install --force").stderr.contains("ERESOLVE overriding"));
    assert_eq!(desk.layout(), "host@2.0.0 old@1.0.0");
    desk.ok("npm uninstall host --legacy-peer-deps");
    assert_eq!(desk.layout(), "old@1.0.0");
}

#[test]
fn optional_packages_may_be_missing_and_native_ones_are_only_locked() {
    let releases = "js@1.0.0, lost@1.0.0, a@1.0.0 optional:js@1 optional:native@1 optional:lost@1 optional:unknown@1";
    let (desk, registry) = project(json!({ "dependencies": { "a": "1" } }), releases);
    registry.publish("native@1.0.0", json!({ "os": ["linux"], "cpu": ["x64"] }));
    registry.take_archive("lost@1.0.0");
    let ran = desk.run("npm install && npm ci");
    assert!(ran.status == 0 && ran.stderr.contains("skipping optional dependency lost@1.0.0"), "{ran:?}");
    assert_eq!(desk.layout(), "a@1.0.0 js@1.0.0");
    assert_eq!(desk.json("package-lock.json")["packages"]["node_modules/native"]["optional"], true);
    desk.ok("npm install --omit=optional");
    assert_eq!(desk.layout(), "a@1.0.0");
}

#[test]
fn an_optional_package_goes_if_what_it_needs_is_missing() {
    let manifest = json!({ "dependencies": { "b": "1" }, "optionalDependencies": { "a": "1" } });
    let (desk, _) = project(manifest.clone(), "b@1.0.0, c@1.0.0, a@1.0.0 c@1 unknown@1");
    desk.ok("npm install");
    assert_eq!(desk.layout(), "b@1.0.0");
    let (desk, registry) = project(manifest, "b@1.0.0, c@1.0.0, lost@1.0.0, a@1.0.0 c@1 lost@1");
    registry.take_archive("lost@1.0.0");
    desk.ok("npm install");
    assert_eq!(desk.layout(), "b@1.0.0");
}

#[test]
fn omitted_packages_stay_in_the_lock_file() {
    let manifest = json!({ "dependencies": { "a": "1" }, "devDependencies": { "t": "1" } });
    let (desk, _) = project(manifest, "both@1.0.0, only@1.0.0, a@1.0.0 both@1, t@1.0.0 both@1 only@1");
    desk.ok("NODE_ENV=production npm install");
    assert_eq!(desk.layout(), "a@1.0.0 both@1.0.0");
    let packages = &desk.json("package-lock.json")["packages"];
    assert_eq!(
        [&packages["node_modules/only"]["dev"], &packages["node_modules/both"]["dev"]],
        [&json!(true), &json!(null)]
    );
}

#[test]
fn overrides_apply_everywhere_or_below_one_package() {
    let releases = "c@1.0.0, c@2.0.0, c@3.0.0, fork@1.0.0, a@1.0.0 c@1, b@1.0.0 c@1";
    let layout =
        |overrides| installed(json!({ "dependencies": { "a": "1", "b": "1" }, "overrides": overrides }), releases);
    assert_eq!(layout(json!({ "c": "2" })), "a@1.0.0 b@1.0.0 c@2.0.0");
    assert_eq!(layout(json!({ "b": { "c": "3" } })), "a@1.0.0 b@1.0.0 b/c@3.0.0 c@1.0.0");
    assert_eq!(layout(json!({ "c@2": "3" })), "a@1.0.0 b@1.0.0 c@1.0.0");
    let manifest = json!({ "dependencies": { "a": "1", "c": "3" }, "overrides": { "c": "$c" } });
    assert_eq!(installed(manifest, releases), "a@1.0.0 c@3.0.0");

    let (desk, _) = project(json!({ "dependencies": { "a": "1" } }), releases);
    desk.ok("npm install && npm pkg set overrides.c=npm:fork@1 && npm install");
    assert_eq!(desk.json("node_modules/c/package.json")["name"], "fork");
    desk.fails("npm pkg set overrides.a=2 && npm install", "conflicts with direct dependency");
}

#[test]
fn bundled_packages_come_from_their_archive() {
    let (desk, registry) = project(json!({ "dependencies": { "a": "1" } }), "");
    let manifest =
        json!({ "name": "a", "version": "1.0.0", "dependencies": { "b": "1" }, "bundleDependencies": ["b"] });
    let inner = r#"{ "name": "b", "version": "1.0.0" }"#;
    let files = [("package/package.json", &*manifest.to_string()), ("package/node_modules/b/package.json", inner)];
    registry.publish_archive("a@1.0.0", manifest.clone(), crate::registry::archive(&files));
    desk.ok("npm install && npm ls --all");
    assert_eq!(registry.take_requests(), ["a", "a/-/a-1.0.0.tgz"]);
    desk.ok("npm ci");
    assert_eq!(desk.text("node_modules/a/node_modules/b/package.json").as_deref(), Some(inner));
}

#[test]
fn a_scope_can_have_its_own_registry() {
    let (desk, registry) = project(json!({}), "");
    desk.npmrc.borrow_mut().insert("@s:registry".into(), "https://team.test/npm".into());
    desk.fails("npm install @s/a", "'@s/a' is not in this registry");
    assert_eq!(registry.take_requests(), ["https://team.test/npm/@s%2fa"]);
}
