//! Finds the repository, and reads what every subcommand needs of it.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use deskhand_shell_kit::system::absolute;
use deskhand_shell_kit::{Context, Failure, FileErrorKind, Outcome, Process, text};
use futures::future::join_all;

use crate::attributes::AttributeRules;
use crate::config::Config;
use crate::objects::{Commit, Id, Index, Kind, parse_index};
use crate::store::Store;
use crate::{Result, damaged};

pub struct Repo<'a> {
    pub process: &'a Process,
    /// In the directory of `-C`.
    pub files: Context,
    pub root: String,
    pub git_dir: String,
    /// What linked work trees share. Otherwise it is `git_dir`.
    pub common_dir: String,
    /// From the root to the current directory, with a slash at the end unless it is empty.
    pub prefix: String,
    pub store: Store,
    pub index: Index,
    pub index_ms: u64,
    /// By full name, with `HEAD`.
    pub refs: BTreeMap<String, Id>,
    /// Where the symbolic refs lead.
    pub links: BTreeMap<String, String>,
    pub config: Config,
    pub keeps_non_ascii: bool,
    /// Commits whose parents were not fetched.
    pub shallow: HashSet<Id>,
    /// By the file that they came from.
    pub attribute_rules: RefCell<HashMap<String, Rc<AttributeRules>>>,
}

pub fn short_name(name: &str) -> &str {
    let starts = ["refs/heads/", "refs/tags/", "refs/remotes/", "refs/"];
    starts.iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name)
}

/// A file that cannot be read counts as empty.
pub async fn read_text(files: &Context, path: &str) -> String {
    text::decode(&files.read(path).await.unwrap_or_default()).into_owned()
}

impl<'a> Repo<'a> {
    /// Has no refs and no objects, for what works outside a repository.
    pub async fn empty(process: &'a Process, files: Context) -> Self {
        let root = files.cwd.to_string();
        let git_dir = absolute(&root, ".git");
        Self {
            store: Store::open(files.clone(), format!("{git_dir}/objects")).await,
            common_dir: git_dir.clone(),
            prefix: String::new(),
            index: Index::new(),
            index_ms: 0,
            refs: BTreeMap::new(),
            links: BTreeMap::new(),
            config: Config::default(),
            keeps_non_ascii: false,
            shallow: HashSet::new(),
            attribute_rules: RefCell::default(),
            process,
            files,
            root,
            git_dir,
        }
    }

    pub async fn open(process: &'a Process, files: Context) -> Result<Self> {
        let mut repo = Self::empty(process, files).await;
        repo.locate().await?;
        repo.configure(Config::parse(&repo.read_shared("config").await));
        let is_unknown_format = repo.config.get("extensions.objectformat") == Some("sha256")
            || repo.config.get("extensions.refstorage") == Some("reftable");
        if repo.read_own("HEAD").await.is_empty() || is_unknown_format {
            return Err("cannot read .git: it is damaged, or is outside the folder, or uses SHA-256 or reftable".into());
        }
        repo.read_refs().await;
        let path = format!("{}/index", repo.git_dir);
        repo.index = match repo.files.read(&path).await {
            Err(error) if error.kind == FileErrorKind::NotFound => Index::new(),
            read => parse_index(&read.map_err(Failure::about(&path))?)
                .ok_or("the index is damaged, or is split or sparse")?,
        };
        repo.index_ms = repo.files.stat(&path).await.map_or(0, |stat| stat.modified_ms);
        repo.shallow = repo.read_shared("shallow").await.lines().filter_map(Id::parse).collect();
        Ok(repo)
    }

    pub fn configure(&mut self, more: Config) {
        self.config.0.extend(more.0);
        self.keeps_non_ascii = self.config.flag("core.quotepath") == Some(false);
        self.store.digits.set(self.config.get("core.abbrev").and_then(|digits| digits.parse().ok()));
    }

    async fn locate(&mut self) -> Result<()> {
        let marker = loop {
            self.git_dir = absolute(&self.root, ".git");
            match self.files.stat(&self.git_dir).await {
                Ok(stat) => break stat,
                Err(_) if self.root != "/" => self.root = absolute(&self.root, ".."),
                Err(_) => return Err("not a git repository (or any of the parent directories): .git".into()),
            }
        };
        self.common_dir = self.git_dir.clone();
        if !marker.is_dir {
            let pointer = read_text(&self.files, &self.git_dir).await;
            self.git_dir = absolute(&self.root, pointer.trim_start_matches("gitdir:").trim());
            self.common_dir = absolute(&self.git_dir, self.read_own("commondir").await.trim());
        }
        self.prefix = format!("{}/", &self.files.cwd[self.root.len()..]).trim_start_matches('/').into();
        if !self.prefix.is_empty() || !marker.is_dir {
            self.store = Store::open(self.files.clone(), format!("{}/objects", self.common_dir)).await;
        }
        Ok(())
    }

