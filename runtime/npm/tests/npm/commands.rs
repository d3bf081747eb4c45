//! The commands around an install.

use deskhand_process::ROOT;
use serde_json::json;

use crate::desk::Desk;
use crate::project;
use crate::registry::Registry;

#[test]
fn install_saves_as_npm_does() {
    let (desk, _) = project(json!({}), "a@1.0.0, a@1.2.0, a@2.0.0");
    for (operands, saved) in [
        ("a", json!({ "dependencies": { "a": "^2.0.0" } })),
        ("a@1.0.0", json!({ "dependencies": { "a": "^1.0.0" } })),
        ("a", json!({ "dependencies": { "a": "^1.2.0" } })),
        ("a@~1.0 -D", json!({ "devDependencies": { "a": "~1.0" } })),
        ("a@1 -E", json!({ "devDependencies": { "a": "1.2.0" } })),
        ("a@latest --no-save", json!({ "devDependencies": { "a": "1.2.0" } })),
        ("a@latest -O --dry-run", json!({ "devDependencies": { "a": "1.2.0" } })),
        ("a@latest -O", json!({ "optionalDependencies": { "a": "^2.0.0" } })),
    ] {
        desk.ok(&format!("npm install {operands}"));
        assert_eq!(desk.json("package.json"), saved, "{operands}");
    }
}

#[test]
fn an_install_shows_its_progress() {
    let (desk, _) = project(json!({}), "b@1.0.0, a@1.0.0 b@1");
    desk.ok("npm install a");
    let parts: Vec<_> = desk.progress.take().into_iter().map(|progress| progress.parts).collect();
    assert_eq!(parts, [None, None, Some((0, 2)), Some((1, 2))]);
}

#[test]
fn packages_installed_without_saving_stay_until_a_plain_install() {
    let (desk, _) = project(json!({}), "a@1.0.0");
    desk.ok("npm install --no-save a");
    assert_eq!(desk.layout(), "a@1.0.0");
    assert!(desk.ok("npm ls").contains("a@1.0.0 extraneous"));
    assert!(desk.ok("npm install").contains("removed 1 package"));
}

#[test]
fn uninstall_takes_what_nothing_else_needs() {
    let (desk, _) = project(json!({}), "own@1.0.0, both@1.0.0, a@1.0.0 own@1 both@1 bin:a, b@1.0.0 both@1");
    assert!(desk.ok("npm install a b").contains("added 4 packages"));
    assert!(desk.ok("npm uninstall a").contains("removed 2 packages"));
    assert_eq!(desk.ok("ls -A node_modules"), "b\nboth\n");
    assert_eq!(desk.json("package.json"), json!({ "dependencies": { "b": "^1.0.0" } }));
    assert!(!desk.text("package-lock.json").unwrap().contains("own"));
}

#[test]
fn ls_draws_the_tree_and_its_problems() {
    let manifest = json!({ "name": "p", "version": "1.0.0", "dependencies": { "a": "1", "b": "1" } });
    let (desk, _) = project(manifest, "b@1.0.0, c@1.0.0, a@1.0.0 b@1 c@1");
    desk.fails("npm ls", "missing: a@1, required by p@1.0.0");
    desk.ok("npm install");
    let tree = |lines: &str| format!("p@1.0.0 {ROOT}\n{lines}\n\n");
    assert_eq!(desk.ok("npm ls"), tree("├── a@1.0.0\n└── b@1.0.0"));
    assert_eq!(desk.ok("npm ls --all"), tree("├─┬ a@1.0.0\n│ ├── b@1.0.0 deduped\n│ └── c@1.0.0\n└── b@1.0.0"));
    assert_eq!(desk.ok("npm ls c"), tree("└─┬ a@1.0.0\n  └── c@1.0.0"));
    assert_eq!(desk.ok("npm ls --json > out; npm ls -p c"), format!("{ROOT}/node_modules/c\n"));
    assert_eq!(desk.json("out")["dependencies"]["b"]["version"], "1.0.0");
    assert_eq!(desk.run("npm ls nothing").status, 1);
    desk.fails("npm pkg set dependencies.b=2; npm ls", "invalid: b@1.0.0");
}

