//! Commands among the links that npm makes.

use std::rc::Rc;

use deskhand_process::{Package, PackageFile, ROOT, Snapshot, System};
use futures::executor::block_on;

use crate::Desk;

fn installed() -> Rc<Desk> {
    let desk = Desk::new(&[("app/cli.sh", "echo needle from app")]);
    let file = PackageFile { path: "index.js".into(), is_executable: false, bytes: "needle\n".into() };
    let links = [("node_modules/@my/app", "app"), ("node_modules/self", "."), ("node_modules/.bin/cli", "app/cli.sh")];
    let snapshot = Snapshot {
        packages: [("node_modules/a".into(), "a1".into())].into(),
        links: links.map(|(place, target)| (place.into(), target.into())).into(),
        hides_disk: false,
    };
    let system: &dyn System = &*desk;
    block_on(system.store_package(Package { integrity: "a1".into(), files: vec![file] })).unwrap();
    block_on(system.switch_snapshot(ROOT, snapshot, false)).unwrap();
    desk
}

#[test]
fn links_are_followed_when_named_and_never_by_a_walk() {
    let desk = installed();
    for (script, expected) in [
        ("grep -rl needle node_modules", "node_modules/a/index.js\n"),
        ("rg -l --hidden needle node_modules", "node_modules/a/index.js\n"),
        ("grep -rl needle node_modules/@my/app", "node_modules/@my/app/cli.sh\n"),
        ("find . -name '*.sh'", "./app/cli.sh\n"),
        ("node_modules/.bin/cli", "needle from app\n"),
        ("readlink node_modules/@my/app; realpath node_modules/.bin/cli", "../../app\n/workspace/app/cli.sh\n"),
        ("test -L node_modules/self && ! test -L node_modules/self/node_modules/a", ""),
        ("cp -r node_modules/a /tmp/a && cat /tmp/a/index.js", "needle\n"),
        ("find node_modules -delete; find . -type f", "./app/cli.sh\n"),
    ] {
        let ran = desk.run(script);
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str(), ran.status), (expected, "", 0), "{script}");
    }
}

#[test]
fn removing_a_link_leaves_what_it_leads_to() {
    let desk = installed();
    assert_eq!(desk.run("rm -rf node_modules/@my/app/*").status, 1);
    assert_eq!(desk.run("rm -rf node_modules/@my/app/ node_modules/*; find . -name '*.sh'").stdout, "./app/cli.sh\n");
}