    async fn read_refs(&mut self) {
        let packed = self.read_shared("packed-refs").await;
        let pairs = packed.lines().filter_map(|line| line.split_once(' '));
        self.refs = pairs.filter_map(|(id, name)| Some((name.into(), Id::parse(id)?))).collect();
        let (mut dirs, mut loose) = (vec!["refs".to_string()], Vec::new());
        while let Some(dir) = dirs.pop() {
            for (name, is_dir) in self.files.names(&format!("{}/{dir}", self.common_dir)).await.unwrap_or_default() {
                if is_dir { &mut dirs } else { &mut loose }.push(format!("{dir}/{name}"));
            }
        }
        let contents = join_all(loose.iter().map(|name| self.read_shared(name))).await;
        let head = ("HEAD".to_string(), self.read_own("HEAD").await);
        for (name, content) in loose.into_iter().zip(contents).chain([head]) {
            self.links.extend(content.strip_prefix("ref:").map(|target| (name.clone(), target.trim().to_string())));
            self.refs.extend(Id::parse(content.trim()).map(|id| (name, id)));
        }
        for (name, target) in &self.links {
            self.refs.extend(self.refs.get(target).map(|id| (name.clone(), *id)));
        }
    }

    /// A file of `.git` that each work tree has for itself.
    pub async fn read_own(&self, name: &str) -> String {
        read_text(&self.files, &format!("{}/{name}", self.git_dir)).await
    }

    pub async fn read_shared(&self, name: &str) -> String {
        read_text(&self.files, &format!("{}/{name}", self.common_dir)).await
    }

    /// Ends a subcommand that went well.
    pub async fn finish(&self, output: &str) -> Outcome {
        self.process.out.print(output).await.map(|()| 0)
    }

    /// Ends a subcommand that fails if it found nothing.
    pub async fn finish_search(&self, output: &str) -> Outcome {
        self.process.out.print(output).await.map(|()| output.is_empty().into())
    }

    pub fn branch(&self) -> Option<&str> {
        self.links.get("HEAD").map(|name| short_name(name))
    }

    pub fn upstream(&self, branch: &str) -> Option<String> {
        let [remote, merge] = ["remote", "merge"].map(|key| self.config.get(&format!("branch.{branch}.{key}")));
        let (remote, merge) = (remote.filter(|remote| !remote.contains(':'))?, merge?);
        Some(if remote == "." { merge.into() } else { format!("refs/remotes/{remote}/{}", short_name(merge)) })
    }

    /// Follows tags.
    pub async fn peel(&self, mut id: Id) -> Result<(Id, Kind)> {
        for _ in 0..16 {
            let object = self.store.read(id).await?;
            if object.kind != Kind::Tag {
                return Ok((id, object.kind));
            }
            let Some(tag) = Commit::parse(id, &object.data) else { break };
            id = tag.tree;
        }
        Err(damaged(&format!("the tag {id}")))
    }

    /// Follows tags.
    pub async fn commit(&self, mut id: Id) -> Result<Commit> {
        let mut object = self.store.read(id).await?;
        if object.kind == Kind::Tag {
            id = self.peel(id).await?.0;
            object = self.store.read(id).await?;
        }
        if object.kind != Kind::Commit {
            let kind = object.kind.name();
            return Err(format!("object {id} is a {kind}, not a commit. Name a file as REVISION:PATH").into());
        }
        let mut commit = Commit::parse(id, &object.data).ok_or_else(|| damaged(&format!("the commit {id}")))?;
        commit.parents.retain(|_| !self.shallow.contains(&id));
        Ok(commit)
    }

    /// Any other tree is refused: its place is unknown, and so is which of its files are private.
    pub async fn tree_of(&self, commit: Option<&Id>) -> Result<Id> {
        match commit.filter(|id| **id != Id::EMPTY_TREE) {
            Some(id) => Ok(self.commit(*id).await?.tree),
            None => Ok(Id::default()),
        }
    }

    /// The commits that the refs lead to, with `HEAD` last.
    pub async fn all_tips(&self) -> Vec<Id> {
        let (named, mut tips) = (self.refs.iter().filter(|(name, _)| *name != "HEAD"), Vec::new());
        for id in named.map(|(_, id)| id).chain(self.refs.get("HEAD")) {
            tips.extend(self.commit(*id).await.map(|commit| commit.id));
        }
        tips
    }
}
