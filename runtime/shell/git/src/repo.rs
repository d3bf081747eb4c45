//! Finds the repository, and gives meaning to the names of its refs, revisions and paths.

use std::collections::BTreeMap;

use deskhand_shell_kit::system::absolute;
use deskhand_shell_kit::{Context, Failure, FileErrorKind, Process, text};
use deskhand_shell_patterns::Wildcard;

use crate::objects::{Commit, Id, Index, Kind, parse_index};
use crate::store::Store;
use crate::{Result, damaged};

pub struct Repo<'a> {
    pub process: &'a Process,
    /// In the directory of `-C`.
    pub files: Context,
    pub root: String,
    /// From the root to the current directory, with a slash at the end unless it is empty.
    pub prefix: String,
    pub store: Store,
    pub index: Index,
    pub index_ms: u64,
    /// By full name, with `HEAD`.
    pub refs: BTreeMap<String, Id>,
    /// Where the symbolic refs lead.
    pub links: BTreeMap<String, String>,
    pub config: String,
    shallow: String,
}

/// Patterns, and whether each excludes.
#[derive(Default)]
pub struct Paths(pub Vec<(String, Wildcard, bool)>);

impl Paths {
    pub fn matches(&self, path: &str) -> bool {
        let hits = |(text, wildcard, _): &(String, Wildcard, bool)| {
            text.is_empty()
                || path.strip_prefix(text).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                || wildcard.is_match(path)
        };
        (self.0.iter().all(|item| item.2) || self.0.iter().any(hits)) && !self.0.iter().any(|item| item.2 && hits(item))
    }

    /// Whether anything in a directory might match. `dir` ends with a slash.
    pub fn enters(&self, dir: &str) -> bool {
        let leads_there =
            |text: &str| text.starts_with(dir) || dir.starts_with(text.split(['*', '?', '[']).next().unwrap_or(text));
        self.0.iter().all(|item| item.2) || self.0.iter().any(|item| leads_there(&item.0))
    }
}

pub fn short_name(name: &str) -> &str {
    ["refs/heads/", "refs/tags/", "refs/remotes/"].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name)
}

impl<'a> Repo<'a> {
    pub async fn open(process: &'a Process, files: Context) -> Result<Self> {
        let mut root = files.cwd.to_string();
        while files.stat(&format!("{root}/.git")).await.is_err() {
            if root == "/" {
                return Err("not a git repository (or any of the parent directories): .git".into());
            }
            root = absolute(&root, "..");
        }
        let read = async |name: &str| {
            text::decode(&files.read(&format!("{root}/.git/{name}")).await.unwrap_or_default()).into_owned()
        };
        let config = read("config").await;
        if read("HEAD").await.is_empty() || config.contains("= sha256") || config.contains("= reftable") {
            return Err("cannot read .git: it is damaged, or is a linked work tree, or uses SHA-256 or reftable".into());
        }
        let packed = read("packed-refs").await;
        let pairs = packed.lines().filter_map(|line| line.split_once(' '));
        let mut refs: BTreeMap<String, Id> =
            pairs.filter_map(|(id, name)| Some((name.into(), Id::parse(id)?))).collect();
        let (mut dirs, mut loose, mut links) = (vec!["refs".to_string()], vec!["HEAD".to_string()], BTreeMap::new());
        while let Some(dir) = dirs.pop() {
            for (name, is_dir) in files.names(&format!("{root}/.git/{dir}")).await.unwrap_or_default() {
                if is_dir { &mut dirs } else { &mut loose }.push(format!("{dir}/{name}"));
            }
        }
        for (name, content) in loose.iter().zip(futures::future::join_all(loose.iter().map(|name| read(name))).await) {
            links.extend(content.strip_prefix("ref:").map(|target| (name.clone(), target.trim().to_string())));
            refs.extend(Id::parse(content.trim()).map(|id| (name.clone(), id)));
        }
        for (name, target) in &links {
            refs.extend(refs.get(target).map(|id| (name.clone(), *id)));
        }
        let path = format!("{root}/.git/index");
        let index = match files.read(&path).await {
            Err(error) if error.kind == FileErrorKind::NotFound => Index::new(),
            read => parse_index(&read.map_err(Failure::about(&path))?)
                .ok_or("the index is damaged, or is split or sparse")?,
        };
        let (shallow, index_ms) = (read("shallow").await, files.stat(&path).await.map_or(0, |stat| stat.modified_ms));
        let prefix = format!("{}/", &files.cwd[root.len()..]).trim_start_matches('/').into();
        let store = Store::open(files.clone(), format!("{root}/.git/objects")).await;
        Ok(Self { process, files, root, prefix, store, index, index_ms, refs, links, config, shallow })
    }

    /// `section` is as it stands between the brackets.
    pub fn config(&self, section: &str, key: &str) -> Option<&str> {
        let header = format!("[{section}]");
        let lines =
            self.config.split(&header).skip(1).flat_map(|part| part.lines().take_while(|line| !line.starts_with('[')));
        lines
            .filter_map(|line| line.split_once('='))
            .filter(|(name, _)| name.trim().eq_ignore_ascii_case(key))
            .map(|(_, value)| value.trim())
            .last()
    }

