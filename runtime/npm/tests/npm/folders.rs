//! The user's own folders: workspaces, linked folders, and a `node_modules` that is on the disk already.

use std::rc::Rc;

use serde_json::json;

use crate::desk::Desk;
use crate::registry::Registry;

fn workspaces() -> Rc<Desk> {
    let app =
        json!({ "name": "app", "scripts": { "test": "lib; exit 3" }, "dependencies": { "@s/lib": "^1", "c": "1" } });
    let lib = json!({
        "name": "@s/lib", "version": "1.0.0", "bin": "cli.sh", "scripts": { "test": "echo lib" },
        "devDependencies": { "c": "2" },
    });
    let files = [
        ("package.json", r#"{ "name": "root", "workspaces": ["packages/*", "!packages/old"] }"#),
        ("packages/app/package.json", &app.to_string()),
        ("packages/lib/package.json", &lib.to_string()),
        ("packages/lib/cli.sh", "#!/bin/sh\necho in ${PWD##*/}"),
        ("packages/old/package.json", r#"{ "dependencies": { "unknown": "1" } }"#),
    ];
    Desk::new(Registry::with("c@1.0.0, c@2.0.0, d@1.0.0"), &files)
}

#[test]
fn workspaces_are_linked_and_share_one_lock_file() {
    let desk = workspaces();
    desk.ok("cd packages/app && npm install d && npm ci && npm ls --all");
    assert_eq!(desk.layout(), "c@1.0.0 d@1.0.0 packages/lib/c@2.0.0 @s/lib->packages/lib app->packages/app");
    assert_eq!(desk.json("packages/app/package.json")["dependencies"]["d"], "^1.0.0");
    let packages = &desk.json("package-lock.json")["packages"];
    assert_eq!(packages["node_modules/@s/lib"], json!({ "resolved": "packages/lib", "link": true }));
    assert_eq!(packages["packages/lib/node_modules/c"]["dev"], true);
    desk.ok("npm uninstall c d -w app && rm -r packages/lib && npm uninstall @s/lib -w app");
    assert_eq!(desk.layout(), "app->packages/app");
}

#[test]
fn every_workspace_runs_and_a_failure_shows() {
    let desk = workspaces();
    let ran = desk.run("npm install -s; npm test -s --workspaces");
    assert_eq!((&*ran.stdout, ran.status), ("in app\nlib\n", 3));
    assert_eq!(desk.ok("npm test -s -w packages/lib; npm run other -s -ws --if-present"), "lib\n");
    desk.fails("npm test -w nothing", "The project has [app, @s/lib]");
}

#[test]
fn a_folder_is_linked_with_what_it_needs() {
    let files = [("package.json", "{}"), ("lib/package.json", r#"{ "name": "l", "dependencies": { "c": "1" } }"#)];
    let desk = Desk::new(Registry::with("c@1.0.0"), &files);
    assert_eq!(desk.ok("npm install -s ./lib && npm ci -s && echo 1 > lib/new && cat node_modules/l/new"), "1\n");
    assert_eq!(desk.layout(), "c@1.0.0 l->lib");
}

/// As the real npm leaves a project, less the links that a browser hides.
fn installed_by_the_user(has_lock: bool) -> (Rc<Desk>, Rc<Registry>) {
    let manifest = json!({ "scripts": { "test": "a" }, "dependencies": { "a": "1" } });
    let (source, registry) = crate::project(manifest, "b@1.0.0, a@1.0.0 b@1 bin:a, c@1.0.0");
    let paths = source.ok("npm install -s && find * -type f ! -path '*/.bin/*'");
    let desk = Desk::new(registry.clone(), &[("node_modules/b/mine", "mine")]);
    for path in paths.lines().filter(|path| has_lock || *path != "package-lock.json") {
        desk.machine.put(path, source.text(path).unwrap().as_bytes());
    }
    registry.take_requests();
    (desk, registry)
}

#[test]
fn a_complete_node_modules_on_disk_is_used() {
    for (has_lock, first) in [(true, "true"), (true, "npm install"), (true, "npm ci"), (false, "npm install")] {
        let (desk, registry) = installed_by_the_user(has_lock);
        assert!(desk.ok(&format!("{first} && npm test")).contains("node_modules/a/cli.js"));
        assert_eq!(desk.text("node_modules/b/mine").as_deref(), Some("mine"));
        assert_eq!(registry.take_requests(), [""; 0]);
    }
}

#[test]
fn a_command_that_the_user_installs_later_is_found() {
    let (desk, _) = installed_by_the_user(true);
    desk.ok("npm test");
    desk.machine.put("package.json", br#"{ "scripts": { "test": "z" }, "dependencies": { "a": "1", "z": "1" } }"#);
    desk.machine.put("node_modules/z/package.json", br#"{ "name": "z", "version": "1.0.0", "bin": "z.sh" }"#);
    desk.machine.put("node_modules/z/z.sh", b"#!/bin/sh\necho later");
    assert_eq!(desk.ok("npm test -s"), "later\n");
}

#[test]
fn any_other_is_hidden_and_never_changed() {
    for (script, layout) in [("npm install c", "a@1.0.0 b@1.0.0 c@1.0.0"), ("npm install", "a@1.0.0 b@1.0.0")] {
        let (desk, _) = installed_by_the_user(true);
        desk.machine.put("node_modules/b/package.json", br#"{ "name": "b", "version": "1.0.1" }"#);
        desk.ok(script);
        assert_eq!((desk.layout(), desk.text("node_modules/b/mine")), (layout.into(), None));
        assert_eq!(desk.machine.text("node_modules/b/mine").as_deref(), Some("mine"));
    }
}
