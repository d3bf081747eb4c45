//! Bash over the workspace, built on bashkit.

mod contained;
mod encoding;
mod files;
mod programs;
mod tee;
mod transfer;

use std::rc::Rc;
use std::sync::{Arc, Mutex};

use bashkit::{Bash, BashBuilder, Error, ExecutionLimits, FileSystem, MemoryLimits, SessionLimits, StreamData};
use deskhand_process::{Job, Output, ROOT, System, TMP};
use send_wrapper::SendWrapper;

/// bashkit wants `Send + Sync`. The shell never leaves its thread, and the wrapper checks that.
type Shared = Arc<SendWrapper<Rc<dyn System>>>;

/// The most that one command may print or hold.
const MAX_BYTES: usize = 1 << 30;

/// Runs the job's script in a fresh shell.
pub async fn run(job: &Job, system: Rc<dyn System>) -> Output {
    if !system.stat(&job.cwd).await.is_ok_and(|stat| stat.is_dir) {
        return Output::failure(1, format!("bash: cd: {}: No such directory\n", job.cwd));
    }
    let system: Shared = Arc::new(SendWrapper::new(system));
    let files = Arc::new(files::Files { system: system.clone(), encodings: encoding::EncodingWatch::default() });
    let mended = contained::ENDING_THE_SCRIPT.into_iter().chain(contained::CHECKSUMS);
    let mut shell = mended
        .fold(builder(files.clone()), |builder, name| builder.builtin(name, Box::new(contained::Contained(name))))
        .cwd(&job.cwd)
        .env("HOME", ROOT)
        .env("TMPDIR", TMP)
        .env("LANG", "C.UTF-8")
        .builtin("tee", Box::new(tee::Tee))
        .builtin("cp", Box::new(transfer::Transfer::Copy))
        .builtin("mv", Box::new(transfer::Transfer::Move))
        .builtin("office", Box::new(programs::Spawned { program: "office", system }))
        .builtin_filter(|name| programs::advice(name).is_none())
        .command_resolver(Arc::new(programs::Missing))
        .build();
    // bashkit ends a script at some file errors, and then returns none of what it had printed.
    let printed = Arc::new(Mutex::new(Output::default()));
    let sink = printed.clone();
    let on_output = Box::new(move |stdout: &StreamData, stderr: &StreamData| {
        if let Ok(mut printed) = sink.lock() {
            printed.stdout.extend(stdout.as_bytes());
            printed.stderr.extend(stderr.as_bytes());
        }
    });
    let mut output = match shell.exec_streaming(job.args.first().map_or("", String::as_str), on_output).await {
        Ok(result) => Output {
            stdout: result.stdout.as_bytes().into(),
            stderr: result.stderr.as_bytes().into(),
            exit_code: result.exit_code,
            session: None,
        },
        Err(error) => {
            let mut output = printed.lock().map(|mut printed| std::mem::take(&mut *printed)).unwrap_or_default();
            let message = match error {
                Error::Io(error) => format!("bash: {error}\nbash: the rest of the script did not run\n"),
                error => format!("bash: {error}\n"),
            };
            output.stderr.extend(message.bytes());
            Output { exit_code: 2, ..output }
        }
    };
    output.stderr.extend(files.encodings.warning(&output.stdout).unwrap_or_default().bytes());
    output
}

fn builder(files: Arc<dyn FileSystem>) -> BashBuilder {
    let memory =
        MemoryLimits { max_total_variable_bytes: MAX_BYTES, max_array_entries: 10_000_000, ..MemoryLimits::default() };
    Bash::builder()
        .fs(files)
        .follow_symlinks(false)
        .username("user")
        .hostname("deskhand")
        .limits(limits())
        .session_limits(SessionLimits::unlimited())
        .memory_limits(memory)
}

/// Time is not limited here: the engine ends the shell's worker, which also stops a loop that never yields.
fn limits() -> ExecutionLimits {
    ExecutionLimits {
        max_work_units: u64::MAX,
        max_aggregate_input_bytes: u64::MAX,
        max_live_intermediate_bytes: MAX_BYTES as u64,
        max_parser_operations: usize::MAX,
        max_stdout_bytes: MAX_BYTES,
        max_stderr_bytes: MAX_BYTES,
        max_word_split_fields: 10_000_000,
        max_word_split_bytes: MAX_BYTES,
        timeout: std::time::Duration::from_secs(24 * 60 * 60),
        ..ExecutionLimits::cli()
    }
}
