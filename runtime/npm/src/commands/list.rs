//! `npm ls`: what is installed, and what is wrong with it.

use std::collections::BTreeSet;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::install::{self, present};
use crate::json::{Json, collate};
use crate::location;
use crate::setup::Setup;
use crate::spec::{self, Wanted};
use crate::tree::{Edge, Node, Tree};

/// No real tree is this deep, and printing one recurses.
const MAX_DEPTH: usize = 100;

struct Line<'a> {
    name: &'a str,
    edge: Option<&'a Edge>,
    found: Option<(&'a str, &'a Node)>,
    problem: Option<String>,
    is_repeat: bool,
    is_shown: bool,
    depth: usize,
    children: Vec<usize>,
}

pub async fn tree(call: &Call<'_>) -> Result<Tree> {
    let setup = Setup::load(call, &call.project).await?;
    if call.flags().is_on("package-lock-only") {
        return Ok(setup.locked_tree());
    }
    super::scripts::adopt(call).await;
    Ok(present::read(call, &setup, &install::snapshot(call).await?).await)
}

pub async fn run(call: &Call<'_>, operands: &[String]) -> Result<i32> {
    let tree = tree(call).await?;
    let depth = match call.flags().get("depth") {
        Some("Infinity") => MAX_DEPTH,
        Some(depth) => depth.parse().map_err(|_| Error::usage("--depth needs a number"))?,
        None if call.flags().is_on("all") || !operands.is_empty() => MAX_DEPTH,
        None => 0,
    };
    let mut lines = lines(call, &tree, depth.min(MAX_DEPTH))?;
    for index in (1..lines.len()).rev() {
        let line = &lines[index];
        let is_named = |operand: &String| {
            let ((name, range), version) =
                (spec::split(operand), line.found.and_then(|(_, node)| node.package.version.as_ref()));
            name == line.name
                && line.found.is_some()
                && Wanted::parse(range).is_some_and(|wanted| wanted.accepts(version))
        };
        lines[index].is_shown = operands.is_empty()
            || operands.iter().any(is_named)
            || line.children.iter().any(|child| lines[*child].is_shown);
    }
    let (root, is_empty) = (call.project.root(), !lines[1..].iter().any(|line| line.is_shown));
    let text = if call.config.is_on("json") {
        let known = ["version", "name"].into_iter().filter_map(|key| Some((key, root.json.get(key).text()?)));
        with_dependencies(known.collect(), &lines, 0).pretty()
    } else if call.config.is_on("parseable") {
        let listed = lines.iter().filter(|line| {
            !line.is_repeat
                && (operands.is_empty() || operands.iter().any(|operand| spec::split(operand).0 == line.name))
        });
        listed.filter(|line| line.is_shown).filter_map(|line| Some(call.project.path(line.found?.0) + "\n")).collect()
    } else {
        let id = root
            .json
            .get("name")
            .text()
            .map_or(String::new(), |name| format!("{name}@{} ", root.package().version_text()));
        format!("{id}{}\n{}\n", root.dir, if is_empty { "└── (empty)\n".into() } else { draw(&lines, 0, "") })
    };
    call.print(&text).await?;
    let problems: Vec<&str> =
        lines.iter().filter(|line| line.is_shown).filter_map(|line| line.problem.as_deref()).collect();
    if problems.is_empty() {
        Ok(i32::from(is_empty && !operands.is_empty()))
    } else {
        Err(Error::new("ELSPROBLEMS", problems.join("\n")))
    }
}