    pub fn branch(&self) -> Option<&str> {
        self.links.get("HEAD").map(|name| short_name(name))
    }

    pub fn upstream(&self) -> Option<String> {
        let section = format!("branch \"{}\"", self.branch()?);
        let (remote, merge) =
            (self.config(&section, "remote").filter(|remote| !remote.contains(':'))?, self.config(&section, "merge")?);
        Some(if remote == "." { merge.into() } else { format!("refs/remotes/{remote}/{}", short_name(merge)) })
    }

    pub fn on_disk(&self, path: &str) -> String {
        absolute(&self.root, path)
    }

    /// A file that may not be read on disk may not be read from the history either.
    pub async fn is_private(&self, path: &str) -> bool {
        self.files.read_range(&self.on_disk(path), 0, 0).await.is_err_and(|error| error.kind == FileErrorKind::Denied)
    }

    pub fn path_of(&self, typed: &str) -> Result<String> {
        let path = self.files.absolute(typed) + "/";
        let inside = path
            .strip_prefix(&format!("{}/", self.root))
            .ok_or(format!("'{typed}' is outside repository at '{}'", self.root))?;
        Ok(inside.trim_end_matches('/').into())
    }

    pub fn paths(&self, words: &[String]) -> Result<Paths> {
        let pattern = |word: &String| {
            let excluded = [":!", ":^", ":(exclude)"].iter().find_map(|magic| word.strip_prefix(magic));
            if excluded.is_none() && word.starts_with(':') {
                return Err(format!("'{word}': the only pathspec magic here is :(exclude)").into());
            }
            let text = self.path_of(excluded.unwrap_or(word))?;
            Ok((text.clone(), Wildcard::new(&text), excluded.is_some()))
        };
        words.iter().map(pattern).collect::<Result<_>>().map(Paths)
    }

    /// A path of the repository as seen from the current directory.
    pub fn relative(&self, path: &str) -> String {
        let (mut prefix, mut ups) = (self.prefix.as_str(), String::new());
        while !path.starts_with(prefix) {
            prefix = &prefix[..prefix[..prefix.len() - 1].rfind('/').map_or(0, |slash| slash + 1)];
            ups += "../";
        }
        Some(ups + &path[prefix.len()..]).filter(|path| !path.is_empty()).unwrap_or("./".into())
    }

    /// Follows tags.
    pub async fn commit(&self, mut id: Id) -> Result<Commit> {
        for _ in 0..16 {
            let object = self.store.read(id).await?;
            if !matches!(object.kind, Kind::Commit | Kind::Tag) {
                return Err(format!(
                    "object {id} is a {}, not a commit. Name a file as REVISION:PATH",
                    object.kind.name()
                )
                .into());
            }
            let Some(mut commit) = Commit::parse(id, &object.data) else { break };
            if object.kind == Kind::Commit {
                commit.parents.retain(|_| self.shallow.is_empty() || !self.shallow.contains(&id.to_string()));
                return Ok(commit);
            }
            id = commit.tree;
        }
        Err(damaged(&format!("the commit {id}")))
    }

    pub async fn tree_of(&self, commit: Option<&Id>) -> Result<Id> {
        Ok(if let Some(id) = commit { self.commit(*id).await?.tree } else { Id::default() })
    }

    pub fn full_name(&self, name: &str) -> Option<String> {
        let name = if name.is_empty() || name == "@" { "HEAD" } else { name };
        let spellings =
            ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map(|start| format!("{start}{name}"));
        let upstream = self.upstream().filter(|_| ["@{u}", "@{upstream}"].contains(&name.trim_start_matches("HEAD")));
        spellings
            .into_iter()
            .chain([format!("refs/remotes/{name}/HEAD")])
            .chain(upstream)
            .find(|full| self.refs.contains_key(full))
    }

    pub async fn resolve(&self, word: &str) -> Result<Id> {
        let unknown =
            || Failure::from(format!("ambiguous argument '{word}': unknown revision or path not in the working tree."));
        let (base, steps) = word.split_at(word.find(['^', '~']).unwrap_or(word.len()));
        let mut id = match self.full_name(base) {
            Some(name) => self.refs[&name],
            None => self.store.with_prefix(base).await?.ok_or_else(unknown)?,
        };
        for (sign, digits) in steps.matches(['^', '~']).zip(steps.split(['^', '~']).skip(1)) {
            let number: usize = match digits {
                "" => 1,
                "{}" | "{commit}" => 0,
                _ => digits.parse().map_err(|_| unknown())?,
            };
            id = self.commit(id).await?.id;
            for _ in 0..if sign == "~" { number } else { number.min(1) } {
                id = *self
                    .commit(id)
                    .await?
                    .parents
                    .get(if sign == "~" { 0 } else { number - 1 })
                    .ok_or_else(unknown)?;
            }
        }
        Ok(id)
    }
}
