//! The worker that owns a project: its folder, its draft, its conversations and the agent loop.

mod browser;
mod cards;
mod conversations;
mod diff;
mod engine;
mod extension;
mod files;
mod library;
mod port;
mod process;
mod projects;
mod references;
mod review;
mod runs;
mod saved_sources;
mod session;
mod terminal;

use std::rc::Rc;

fn main() {
    let engine = Rc::new(engine::Engine::default());
    port::serve(move |command, payload| engine.clone().handle(command, payload));
}
