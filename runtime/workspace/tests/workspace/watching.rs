use std::rc::Rc;

use deskhand_process::{FileOp, FileReply};
use deskhand_workspace::memory::Machine;
use deskhand_workspace::{Disk, Watched};
use futures::executor::block_on;

use crate::Desk;

const FILES: usize = 100;

fn watched() -> (Rc<Machine>, Watched) {
    let machine = Machine::with_files(&[]);
    (0..FILES).for_each(|n| machine.put(&format!("dir/{n}"), b"old"));
    (machine.clone(), Watched::new(machine.clone(), machine))
}

/// Runs a job that reads every file, `pause_ms` after it begins. Gives the numbers of those that say "new".
fn scan(machine: &Machine, disk: &Watched, pause_ms: u64) -> Vec<usize> {
    disk.begin_job();
    machine.now_ms.set(machine.now_ms.get() + pause_ms);
    let is_new = |n: &usize| *block_on(disk.read_small(&format!("dir/{n}"))).unwrap().1.unwrap() == *b"new";
    (0..FILES).filter(is_new).collect()
}

#[test]
fn a_large_job_reads_again_only_its_first_files_and_what_was_reported() {
    let (machine, disk) = watched();
    scan(&machine, &disk, 100);
    ["dir/1", "dir/70", "dir/80"].into_iter().for_each(|file| machine.put(file, b"new"));
    disk.changed("dir/80");
    assert_eq!(scan(&machine, &disk, 100), [1, 80]);
    disk.changed("dir");
    assert_eq!(scan(&machine, &disk, 100), [1, 70, 80]);
}

#[test]
fn memory_is_not_used_before_a_report_could_arrive_nor_for_long_nor_without_a_watcher() {
    let doubts: [fn(&Machine, &Watched) -> u64; 3] = [
        |_, _| 0,
        |machine, _| {
            machine.now_ms.set(10 * 60 * 1000);
            100
        },
        |_, disk| {
            disk.give_up();
            100
        },
    ];
    for doubt in doubts {
        let (machine, disk) = watched();
        scan(&machine, &disk, 100);
        machine.put("dir/70", b"new");
        assert_eq!(scan(&machine, &disk, doubt(&machine, &disk)), [70]);
    }
}

#[test]
fn an_apply_sees_the_disk_itself() {
    let (machine, disk) = watched();
    block_on(disk.list("dir")).unwrap();
    scan(&machine, &disk, 100);
    machine.put("dir/added", b"");
    assert_eq!(block_on(disk.list("dir")).unwrap().len(), FILES);
    disk.forget();
    assert_eq!(block_on(disk.list("dir")).unwrap().len(), FILES + 1);
}

#[test]
fn a_range_is_read_from_the_folder_or_across_the_appends_of_a_draft() {
    let desk = Desk::new(&[("disk", "abcdefghi"), (".env", "secret")]);
    ["abc", "def", "ghi"].into_iter().for_each(|part| drop(desk.file(FileOp::Append("draft".into(), part.into()))));
    let range = |path: &str, at, length| desk.file(FileOp::ReadRange { path: path.into(), at, length });
    for file in ["disk", "draft"] {
        for (at, length, expected) in [(2, 5, "cdefg"), (7, 9, "hi"), (3, 0, ""), (u64::MAX, 1, "")] {
            assert_eq!(range(file, at, length), Ok(FileReply::Bytes(expected.into())));
        }
    }
    assert!(range(".env", 0, 1).is_err() && desk.file(FileOp::ReadSmall(".env".into())).is_err());
}
