//! What the recorded cases cannot see: which file operations a command makes, and how it takes a refusal.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_shell_kit::system::{FileReply, Job, Output, SMALL_FILE_BYTES, System};
use deskhand_shell_kit::{
    Context, FileError, FileErrorKind, FileOp, Host, Launcher, Machine, Stat, Stream, async_trait, text,
};
use deskhand_shell_search::COMMANDS;

const FILES: [(&str, &[u8]); 6] = [
    ("/workspace/.ignore", b"vendor\n"),
    ("/workspace/film.mp4", b"\0hit"),
    ("/workspace/src/a.js", b"hit\n"),
    ("/workspace/src/b.md", b"miss\n"),
    ("/workspace/src/secret", b"hit\n"),
    ("/workspace/vendor/c.js", b"hit\n"),
];

/// Has [`FILES`], of which the film counts as large and the secret as private. It refuses all changes.
#[derive(Default)]
struct Folder(RefCell<Vec<String>>);

#[async_trait(?Send)]
impl System for Folder {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        let (kind, path) = match &op {
            FileOp::Read(path) => ("read", path),
            FileOp::ReadSmall(path) => ("small", path),
            FileOp::ReadRange { path, length, .. } if u64::from(*length) < SMALL_FILE_BYTES => ("head", path),
            FileOp::Stat(path) => ("stat", path),
            FileOp::Names(path) => ("names", path),
            FileOp::Write(path, _) => ("write", path),
            FileOp::Copy { to, .. } => ("copy", to),
            _ => return Err(FileErrorKind::Other.into()),
        };
        self.0.borrow_mut().push(format!("{kind} {}", path.replace("/workspace", ".")));
        let file = FILES.iter().find(|(known, _)| known == path).map(|(_, bytes)| bytes.to_vec());
        match kind {
            "write" | "copy" => Err(FileErrorKind::Full.into()),
            "stat" => Ok(FileReply::Stat(Stat { is_dir: file.is_none(), size: 1, ..Stat::default() })),
            "names" => {
                let below = FILES.iter().filter_map(|(known, _)| known.strip_prefix(path)?.strip_prefix('/'));
                let entry = |rest: &str| (rest.split('/').next().unwrap().to_string(), rest.contains('/'));
                let mut names: Vec<_> = below.map(entry).collect();
                names.dedup();
                Ok(FileReply::Names(names))
            }
            "small" if path.ends_with("mp4") => Ok(FileReply::Done),
            _ if path.ends_with("secret") => Err(FileErrorKind::Denied.into()),
            _ => file.map(FileReply::Bytes).ok_or(FileErrorKind::NotFound.into()),
        }
    }

    async fn spawn(&self, _: Job) -> Output {
        Output::failure(127, "")
    }
}

#[async_trait(?Send)]
impl Host for Folder {
    fn now_ms(&self) -> u64 {
        0
    }

    async fn sleep(&self, _: u32) {}

    fn time_zone(&self) -> String {
        "UTC".into()
    }

    fn random(&self, _: &mut [u8]) {}
}

#[async_trait(?Send)]
impl Launcher for Folder {
    async fn launch(&self, _: Vec<String>, _: Context) -> i32 {
        127
    }
}

/// The status, all output, and the operations in sorted order.
fn run(line: &str) -> (i32, String, String) {
    let (folder, (output, collected)) = (Rc::new(Folder::default()), Stream::collecting());
    let context = Context {
        cwd: "/workspace".into(),
        env: Rc::default(),
        streams: [(0, Stream::null()), (1, output.clone()), (2, output), (3, Stream::of_bytes(b"a\nb\nc\n".into()))]
            .into(),
        machine: Machine::new(folder.clone(), folder.clone()),
        launcher: folder.clone(),
    };
    let (name, args) = line.split_once(' ').unwrap();
    let command = COMMANDS.iter().find(|command| command.name == name).unwrap();
    let status = futures::executor::block_on(command.start(args.split(' ').map(String::from).collect(), context));
    let mut operations = folder.0.take();
    operations.sort();
    (status, text::decode(&collected.take()).into(), operations.join(", "))
}

#[test]
fn rg_reads_only_what_it_searches_and_goes_on_after_a_refusal() {
    let (status, output, operations) = run("rg hit");
    assert_eq!((status, output.as_str()), (2, "src/a.js:hit\nrg: src/secret: Permission denied\n"));
    assert_eq!(
        operations,
        "head ./film.mp4, names ., names ./src, read ./.ignore, small ./film.mp4, small ./src/a.js, \
         small ./src/b.md, small ./src/secret"
    );
    assert!(run("rg -a hit").2.contains("read ./film.mp4"));
}

#[test]
fn grep_leaves_what_follows_its_last_match_unread() {
    assert_eq!(run("grep -h -m1 . /dev/fd/3 /dev/fd/3").1, "a\nb\n");
}

#[test]
fn find_asks_only_for_what_its_expression_uses() {
    let (_, output, operations) = run("find -name vendor -prune -o -name *.js -size 1c -print");
    assert_eq!(output, "./src/a.js\n");
    assert_eq!(operations, "names ., names ./src, stat ., stat ./src/a.js");
}

#[test]
fn sed_leaves_a_file_alone_unless_all_went_well() {
    let (status, output, operations) = run("sed -i.bak s/h/H/ src/a.js");
    assert_eq!((status, output.as_str()), (4, "sed: cannot rename src/a.js: No space left on device\n"));
    assert_eq!(operations, "copy ./src/a.js.bak, small ./src/a.js");
    let (status, _, operations) = run("sed -i p;s//x/ src/a.js");
    assert_eq!((status, operations.as_str()), (1, "small ./src/a.js"));
    assert_eq!(run("sed -i p src/a.js").1, "sed: couldn't edit src/a.js: No space left on device\n");
}

#[test]
fn any_script_or_expression_runs_or_is_refused_in_words() {
    let mut random = fastrand::Rng::with_seed(1);
    let of_sed = r"s y a c p n N x l q / / / \ ; , ! { } [ ] 0 1 $ ~ + & é I g";
    let of_find = r"( ) ! -o -a , -name -size -mtime -perm -type -printf -exec {} ; + f 1k -1 u+x %T %-5p\ é %";
    for (command, pieces, between, after) in [("sed --", of_sed, "", " src/a.js"), ("find src", of_find, " ", "")] {
        let pieces: Vec<&str> = pieces.split(' ').collect();
        for _ in 0..5_000 {
            let chosen: Vec<_> = (0..random.usize(1..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let line = format!("{command} {}{after}", chosen.join(between));
            let (status, output, _) = run(&line);
            let has_own_status = line.contains('q') || line.contains("-exec");
            assert!(status == 0 || has_own_status || output.contains(": "), "{line}");
        }
    }
}
