//! The project's files for the page: the tree, previews, downloads, uploads and attachments.

use std::hash::{DefaultHasher, Hasher};
use std::io::{Cursor, Write};

use deskhand_process::{FileError, FileErrorKind, FileOp, Job, ROOT, TMP};
use deskhand_protocol::{Access, FileEntry, Message, Preview, drawn_format};
use deskhand_tools::Host;
use deskhand_tools::read::{MAX_ENTRIES, image_type, is_office_file, is_searched, office_read};
use deskhand_workspace::text::Text;
use deskhand_workspace::{Actor, Conflicts, is_in_packages, path, storage_problem};
use zip::write::SimpleFileOptions;

use crate::browser::js::{new_id, now_ms};
use crate::port::Reply;
use crate::session::Session;

const PREVIEW_BYTES: usize = 200_000;
pub const PREVIEW_ROWS: usize = 200;
/// The limit of `office` for one file. A larger one goes to `office read`, which says so.
const MAX_DRAWN_BYTES: u64 = 200_000_000;
/// A smaller one has no sheet that is too large to draw.
const LARGE_WORKBOOK_BYTES: usize = 500_000;
const MENTIONS: usize = 20;
const MAX_ZIP_BYTES: usize = 1 << 30;
/// Uploads this close together were one drop, and are undone together.
const ONE_DROP_MS: u64 = 2_000;

impl Session {
    pub async fn list_files(&self, dir: &str) -> Result<Vec<FileEntry>, Message> {
        let dir = path::from_project(dir);
        let entry = |(name, is_dir): (String, bool)| {
            let file = path::join(&dir, &name);
            FileEntry { is_private: self.workspace.is_private(&file), path: path::display(&file).into(), is_dir }
        };
        let mut entries: Vec<_> =
            self.workspace.names(&dir).await.map_err(unreadable(&dir))?.into_iter().map(entry).collect();
        // A link to a workspace is listed as a file, but here it opens as the directory that it is.
        for entry in entries.iter_mut().filter(|entry| !entry.is_dir && is_in_packages(&dir)) {
            entry.is_dir = self.workspace.stat(&entry.path).await.is_ok_and(|stat| stat.is_dir);
        }
        entries.sort_by_cached_key(|entry| (!entry.is_dir, entry.path.to_lowercase()));
        Ok(entries)
    }

    pub async fn find_files(&self, query: &str) -> Result<Vec<String>, Message> {
        let query = query.to_lowercase();
        let tree = self.workspace.walk(ROOT, &is_searched, MAX_ENTRIES).await.map_err(unreadable(ROOT))?;
        let ranked = |(file, _): &(String, bool)| {
            let lower = path::display(file).to_lowercase();
            let rank = path::name(&lower).find(&query).map_or(2, |at| at.min(1));
            lower.contains(&query).then(|| (rank, lower.matches('/').count(), path::display(file).to_string()))
        };
        let mut found: Vec<_> = tree
            .iter()
            .filter(|(file, is_dir)| !is_dir && !self.workspace.is_private(file))
            .filter_map(ranked)
            .collect();
        found.sort();
        Ok(found.into_iter().take(MENTIONS).map(|(.., file)| file).collect())
    }

    pub async fn preview(&self, file: &str, as_text: bool) -> Result<Reply, Message> {
        let (file, extension) = (path::from_project(file), path::extension(file));
        if let Some(format) = drawn_format(&extension).filter(|_| !as_text)
            && self.workspace.stat(&file).await.map_err(unreadable(&file))?.size <= MAX_DRAWN_BYTES
        {
            return self.drawn(&file, format).await;
        }
        if is_office_file(&file) || ["csv", "tsv"].contains(&extension.as_str()) {
            let output = self.run(&Actor::new(Actor::USER, ""), office_read(&file, Some(PREVIEW_ROWS))).await;
            self.workspace.forget_reads(Actor::USER);
            if output.exit_code == 0 {
                let (text, cut) = start(&String::from_utf8_lossy(&output.stdout));
                return Ok(Reply::of(Preview::Markdown { text, cut }));
            } else if is_office_file(&file) {
                return Err(Message::new("file-no-preview")
                    .with("path", path::display(&file))
                    .detail(String::from_utf8_lossy(&output.stderr)));
            }
        }
        let bytes = self.read_file(&file).await?;
        if let Some(media_type) = image_type(&bytes) {
            return Ok(Reply::of(Preview::Image { media_type: media_type.into() }).with_bytes(&bytes));
        }
        Ok(Reply::of(match Text::decode(&bytes).map(|text| start(&text.content)) {
            Some((text, cut)) if ["md", "markdown"].contains(&extension.as_str()) => Preview::Markdown { text, cut },
            Some((text, cut)) => Preview::Text { text, cut },
            None => Preview::Binary { size: bytes.len() as u64 },
        }))
    }

