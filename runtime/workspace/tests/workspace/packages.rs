use deskhand_process::{FileError, FileErrorKind, FileOp, FileReply, Package, PackageFile, PackageOp, Snapshot};
use deskhand_protocol::{Access, ProjectSettings};
use deskhand_workspace::path;
use futures::executor::block_on;

use crate::Desk;

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

pub fn snapshot(packages: &[(&str, &str)], links: &[(&str, &str)]) -> Snapshot {
    let owned =
        |pairs: &[(&str, &str)]| pairs.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
    Snapshot { packages: owned(packages), links: owned(links), hides_disk: false }
}

impl Desk {
    pub fn store(&self, integrity: &str, files: &[(&str, &str)]) -> Result<FileReply, FileError> {
        let file = |(path, text): &(&str, &str)| PackageFile {
            path: path.to_string(),
            is_executable: path.starts_with("bin/"),
            bytes: text.as_bytes().into(),
        };
        let package = Package { integrity: integrity.into(), files: files.iter().map(file).collect() };
        self.file(FileOp::Packages(PackageOp::Store(package)))
    }

    pub fn switch(&self, root: &str, snapshot: &Snapshot, is_clean: bool) -> Result<FileReply, FileError> {
        self.file(FileOp::Packages(PackageOp::Switch { root: root.into(), snapshot: snapshot.clone(), is_clean }))
    }

    fn snapshot(&self, root: &str) -> Snapshot {
        let reply = self.file(FileOp::Packages(PackageOp::Snapshot { root: root.into() }));
        let Ok(FileReply::Snapshot(snapshot)) = reply else { panic!("{reply:?}") };
        snapshot
    }

    fn is_cached(&self, integrity: &str) -> bool {
        self.file(FileOp::Packages(PackageOp::Cached(vec![integrity.into()]))) == Ok(FileReply::Cached(vec![true]))
    }

    fn files_in(&self, dir: &str) -> Vec<String> {
        let tree = block_on(self.workspace.walk(dir, &|_| true, 1000)).unwrap().into_iter();
        let mut files: Vec<_> =
            tree.filter(|(_, is_dir)| !is_dir).map(|(file, _)| path::display(&file).into()).collect();
        files.sort();
        files
    }
}

/// A project with a workspace, a `node_modules` of its own, and an install over that.
fn installed() -> (Desk, Snapshot) {
    let desk = Desk::new(&[
        ("app/main.js", "main"),
        ("app/node_modules/own/index.js", "app's own"),
        ("node_modules/a/old.js", "old"),
        ("node_modules/own/index.js", "own"),
        (".env", "secret"),
    ]);
    desk.store("a1", &[("package.json", "a1"), ("bin/a", "#!a1"), ("test.pem", "public")]).unwrap();
    desk.store("b1", &[("package.json", "b1")]).unwrap();
    let snapshot = snapshot(
        &[("node_modules/a", "a1"), ("node_modules/a/node_modules/@s/b", "b1"), ("app/node_modules/b", "b1")],
        &[("node_modules/app", "app"), ("node_modules/self", "."), ("node_modules/.bin/a", "node_modules/a/bin/a")],
    );
    desk.switch(".", &snapshot, false).unwrap();
    (desk, snapshot)
}

#[test]
fn packages_show_through_every_operation_after_a_restart() {
    let (desk, snapshot) = installed();
    let desk = desk.restart();
    assert_eq!(desk.snapshot("."), snapshot);
    let names = ".bin/a a/bin/a a/node_modules/@s/b/package.json a/package.json a/test.pem app own/index.js self";
    assert_eq!(
        desk.files_in("node_modules"),
        names.split(' ').map(|name| format!("node_modules/{name}")).collect::<Vec<_>>()
    );
    assert_eq!(desk.read("node_modules/self/node_modules/app/node_modules/b/package.json").unwrap(), "b1");
    let range = FileOp::ReadRange { path: "node_modules/.bin/a".into(), at: 2, length: 9 };
    assert_eq!(desk.file(range), Ok(FileReply::Bytes(b"a1".into())));
    assert_eq!(desk.file(FileOp::ReadSmall("node_modules/a/test.pem".into())), Ok(FileReply::Bytes(b"public".into())));
    let real = desk.file(FileOp::RealPath("node_modules/app/main.js".into()));
    assert_eq!(real, Ok(FileReply::Path("/workspace/app/main.js".into())));
    let mode = |file| block_on(desk.workspace.stat(file)).unwrap().mode;
    assert_eq!([mode("node_modules/a/bin/a"), mode("node_modules/a/package.json")], [0o755, 0o644]);
    assert!(desk.read(&"node_modules/self/".repeat(20)).unwrap_err().message.contains("symbolic links"));
    assert!(desk.draft().is_empty());
    desk.file(FileOp::Copy { from: "node_modules/.bin/a".into(), to: "copy".into() }).unwrap();
    desk.write("node_modules/app/main.js", "through the link").unwrap();
    assert_eq!(desk.draft(), ["app/main.js", "copy"]);
}

