use deskhand_process::{FileErrorKind, FileOp};
use deskhand_protocol::{Access, ProjectSettings};
use deskhand_workspace::Actor;
use deskhand_workspace::memory::Machine;
use futures::executor::block_on;

use crate::Desk;

#[test]
fn writes_are_seen_but_do_not_reach_the_folder() {
    let desk = Desk::new(&[("a.txt", "old"), ("sub/b.txt", "b")]);
    desk.write("a.txt", "new").unwrap();
    desk.remove("sub").unwrap();
    desk.write("/tmp/scratch", "x").unwrap();
    assert_eq!(desk.read("a.txt").unwrap(), "new");
    assert_eq!(desk.read("sub/b.txt").unwrap_err().kind, FileErrorKind::NotFound);
    assert_eq!(desk.draft(), ["a.txt", "sub/b.txt"]);
    assert_eq!(desk.disk(), ["a.txt=old", "sub/", "sub/b.txt=b"]);
}

#[test]
fn writing_the_old_content_back_is_no_change() {
    let desk = Desk::new(&[("a.txt", "old")]);
    desk.write("a.txt", "new").unwrap();
    desk.write("a.txt", "old").unwrap();
    desk.rename("a.txt", "b.txt").unwrap();
    desk.rename("b.txt", "a.txt").unwrap();
    assert!(desk.draft().is_empty());
}

#[test]
fn nothing_outside_the_folder_or_in_git_can_be_changed() {
    let desk = Desk::new(&[(".git/HEAD", "ref"), ("lib/.git/HEAD", "ref")]);
    for path in ["../x", "/etc/x", "/workspacex", "a/../../x", ".git/HEAD", ".GIT/config"] {
        assert_eq!(desk.write(path, "x").unwrap_err().kind, FileErrorKind::Denied, "{path}");
    }
    for path in [".", "/tmp", "lib"] {
        assert_eq!(desk.remove(path).unwrap_err().kind, FileErrorKind::Denied, "{path}");
    }
    assert!(desk.draft().is_empty());
}

#[test]
fn a_name_that_the_browser_refuses_is_refused_at_once() {
    let desk = Desk::new(&[("a.txt", "a")]);
    for result in [desk.write("10:30.txt", ""), desk.mkdir("aux/x"), desk.rename("a.txt", "a.")] {
        assert_eq!(result.unwrap_err().kind, FileErrorKind::InvalidName);
    }
}

#[test]
fn read_only_access_refuses_writes_but_not_scratch_files() {
    let desk = Desk::new(&[]);
    desk.write("drafted.txt", "x").unwrap();
    desk.workspace.configure(&ProjectSettings { access: Access::ReadOnly, ..ProjectSettings::default() });
    assert_eq!(desk.write("a.txt", "x").unwrap_err().kind, FileErrorKind::Denied);
    assert_eq!(desk.apply("1").unwrap_err().id, "project-read-only");
    desk.write("/tmp/a.txt", "x").unwrap();
}

#[test]
fn a_private_file_cannot_be_read_copied_or_moved_into_view() {
    let desk = Desk::new(&[("api/.env", "secret"), ("hr/pay.csv", "secret")]);
    desk.workspace.configure(&ProjectSettings {
        private_files: vec![".env*".into(), "hr/".into()],
        ..ProjectSettings::default()
    });
    let copy = desk.file(FileOp::Copy { from: "api/.env".into(), to: "/tmp/x".into() });
    for error in
        [desk.read("api/./.env").err(), copy.err(), desk.rename("api/.env", "x").err(), desk.rename("hr", "open").err()]
    {
        assert_eq!(error.unwrap().kind, FileErrorKind::Denied);
    }
    desk.write("new", "").unwrap();
    assert!(desk.write("api/.env", "").is_err() && desk.rename("new", "api/.env").is_err());
    desk.rename("api", "server").unwrap();
    assert!(desk.read("server/.env").is_err());
    assert_eq!(block_on(desk.workspace.read(&Actor::new(Actor::USER, ""), "server/.env")).unwrap(), b"secret");
}

#[test]
fn a_placeholder_that_reads_short_is_never_moved_or_deleted() {
    let desk = Desk::new(&[("cloud.bin", "content")]);
    desk.machine.placeholders.borrow_mut().insert("cloud.bin".into());
    assert!(desk.rename("cloud.bin", "moved.bin").unwrap_err().message.contains("available offline"));
    assert!(desk.remove("cloud.bin").is_err());
    assert!(desk.draft().is_empty());
}

#[test]
fn a_disk_that_ignores_case_has_one_file_for_each_name() {
    let machine = Machine::with_files(&[("Docs/Notes.txt", "old")]);
    machine.ignores_case.set(true);
    let desk = Desk::on(machine);
    desk.write("docs/NOTES.txt", "new").unwrap();
    desk.write("b.txt", "1").unwrap();
    desk.write("B.TXT", "2").unwrap();
    assert_eq!(desk.draft(), ["Docs/Notes.txt", "b.txt"]);
    desk.rename("docs", "DOCS").unwrap();
    desk.apply("1").unwrap();
    assert_eq!(desk.disk(), ["DOCS/", "DOCS/Notes.txt=new", "b.txt=2"]);
    desk.undo().unwrap();
    assert_eq!(desk.disk(), ["Docs/", "Docs/Notes.txt=old"]);
}
