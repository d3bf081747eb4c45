//! Gives meaning to names such as `main~2`, `@{u}`, `stash@{1}` and `HEAD:src/a`.

use deskhand_shell_kit::Failure;
use deskhand_shell_patterns::{Regex, Syntax};

use crate::history::Queue;
use crate::objects::{File, Files, Id, Kind, Person, TREE, parse_tree};
use crate::privacy::without_credentials;
use crate::repo::{Repo, short_name};
use crate::{Result, damaged};

/// An object, and its path if it was named by one.
pub struct Named {
    pub id: Id,
    pub path: Option<String>,
}

/// One line of a reflog.
pub struct Move {
    pub to: Id,
    pub who: Person,
    pub message: String,
}

impl Move {
    /// The names before and after, if this is a checkout.
    fn checkout(&self) -> Option<(&str, &str)> {
        self.message.strip_prefix("checkout: moving from ")?.split_once(" to ")
    }
}

fn unknown(word: &str) -> Failure {
    format!("ambiguous argument '{word}': unknown revision or path not in the working tree.").into()
}

impl Repo<'_> {
    pub fn full_name(&self, name: &str) -> Option<String> {
        let name = if name.is_empty() || name == "@" { "HEAD" } else { name };
        if let Some((branch, "u}" | "upstream}" | "U}")) = name.split_once("@{") {
            let branch = if ["", "HEAD"].contains(&branch) { self.branch()? } else { branch };
            return self.upstream(branch).filter(|full| self.refs.contains_key(full));
        }
        let spellings =
            ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map(|start| format!("{start}{name}"));
        spellings.into_iter().chain([format!("refs/remotes/{name}/HEAD")]).find(|full| self.refs.contains_key(full))
    }

    /// The newest first.
    pub async fn reflog(&self, full_name: &str) -> Vec<Move> {
        let file = format!("logs/{full_name}");
        let text = if full_name == "HEAD" { self.read_own(&file).await } else { self.read_shared(&file).await };
        let parse = |line: &str| {
            let (head, message) = line.split_once('\t').unwrap_or((line, ""));
            let (to, who) = (Id::parse(head.get(41..81)?)?, Person::parse(head.get(82..)?)?);
            Some(Move { to, who, message: without_credentials(message) })
        };
        text.lines().rev().filter_map(parse).collect()
    }

    /// Such as `HEAD detached at v1`, from the last checkout.
    pub async fn detachment(&self) -> Result<Option<String>> {
        let moves = self.reflog("HEAD").await;
        let Some((id, name)) = moves.iter().find_map(|step| Some((step.to, step.checkout()?.1))) else {
            return Ok(None);
        };
        let name = match self.full_name(name).filter(|full| full != "HEAD") {
            Some(full) if self.peel(self.refs[&full]).await?.0 == id => {
                if full.starts_with("refs/heads/") {
                    full
                } else {
                    short_name(&full).into()
                }
            }
            _ => self.store.short(id).await?,
        };
        Ok(Some(format!("HEAD detached {} {name}", if self.refs.get("HEAD") == Some(&id) { "at" } else { "from" })))
    }

    async fn resolve_base(&self, base: &str) -> Result<Option<Id>> {
        if let Some(name) = self.full_name(base) {
            return Ok(Some(self.refs[&name]));
        }
        if let Some((name, selector)) = base.strip_suffix('}').and_then(|base| base.split_once("@{")) {
            let name = if name.is_empty() { self.branch().unwrap_or("HEAD") } else { name };
            let (Some(full), Ok(number)) = (self.full_name(name), selector.parse::<isize>()) else { return Ok(None) };
            if number >= 0 {
                return Ok(self.reflog(&full).await.get(number.unsigned_abs()).map(|step| step.to));
            }
            let moves = self.reflog("HEAD").await;
            let left = moves.iter().filter_map(Move::checkout).nth(number.unsigned_abs() - 1);
            return Ok(left.and_then(|(name, _)| Id::parse(name).or_else(|| Some(self.refs[&self.full_name(name)?]))));
        }
        if base.ends_with("_HEAD") && base.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
            return Ok(self.read_own(base).await.get(..40).and_then(Id::parse));
        }
        // What `git describe` prints ends with an id.
        let digits = base.rsplit("-g").next().unwrap_or(base);
        if let Some(id) = Id::parse(digits) { Ok(Some(id)) } else { self.store.with_prefix(digits).await }
    }

    /// The newest commit below `tips` whose message matches.
    async fn with_message(&self, pattern: &str, tips: Vec<Id>) -> Result<Option<Id>> {
        let (pattern, must_match) = pattern.strip_prefix("!-").map_or((pattern, true), |rest| (rest, false));
        let (regex, mut queue, mut reached) = (Regex::new(pattern, Syntax::Extended)?, Queue::default(), tips);
        loop {
            for id in reached {
                queue.add(self, id).await?;
            }
            let Some(commit) = queue.next(self).await? else { return Ok(None) };
            if regex.is_match(commit.message.as_bytes())? == must_match {
                return Ok(Some(commit.id));
            }
            reached = commit.parents;
        }
    }

    pub async fn resolve(&self, word: &str) -> Result<Id> {
        if let Some(pattern) = word.strip_prefix(":/").filter(|pattern| !pattern.is_empty()) {
            return self.with_message(pattern, self.all_tips().await).await?.ok_or_else(|| unknown(word));
        }
        let (base, steps) = word.split_at(word.find(['^', '~']).unwrap_or(word.len()));
        let mut id = self.resolve_base(base).await?.ok_or_else(|| unknown(word))?;
        for (sign, step) in steps.matches(['^', '~']).zip(steps.split(['^', '~']).skip(1)) {
            id = match step {
                "{}" => self.peel(id).await?.0,
                "{commit}" => self.commit(id).await?.id,
                "{tree}" => self.commit(id).await?.tree,
                _ if let Some(pattern) = step.strip_prefix("{/").and_then(|rest| rest.strip_suffix('}')) => {
                    self.with_message(pattern, vec![id]).await?.ok_or_else(|| unknown(word))?
                }
                _ => {
                    let number: usize = if step.is_empty() { 1 } else { step.parse().map_err(|_| unknown(word))? };
                    let (generations, parent) = if sign == "~" { (number, 1) } else { (number.min(1), number) };
                    id = self.commit(id).await?.id;
                    for _ in 0..generations {
                        id = *self.commit(id).await?.parents.get(parent - 1).ok_or_else(|| unknown(word))?;
                    }
                    id
                }
            };
        }
        Ok(id)
    }

    /// Also takes `REVISION:PATH`, `:PATH` and `:STAGE:PATH`.
    pub async fn object(&self, word: &str) -> Result<Named> {
        let Some((revision, typed)) = word.split_once(':').filter(|_| !word.starts_with(":/")) else {
            return Ok(Named { id: self.resolve(word).await?, path: None });
        };
        let (stage, typed) = match typed.as_bytes() {
            [digit @ b'0'..=b'3', b':', ..] if revision.is_empty() => (usize::from(digit - b'0'), &typed[2..]),
            _ => (0, typed),
        };
        let is_relative = typed.starts_with("./") || typed.starts_with("../");
        let path = if is_relative { self.path_of(typed)? } else { typed.trim_end_matches('/').into() };
        let file = if revision.is_empty() {
            self.index.get(&path).and_then(|entry| entry.stage(stage))
        } else {
            self.find(self.commit(self.resolve(revision).await?).await?.tree, &path).await?
        };
        let place = if revision.is_empty() { "the index".into() } else { format!("'{revision}'") };
        Ok(Named { id: file.ok_or(format!("path '{path}' does not exist in {place}"))?.id, path: Some(path) })
    }

    pub async fn tree(&self, id: Id) -> Result<Files> {
        let object = self.store.read(id).await?;
        if object.kind != Kind::Tree {
            return Err(format!("{id} is not a tree object").into());
        }
        parse_tree(&object.data).ok_or_else(|| damaged(&format!("the tree {id}")))
    }

    pub async fn find(&self, tree: Id, path: &str) -> Result<Option<File>> {
        let mut found = Some(File::new(TREE, tree));
        for name in path.split('/').filter(|_| !path.is_empty()) {
            let Some(dir) = found.filter(|file| file.mode == TREE) else { return Ok(None) };
            let files = self.tree(dir.id).await?;
            found = files.get(name).or(files.get(&format!("{name}/"))).copied();
        }
        Ok(found)
    }
}
