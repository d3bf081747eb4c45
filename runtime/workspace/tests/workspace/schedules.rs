//! Seeded runs of random edits, each applied and undone on a machine that dies at a random write.

use deskhand_process::{FileOp, ROOT};
use deskhand_workspace::memory::{Machine, Tree};
use deskhand_workspace::path;
use fastrand::Rng;
use futures::executor::block_on;

use crate::Desk;

const SCHEDULES: u64 = 300;

fn random_path(random: &mut Rng) -> String {
    (0..random.usize(1..=3)).map(|_| ["a", "A", "b.txt", "c.txt"][random.usize(..4)]).collect::<Vec<_>>().join("/")
}

fn random_op(random: &mut Rng) -> FileOp {
    let (path, other) = (random_path(random), random_path(random));
    let bytes = vec![random.u8(b'a'..=b'c'); random.usize(..3)];
    match random.u8(..8) {
        0 | 1 => FileOp::Write(path, bytes),
        2 => FileOp::Append(path, bytes),
        3 => FileOp::MakeDir { path, parents: true },
        4 => FileOp::Remove { path, recursive: true },
        5 => FileOp::Copy { from: path, to: other },
        _ => FileOp::Rename { from: path, to: other },
    }
}

/// The project as the draft shows it.
pub fn view(desk: &Desk) -> Tree {
    desk.workspace.refresh();
    let entry = |(file, is_dir): (String, bool)| {
        (path::display(&file).into(), (!is_dir).then(|| block_on(desk.workspace.peek(&file)).unwrap()))
    };
    block_on(desk.workspace.walk(ROOT, &|_| true, usize::MAX)).unwrap().into_iter().map(entry).collect()
}

#[test]
fn the_folder_is_always_wholly_old_or_wholly_new() {
    let mut recoveries = 0;
    for seed in 0..SCHEDULES {
        let mut random = Rng::with_seed(seed);
        let machine = Machine::with_files(&[("a/b.txt", "1"), ("a/c.txt/a", "2"), ("b.txt", "3")]);
        machine.ignores_case.set(seed % 2 == 0);
        let mut desk = Desk::on(machine);
        let mut history = Vec::new();
        for round in 0..3 {
            let old = desk.machine.tree.borrow().clone();
            for _ in 0..12 {
                let before = view(&desk);
                if desk.file(random_op(&mut random)).is_err() {
                    assert_eq!(view(&desk), before, "seed {seed}: a refused operation changed the draft");
                }
            }
            let new = view(&desk);
            desk.machine.writes_left.set(Some(random.usize(..25)));
            let _ = desk.apply(&round.to_string());
            desk = desk.restart();
            recoveries += usize::from(desk.recovery.is_some());
            assert!([&old, &new].contains(&&*desk.machine.tree.borrow()), "seed {seed}: old and new are mixed");
            assert_eq!(view(&desk), new, "seed {seed}: the draft was lost");
            desk.apply(&round.to_string()).unwrap();
            assert_eq!(*desk.machine.tree.borrow(), new, "seed {seed}");
            if old != new {
                history.push(old);
            }
        }
        while let Some(old) = history.pop() {
            let new = desk.machine.tree.borrow().clone();
            desk.machine.writes_left.set(Some(random.usize(..25)));
            let _ = desk.undo();
            desk = desk.restart();
            if *desk.machine.tree.borrow() == new {
                desk.undo().unwrap();
            }
            assert_eq!(*desk.machine.tree.borrow(), old, "seed {seed}: undo did not restore the folder");
        }
    }
    assert!(recoveries > SCHEDULES as usize / 2, "only {recoveries} applies were cut short");
}
