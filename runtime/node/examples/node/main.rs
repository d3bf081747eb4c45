//! `node` on the real disk, with real streams and child processes, for tests outside the browser. Unix only.
//!
//! It takes three paths from the environment:
//! - `DESKHAND_NODE_BUNDLE`: what `js/build.mjs` wrote;
//! - `DESKHAND_NODE_BORROWED`: the folder `borrowed`;
//! - `DESKHAND_NODE_REAL`: a real Node, which runs those services and makes HTTP requests.

#[cfg(unix)]
mod unix;

fn main() {
    #[cfg(unix)]
    unix::main();
    #[cfg(not(unix))]
    panic!("This example runs only on Unix");
}
