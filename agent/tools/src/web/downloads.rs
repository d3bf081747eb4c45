//! Saving a site's files, under names that are safe and that replace nothing.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use deskhand_bridge::{Download, File};
use deskhand_process::FileOp;
use deskhand_workspace::{name_refusal, path};

use super::report::Report;
use super::uploads::MEDIA_TYPES;
use super::{counted, destination, make_dir};
use crate::{Context, Outcome, file_error, read};

pub const USUAL_DIR: &str = "downloads/";
const SCRATCH_DIR: &str = "/tmp/downloads";
const MAX_STEM_BYTES: usize = 120;
const MAX_EXTENSION_BYTES: usize = 12;
/// Agents take these for instructions, and Node for packages.
const SPECIAL_NAMES: [&str; 5] = ["agents.md", "claude.md", "gemini.md", "skill.md", "node_modules"];

#[derive(Clone)]
pub struct Place {
    dir: String,
    /// Otherwise the site names the file.
    name: Option<String>,
}

impl Place {
    /// `given` is a directory, unless it has an extension and no directory has that name.
    pub async fn at(context: Context<'_>, given: &str) -> Result<Self, Outcome> {
        let place = destination(context, given)?;
        let is_dir = match context.host.workspace().stat(&place).await {
            Ok(stat) => stat.is_dir,
            Err(_) => given.ends_with(['/', '\\']) || !path::extension(&place).contains(char::is_alphabetic),
        };
        Ok(match is_dir {
            true => Self { dir: place, name: None },
            false => Self { dir: path::parent(&place).into(), name: Some(path::name(&place).into()) },
        })
    }

    fn scratch() -> Self {
        Self { dir: SCRATCH_DIR.into(), name: None }
    }
}

/// `places` has where each action's files go. `query` searches a document that came to be read.
pub async fn receive(context: Context<'_>, report: &mut Report, places: &[Option<Place>], query: Option<&str>) {
    let mut saved = 0;
    for Download { file, action, is_for_reading } in std::mem::take(&mut report.result.downloads) {
        let Ok(bytes) = BASE64_STANDARD.decode(&file.base64) else {
            report.fail("A file arrived damaged and was not saved. Download it again.".into());
            continue;
        };
        let chosen = action.and_then(|action| places.get(action)?.clone());
        let is_for_reading = is_for_reading && chosen.is_none();
        let place = match chosen {
            Some(place) => Ok(place),
            None if is_for_reading => Ok(Place::scratch()),
            None => Place::at(context, USUAL_DIR).await,
        };
        let mut kept = async { save(context, &place?, &file, &bytes, is_for_reading).await }.await;
        // A site may give a file only once, so it is kept somewhere.
        if let Err(cause) = &kept {
            report
                .data
                .push(format!("Not saved where it should go: {}", cause.text.trim_start_matches("Nothing was done. ")));
            kept = save(context, &Place::scratch(), &file, &bytes, false).await;
        }
        match kept {
            Ok(kept) if is_for_reading => show(context, report, &kept, query).await,
            Ok(kept) => {
                saved += 1;
                report.data.push(format!("Saved {} ({})", path::display(&kept), counted(bytes.len(), "byte")));
            }
            Err(_) => report.fail("A file could not be saved. Tell the user.".into()),
        }
    }
    if saved > 0 {
        report.notes.push(format!("Saved {}, as named above.", counted(saved, "file")));
    }
}

async fn show(context: Context<'_>, report: &mut Report, file: &str, query: Option<&str>) {
    report.data.push(format!("The document is at {file}"));
    match read::first_page(context, file, query).await {
        Ok(page) => {
            report.data.push(page.text);
            report.notes.extend(page.note.map(|note| format!("{note} Use `read` on the document's path for that.")));
        }
        Err(cause) => {
            report.data.push(cause.text);
            report.fail("The document's text could not be read.".into());
        }
    }
}

