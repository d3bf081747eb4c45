//! Files of the workspace, made ready for a page.

use base64::prelude::{BASE64_STANDARD, Engine};
use deskhand_bridge::{File, MAX_FILE_BYTES};
use deskhand_workspace::path;

use crate::{Context, Outcome, file_error, locate};

/// A page's `accept` list and its server both go by these. A type's usual extension comes first.
pub const MEDIA_TYPES: [(&str, &str); 30] = [
    ("csv", "text/csv"),
    ("doc", "application/msword"),
    ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    ("eml", "message/rfc822"),
    ("gif", "image/gif"),
    ("gz", "application/gzip"),
    ("heic", "image/heic"),
    ("html", "text/html"),
    ("ics", "text/calendar"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("json", "application/json"),
    ("md", "text/markdown"),
    ("mp3", "audio/mpeg"),
    ("mp4", "video/mp4"),
    ("ods", "application/vnd.oasis.opendocument.spreadsheet"),
    ("odt", "application/vnd.oasis.opendocument.text"),
    ("pdf", "application/pdf"),
    ("png", "image/png"),
    ("ppt", "application/vnd.ms-powerpoint"),
    ("pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"),
    ("rtf", "application/rtf"),
    ("svg", "image/svg+xml"),
    ("tsv", "text/tab-separated-values"),
    ("txt", "text/plain"),
    ("webp", "image/webp"),
    ("xls", "application/vnd.ms-excel"),
    ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    ("xml", "text/xml"),
    ("zip", "application/zip"),
];

/// `room` is how many more bytes the call may carry.
pub async fn load(context: Context<'_>, paths: &[String], room: &mut usize) -> Result<Vec<File>, Outcome> {
    let mut files = Vec::new();
    for given in paths {
        // A name may hold a comma, so a list in one string is taken for one only if no file has that name.
        let is_one = context.host.workspace().stat(&locate(given)?).await.is_ok();
        for name in given.split(|letter| !is_one && [',', '\n'].contains(&letter)) {
            files.push(load_one(context, &locate(if is_one { name } else { name.trim() })?, room).await?);
        }
    }
    Ok(files)
}

async fn load_one(Context { host, actor, .. }: Context<'_>, file: &str, room: &mut usize) -> Result<File, Outcome> {
    let (workspace, shown) = (host.workspace(), path::display(file));
    if workspace.is_private(file) {
        return Err(Outcome::denied(format!(
            "Nothing was done: {shown} is private, so you cannot upload it. The user can attach it after hand_over."
        )));
    }
    let size = workspace.stat(file).await.map_err(file_error(file))?.size;
    *room = usize::try_from(size).ok().and_then(|size| room.checked_sub(size)).ok_or_else(|| {
        Outcome::error(format!(
            "Nothing was done: {shown} takes this call over the {} MB that it can upload. Send fewer files at once, or hand_over.",
            MAX_FILE_BYTES >> 20
        ))
    })?;
    let bytes = workspace.read(actor, file).await.map_err(file_error(file))?;
    let extension = path::extension(file);
    let known = MEDIA_TYPES.iter().find(|(known, _)| *known == extension);
    let media_type = known.map_or("application/octet-stream", |(_, media_type)| media_type).into();
    Ok(File { name: path::name(file).into(), media_type, base64: BASE64_STANDARD.encode(bytes) })
}
