//! Seeded runs of installs, edits and crashes, checked against a plain tree of files.

use deskhand_process::{FileOp, Snapshot};
use deskhand_workspace::memory::{Machine, Tree};
use deskhand_workspace::{is_in_packages, path};
use fastrand::Rng;
use futures::executor::block_on;

use crate::Desk;
use crate::schedules::view;

const SCHEDULES: u64 = 100;
const PLACES: [&str; 4] = ["node_modules/a", "node_modules/b", "node_modules/a/node_modules/b", "node_modules/b/a"];

fn random_path(random: &mut Rng) -> String {
    let mut names = vec![["node_modules", "node_modules", "a", "a/node_modules", "b"][random.usize(..5)]];
    names.extend((0..random.usize(..3)).map(|_| ["a", "b", "node_modules"][random.usize(..3)]));
    names.join("/")
}

fn random_op(random: &mut Rng) -> FileOp {
    let (path, other, bytes) = (random_path(random), random_path(random), vec![random.u8(b'a'..=b'z')]);
    match random.u8(..8) {
        0 => FileOp::Write(path, bytes),
        1 => FileOp::Append(path, bytes),
        2 | 3 => FileOp::MakeDir { path, parents: true },
        4 => FileOp::Remove { path, recursive: true },
        5 => FileOp::Copy { from: path, to: other },
        _ => FileOp::Rename { from: path, to: other },
    }
}

fn take(tree: &mut Tree, top: &str) -> Tree {
    tree.extract_if(.., |path, _| path == top || path::is_under(path, top)).collect()
}

fn add_dirs(tree: &mut Tree, dir: &str) {
    tree.extend(dir.match_indices('/').map(|(slash, _)| &dir[..slash]).chain([dir]).map(|dir| (dir.into(), None)));
}

/// What an operation that succeeds does on an ordinary disk.
fn perform(tree: &mut Tree, op: FileOp) {
    match op {
        FileOp::Write(path, bytes) => drop(tree.insert(path, Some(bytes))),
        FileOp::Append(path, bytes) => tree.entry(path).or_insert(Some(vec![])).as_mut().unwrap().extend(bytes),
        FileOp::MakeDir { path, .. } => add_dirs(tree, &path),
        FileOp::Remove { path, .. } => drop(take(tree, &path)),
        FileOp::Copy { from, to } => drop(tree.insert(to, tree[&from].clone())),
        FileOp::Rename { from, to } => {
            let moved = take(tree, &from);
            tree.extend(moved.into_iter().map(|(path, bytes)| (format!("{to}{}", &path[from.len()..]), bytes)));
        }
        _ => unreachable!(),
    }
}

/// A clean install of new packages, on a machine that may die. Returns the tree that it should give.
fn install(desk: &Desk, random: &mut Rng, mut tree: Tree) -> (bool, Tree) {
    let mut snapshot = Snapshot { hides_disk: true, ..Snapshot::default() };
    take(&mut tree, "node_modules");
    desk.machine.writes_left.set(random.bool().then(|| random.usize(..12)));
    let mut is_stored = true;
    for place in PLACES.into_iter().filter(|_| random.bool()).collect::<Vec<_>>() {
        let integrity = random.u64(..).to_string();
        is_stored &= desk.store(&integrity, &[("b/a", &integrity)]).is_ok();
        add_dirs(&mut tree, &format!("{place}/b"));
        tree.insert(format!("{place}/b/a"), Some(integrity.clone().into()));
        snapshot.packages.insert(place.into(), integrity);
    }
    (is_stored && desk.switch(".", &snapshot, true).is_ok(), tree)
}

#[test]
fn the_layer_acts_as_a_disk_and_never_changes_the_real_one() {
    let (mut done, mut crashes) = (0, 0);
    for seed in 0..SCHEDULES {
        let mut random = Rng::with_seed(seed);
        let machine = Machine::with_files(&[("node_modules/a/b", "1"), ("a/node_modules/b/a", "2"), ("a/b", "3")]);
        machine.ignores_case.set(seed % 2 == 0);
        let mut desk = Desk::on(machine);
        let users_packages =
            |desk: &Desk| desk.disk().into_iter().filter(|path| path.contains("node_modules")).collect::<Vec<_>>();
        let (mut expected, on_disk) = (view(&desk), users_packages(&desk));
        for step in 0..60 {
            let op = random_op(&mut random);
            if random.u8(..10) == 0 {
                let (is_done, installed) = install(&desk, &mut random, expected.clone());
                crashes += usize::from(!is_done);
                expected = if is_done { installed } else { expected };
                desk = desk.restart();
            } else if desk.file(op.clone()).is_ok() {
                perform(&mut expected, op.clone());
                done += 1;
            }
            assert_eq!(view(&desk), expected, "seed {seed}, step {step}: {op:?}");
            assert!(!desk.draft().iter().any(|file| is_in_packages(&path::from_project(file))), "seed {seed}");
        }
        block_on(desk.workspace.save());
        let desk = desk.restart();
        assert_eq!(view(&desk), expected, "seed {seed}");
        // It fails where a file is to replace a directory that still holds the user's packages.
        let _ = desk.apply("1");
        assert_eq!(users_packages(&desk), on_disk, "seed {seed}");
    }
    assert!(done > 10 * SCHEDULES && crashes > SCHEDULES as usize / 2, "{done} operations, {crashes} crashes");
}