    async fn drawn(&self, file: &str, format: &str) -> Result<Reply, Message> {
        let (mut bytes, mut hasher) = (self.read_file(file).await?, DefaultHasher::new());
        hasher.write(&bytes);
        let mut cut = false;
        if format == "xlsx" && bytes.len() > LARGE_WORKBOOK_BYTES {
            let job = Job { program: "office".into(), args: vec!["abridge".into(), file.into()], ..Job::default() };
            let copy = self.run(&Actor::new(Actor::USER, ""), job).await.stdout;
            self.workspace.forget_reads(Actor::USER);
            if !copy.is_empty() {
                (bytes, cut) = (copy, true);
            }
        }
        let preview = Preview::Drawn { format: format.into(), version: hasher.finish().to_string(), cut };
        Ok(Reply::of(preview).with_bytes(&bytes))
    }

    pub async fn read_file(&self, file: &str) -> Result<Vec<u8>, Message> {
        self.workspace.peek(file).await.map_err(unreadable(file))
    }

    pub async fn zip(&self, paths: &[String]) -> Result<Vec<u8>, Message> {
        let failed = |error: &dyn std::fmt::Display| Message::new("file-zip-failed").detail(error);
        let (mut zip, mut size) = (zip::ZipWriter::new(Cursor::new(Vec::new())), 0);
        // Installed packages are no part of a project.
        for top in paths.iter().filter(|top| !is_in_packages(&path::from_project(top))) {
            let is_dir = self.workspace.stat(top).await.map_err(unreadable(top))?.is_dir;
            let tree = if is_dir {
                self.workspace.walk(top, &|dir| !is_in_packages(dir), usize::MAX).await.map_err(unreadable(top))?
            } else {
                vec![(path::from_project(top), false)]
            };
            for (file, _) in tree.iter().filter(|(_, is_dir)| !is_dir) {
                let bytes = self.read_file(file).await?;
                size += bytes.len();
                if size > MAX_ZIP_BYTES {
                    return Err(Message::new("file-zip-too-large"));
                }
                zip.start_file(path::display(file).trim_start_matches('/'), SimpleFileOptions::DEFAULT)
                    .map_err(|error| failed(&error))?;
                zip.write_all(&bytes).map_err(|error| failed(&error))?;
            }
        }
        zip.finish().map(Cursor::into_inner).map_err(|error| failed(&error))
    }

    pub async fn upload(&self, file: &str, bytes: Vec<u8>) -> Result<(), Message> {
        if self.project().settings.access == Access::ReadOnly {
            return Err(Message::new("project-read-only"));
        }
        self.workspace.refresh();
        let file = self.workspace.resolve(file).await.map_err(unreadable(file))?;
        // Writing over it would lose the draft's version, which is in no journal yet.
        if self.workspace.is_drafted(&file) {
            return Err(Message::new("file-upload-drafted").with("path", path::display(&file)));
        }
        self.put(&file, bytes).await?;
        if is_in_packages(&file) {
            // It is in the packages layer, from which nothing is applied.
            self.workspace.save().await;
            self.send_changes();
            return Ok(());
        }
        let (last, at) = self.last_upload.take();
        let entry = if now_ms() < at + ONE_DROP_MS { last } else { new_id() };
        let result = self.workspace.apply(&entry, Some(&[file]), Conflicts::Refuse).await;
        self.last_upload.replace((entry, now_ms()));
        self.report(result).await
    }

    pub async fn attach(&self, name: &str, bytes: Vec<u8>) -> Result<String, Message> {
        let name = path::name(&path::from_project(name)).to_string();
        let mut file = format!("{TMP}/attachments/{name}");
        for copy in 2.. {
            if self.workspace.stat(&file).await.is_err() {
                break;
            }
            file = format!("{TMP}/attachments/{copy}/{name}");
        }
        self.put(&file, bytes).await?;
        self.workspace.save().await;
        Ok(file)
    }

    async fn put(&self, file: &str, bytes: Vec<u8>) -> Result<(), Message> {
        let user = Actor::new(Actor::USER, &new_id());
        self.workspace.forget_reads(Actor::USER);
        for op in
            [FileOp::MakeDir { path: path::parent(file).into(), parents: true }, FileOp::Write(file.into(), bytes)]
        {
            self.workspace.file(&user, op).await.map_err(|error| match error.kind {
                FileErrorKind::Full => storage_problem(error),
                _ => Message::new("file-not-added").with("path", path::name(file)).detail(error),
            })?;
        }
        Ok(())
    }
}

/// As much of `text` as is shown, and whether there is more.
pub fn start(text: &str) -> (String, bool) {
    (text[..text.floor_char_boundary(PREVIEW_BYTES)].to_string(), text.len() > PREVIEW_BYTES)
}

pub fn unreadable(file: &str) -> impl Fn(FileError) -> Message {
    move |error| {
        let message = match error.kind {
            FileErrorKind::NotFound => Message::new("file-missing"),
            FileErrorKind::Denied => Message::new("folder-denied").remedy(deskhand_protocol::Remedy::GrantAccess),
            _ => Message::new("file-unreadable"),
        };
        message.with("path", path::display(file)).detail(error)
    }
}