#[test]
fn removing_spares_the_disk_and_what_links_lead_to() {
    let (desk, snapshot) = installed();
    let before = desk.disk();
    assert_eq!(desk.remove("node_modules/app/main.js").unwrap_err().kind, FileErrorKind::Denied);
    assert_eq!(desk.rename("node_modules/app/main.js", "/tmp/x").unwrap_err().kind, FileErrorKind::Denied);
    desk.remove("node_modules/app/").unwrap();
    desk.remove("node_modules").unwrap();
    desk.apply("1").unwrap();
    let desk = desk.restart();
    assert_eq!(desk.read("node_modules/own/index.js").unwrap_err().kind, FileErrorKind::NotFound);
    assert_eq!(
        desk.snapshot("."),
        Snapshot { hides_disk: true, ..self::snapshot(&[("app/node_modules/b", "b1")], &[]) }
    );
    assert_eq!((desk.disk(), desk.workspace.changes().applied.len()), (before, 0));
    desk.switch(".", &Snapshot { hides_disk: true, ..snapshot.clone() }, false).unwrap();
    assert!(desk.read("node_modules/own/index.js").is_err() && desk.read("app/node_modules/own/index.js").is_err());
    desk.switch(".", &snapshot, false).unwrap();
    assert_eq!(desk.read("node_modules/own/index.js").unwrap(), "own");
}

#[test]
fn edits_last_until_their_package_changes_or_the_install_is_clean() {
    let (desk, mut snapshot) = installed();
    desk.mkdir("node_modules/.cache/x").unwrap();
    let edited = ["node_modules/.cache/x/y", "node_modules/a/bin/a", "node_modules/own/index.js"];
    edited.iter().for_each(|file| drop(desk.file(FileOp::Append(file.to_string(), b"+".into())).unwrap()));
    desk.remove("app/node_modules/b/package.json").unwrap();
    assert!(!desk.snapshot(".").packages.contains_key("app/node_modules/b"));
    let texts = || edited.map(|file| desk.read(file).unwrap_or_default());
    desk.switch(".", &snapshot, false).unwrap();
    assert_eq!(texts(), ["+", "#!a1+", "own+"]);
    assert_eq!(desk.read("app/node_modules/b/package.json").unwrap(), "b1");
    desk.store("a2", &[("bin/a", "#!a2")]).unwrap();
    snapshot.packages.insert("node_modules/a".into(), "a2".into());
    desk.switch(".", &snapshot, false).unwrap();
    assert_eq!(texts(), ["+", "#!a2", "own+"]);
    desk.switch(".", &snapshot, true).unwrap();
    assert_eq!(texts(), ["", "#!a2", "own"]);
}

#[test]
fn packages_follow_their_directory() {
    let (desk, _) = installed();
    let inside = desk.files_in("app/node_modules");
    desk.remove("app").unwrap();
    assert_eq!(desk.draft(), ["app/main.js"]);
    assert!(desk.read("app/node_modules/b/package.json").is_err());
    assert_eq!(desk.apply("1").unwrap().kept_dirs, ["app"]);
    desk.undo().unwrap();
    assert_eq!(desk.files_in("app/node_modules"), inside);
    desk.rename("app", "web").unwrap();
    assert_eq!(desk.read("web/node_modules/own/index.js").unwrap(), "app's own");
    assert_eq!(desk.read("web/node_modules/b/package.json").unwrap(), "b1");
    desk.mkdir("app").unwrap();
    assert!(desk.files_in("app").is_empty());
    desk.apply("2").unwrap();
    assert_eq!(desk.machine.text("app/node_modules/own/index.js").unwrap(), "app's own");
    assert!(!desk.disk().contains(&"web/node_modules/".into()));
}

#[test]
fn one_projects_install_leaves_anothers_alone() {
    let (desk, outer) = installed();
    let inner = snapshot(&[("node_modules/b", "b1")], &[]);
    for root in ["examples/one", "/tmp/npx/1"] {
        assert_eq!(desk.switch(root, &inner, false).unwrap_err().kind, FileErrorKind::NotFound);
        desk.mkdir(root).unwrap();
        desk.switch(root, &inner, false).unwrap();
        assert_eq!(desk.snapshot("."), outer);
    }
    desk.switch(".", &Snapshot::default(), true).unwrap();
    desk.rename("/tmp/npx", "/tmp/moved").unwrap();
    assert_eq!([desk.snapshot("examples/one"), desk.snapshot("/tmp/moved/1")], [inner.clone(), inner]);
    assert_eq!(desk.files_in("app"), ["app/main.js", "app/node_modules/own/index.js"]);
}

