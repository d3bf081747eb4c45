//! `tree`: choosing and ordering what is shown.

mod draw;

use std::cmp::Reverse;

use deskhand_shell_kit::walk::{Listing, Walk, join};
use deskhand_shell_kit::{Failure, Options, Outcome, Process, Stat, text};
use deskhand_shell_patterns::{Ignore, PathGlob};
use futures::StreamExt;

use crate::names::{parent, prefixes};
use crate::order::version_key;

const SPEC: &str = "a d l f x L= P= I= gitignore gitfile= ignore-case matchdirs prune noreport charset= filelimit= \
                    timefmt= o= q N Q p u g s h si du D F v t c U r dirsfirst filesfirst sort= i A n C J";

/// The tree is a list of these, each directory before what it holds.
#[derive(Clone, Default)]
struct Node {
    name: String,
    path: String,
    depth: usize,
    stat: Stat,
    /// Why it was not opened.
    problem: Option<String>,
    /// `--matchdirs` chose it or a directory above it.
    is_chosen: bool,
    rules: Ignore,
}

struct Chooser<'a> {
    process: &'a Process,
    options: &'a Options,
    wanted: Vec<(PathGlob, bool)>,
    unwanted: Vec<(PathGlob, bool)>,
    order: &'a str,
    most_entries: Option<usize>,
}

pub async fn run(process: &Process) -> Outcome {
    let options = &process.options("[DIRECTORY]...\nA directory's own size is 0.", SPEC).await?;
    let deepest =
        options.number("L").ok().filter(|level| *level != Some(0)).ok_or("Invalid level, must be greater than 0.")?;
    let (deepest, chooser) = (deepest.unwrap_or(usize::MAX), &Chooser::new(process, options)?);
    let (mut nodes, mut status) = (Vec::<Node>::new(), 0);
    for path in if options.operands.is_empty() { vec![".".into()] } else { options.operands.clone() } {
        let stat = process.stat(&path).await;
        status |= if stat.is_err() { 2 } else { 0 };
        let name = if options.has("f") && path.len() > 1 { path.trim_end_matches('/').into() } else { path.clone() };
        let (stat, rules) = (stat.unwrap_or_default(), chooser.rules_above(&path).await?);
        let problem = (!stat.is_dir).then(|| "error opening dir".into());
        let root = Node { name, path, stat, problem, rules, ..Node::default() };
        let mut found = Walk::new(vec![root], |node| {
            let is_opened = node.stat.is_dir && (node.depth < deepest || options.has("du"));
            is_opened.then(|| Box::pin(chooser.children(node.clone())) as Listing<_>)
        });
        while let Some(node) = found.next().await {
            match nodes.last_mut() {
                Some(dir) if node.name.is_empty() && node.depth > 0 => dir.problem = node.problem,
                _ => nodes.push(node),
            }
        }
    }
    let text = draw::render(process, options, &settle(nodes, options, deepest));
    match options.value("o") {
        Some(path) => process.write(path, text::encode(&text).into()).await.map_err(Failure::about(path))?,
        None => process.out.print(&text).await?,
    }
    Ok(status)
}

/// Sums sizes for `--du`, and drops what is pruned or too deep.
fn settle(nodes: Vec<Node>, options: &Options, deepest: usize) -> Vec<Node> {
    let (mut kept, mut sums) = (Vec::<Node>::new(), Vec::<u64>::new());
    for mut node in nodes.into_iter().rev() {
        sums.resize(node.depth + 2, 0);
        let below = std::mem::take(&mut sums[node.depth + 1]);
        node.stat.size += if options.has("du") { below } else { 0 };
        sums[node.depth] += node.stat.size;
        let is_bare = node.stat.is_dir && node.depth > 0 && kept.last().is_none_or(|next| next.depth <= node.depth);
        let is_pruned = is_bare && options.has("prune") && !options.has("d") && !node.is_chosen;
        if !is_pruned && node.depth <= deepest && (node.stat.is_dir || node.depth == 0 || !options.has("d")) {
            kept.push(node);
        }
    }
    kept.reverse();
    kept
}

