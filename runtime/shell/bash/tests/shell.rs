//! What has no counterpart in Bash: sessions, budgets and a small stack.

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use deskhand_shell_bash::{Shell, Start};
use deskhand_shell_kit::system::{FileReply, Job, Output, System};
use deskhand_shell_kit::{FileError, FileErrorKind, FileOp, Host, Machine, Stat, Stream, async_trait};

const STACK_BYTES: usize = 256 << 10;
/// Nesting within one command does use the stack, up to a limit, and unoptimised frames are several times larger.
const NESTING_STACK_BYTES: usize = if cfg!(debug_assertions) { 4 * STACK_BYTES } else { STACK_BYTES };

/// Has two directories, a script that sources itself, and a disk that is full. Time passes only in waiting.
#[derive(Default)]
struct World(Cell<u64>);

#[async_trait(?Send)]
impl System for World {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        match op {
            FileOp::Stat(path) if path == "/workspace" || path == "/tmp" => {
                Ok(FileReply::Stat(Stat { is_dir: true, ..Stat::default() }))
            }
            FileOp::Read(path) if path == "/workspace/again" => Ok(FileReply::Bytes(b". ./again".into())),
            FileOp::Write(_, bytes) if bytes.is_empty() => Ok(FileReply::Done),
            FileOp::Write(..) => Err(FileErrorKind::Full.into()),
            _ => Err(FileErrorKind::NotFound.into()),
        }
    }

    async fn spawn(&self, _: Job) -> Output {
        Output::failure(127, "")
    }
}

#[async_trait(?Send)]
impl Host for World {
    fn now_ms(&self) -> u64 {
        self.0.get()
    }

