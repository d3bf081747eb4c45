//! Which commits a command line selects, and in what order.

use std::collections::{HashMap, VecDeque};

use deskhand_shell_kit::Options;

use super::filter::Filter;
use super::order::{Node, children_first, rewrite_parents};
use crate::Result;
use crate::history::{LEFT, Queue};
use crate::objects::{Commit, Id};
use crate::paths::Paths;
use crate::repo::Repo;

macro_rules! walk_options {
    () => {
        "# n|max-count= skip= not all branches tags remotes author= committer= grep= all-match invert-grep \
        E|extended-regexp F|fixed-strings P|perl-regexp basic-regexp since|after= until|before= first-parent no-merges \
        merges min-parents= max-parents= full-history topo-order date-order left-only right-only no-walk "
    };
}
pub(crate) use walk_options;

pub struct Walk<'a> {
    repo: &'a Repo<'a>,
    options: &'a Options,
    paths: &'a Paths,
    pub filter: Filter<'a>,
    queue: Queue,
    /// What the excluded commits reach is marked as left.
    exclusions: HashMap<Id, u8>,
    excluded_tips: Vec<Id>,
    /// For `A...B`.
    sides: HashMap<Id, u8>,
    /// The whole history, if its order could not be known a commit at a time.
    sorted: Option<VecDeque<Node>>,
    to_skip: usize,
}

pub fn limit(options: &Options) -> Result<usize> {
    Ok(options.number(options.last_of(&["n", "#"]).unwrap_or("n"))?.unwrap_or(usize::MAX))
}

pub fn names_refs(options: &Options) -> bool {
    !options.operands.is_empty() || options.last_of(&["all", "branches", "tags", "remotes"]).is_some()
}

impl<'a> Walk<'a> {
    /// With `is_connected`, each commit's parents become the nearest commits that touch the paths.
    pub async fn new(repo: &'a Repo<'a>, options: &'a Options, paths: &'a Paths, is_connected: bool) -> Result<Self> {
        let mut walk = Self {
            filter: Filter::new(repo, options).await?,
            queue: Queue::default(),
            exclusions: HashMap::new(),
            excluded_tips: Vec::new(),
            sides: HashMap::new(),
            sorted: None,
            to_skip: options.number("skip")?.unwrap_or(0),
            repo,
            options,
            paths,
        };
        let tips = walk.read_revisions().await?;
        if !walk.excluded_tips.is_empty() {
            walk.exclusions = repo.sides(&walk.excluded_tips, &tips).await?.0;
        }
        for tip in tips {
            walk.queue.add(repo, tip).await?;
        }
        let order = options.last_of(&["topo-order", "date-order"]);
        if is_connected || order.is_some() {
            let mut nodes = Vec::new();
            while let Some(node) = walk.step().await? {
                nodes.push(node);
            }
            let mut nodes = children_first(nodes, order == Some("date-order"));
            if is_connected {
                rewrite_parents(&mut nodes, options.has("first-parent"));
            }
            walk.sorted = Some(nodes.into());
        }
        Ok(walk)
    }

    async fn read_revisions(&mut self) -> Result<Vec<Id>> {
        let (repo, options) = (self.repo, self.options);
        let commit = async |word: &str| Result::Ok(repo.commit(repo.resolve(word).await?).await?.id);
        let (mut tips, mut excludes) = (Vec::new(), false);
        for (option, _) in &options.given {
            excludes |= *option == "not";
            let into = if excludes { &mut self.excluded_tips } else { &mut tips };
            let start = match *option {
                "all" => {
                    into.extend(repo.all_tips().await);
                    continue;
                }
                "branches" => "refs/heads/",
                "tags" => "refs/tags/",
                "remotes" => "refs/remotes/",
                _ => continue,
            };
            for (_, id) in repo.refs.iter().filter(|(name, _)| name.starts_with(start)) {
                into.extend(repo.commit(*id).await.map(|commit| commit.id));
            }
        }
        for word in &options.operands {
            if let Some((left, right)) = word.split_once("...") {
                let ends = [commit(left).await?, commit(right).await?];
                let bases;
                (self.sides, bases) = repo.sides(&ends[..1], &ends[1..]).await?;
                self.excluded_tips.extend(bases);
                tips.extend(ends);
            } else if let Some((from, to)) = word.split_once("..") {
                self.excluded_tips.push(commit(from).await?);
                tips.push(commit(to).await?);
            } else if let Some(excluded) = word.strip_prefix('^') {
                self.excluded_tips.push(commit(excluded).await?);
            } else if let Some(alone) = word.strip_suffix("^!") {
                let alone = repo.commit(commit(alone).await?).await?;
                self.excluded_tips.extend(alone.parents);
                tips.push(alone.id);
            } else {
                tips.push(commit(word).await?);
            }
        }
        if !names_refs(options) {
            let branch = repo.branch().unwrap_or_default();
            let unborn = format!("your current branch '{branch}' does not have any commits yet");
            tips.push(*repo.refs.get("HEAD").ok_or(unborn)?);
        }
        Ok(tips)
    }

