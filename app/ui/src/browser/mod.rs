//! Thin wrappers around the browser's APIs.

pub mod dom;
pub mod engine;
pub mod extension;
pub mod js;
pub mod storage;
pub mod support;
pub mod viewer;
