//! `tee`. bashkit's own ends the whole script at a file that it cannot write.

use bashkit::{Builtin, BuiltinContext, ExecResult, Result, async_trait};
use deskhand_process::absolute;

pub struct Tee;

#[async_trait]
impl Builtin for Tee {
    async fn execute(&self, context: BuiltinContext<'_>) -> Result<ExecResult> {
        let (options, files): (Vec<_>, Vec<_>) =
            context.args.iter().partition(|arg| arg.starts_with('-') && *arg != "-");
        if let Some(unknown) = options.iter().find(|option| !["-a", "--append", "--"].contains(&option.as_str())) {
            return Ok(ExecResult::err(format!("tee: invalid option '{unknown}'\n"), 1));
        }
        let appends = options.iter().any(|option| *option != "--");
        let input = context.stdin.map(|stdin| stdin.as_bytes()).unwrap_or_default();
        let (mut stdout, mut stderr, mut exit_code) = (input.to_vec(), Vec::new(), 0);
        for file in files {
            let path = absolute(&context.cwd.to_string_lossy(), file);
            let written = match path.as_str() {
                "/dev/null" => continue,
                "/dev/stdout" | "/dev/stderr" => {
                    if path == "/dev/stdout" { &mut stdout } else { &mut stderr }.extend(input);
                    continue;
                }
                _ if appends => context.fs.append_file(path.as_ref(), input).await,
                _ => context.fs.write_file(path.as_ref(), input).await,
            };
            if let Err(error) = written {
                stderr.extend(format!("tee: {file}: {}\n", crate::files::reason(error)).bytes());
                exit_code = 1;
            }
        }
        Ok(ExecResult { stdout: stdout.into(), stderr: stderr.into(), exit_code, ..ExecResult::default() })
    }
}
