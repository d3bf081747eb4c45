//! Projects of Yarn and pnpm.

use deskhand_process::ROOT;
use serde_json::json;

use crate::desk::Desk;
use crate::project;
use crate::registry::Registry;

const RELEASES: &str = "@s/b@1.0.0, @s/b@1.1.0, @s/b@2.0.0, @s/b@2.1.0, a@1.0.0 @s/b@^1 bin:a, a@1.1.0, c@1.0.0";
/// Each pins older versions than a fresh install would choose. `HASH` stands for that of `a@1.0.0`.
const LOCKS: [(&str, &str); 5] = [
    (
        "yarn.lock",
        r#"# yarn lockfile v1

"@s/b@^1":
  version "1.0.0"

a@^1, a@^1.0.0:
  version "1.0.0"
  resolved "https://mirror.test/a/-/a-1.0.0.tgz"
  integrity HASH
  dependencies:
    "@s/b" "^1"

"two@npm:@s/b@^2":
  version "2.0.0"
"#,
    ),
    (
        "yarn.lock",
        r#"__metadata:
  version: 8
"@s/b@npm:^1":
  version: 1.0.0
  resolution: "@s/b@npm:1.0.0"
"a@npm:^1, a@npm:^1.0.0":
  version: 1.0.0
  resolution: "a@npm:1.0.0"
  checksum: 10c0/00
"p@workspace:.":
  version: 0.0.0-use.local
  resolution: "p@workspace:."
"two@npm:@s/b@^2":
  version: 2.0.0
  resolution: "@s/b@npm:2.0.0"
"#,
    ),
    (
        "pnpm-lock.yaml",
        "lockfileVersion: 5.4
specifiers: {a: ^1.0.0, two: 'npm:@s/b@^2'}
dependencies: {a: 1.0.0_x@1.0.0, two: /@s/b/2.0.0}
packages:
  /@s/b/1.0.0: {dev: false}
  /@s/b/2.0.0: {dev: false}
  /a/1.0.0_x@1.0.0: {resolution: {integrity: HASH}, dependencies: {'@s/b': 1.0.0}}
",
    ),
    (
        "pnpm-lock.yaml",
        "lockfileVersion: '6.0'
dependencies:
  a: {specifier: ^1.0.0, version: 1.0.0(x@1.0.0)}
  two: {specifier: 'npm:@s/b@^2', version: /@s/b@2.0.0}
packages:
  /@s/b@1.0.0: {dev: false}
  /@s/b@2.0.0: {dev: false}
  /a@1.0.0(x@1.0.0): {resolution: {integrity: HASH}, dependencies: {'@s/b': 1.0.0}}
",
    ),
    (
        "pnpm-lock.yaml",
        "lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      a: {specifier: ^1.0.0, version: 1.0.0(x@1.0.0)}
      two: {specifier: 'npm:@s/b@^2', version: '@s/b@2.0.0'}
packages:
  a@1.0.0: {resolution: {integrity: HASH}}
snapshots:
  '@s/b@1.0.0': {}
  '@s/b@2.0.0': {}
  a@1.0.0(x@1.0.0): {dependencies: {'@s/b': 1.0.0}}
",
    ),
];

fn manifest() -> serde_json::Value {
    json!({ "name": "p", "scripts": { "test": "a" }, "dependencies": { "a": "^1.0.0", "two": "npm:@s/b@^2" } })
}

#[test]
fn each_lock_file_pins_whichever_tool_is_typed() {
    for (file, text) in LOCKS {
        let tool = &file[..4];
        for install in [format!("{tool} install --frozen-lockfile"), "npm install".into()] {
            let (desk, registry) = project(manifest(), RELEASES);
            let text = text.replace("HASH", &registry.integrity("a@1.0.0"));
            desk.write(file, text.clone());
            desk.ok(&install);
            assert_eq!(desk.layout(), "@s/b@1.0.0 a@1.0.0 two@2.0.0", "{text}");
            assert_eq!((desk.text(file), desk.text("package-lock.json")), (Some(text), None));
            registry.is_down.set(true);
            let ran = desk.ok(&format!("{install} -s && {tool} -s test --watch && {tool} -s run test && {tool} a 1"));
            let calls =
                ["[\"--watch\"]", "[]", "[\"1\"]"].map(|args| format!("node {ROOT}/node_modules/a/cli.js {args}\n"));
            assert_eq!(ran, calls.concat());
        }
    }
}

#[test]
fn their_hashes_are_checked() {
    for (file, text) in LOCKS.into_iter().filter(|(_, text)| text.contains("HASH")) {
        let (desk, registry) = project(manifest(), RELEASES);
        desk.write(file, text.replace("HASH", &registry.integrity("c@1.0.0")));
        desk.fails(&format!("{} install", &file[..4]), "EINTEGRITY");
    }
}

#[test]
fn a_change_to_their_lock_file_is_installed() {
    for (file, text) in LOCKS {
        let (desk, registry) = project(manifest(), RELEASES);
        let text = text.replace("HASH", &registry.integrity("a@1.0.0"));
        for version in ["2.0.0", "2.1.0"] {
            desk.write(file, text.replace("2.0.0", version));
            desk.ok(&format!("{} install", &file[..4]));
            assert_eq!(desk.layout(), format!("@s/b@1.0.0 a@1.0.0 two@{version}"));
        }
    }
}

#[test]
fn adding_warns_that_their_lock_file_is_behind() {
    let (desk, registry) = project(manifest(), RELEASES);
    desk.write("yarn.lock", LOCKS[0].1.replace("HASH", &registry.integrity("a@1.0.0")));
    assert!(desk.run("yarn add --dev c").stderr.contains("yarn.lock is never written here"));
    assert_eq!(desk.layout(), "@s/b@1.0.0 a@1.0.0 c@1.0.0 two@2.0.0");
    assert_eq!(desk.json("package.json")["devDependencies"], json!({ "c": "^1.0.0" }));
    desk.fails("yarn --immutable", "it lacks c@");
}

#[test]
fn resolutions_and_pnpms_overrides_apply() {
    let dependencies = json!({ "a": "1.0.0" });
    let (desk, _) = project(json!({ "dependencies": dependencies, "resolutions": { "a/**/@s/b": "2.0.0" } }), RELEASES);
    desk.ok("yarn");
    assert_eq!(desk.layout(), "@s/b@2.0.0 a@1.0.0");
    let (desk, _) =
        project(json!({ "dependencies": dependencies, "pnpm": { "overrides": { "a>@s/b": "-" } } }), RELEASES);
    desk.ok("pnpm install");
    assert_eq!(desk.layout(), "a@1.0.0");
}

#[test]
fn a_pnpm_workspace_has_catalogs_and_runs_dependencies_first() {
    let app = json!({ "name": "app", "scripts": { "test": "echo app" }, "dependencies": { "lib": "workspace:*" } });
    let lib = json!({ "name": "lib", "scripts": { "test": "echo lib" }, "dependencies": { "a": "catalog:" } });
    let files = [
        ("package.json", "{}"),
        ("pnpm-workspace.yaml", "packages: ['packages/*']\ncatalog: {a: 1.1.0}"),
        ("packages/app/package.json", &app.to_string()),
        ("packages/lib/package.json", &lib.to_string()),
    ];
    let desk = Desk::new(Registry::with(RELEASES), &files);
    desk.ok("pnpm install");
    assert_eq!(desk.layout(), "a@1.1.0 lib->packages/lib");
    assert_eq!(desk.ok("pnpm -s -r test; pnpm -s --filter app test"), "lib\napp\napp\n");
}
