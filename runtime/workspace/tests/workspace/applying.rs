use deskhand_protocol::Change;
use deskhand_workspace::memory::Machine;
use deskhand_workspace::{Conflicts, Direction};
use futures::executor::block_on;

use crate::Desk;

#[test]
fn only_changed_content_is_a_conflict() {
    let desk = Desk::new(&[("a.txt", "old"), ("b.txt", "old")]);
    desk.write("a.txt", "new").unwrap();
    desk.write("b.txt", "new").unwrap();
    desk.machine.put("a.txt", b"old");
    desk.machine.put("b.txt", b"me!");
    assert_eq!(desk.apply("1").unwrap_err().id, "apply-conflict");
    assert_eq!(desk.disk(), ["a.txt=old", "b.txt=me!"]);
    assert_eq!(desk.workspace.changes().draft.iter().map(|change| change.conflict).collect::<Vec<_>>(), [false, true]);

    let outcome = block_on(desk.workspace.apply("1", None, Conflicts::Leave)).unwrap();
    assert_eq!((outcome.conflicts, desk.disk()), (vec!["b.txt".into()], vec!["a.txt=new".into(), "b.txt=me!".into()]));
    block_on(desk.workspace.apply("2", None, Conflicts::Overwrite)).unwrap();
    assert_eq!(desk.disk(), ["a.txt=new", "b.txt=new"]);
    desk.undo().unwrap();
    assert_eq!(desk.disk(), ["a.txt=new", "b.txt=me!"]);
}

#[test]
fn an_edit_made_between_a_read_and_a_write_is_a_conflict() {
    let desk = Desk::new(&[("a.txt", "old")]);
    desk.read("a.txt").unwrap();
    desk.machine.put("a.txt", b"mine");
    desk.write("a.txt", "old, improved").unwrap();
    assert_eq!(desk.apply("1").unwrap_err().id, "apply-conflict");
}

#[test]
fn a_file_made_outside_under_another_case_is_a_conflict() {
    let machine = Machine::with_files(&[]);
    machine.ignores_case.set(true);
    let desk = Desk::on(machine);
    desk.write("report.txt", "agent").unwrap();
    desk.machine.put("Report.txt", b"mine");
    assert_eq!(desk.apply("1").unwrap_err().id, "apply-conflict");
    assert_eq!(desk.disk(), ["Report.txt=mine"]);
}

#[test]
fn a_locked_file_leaves_the_folder_whole_and_keeps_the_draft() {
    let desk = Desk::new(&[("a.txt", "a"), ("book.xlsx", "old"), ("moved.txt", "m")]);
    desk.write("a.txt", "new").unwrap();
    desk.write("book.xlsx", "new").unwrap();
    desk.mkdir("out").unwrap();
    desk.rename("moved.txt", "out/moved.txt").unwrap();
    let (disk, draft) = (desk.disk(), desk.draft());
    desk.machine.locked.borrow_mut().insert("book.xlsx".into());
    assert_eq!(desk.apply("1").unwrap_err().id, "apply-file-locked");
    assert_eq!((desk.disk(), desk.draft()), (disk, draft));
    desk.machine.locked.take();
    desk.apply("1").unwrap();
    assert_eq!(desk.disk(), ["a.txt=new", "book.xlsx=new", "out/", "out/moved.txt=m"]);
}

#[test]
fn deleting_a_directory_spares_what_was_not_on_view() {
    let desk = Desk::new(&[("dir/a.txt", "a"), ("dir/link", "hidden"), ("other/b.txt", "b")]);
    desk.machine.hidden.borrow_mut().insert("dir/link".into());
    desk.remove("dir").unwrap();
    desk.remove("other").unwrap();
    desk.machine.put("other/new.txt", b"mine");
    assert_eq!(desk.apply("1").unwrap().kept_dirs, ["other", "dir"]);
    assert_eq!(desk.disk(), ["dir/", "dir/link=hidden", "other/", "other/new.txt=mine"]);
}

#[test]
fn one_file_can_be_applied_discarded_or_undone_with_its_directories() {
    let desk = Desk::new(&[("old/a.txt", "a"), ("old/b.txt", "b"), ("old/c.txt", "c")]);
    let only = |path: &str| [path.to_string()];
    desk.rename("old", "new").unwrap();
    block_on(desk.workspace.apply("1", Some(&only("new/a.txt")), Conflicts::Refuse)).unwrap();
    block_on(desk.workspace.discard(Some(&only("new/c.txt")))).unwrap();
    desk.apply("1").unwrap();
    let applied = ["new/", "new/a.txt=a", "new/b.txt=b", "old/", "old/c.txt=c"];
    assert_eq!(desk.disk(), applied);
    block_on(desk.workspace.revert(Direction::Undo, Some("1"), Some(&only("new/b.txt")))).unwrap();
    assert_eq!(desk.disk(), ["new/", "new/a.txt=a", "old/", "old/b.txt=b", "old/c.txt=c"]);
    desk.undo().unwrap();
    assert_eq!(desk.disk(), ["old/", "old/a.txt=a", "old/b.txt=b", "old/c.txt=c"]);
    assert_eq!(desk.undo().unwrap_err().id, "undo-nothing");
    block_on(desk.workspace.revert(Direction::Redo, Some("1"), None)).unwrap();
    assert_eq!(desk.disk(), applied);
}