    async fn sleep(&self, ms: u32) {
        let mut turns = 0..=ms;
        poll_fn(|context| {
            context.waker().wake_by_ref();
            if turns.next().is_some() { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
        self.0.set(self.0.get() + u64::from(ms));
    }

    fn time_zone(&self) -> String {
        "UTC".into()
    }

    fn random(&self, bytes: &mut [u8]) {
        bytes.fill(1);
    }
}

#[derive(Debug)]
struct Seen {
    status: i32,
    out: String,
    err: String,
    session: String,
}

fn run_in(session: &str, script: &str) -> Seen {
    run_on(STACK_BYTES, session, script)
}

fn run_on(stack_bytes: usize, session: &str, script: &str) -> Seen {
    let run = || {
        let (world, (out, printed), (err, complained)) =
            (Rc::new(World::default()), Stream::collecting(), Stream::collecting());
        let start = Start {
            cwd: "/workspace".into(),
            env: [("GIVEN".into(), "1".into())].into(),
            streams: [(0, Stream::null()), (1, out), (2, err)].into(),
            machine: Machine::new(world.clone(), world),
        };
        let shell = Shell { commands: Vec::new(), advice: |name| (name == "python").then_some("Use awk") };
        let finished = futures::executor::block_on(shell.run(script, Some(session), start));
        let [out, err] = [printed, complained].map(|bytes| String::from_utf8_lossy(&bytes.take()).into());
        Seen { status: finished.status, out, err, session: finished.session.unwrap() }
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(stack_bytes).spawn_scoped(scope, run).unwrap().join().unwrap()
    })
}

fn run(script: &str) -> Seen {
    run_in("", script)
}

#[test]
fn a_session_keeps_state_but_not_options() {
    let first =
        run(r#"cd /tmp; declare -A m=(['a b']=$'\n"'); declare -ir n=2; declare -n r=n; unset GIVEN; export E=$'\xff'
        shopt -s extglob; alias hi='echo hi'
        f() { read -r l <<E && case $l in @(a|b)) echo "$l";; esac
$1
E
        }; export -f f; set -e; g() { local l=1; exit 3; }; g"#);
    assert_eq!(first.status, 3);
    let second = run_in(
        &first.session,
        "false; echo $PWD $OLDPWD $r ${n@a} ${m[@]@Q} ${GIVEN-gone} ${E@Q} $l; hi; shopt -s extglob; f a",
    );
    assert_eq!((&*second.out, &*second.err), ("/tmp /workspace 2 ir $'\\n\"' gone $'\\377'\nhi\na\n", ""));
    assert_eq!(run_in(&first.session, ":").session, first.session);
}

#[test]
fn a_session_says_what_it_could_not_keep() {
    let first = run("cd /tmp; printf -v big %2000000s; small=1");
    assert!(first.err.contains("big is over 1 MB"), "{}", first.err);
    let second = run_in(&first.session.replace("/tmp", "/gone"), "echo $PWD ${#big} $small");
    assert_eq!(
        (&*second.out, &*second.err),
        ("/workspace 0 1\n", "bash: /gone is gone, so this starts in /workspace\n")
    );
}

#[test]
fn deep_recursion_needs_no_stack() {
    for function in [
        "f() { local n=$1; if ((n)); then for i in 1; do f $((n-1)); done; else echo 1000; fi; }",
        "f() { (($1)) && echo $(( $(f $(($1-1))) + 1 )) || echo 0; }",
        "f() { (($1)) && eval f $(($1-1)) || echo 1000; }",
    ] {
        assert_eq!(run(&format!("{function}; f 1000")).out, "1000\n", "{function}");
    }
}

#[test]
fn runaways_end_with_a_message() {
    for (script, message) in [
        ("f() { f; f; }; f", "nesting level"),
        ("f() { local x=$(f); }; f", "nesting level"),
        ("x='eval $x'; eval $x", "nesting level"),
        (". ./again", "nesting level"),
        ("export x='bash -c \"$x\"'; bash -c \"$x\"", "nesting level"),
        ("f() { f | f & wait; }; f", "processes at once"),
        ("echo {1..99999999999}", "brace expansion"),
        ("echo {1..9999}{1..9999}", "brace expansion"),
        ("x=x; while :; do x=$x$x; done", "limit of 256 MB"),
        ("printf -v x %9000000s; while :; do a+=(\"$x\"); done", "limit of 384 MB"),
        ("x=x; echo $((x))", "recursion level"),
        ("x='a[$((x))]'; echo $((x))", "recursion level"),
        ("declare -n r='a[r]'; echo $r", "recursion level"),
        ("declare -n r='a[$r]'; echo $r", "recursion level"),
    ] {
        let seen = run_on(if message == "recursion level" { NESTING_STACK_BYTES } else { STACK_BYTES }, "", script);
        assert!(seen.status != 0 && seen.err.contains(message), "{script}: {} {}", seen.status, seen.err);
    }
}

#[test]
fn nesting_works_or_is_refused_at_any_depth() {
    let forms = [
        ("", "{ ", ":", "; }", ""),
        ("", "if :; then ", ":", "; fi", ""),
        ("", "f() { ", ":", "; }", "; declare -f f"),
        ("", ": \"$(", ":", ")\"", ""),
        (": ", "\"${x:-", "1", "}\"", ""),
        ("x=1; : ", "${x/1/", "1", "}", ""),
        (": ", "${a[", "0", "]}", ""),
        (": ", "$((", "1", "))", ""),
        (": $((", "(", "1", ")", "))"),
        (": ", "{a,", "b", "}", ""),
        ("[[ ", "( a && ", "a", " )", " ]]"),
        ("[ ", "\\( a -a ", "a", " \\)", " ]"),
        ("", "command ", ":", "", ""),
    ];
    for (before, opener, middle, closer, after) in forms {
        for depth in [5, 15, 23, 29, 31, 45, 60, 5000] {
            let script = format!("{before}{}{middle}{}{after}", opener.repeat(depth), closer.repeat(depth));
            let seen = run_on(
                NESTING_STACK_BYTES,
                "",
                &format!("g() {{ if :; then if :; then eval \"$1\"; fi; fi; }}; g '{script}'"),
            );
            assert_eq!(seen.status == 0, seen.err.is_empty(), "{opener} {depth}");
            assert!(if depth == 5 { seen.status == 0 } else { depth < 5000 || seen.status != 0 }, "{opener} {depth}");
        }
    }
}

#[test]
fn failures_outside_the_language_are_explained() {
    assert_eq!(run("python x").err, "bash: line 1: python: command not found. Use awk\n");
    let full = run("echo a >file");
    assert!(full.status == 1 && full.err.contains("No space left"), "{full:?}");
    assert_eq!(run("echo soon &").out, "soon\n");
    assert!(run("coproc a { read; }; exec 3>&${a[1]}; read <&${a[0]} &").err.contains("cannot outlive"));
}

#[test]
fn no_script_panics_and_each_function_is_printed_as_it_was_read() {
    let pieces = "echo |x|é|1| | | |;|\n|$x|${x|}|{|,|..|(|)|$(|$((|))|[|]|[[ | ]]|\"|'|`|\\x|=|+|-|#|%|/|:|@|*|!|~|\
        <<<|<|&&|if |then |; fi|case x in |;;| esac|declare |printf |read |a=(|^|$'";
    let (pieces, mut random): (Vec<_>, _) = (pieces.split('|').collect(), fastrand::Rng::with_seed(1));
    for _ in 0..1500 {
        let body: String = (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let first = run(&format!("x=é1; f() {{ {body}\n}}; (f)"));
        let second = run_in(&first.session, ":");
        assert_eq!((&*second.err, &second.session), ("", &first.session), "{body}");
    }
}
