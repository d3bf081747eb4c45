//! Mends two ways in which bashkit's own commands meet a file that they cannot open.
//!
//! Some end the whole script, and the checksums print nothing for the other files. Each runs here in a shell of its own.

use bashkit::{Builtin, BuiltinContext, Error, ExecOptions, ExecResult, Result, async_trait};
use deskhand_process::TMP;

pub const ENDING_THE_SCRIPT: [&str; 12] =
    ["tar", "gzip", "gunzip", "zip", "unzip", "file", "stat", "du", "split", "patch", "join", "rmdir"];
pub const CHECKSUMS: [&str; 3] = ["md5sum", "sha1sum", "sha256sum"];

pub struct Contained(pub &'static str);

#[async_trait]
impl Builtin for Contained {
    async fn execute(&self, context: BuiltinContext<'_>) -> Result<ExecResult> {
        let builder = context
            .env
            .iter()
            .fold(crate::builder(context.fs.clone()), |builder, (name, value)| builder.env(name, value));
        let mut shell = builder.cwd(context.cwd.clone()).rootfs(false).build();
        let (mut stdout, mut stderr, mut exit_code) = (Vec::new(), Vec::new(), 0);
        // The inner shell cannot open this one's `<(…)`, so each is handed over as a scratch file.
        let (mut args, mut copies) = (context.args.to_vec(), Vec::new());
        for arg in &mut args {
            if let Some(number) = arg.strip_prefix("/dev/fd/")
                && let Ok(bytes) = context.fs.read_file(arg.as_ref()).await
            {
                *arg = format!("{TMP}/.fd-{number}");
                context.fs.write_file(arg.as_ref(), &bytes).await?;
                copies.push(arg.clone());
            }
        }
        for args in self.runs(&args) {
            let options = context
                .stdin
                .iter()
                .fold(ExecOptions::new().positional(args), |options, stdin| options.stdin((*stdin).clone()));
            let result = match shell.exec_with_options(&format!("{} \"$@\"", self.0), options).await {
                Err(Error::Io(error)) => ExecResult::err(format!("{}: {error}\n", self.0), 1),
                result => result?,
            };
            stdout.extend(result.stdout.as_bytes());
            stderr.extend(result.stderr.as_bytes());
            exit_code = exit_code.max(result.exit_code);
        }
        for copy in copies {
            let _ = context.fs.remove(copy.as_ref(), false).await;
        }
        Ok(ExecResult { stdout: stdout.into(), stderr: stderr.into(), exit_code, ..ExecResult::default() })
    }
}

impl Contained {
    /// The arguments of each run: one run for each file of a checksum.
    fn runs(&self, args: &[String]) -> Vec<Vec<String>> {
        let files = args
            .strip_prefix(&["--".to_string()])
            .or(Some(args).filter(|args| !args.iter().any(|arg| arg.starts_with('-'))));
        match files.filter(|files| CHECKSUMS.contains(&self.0) && !files.is_empty()) {
            Some(files) => files.iter().map(|file| vec!["--".into(), file.clone()]).collect(),
            None => vec![args.to_vec()],
        }
    }
}
