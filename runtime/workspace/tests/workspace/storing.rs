use deskhand_process::FileOp;
use futures::executor::block_on;

use crate::Desk;

fn stored_bytes(desk: &Desk) -> usize {
    desk.machine.packs.iter().map(|pack| pack.borrow().len()).sum()
}

#[test]
fn appending_stores_only_what_is_added() {
    let desk = Desk::new(&[]);
    let line = "x".repeat(999) + "\n";
    for _ in 0..1000 {
        desk.file(FileOp::Append("log.txt".into(), line.clone().into())).unwrap();
    }
    assert!(stored_bytes(&desk) < 1_300_000);
    assert_eq!(desk.restart().read("log.txt").unwrap(), line.repeat(1000));
}

#[test]
fn compaction_reclaims_space_and_survives_a_crash_at_any_write() {
    for writes in 0..20 {
        let desk = Desk::new(&[("a.txt", "old")]);
        desk.write("a.txt", "applied").unwrap();
        desk.apply("1").unwrap();
        desk.write("b.txt", &"x".repeat(9 << 20)).unwrap();
        desk.file(FileOp::Write("b.txt".into(), b"drafted".into())).unwrap();
        desk.machine.writes_left.set(Some(writes));
        block_on(desk.workspace.save());
        let desk = desk.restart();
        assert!(stored_bytes(&desk) < 10_000, "after {writes} writes");
        assert_eq!(desk.read("b.txt").unwrap(), "drafted");
        desk.undo().unwrap();
        assert_eq!(desk.disk(), ["a.txt=old"]);
    }
}

#[test]
fn a_damaged_record_hides_no_other() {
    let desk = Desk::new(&[]);
    desk.write("first.txt", "1").unwrap();
    desk.write("second.txt", "2").unwrap();
    let at = desk.machine.packs[0].borrow().windows(5).position(|bytes| bytes == b"first").unwrap();
    desk.machine.packs[0].borrow_mut()[at] = b'F';
    assert_eq!(desk.restart().draft(), ["second.txt"]);
}

#[test]
fn a_pack_from_a_newer_version_is_refused_unharmed() {
    let desk = Desk::new(&[]);
    desk.write("a.txt", "1").unwrap();
    desk.machine.packs[0].borrow_mut()[4] += 1;
    let before = desk.machine.packs.clone();
    assert_eq!(block_on(desk.machine.open()).err().unwrap().id, "storage-newer");
    assert_eq!(desk.machine.packs, before);
}
