//! Bash over the workspace, built on bashkit.

mod files;
mod programs;

use std::rc::Rc;
use std::sync::Arc;

use bashkit::{Bash, ExecutionLimits, MemoryLimits, SessionLimits};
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
    let mut shell = Bash::builder()
        .fs(Arc::new(files::Files(system.clone())))
        .follow_symlinks(false)
        .cwd(&job.cwd)
        .username("user")
        .hostname("deskhand")
        .env("HOME", ROOT)
        .env("TMPDIR", TMP)
        .env("LANG", "C.UTF-8")
        .limits(limits())
        .session_limits(SessionLimits::unlimited())
        .memory_limits(MemoryLimits {
            max_total_variable_bytes: MAX_BYTES,
            max_array_entries: 10_000_000,
            ..MemoryLimits::default()
        })
        .builtin("office", Box::new(programs::Spawned { program: "office", system }))
        .builtin_filter(|name| programs::advice(name).is_none())
        .command_resolver(Arc::new(programs::Missing))
        .build();
    match shell.exec(job.args.first().map_or("", String::as_str)).await {
        Ok(result) => Output {
            stdout: result.stdout.as_bytes().into(),
            stderr: result.stderr.as_bytes().into(),
            exit_code: result.exit_code,
        },
        Err(error) => Output::failure(2, format!("bash: {error}\n")),
    }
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