#[test]
fn a_bad_install_is_refused_whole() {
    let (desk, before) = installed();
    for path in ["../x", "/x", "a//b", "", "file/below"] {
        assert!(desk.store("bad", &[("file", ""), (path, "")]).is_err() && !desk.is_cached("bad"), "{path}");
    }
    for key in
        ["src", "node_modules", "node_modules/../x", "../node_modules/x", ".git/node_modules/x", "node_modules/l/x"]
    {
        assert!(desk.switch(".", &snapshot(&[(key, "b1")], &[("node_modules/l", "app")]), true).is_err(), "{key}");
    }
    assert!(desk.switch(".", &snapshot(&[("node_modules/x", "unknown")], &[]), true).is_err());
    desk.workspace.configure(&ProjectSettings { access: Access::ReadOnly, ..ProjectSettings::default() });
    let refusals = [desk.store("c", &[]), desk.switch(".", &Snapshot::default(), true), desk.remove("node_modules")];
    assert!(refusals.into_iter().all(|refusal| refusal.unwrap_err().message.starts_with("Read-only")));
    assert_eq!(desk.snapshot("."), before);
}

#[test]
fn no_link_or_move_opens_a_private_file() {
    let (desk, _) = installed();
    desk.machine.put("node_modules/keys/a", b"secret");
    desk.workspace
        .configure(&ProjectSettings { private_files: vec![".env".into(), "keys".into()], ..Default::default() });
    desk.switch(".", &snapshot(&[], &[("node_modules/.bin/x", ".env")]), false).unwrap();
    assert!(desk.workspace.is_private("/workspace/node_modules/.bin/x"));
    desk.rename("node_modules/keys", "node_modules/open").unwrap();
    for file in ["node_modules/.bin/x", "node_modules/open/a"] {
        let copy = FileOp::Copy { from: file.into(), to: "node_modules/copy".into() };
        for op in [FileOp::Read(file.into()), FileOp::ReadSmall(file.into()), copy] {
            assert_eq!(desk.file(op).unwrap_err().kind, FileErrorKind::Denied, "{file}");
        }
    }
    assert!(desk.file(FileOp::Append("node_modules/open/a".into(), vec![])).is_err());
    assert!(desk.rename("node_modules/open/a", "node_modules/b").is_err());
}

#[test]
fn a_damaged_package_says_so_and_is_fetched_again() {
    for damaged in [&b"#!a1"[..], b"test.pem"] {
        let (desk, snapshot) = installed();
        let at = desk.machine.packs[2].borrow().windows(damaged.len()).position(|bytes| bytes == damaged).unwrap();
        desk.machine.packs[2].borrow_mut()[at] ^= 1;
        let desk = desk.restart();
        assert!(desk.read("node_modules/a/bin/a").unwrap_err().message.contains("npm install"));
        assert!(!desk.is_cached("a1") && !desk.snapshot(".").packages.contains_key("node_modules/a"));
        desk.store("a1", &[("bin/a", "#!a1")]).unwrap();
        desk.switch(".", &snapshot, false).unwrap();
        assert_eq!(desk.restart().read("node_modules/a/bin/a").unwrap(), "#!a1");
    }
}

#[test]
fn opening_reads_no_index() {
    let (desk, mut snapshot) = (Desk::new(&[]), Snapshot::default());
    for name in (0..500).map(|number| number.to_string()) {
        desk.store(&name, &[("index.js", &name)]).unwrap();
        snapshot.packages.insert(format!("node_modules/{name}"), name);
    }
    desk.switch(".", &snapshot, false).unwrap();
    desk.machine.pack_reads.set(0);
    let desk = desk.restart();
    assert_eq!((desk.snapshot("."), desk.read("node_modules/77/index.js").unwrap()), (snapshot, "77".into()));
    assert!(desk.machine.pack_reads.get() < 520, "{} reads", desk.machine.pack_reads.get());
}

#[test]
fn compaction_drops_old_scratch_and_survives_a_crash_at_any_write() {
    for writes in 0..22 {
        let (desk, snapshot) = installed();
        desk.mkdir("/tmp/node_modules").unwrap();
        desk.write("/tmp/node_modules/large", &"x".repeat(9 << 20)).unwrap();
        desk.write("node_modules/a/patch", "patch").unwrap();
        desk.machine.now_ms.set(31 * DAY_MS);
        desk.machine.writes_left.set(Some(writes));
        block_on(desk.workspace.save());
        let desk = desk.restart();
        assert!(desk.machine.packs.iter().all(|pack| pack.borrow().len() < 10_000), "after {writes} writes");
        let texts = ["patch", "bin/a"].map(|file| desk.read(&format!("node_modules/a/{file}")).unwrap());
        assert_eq!((desk.snapshot("."), texts), (snapshot, ["patch".into(), "#!a1".into()]));
    }
}
