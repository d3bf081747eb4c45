//! A bad network, a full disk and bad input.

use std::rc::Rc;

use deskhand_process::{FileOp, PackageOp};
use serde_json::json;

use crate::desk::Desk;
use crate::project;

#[test]
fn passing_faults_are_retried_and_lasting_ones_are_not() {
    let (desk, registry) = project(json!({}), "a@1.0.0, b@1.0.0");
    registry.faults.replace([503, 0, 429].into());
    desk.ok("npm install a");
    assert_eq!(registry.take_requests(), ["a", "a", "a", "a", "a/-/a-1.0.0.tgz"]);
    registry.faults.replace([401].into());
    desk.fails("npm install b", "check the token in .npmrc");
    assert_eq!(registry.take_requests(), ["b"]);
    registry.is_down.set(true);
    desk.fails("npm install b", "GET https://registry.test/b: the connection failed");
    assert_eq!(registry.take_requests().len(), 4);
}

#[test]
fn a_network_fault_does_not_drop_an_optional_package_from_the_lock_file() {
    let (desk, registry) = project(json!({ "optionalDependencies": { "a": "1" } }), "a@1.0.0");
    registry.is_down.set(true);
    desk.fails("npm install", "ENETWORK");
    assert_eq!(desk.text("package-lock.json"), None);
}

fn state(desk: &Rc<Desk>) -> String {
    desk.layout() + &desk.ok("cat package.json package-lock.json; find node_modules")
}

#[test]
fn a_failed_install_leaves_the_earlier_state_whole() {
    let (desk, registry) = project(json!({}), "a@1.0.0 bin:a, a@2.0.0, b@1.0.0, lost@1.0.0, needy@1.0.0 unknown@1");
    registry.take_archive("lost@1.0.0");
    desk.ok("npm install a@1");
    let before = state(&desk);
    for (name, words) in [("lost", "nothing was changed"), ("needy", "is needed by needy@1.0.0"), ("b@9", "ETARGET")] {
        desk.fails(&format!("npm install a@2 {name}"), words);
        assert_eq!(state(&desk), before, "{name}");
    }
    let refusals: [fn(&FileOp) -> bool; 3] = [
        |op| matches!(op, FileOp::Packages(PackageOp::Store(_))),
        |op| matches!(op, FileOp::Write(path, _) if path.ends_with("lock.json")),
        |op| matches!(op, FileOp::Packages(PackageOp::Switch { .. })),
    ];
    for refuses in refusals {
        desk.refuses.set(refuses);
        desk.fails("npm install a@2 b", "EIO");
        assert_eq!(state(&desk), before);
    }
    assert_eq!(state(&desk.reloaded()), before);
}

#[test]
fn the_cache_serves_a_reload_and_a_second_folder_with_no_registry() {
    let (desk, registry) = project(json!({ "dependencies": { "a": "1" } }), "b@1.0.0, a@1.0.0 b@1 bin:a");
    desk.ok("npm install");
    registry.take_requests();
    let desk = desk.reloaded();
    assert_eq!(desk.layout(), "a@1.0.0 b@1.0.0");
    assert!(desk.ok("npm install").contains("up to date"));
    desk.ok("rm -rf node_modules && npm ci --offline && mkdir copy && cp *.json copy && cd copy && npm ci && npx a");
    assert_eq!(registry.take_requests(), [""; 0]);
    desk.fails("npm install c --offline", "ENOTCACHED");
}

#[test]
fn what_cannot_be_done_says_why() {
    let (desk, _) = project(json!({}), "");
    for (script, words) in [
        ("npm install someone/repo", "git dependencies cannot be installed"),
        ("npm install -g a", "no global packages"),
        ("npm install 'a b'", "names no package"),
        ("npm install ./nowhere", "nowhere"),
        ("npm install --colour", "unknown option --colour"),
        ("npm install --registry", "--registry needs a value"),
        ("npm uninstall", "Must provide a package name"),
        ("npm publish", "only ever read"),
        ("npm audit", "Nothing has been checked"),
        ("npm build", "npm run build"),
        ("npm ci", "there is no package-lock.json"),
        ("echo '<<<<<<<' > package-lock.json; npm install", "Invalid package-lock.json"),
        ("echo '{,}' > package.json; npm test", "line 1 column 2"),
        ("rm package*.json; npm install", "npm init -y"),
    ] {
        desk.fails(script, words);
    }
}
