//! What must not be printed: the contents of private files, and credentials.

use deskhand_shell_kit::{Failure, FileErrorKind};

use crate::Result;
use crate::changes::Change;
use crate::history::Queue;
use crate::objects::{Files, Id};
use crate::paths::Paths;
use crate::repo::Repo;
use crate::revisions::Named;

pub fn refusal(path: &str) -> Failure {
    format!("{path} is private, so its contents are not shown").into()
}

impl Repo<'_> {
    /// A file that may not be read on disk may not be read from the history either. For a file that is gone, this
    /// relies on the system refusing the name before it looks for the file.
    pub async fn is_private(&self, path: &str) -> bool {
        self.files.read_range(&self.on_disk(path), 0, 0).await.is_err_and(|error| error.kind == FileErrorKind::Denied)
    }

    pub async fn is_private_change(&self, change: &Change) -> bool {
        let [old, new] = &change.paths;
        self.is_private(new).await || (old != new && self.is_private(old).await)
    }

    /// Privacy goes by name, so a blob given by its id alone is shown only if some readable file has held it.
    pub async fn check_readable(&self, blob: &Named) -> Result<()> {
        if let Some(path) = &blob.path {
            return if self.is_private(path).await { Err(refusal(path)) } else { Ok(()) };
        }
        for (path, entry) in &self.index {
            if entry.versions().any(|file| file.id == blob.id) && !self.is_private(path).await {
                return Ok(());
            }
        }
        let mut queue = Queue::default();
        for id in self.all_tips().await {
            queue.add(self, id).await?;
        }
        while let Some(commit) = queue.next(self).await? {
            let trees = [self.tree_of(commit.parents.first()).await?, commit.tree];
            if self.has_readable(&self.differing(trees, &Paths::default()).await?[1], blob.id).await {
                return Ok(());
            }
            for parent in commit.parents {
                queue.add(self, parent).await?;
            }
        }
        Err(format!("the blob {} belongs to a private file or to none, so its contents are not shown", blob.id).into())
    }

    async fn has_readable(&self, files: &Files, blob: Id) -> bool {
        for (path, _) in files.iter().filter(|(_, file)| file.id == blob) {
            if !self.is_private(path).await {
                return true;
            }
        }
        false
    }
}

/// A token may stand where the user's name does, so all that precedes a host goes, and so does a query.
pub fn without_credentials(text: &str) -> String {
    let clean = |word: &str| match word.split_once("://") {
        Some((scheme, rest)) if !(scheme.ends_with("ssh") && rest.starts_with("git@")) => {
            let address = rest.rsplit('@').next().unwrap_or_default();
            let ending = &word[word.trim_end().len()..];
            format!("{scheme}://{}{ending}", address.split('?').next().unwrap_or_default().trim_end())
        }
        _ => word.into(),
    };
    text.split_inclusive(char::is_whitespace).map(clean).collect()
}

pub fn printable_setting(key: &str, value: &str) -> String {
    let name = key.rsplit('.').next().unwrap_or_default();
    let is_secret = ["extraheader", "pass", "token", "secret", "apikey"].iter().any(|word| name.contains(word))
        || (name == "helper" && value.contains(' '))
        || (name == "proxy" && value.contains('@'));
    if is_secret { "<hidden>".into() } else { without_credentials(value) }
}
