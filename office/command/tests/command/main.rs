//! Runs `office` as the shell does, on files held in memory.

mod bad_input;
mod citations;
mod compare;
mod documents;
mod embedded;
mod import;
mod legacy;
mod messy;
mod query;
mod readers;
mod render;
mod usage;
mod workbooks;

use deskhand_office_testing::{assert_has, relationships, zipped};

deskhand_office_testing::folder_for!(deskhand_office::run);