impl<'a> Chooser<'a> {
    fn new(process: &'a Process, options: &'a Options) -> Result<Self, Failure> {
        let pattern =
            |text: &str| (PathGlob::new(text.trim_end_matches('/'), options.has("ignore-case")), text.ends_with('/'));
        let patterns = |name| options.values(name).flat_map(|list| list.split('|')).map(pattern).collect();
        let order = match options.last_of(&["v", "t", "c", "U", "sort"]) {
            Some("v") => "version",
            Some("t" | "c") => "mtime",
            Some("sort") => options.value("sort").unwrap_or_default(),
            _ => "name",
        };
        if !["name", "version", "size", "mtime", "ctime", "none"].contains(&order) {
            return Err(
                format!("Sort type '{order}' not valid, should be one of: name,version,size,mtime,ctime,none").into()
            );
        }
        let most_entries = options.number("filelimit")?.filter(|most| *most > 0);
        Ok(Self { process, options, wanted: patterns("P"), unwanted: patterns("I"), order, most_entries })
    }

    async fn rules_above(&self, root: &str) -> Result<Ignore, Failure> {
        let (mut rules, whole) = (Ignore::default(), self.process.absolute(root));
        for path in self.options.values("gitfile") {
            rules = rules.with(&whole, &self.process.read(path).await.map_err(Failure::about(path))?);
        }
        for dir in prefixes(parent(&whole)).filter(|_| self.options.has("gitignore")) {
            if let Ok(file) = self.process.read(&join(dir, ".gitignore")).await {
                rules = rules.with(dir, &file);
            }
        }
        Ok(rules)
    }

    /// A child without a name stands for a problem with the directory.
    async fn children(&self, dir: Node) -> Vec<Node> {
        let Self { process, options, .. } = self;
        let depth = dir.depth + 1;
        let problem = |text: String| vec![Node { depth, problem: Some(text), ..Node::default() }];
        let listed: Result<Vec<_>, _> =
            if options.last_of(&["p", "s", "h", "si", "du", "D", "F", "t", "c", "sort"]).is_some() {
                process
                    .list(&dir.path)
                    .await
                    .map(|entries| entries.into_iter().map(|entry| (entry.name, entry.stat)).collect())
            } else {
                let entry = |(name, is_dir)| (name, Stat { is_dir, ..Stat::default() });
                process.names(&dir.path).await.map(|names| names.into_iter().map(entry).collect())
            };
        let Ok(listed) = listed else { return problem("error opening dir".into()) };
        let (mut rules, whole) = (dir.rules, process.absolute(&dir.path));
        if options.has("gitignore") && listed.iter().any(|(name, _)| name == ".gitignore") {
            rules = rules.with(&whole, &process.read(&join(&whole, ".gitignore")).await.unwrap_or_default());
        }
        let child = |(name, stat): (String, Stat)| {
            let path = join(&dir.path, &name);
            let fits = |(pattern, dirs_only): &(PathGlob, bool)| {
                (stat.is_dir || !dirs_only) && (pattern.is_match(&name) || pattern.is_match(&path))
            };
            let is_wanted = dir.is_chosen || self.wanted.iter().any(fits);
            let is_shown = (options.has("a") || !name.starts_with('.'))
                && (stat.is_dir || is_wanted || self.wanted.is_empty())
                && (stat.is_dir || !options.has("d") || options.has("du"))
                && !self.unwanted.iter().any(fits)
                && !rules.is_ignored(&join(&whole, &name), stat.is_dir);
            let is_chosen = is_wanted && options.has("matchdirs");
            is_shown.then(|| Node { name, path, depth, stat, problem: None, is_chosen, rules: rules.clone() })
        };
        let mut children: Vec<_> = listed.into_iter().filter_map(child).collect();
        if self.most_entries.is_some_and(|most| children.len() > most) {
            return problem(format!("{} entries exceeds filelimit, not opening dir", children.len()));
        }
        match self.order {
            "version" => children.sort_by_cached_key(|node| version_key(&node.name)),
            "size" => children.sort_by_key(|node| Reverse(node.stat.size)),
            "mtime" | "ctime" => children.sort_by_key(|node| node.stat.modified_ms / 1000),
            _ => {}
        }
        if options.has("r") {
            children.reverse();
        }
        if let Some(first) = options.last_of(&["dirsfirst", "filesfirst"]) {
            children.sort_by_key(|node| node.stat.is_dir != (first == "dirsfirst"));
        }
        children
    }
}