#[test]
fn a_move_is_one_change_and_a_removed_duplicate_another() {
    let desk = Desk::new(&[("a copy.pdf", "same"), ("a.pdf", "same"), ("b.txt", "b")]);
    desk.mkdir("docs").unwrap();
    desk.rename("a.pdf", "docs/a.pdf").unwrap();
    desk.rename("b.txt", "c.txt").unwrap();
    desk.remove("a copy.pdf").unwrap();
    let show = |changes: &[Change]| {
        changes
            .iter()
            .map(|change| format!("{:?} {} {:?}", change.kind, change.path, change.moved_from))
            .collect::<Vec<_>>()
    };
    let expected = ["Deleted a copy.pdf None", r#"Moved c.txt Some("b.txt")"#, r#"Moved docs/a.pdf Some("a.pdf")"#];
    assert_eq!(show(&desk.workspace.changes().draft), expected);
    desk.apply("1").unwrap();
    assert_eq!(show(&desk.workspace.changes().applied[0].changes), expected);
}

#[test]
fn undo_refuses_to_overwrite_a_later_edit() {
    let desk = Desk::new(&[("a.txt", "old"), ("b.txt", "old")]);
    desk.write("a.txt", "new").unwrap();
    desk.write("b.txt", "new").unwrap();
    desk.apply("1").unwrap();
    desk.machine.put("b.txt", b"mine");
    assert_eq!(desk.undo().unwrap_err().id, "undo-conflict");
    assert_eq!(desk.disk(), ["a.txt=new", "b.txt=mine"]);
}

#[test]
fn undoing_a_turn_goes_back_no_further_than_an_edit_made_during_it() {
    let desk = Desk::new(&[("a.txt", "old"), ("b.txt", "old")]);
    for text in ["first", "second"] {
        desk.read("b.txt").unwrap();
        desk.write("a.txt", text).unwrap();
        desk.write("b.txt", text).unwrap();
        desk.apply("turn").unwrap();
        if text == "first" {
            desk.machine.put("b.txt", b"mine");
        }
    }
    desk.undo().unwrap();
    assert_eq!(desk.disk(), ["a.txt=old", "b.txt=mine"]);
}

#[test]
fn a_file_saved_during_the_apply_is_neither_overwritten_nor_deleted() {
    for saved in ["y.txt", "z.txt"] {
        let desk = Desk::new(&[("y.txt", "old"), ("z.txt", "old")]);
        desk.write("a.txt", "new").unwrap();
        desk.write("y.txt", "new").unwrap();
        desk.remove("z.txt").unwrap();
        desk.machine.saved_meanwhile.replace(Some((saved.into(), b"mine".into())));
        assert_eq!(desk.apply("1").unwrap_err().id, "apply-conflict");
        assert_eq!(
            desk.disk(),
            ["y.txt", "z.txt"].map(|file| format!("{file}={}", if file == saved { "mine" } else { "old" }))
        );
    }
}

#[test]
fn what_the_model_had_read_is_remembered_after_a_restart_and_an_undo() {
    let desk = Desk::new(&[("a.txt", "old")]);
    desk.write("a.txt", "first").unwrap();
    desk.apply("1").unwrap();
    desk.undo().unwrap();
    block_on(desk.workspace.save());
    let desk = desk.restart();
    desk.write("a.txt", "second").unwrap();
    desk.machine.put("a.txt", b"mine");
    assert!(desk.apply("2").is_err());
    block_on(desk.workspace.discard(None)).unwrap();
    desk.write("a.txt", "third").unwrap();
    assert!(desk.apply("2").is_err());
    desk.machine.put("a.txt", b"old");
    desk.apply("2").unwrap();
}

#[test]
fn a_file_moved_onto_one_in_conflict_stays_in_the_folder() {
    let desk = Desk::new(&[("a.txt", "a"), ("b.txt", "b")]);
    desk.rename("a.txt", "b.txt").unwrap();
    desk.machine.put("b.txt", b"mine");
    block_on(desk.workspace.apply("1", None, Conflicts::Leave)).unwrap();
    assert_eq!(desk.disk(), ["a.txt=a", "b.txt=mine"]);
}
