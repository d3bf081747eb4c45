//! The files of a site, gathered in memory and put in place all at once.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use xxhash_rust::xxh64::xxh64;

use super::output;
use crate::repo;

/// Cloudflare Pages refuses a larger file.
const MAX_FILE_BYTES: usize = 25 << 20;

/// Contents by path, with `/` between names.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Default)]
pub struct Site {
    files: Files,
}

impl Site {
    pub fn add(&mut self, path: impl Into<String>, bytes: Vec<u8>) -> Result<()> {
        let (path, size) = (path.into(), bytes.len());
        ensure!(size <= MAX_FILE_BYTES, "{path} has {size} bytes, and a file may have at most 25 MiB");
        self.files.insert(path, bytes);
        Ok(())
    }

    /// Adds a file under a name that changes with its content, so that it can be cached for good. Returns its URL.
    pub fn add_asset(&mut self, name: &str, extension: &str, bytes: Vec<u8>) -> Result<String> {
        let path = format!("assets/{name}-{:016x}.{extension}", xxh64(&bytes, 0));
        self.add(&path, bytes)?;
        Ok(format!("/{path}"))
    }

    /// As `add_asset`, for files that find each other by name. Returns the folder's URL, with its last slash.
    pub fn add_folder(&mut self, name: &str, files: Files) -> Result<String> {
        let hash = files.iter().fold(0, |hash, (path, bytes)| xxh64(bytes, xxh64(path.as_bytes(), hash)));
        let folder = format!("assets/{name}-{hash:016x}/");
        files.into_iter().try_for_each(|(path, bytes)| self.add(format!("{folder}{path}"), bytes))?;
        Ok(format!("/{folder}"))
    }

    /// Adds the file or folder `path` at the place that it has below `base`.
    pub fn copy(&mut self, base: &Path, path: &Path) -> Result<()> {
        if path.is_dir() {
            repo::list(path)?.iter().try_for_each(|child| self.copy(base, child))
        } else {
            let names: Vec<_> = path.strip_prefix(base)?.iter().map(|name| name.to_string_lossy()).collect();
            self.add(names.join("/"), repo::read(path)?)
        }
    }

    pub fn into_files(self) -> Files {
        self.files
    }

    pub fn replace(&self, out: &Path) -> Result<()> {
        output::replace(out, output::SITE, &self.files)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn site_with(script: &str) -> (Site, String) {
        let mut site = Site::default();
        site.add("_headers", Vec::new()).unwrap();
        let url = site.add_asset("ui", "js", script.into()).unwrap();
        (site, url[1..].to_owned())
    }

    #[test]
    fn a_new_site_leaves_nothing_of_the_old_one() {
        let parent = tempfile::tempdir().unwrap();
        let out = parent.path().join("site");
        let ((first, first_script), (second, second_script)) = (site_with("one"), site_with("two"));
        first.replace(&out).unwrap();
        second.replace(&out).unwrap();
        assert!(!out.join(first_script).exists());
        assert_eq!(fs::read(out.join(second_script)).unwrap(), b"two");
        assert_eq!(repo::list(parent.path()).unwrap(), [out]);
    }

    #[test]
    fn a_failed_write_leaves_the_last_site() {
        let out = tempfile::tempdir().unwrap();
        let ((first, script), (mut second, _)) = (site_with("one"), site_with("two"));
        first.replace(out.path()).unwrap();
        second.add("_headers/below-a-file", Vec::new()).unwrap();
        assert!(second.replace(out.path()).is_err());
        assert_eq!(fs::read(out.path().join(script)).unwrap(), b"one");
    }

    #[test]
    fn a_folder_of_other_files_is_not_replaced() {
        let out = tempfile::tempdir().unwrap();
        fs::write(out.path().join("thesis.docx"), "years of work").unwrap();
        assert!(site_with("one").0.replace(out.path()).is_err());
        assert!(out.path().join("thesis.docx").exists());
    }

    #[test]
    fn a_file_over_25_mib_is_refused() {
        let mut site = Site::default();
        assert!(site.add("fits", vec![0; 26_214_400]).is_ok());
        assert!(site.add("large", vec![0; 26_214_401]).is_err());
    }
}
