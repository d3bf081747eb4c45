//! The browser's side of each host trait.

mod children;
pub mod database;
pub mod disk;
pub mod fetch;
pub mod js;
pub mod lock;
pub mod opfs;
pub mod programs;
pub mod watcher;
pub mod web;
