//! Whole turns, with a scripted model, over a simulated machine.

mod citations;
mod evidence;
mod extension;
mod host;
mod looping;
mod model;
mod network;
mod page_evidence;
mod page_files;
mod page_link;
mod page_opinion;
mod page_tools;
mod page_views;
mod registry;
mod research;
mod research_alone;
mod research_files;
mod shell;
mod tools;
mod web;
