//! Runs the recorded cases on the example's `node`, with the real Bash. `CASES=fs` picks files by name.

#[cfg(target_os = "linux")]
#[path = "../examples/node/unix/mod.rs"]
mod unix;

fn main() {
    #[cfg(target_os = "linux")]
    {
        if std::env::var_os("DESKHAND_NODE_BUNDLE").is_some() {
            unix::main();
        }
        let engine = std::env::current_exe().unwrap();
        let status = std::process::Command::new("node").arg("../../tests/node/cases.mjs").arg(engine).status().unwrap();
        assert!(status.success(), "some cases differ from the real Node");
    }
}
