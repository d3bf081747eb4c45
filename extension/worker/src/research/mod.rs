//! Searching and reading in background tabs.

use crate::failure::{Failure, Result};
use crate::work::Job;

pub async fn search(_: &Job, _: &str) -> Result<()> {
    Err(Failure::error("This version of the extension cannot search."))
}

pub async fn gather(_: &Job, _: &[String]) -> Result<()> {
    Err(Failure::error("This version of the extension cannot gather pages."))
}