    fn is_excluded(&self, id: &Id) -> bool {
        self.exclusions.get(id).is_some_and(|mark| mark & LEFT != 0)
    }

    pub fn is_left(&self, id: Id) -> bool {
        self.sides.get(&id) == Some(&LEFT)
    }

    /// The parents that a graph draws lines to.
    pub fn shown_parents(&self, commit: &Commit) -> Vec<Id> {
        let followed = commit.parents.iter().take(if self.options.has("first-parent") { 1 } else { usize::MAX });
        let is_shown = |id: &&Id| {
            self.sorted.iter().flatten().find(|node| node.commit.id == **id).is_some_and(|node| node.is_shown)
        };
        followed.filter(|id| !self.is_excluded(id)).filter(is_shown).copied().collect()
    }

    async fn step(&mut self) -> Result<Option<Node>> {
        while let Some(commit) = self.queue.next(self.repo).await? {
            if self.is_excluded(&commit.id) || commit.committer.seconds < *self.filter.dates.start() {
                continue;
            }
            let (followed, is_idle) = self.simplify(&commit).await?;
            // A range is walked all the same.
            for parent in followed.iter().filter(|_| !self.options.has("no-walk") || !self.excluded_tips.is_empty()) {
                self.queue.add(self.repo, *parent).await?;
            }
            let is_on_other_side = self.options.has(if self.is_left(commit.id) { "right-only" } else { "left-only" });
            let is_shown = !is_idle && !is_on_other_side && self.filter.passes(&commit)?;
            return Ok(Some(Node { commit, followed, is_idle, is_shown }));
        }
        Ok(None)
    }

    /// The parents to follow, and whether the commit did nothing to the paths. Where a parent has the same files,
    /// their history is that parent's.
    async fn simplify(&self, commit: &Commit) -> Result<(Vec<Id>, bool)> {
        let mut parents = commit.parents.clone();
        parents.truncate(if self.options.has("first-parent") { 1 } else { usize::MAX });
        if self.paths.0.is_empty() {
            return Ok((parents, false));
        }
        let is_same = async |parent: Option<&Id>| {
            Result::Ok(self.repo.between(parent, commit.tree, self.paths).await?.is_empty())
        };
        let is_relevant = |id: &Id| !self.is_excluded(id) || self.excluded_tips.contains(id);
        let has_relevant = parents.iter().any(is_relevant);
        let mut is_idle = !parents.is_empty() || is_same(None).await?;
        for parent in parents.iter().filter(|id| !has_relevant || is_relevant(id)) {
            if !is_same(Some(parent)).await? {
                is_idle = false;
            } else if has_relevant && !self.options.has("full-history") {
                return Ok((vec![*parent], true));
            }
        }
        Ok((parents, is_idle))
    }

    pub async fn next(&mut self) -> Result<Option<Commit>> {
        loop {
            let node = if let Some(sorted) = &mut self.sorted { sorted.pop_front() } else { self.step().await? };
            match node {
                None => return Ok(None),
                Some(node) if !node.is_shown => {}
                Some(_) if self.to_skip > 0 => self.to_skip -= 1,
                Some(node) => return Ok(Some(node.commit)),
            }
        }
    }

    /// Every commit of a connected walk, shown or not.
    pub fn into_nodes(self) -> VecDeque<Node> {
        self.sorted.unwrap_or_default()
    }

    pub async fn all(&mut self) -> Result<Vec<Commit>> {
        let (mut commits, limit) = (Vec::new(), limit(self.options)?);
        while commits.len() < limit
            && let Some(commit) = self.next().await?
        {
            commits.push(commit);
        }
        Ok(commits)
    }
}
