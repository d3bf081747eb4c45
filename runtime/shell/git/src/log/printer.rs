//! Prints commits one after another, each with its changes and its part of the graph.

use deskhand_shell_kit::Options;

use super::graph::Graph;
use super::pretty::{Format, Pretty, Visit};
use crate::Result;
use crate::changes::Change;
use crate::diff::Differ;
use crate::objects::{Commit, Id};
use crate::paths::Paths;
use crate::repo::Repo;

/// What a merge is compared with.
#[derive(Clone, Copy, PartialEq)]
enum Merges {
    Nothing,
    FirstParent,
    EachParent,
    Combined { is_dense: bool },
}

/// A commit with the changes to print under it.
pub struct Entry {
    pub visit: Visit,
    /// Against each parent that counts.
    pub changes: Vec<Vec<Change>>,
}

pub struct Printer<'a> {
    pub differ: Differ<'a>,
    pub pretty: Pretty<'a>,
    pub has_printed: bool,
    graph: Option<Graph>,
    merges: Merges,
    ended_line: bool,
}

impl<'a> Printer<'a> {
    pub async fn new(repo: &'a Repo<'a>, options: &'a Options, is_show: bool) -> Result<Self> {
        let differ = Differ::new(repo, options, is_show || options.last_of(&["c", "cc"]).is_some())?;
        let merges = match options.last_of(&["m", "c", "cc"]) {
            Some("m") | None if options.has("first-parent") => Merges::FirstParent,
            Some("m") => Merges::EachParent,
            None if !is_show => Merges::Nothing,
            style => Merges::Combined { is_dense: style != Some("c") },
        };
        let (pretty, graph) = (Pretty::new(repo, options, differ.palette).await?, Graph::new(differ.palette));
        let graph = options.has("graph").then_some(graph);
        Ok(Self { differ, pretty, has_printed: false, graph, merges, ended_line: true })
    }

    /// Gives `None` if the commit lacks the changes that are sought. `followed` goes on to a file's earlier name.
    pub async fn entry(&self, visit: Visit, paths: &Paths, followed: Option<&mut String>) -> Result<Option<Entry>> {
        let (repo, commit, differ) = (self.differ.repo, &visit.commit, &self.differ);
        let (must_differ, mut changes) = (differ.is_selective() || followed.is_some(), Vec::new());
        let compared = match self.merges {
            _ if !differ.has_output && !must_differ => 0,
            Merges::Nothing if commit.parents.len() > 1 => 0,
            Merges::FirstParent => 1,
            _ => commit.parents.len().max(1),
        };
        match followed {
            Some(path) if compared > 0 => changes.push(differ.select(super::follow(repo, commit, path).await?).await?),
            _ => {
                for parent in 0..compared {
                    changes.push(
                        differ.refine(repo.between(commit.parents.get(parent), commit.tree, paths).await?).await?,
                    );
                }
            }
        }
        Ok((!must_differ || changes.iter().any(|each| !each.is_empty())).then_some(Entry { visit, changes }))
    }

    /// `lanes` are the parents that the graph draws lines to.
    pub async fn print(&mut self, Entry { visit, changes }: &Entry, lanes: &[Id]) -> Result<()> {
        let (has_output, mut out) = (self.differ.has_output, String::new());
        let has_text = !matches!(self.pretty.format, Format::Template("", _));
        match (self.merges, &changes[..]) {
            (Merges::Combined { is_dense }, [_, _, ..]) if has_output => {
                out += &self.message(visit, None, lanes).await?;
                let body = self.combined(&visit.commit, changes, is_dense).await?;
                out += &self.beside_graph(&format!("{}{body}", if has_text { "\n" } else { "" }));
            }
            _ if !has_output || changes.iter().all(Vec::is_empty) => out += &self.message(visit, None, lanes).await?,
            _ => {
                for (parent, each) in changes.iter().enumerate().filter(|(_, each)| !each.is_empty()) {
                    out +=
                        &self.message(visit, (changes.len() > 1).then(|| visit.commit.parents[parent]), lanes).await?;
                    let gap = match self.differ.wants_patch && self.differ.wants("stat") {
                        _ if !has_text || self.pretty.format == Format::Oneline => "",
                        true => "---\n",
                        false => "\n",
                    };
                    let report = self.differ.report(each, self.differ.wants_patch, self.margin()).await?;
                    out += &self.beside_graph(&format!("{gap}{}", report.text));
                }
            }
        }
        self.differ.repo.process.out.print(&out).await
    }

    fn margin(&self) -> usize {
        self.graph.as_ref().map_or(0, Graph::width)
    }

    fn beside_graph(&mut self, text: &str) -> String {
        let Some(graph) = &mut self.graph else { return text.into() };
        text.split_inclusive('\n').map(|line| graph.next_row() + line).collect()
    }

    pub async fn message(&mut self, visit: &Visit, from: Option<Id>, lanes: &[Id]) -> Result<String> {
        let (options, text) = (self.differ.options, self.pretty.text(visit, from, self.graph.is_some()).await?);
        let newline = if options.has("z") { "\0" } else { "\n" };
        let separates = std::mem::replace(&mut self.has_printed, true) && !self.pretty.terminates();
        let has_gap =
            std::mem::replace(&mut self.ended_line, text.ends_with('\n')) && separates && self.graph.is_some();
        let mut out = String::from(if separates && !has_gap { newline } else { "" });
        let terminates = self.pretty.terminates() && self.pretty.format != Format::Template("", true);
        let Some(graph) = &mut self.graph else { return Ok(out + &text + if terminates { newline } else { "" }) };
        let mark = if options.has("left-right") { ['>', '<'][usize::from(visit.is_left)] } else { '*' };
        out += &graph.start(visit.commit.id, lanes, mark, has_gap);
        for (number, line) in text.split_inclusive('\n').enumerate() {
            out.extend((number > 0).then(|| graph.next_row()));
            out += line;
        }
        while graph.is_unfinished() {
            out += &if self.ended_line { graph.next_row() + "\n" } else { format!("\n{}", graph.next_row()) };
        }
        out.extend((terminates && self.ended_line).then(|| graph.next_row()));
        Ok(out + if terminates { newline } else { "" })
    }

    /// Statistics are against the first parent. The rest is of the files that differ from every parent.
    async fn combined(&self, commit: &Commit, changes: &[Vec<Change>], is_dense: bool) -> Result<String> {
        let (differ, mut out, mut patch) = (&self.differ, String::new(), None::<String>);
        if differ.wants("raw") {
            return Err(format!("--raw is not available for the merge {}. Add --first-parent", commit.id).into());
        }
        let lists = differ.wants("name-only") || differ.wants("name-status");
        if !lists {
            out = differ.report(&changes[0], false, self.margin()).await?.text;
        }
        for path in changes[0].iter().map(|change| &change.paths[1]) {
            let each = changes.iter().map(|each| each.iter().find(|change| change.paths[1] == *path).cloned());
            let Some(each) = each.collect::<Option<Vec<_>>>() else { continue };
            if lists {
                out.extend(each.iter().map(Change::letter).chain(['\t']).filter(|_| differ.wants("name-status")));
                out += &differ.repo.path_record(path, differ.options.has("z"));
            } else if differ.wants_patch {
                *patch.get_or_insert_default() += &differ.combined(&each, is_dense, false).await?;
            }
        }
        let gap = if patch.is_some() && !out.is_empty() { "\n" } else { "" };
        Ok(out + gap + &patch.unwrap_or_default())
    }
}