/// Breadth first, so that a package is spelled out where it is nearest the root.
fn lines<'a>(call: &Call<'_>, tree: &'a Tree, max_depth: usize) -> Result<Vec<Line<'a>>> {
    let blank = |name, depth| Line {
        name,
        edge: None,
        found: None,
        problem: None,
        is_repeat: false,
        is_shown: true,
        depth,
        children: Vec::new(),
    };
    let mut lines = vec![Line { found: tree.get("").map(|root| ("", root)), ..blank("", 0) }];
    let (starts, selected) = (call.project.starts(), call.selected()?);
    let is_selected =
        |name: &str| selected.iter().any(|index| *index == 0 || call.project.members[*index].1.name() == name);
    let (needed, mut seen, mut index) = (tree.reach(&starts, |_, _, _| true), BTreeSet::new(), 0);
    while let Some(line) = lines.get(index) {
        let (from, depth) = (line.found.map(|(location, node)| node.link.as_deref().unwrap_or(location)), line.depth);
        let is_open =
            !line.is_repeat && (depth <= max_depth || (depth == 1 && from.is_some_and(|from| starts.contains(&from))));
        let mut children = Vec::new();
        if let Some((from, node)) = from.filter(|_| is_open).and_then(|from| Some((from, tree.get(from)?))) {
            for edge in node.edges.values().filter(|edge| !call.config.omits(edge.kind)) {
                let found = tree.find(from, &edge.name);
                let problem = match found {
                    None if !edge.kind.is_optional() => {
                        Some(format!("missing: {}@{}, required by {}", edge.name, edge.text, node.package.id()))
                    }
                    Some((location, node)) if !present::accepts(edge, node) => {
                        Some(format!("invalid: {} {}", node.package.id(), call.project.path(location)))
                    }
                    _ => None,
                };
                let is_repeat = found.is_some_and(|(location, _)| !seen.insert(location));
                children.push(Line { edge: Some(edge), found, problem, is_repeat, ..blank(&edge.name, depth + 1) });
            }
        }
        if index == 0 {
            let spare = tree.installed().filter(|(location, _)| !needed.contains(location));
            let on_top = spare
                .filter_map(|found| Some((location::split(found.0).filter(|(holder, _)| holder.is_empty())?.1, found)));
            children.extend(on_top.map(|(name, found)| Line { found: Some(found), ..blank(name, 1) }));
            children.retain(|child| is_selected(child.name));
        }
        children.sort_by(|left, right| collate(left.name, right.name));
        lines[index].children = (lines.len()..lines.len() + children.len()).collect();
        lines.extend(children);
        index += 1;
    }
    Ok(lines)
}

fn shown<'a>(lines: &'a [Line<'a>], index: usize) -> impl Iterator<Item = usize> {
    lines[index].children.iter().copied().filter(|child| lines[*child].is_shown)
}

fn draw(lines: &[Line<'_>], index: usize, indent: &str) -> String {
    let last = shown(lines, index).last();
    let branch = |child: usize| {
        let (corner, rail) = if Some(child) == last { ('└', ' ') } else { ('├', '│') };
        let fork = if shown(lines, child).next().is_some() { '┬' } else { '─' };
        format!("{indent}{corner}─{fork} {}\n{}", label(&lines[child]), draw(lines, child, &format!("{indent}{rail} ")))
    };
    shown(lines, index).map(branch).collect()
}

fn label(line: &Line<'_>) -> String {
    let (name, asked) = (line.name, line.edge.map_or("", |edge| &edge.text));
    let Some((_, node)) = line.found else {
        return format!("UNMET {}DEPENDENCY {name}@{asked}", if line.problem.is_some() { "" } else { "OPTIONAL " });
    };
    let id = if node.package.name == name { node.package.id() } else { format!("{name}@npm:{}", node.package.id()) };
    let notes = [
        line.is_repeat.then(|| " deduped".into()),
        line.problem.as_ref().map(|_| format!(" invalid: \"{asked}\"")),
        line.edge.is_none().then(|| " extraneous".into()),
        line.edge.filter(|edge| edge.is_overridden && !line.is_repeat).map(|_| " overridden".into()),
        node.link.as_ref().map(|target| format!(" -> ./{target}")),
    ];
    notes.into_iter().flatten().fold(id, |label, note| label + &note)
}

fn with_dependencies(mut json: Json, lines: &[Line<'_>], index: usize) -> Json {
    for child in shown(lines, index) {
        let (line, mut entry) = (&lines[child], Json::object());
        line.found.inspect(|(_, node)| entry.set("version", node.package.version_text()));
        match (line.edge, line.found) {
            (None, _) => entry.set("extraneous", true),
            (Some(edge), None) if line.problem.is_some() => {
                entry = Json::from_iter([("required", Json::from(edge.text.as_str())), ("missing", true.into())])
            }
            (Some(edge), Some(_)) if !line.is_repeat => entry.set("overridden", edge.is_overridden),
            _ => {}
        }
        line.problem.as_deref().inspect(|problem| entry.set("problems", Json::List(vec![(*problem).into()])));
        json.member("dependencies").set(line.name, with_dependencies(entry, lines, child));
    }
    json
}