/// Gives the file's path. With `may_reuse`, that can be a file that has these very bytes.
async fn save(
    context: Context<'_>,
    place: &Place,
    file: &File,
    bytes: &[u8],
    may_reuse: bool,
) -> Result<String, Outcome> {
    let workspace = context.host.workspace();
    make_dir(context, &place.dir).await?;
    let names = workspace.names(&place.dir).await.map_err(file_error(&place.dir))?;
    let taken: HashSet<_> = names.keys().map(|name| name.to_lowercase()).collect();
    let (stem, ending) = safe_name(place.name.as_ref().unwrap_or(&file.name), &file.media_type);
    let mut name = format!("{stem}{ending}");
    for number in 2.. {
        let kept = path::join(&place.dir, &name);
        // A disk may take two spellings of an accent for one name, which only it can tell.
        if !taken.contains(&name.to_lowercase()) && workspace.stat(&kept).await.is_err() {
            break;
        }
        if may_reuse && workspace.peek(&kept).await.is_ok_and(|old| old == bytes) {
            return Ok(kept);
        }
        name = format!("{stem}-{number}{ending}");
    }
    let kept = path::join(&place.dir, &name);
    workspace.file(context.actor, FileOp::Write(kept.clone(), bytes.into())).await.map_err(file_error(&kept))?;
    Ok(kept)
}

/// A stem, and an extension with its dot, for an ordinary file in one directory.
fn safe_name(given: &str, media_type: &str) -> (String, String) {
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_safe = |letter: char| !"$`".contains(letter) && name_refusal(&format!("a{letter}a")).is_none();
    let clean: String = last.chars().map(|letter| if is_safe(letter) { letter } else { '_' }).collect();
    let trim =
        |text: &str| text.trim_matches(|letter: char| letter.is_whitespace() || ".~-".contains(letter)).to_string();
    let clean = trim(&clean);
    let is_extension =
        |text: &str| text.len() <= MAX_EXTENSION_BYTES && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let (stem, mut ending) = match clean.rsplit_once('.') {
        Some((stem, extension)) if is_extension(extension) && extension.contains(char::is_alphabetic) => {
            (stem, format!(".{extension}"))
        }
        _ => {
            let known = MEDIA_TYPES.iter().find(|(_, known)| media_type.split(';').next() == Some(known));
            (clean.as_str(), known.map(|(extension, _)| format!(".{extension}")).unwrap_or_default())
        }
    };
    let mut stem = Some(trim(&stem[..stem.floor_char_boundary(MAX_STEM_BYTES)]))
        .filter(|stem| !stem.is_empty())
        .unwrap_or_else(|| "download".into());
    if name_refusal(&format!("a{stem}{ending}")).is_some() {
        ending += ".download";
    }
    let name = format!("{stem}{ending}");
    if name_refusal(&name).is_some() || SPECIAL_NAMES.contains(&name.to_lowercase().as_str()) {
        stem.insert_str(0, "download-");
    }
    (stem, ending)
}

#[cfg(test)]
mod tests {
    use super::safe_name;

    #[test]
    fn a_name_from_a_site_becomes_that_of_an_ordinary_file() {
        let long = format!("{}.pdf", "长".repeat(200));
        for (given, media_type, expected) in [
            ("Invoice 7 (März).pdf", "", "Invoice 7 (März).pdf"),
            ("../../a.txt", "", "a.txt"),
            ("..\\b\\a.txt", "", "a.txt"),
            ("..", "", "download"),
            ("", "application/pdf", "download.pdf"),
            ("2401.12345", "application/pdf; q=1", "2401.12345.pdf"),
            (".npmrc", "", "npmrc"),
            ("-rf", "", "rf"),
            ("agents.MD ", "", "download-agents.MD"),
            ("AGENTS", "text/markdown", "download-AGENTS.md"),
            ("con.txt", "", "download-con.txt"),
            ("a.lnk", "", "a.lnk.download"),
            ("a.{1}", "", "a.{1}.download"),
            ("10:30\n$(a)\u{202E}.csv", "", "10_30__(a)_.csv"),
            (&long, "", &format!("{}.pdf", "长".repeat(40))),
        ] {
            let (stem, ending) = safe_name(given, media_type);
            assert_eq!(stem + &ending, expected);
        }
    }
}