#[test]
fn init_fills_in_what_is_lacking() {
    let desk = Desk::new(Registry::with("create-app@1.0.0 bin:create-app"), &[]);
    desk.ok("mkdir 'My App' && cd My* && npm init -y && npm pkg set version=2.0.0");
    desk.ok("cd My* && npm init -y -w packages/a && npm init -y");
    let manifest = desk.json("My App/package.json");
    assert_eq!(
        [&manifest["name"], &manifest["version"], &manifest["workspaces"][0]],
        ["my-app", "2.0.0", "packages/a"]
    );
    assert_eq!(desk.json("My App/packages/a/package.json")["name"], "a");
    assert!(desk.ok("npm init app here").ends_with("create-app/cli.js [\"here\"]\n"));
}

#[test]
fn a_script_has_hooks_arguments_variables_and_a_status() {
    let scripts = json!({
        "pretest": "echo $npm_lifecycle_event $npm_package_name $npm_package_config_port $PWD ${INIT_CWD##*/}",
        "test": "printf '<%s>'",
        "posttest": "echo; exit 7",
        "red": "false",
        "postred": "echo never",
    });
    let (desk, _) =
        project(json!({ "name": "p", "version": "1.0.0", "config": { "port": 80 }, "scripts": scripts }), "");
    let ran = desk.run(r#"mkdir src; cd src; npm test -s -- --a "it's" '$b c'"#);
    assert_eq!((ran.stdout, ran.status), (format!("pretest p 80 {ROOT} src\n<--a><it's><$b c>\n"), 7));
    let ran = desk.run("npm run red");
    assert_eq!((&*ran.stdout, ran.status), ("\n> p@1.0.0 red\n> false\n\n", 1));
    assert!(desk.ok("npm run").contains("available via `npm run`:\n  postred\n    echo never\n"));
    desk.fails("npm run blue", "Missing script: \"blue\"");
}

#[test]
fn npx_prefers_the_project_and_otherwise_installs_aside() {
    let (desk, registry) = project(json!({}), "a@1.0.0 bin:run-a, a@2.0.0 bin:run-a, none@1.0.0");
    desk.ok("npm install a@1");
    registry.take_requests();
    for command in ["npx run-a --x", "npx a --x", "npm exec -- a@1 --x", "npx -c 'run-a --x'"] {
        assert_eq!(desk.ok(command), format!("node {ROOT}/node_modules/a/cli.js [\"--x\"]\n"), "{command}");
    }
    assert_eq!(registry.take_requests(), [""; 0]);
    desk.fails("npx --no a@2", "installing was ruled out");
    for command in ["npx -y a@2", "npx -p a@2 run-a", "pnpm dlx a@2"] {
        assert!(desk.ok(command).starts_with("node /tmp/"), "{command}");
    }
    assert_eq!(desk.layout(), "a@1.0.0");
    desk.fails("npx none", "could not determine executable");
    desk.fails("npx unknown", "not in this registry");
}

#[test]
fn view_and_outdated_ask_the_registry() {
    let (desk, registry) = project(json!({ "name": "p" }), "a@1.0.0");
    assert_eq!(desk.ok("npm install -s a && npm outdated"), "");
    registry.add("a@1.1.0, a@2.0.0");
    assert_eq!(desk.ok("npm view a version; npm view a versions"), "2.0.0\n[ '1.0.0', '1.1.0', '2.0.0' ]\n");
    let ran = desk.run("npm outdated");
    let row: Vec<_> = ran.stdout.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!((row, ran.status), (vec!["a", "1.0.0", "1.1.0", "2.0.0", "node_modules/a", "p"], 1));
}

#[test]
fn pkg_edits_fields_and_config_reads_each_source() {
    let (desk, _) = project(json!({}), "");
    desk.ok("npm pkg set 'files[]=a' 'files[]=b' 'exports[./a.js]=x' && npm pkg set --json private=true");
    assert_eq!(desk.ok("npm pkg delete 'files[0]' && npm pkg get 'files[0]'"), "\"b\"\n");
    assert_eq!(desk.json("package.json"), json!({ "files": ["b"], "exports": { "./a.js": "x" }, "private": true }));
    desk.npmrc.borrow_mut().insert("tag".into(), "file".into());
    let tags = desk.ok("npm get tag; export npm_config_tag=variable; npm get tag; npm get tag --tag option");
    assert_eq!(tags, "file\nvariable\noption\n");
}
