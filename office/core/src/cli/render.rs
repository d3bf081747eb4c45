//! The words of `office render`, which are the same for every format.

use deskhand_process::Action;

use super::{Context, Flags};
use crate::error::{Error, Result};
use crate::format::extension;
use crate::page_range;

/// In pixels: enough to read a footnote, and no more than models take without shrinking it.
pub const LONGER_SIDE: f32 = 1500.0;
const MOST_PICTURES: usize = 100;

#[derive(Default)]
pub struct Request {
    pub path: String,
    output: String,
    pages: Option<String>,
    pub all: bool,
    /// Whether the pictures get their page's number in their name.
    numbered: bool,
    pub sheet: Option<String>,
    pub range: Option<String>,
}

impl Request {
    pub fn parse(words: &[String]) -> Result<Self> {
        let (mut flags, mut request, mut choices) = (Flags::new("render", words), Self::default(), 0);
        while let Some(option) = flags.next_option()? {
            choices += usize::from(option != "--range");
            match option.as_str() {
                "--page" | "--slide" => {
                    let number: usize = flags.parsed("one number, or use --pages", |number| number.parse().ok())?;
                    request.pages = Some(number.to_string());
                }
                "--pages" | "--slides" => (request.pages, request.numbered) = (Some(flags.value()?), true),
                "--all" => (request.all, request.numbered) = (true, true),
                "--sheet" => request.sheet = Some(flags.value()?),
                "--range" => request.range = Some(flags.value()?),
                _ => return Err(flags.unknown()),
            }
        }
        match &flags.paths[..] {
            _ if choices > 1 => Err(flags.misuse("give only one of --page, --pages, --all and --sheet")),
            [path, output] if extension(output) == "png" => {
                Ok(Self { path: path.clone(), output: output.clone(), ..request })
            }
            _ => Err(flags.misuse("render takes one file and a name that ends in .png")),
        }
    }

    pub fn names_pages(&self) -> bool {
        self.pages.is_some()
    }

    pub fn refuse_sheets(&self) -> Result<()> {
        if self.sheet.is_some() || self.range.is_some() {
            let next_step = "Choose with --page, --pages or --all";
            return Err(Error::new("it has no sheets or ranges", next_step).about(&self.path));
        }
        Ok(())
    }

    /// The indices of the pages to draw, out of `total`.
    pub fn chosen(&self, total: usize) -> Result<Vec<usize>> {
        let ranges = (!self.all).then(|| self.pages.as_deref().unwrap_or("1"));
        let chosen = match page_range::select(ranges, total) {
            _ if total == 0 => Err(Error::new("it has nothing to draw", "Add a page, slide or sheet to it first")),
            Ok(chosen) if chosen.len() > MOST_PICTURES => Err(Error::new(
                format!("that makes {} pictures, and one command draws at most {MOST_PICTURES}", chosen.len()),
                format!("Choose some, as with --pages 1-{MOST_PICTURES}"),
            )),
            chosen => chosen,
        };
        chosen.map_err(|error| error.about(&self.path))
    }

    pub fn report_progress(&self, context: &Context, done: usize, total: usize) {
        context.progress(Action::Drawing, &self.path, Some((done as u32, total as u32)));
    }

    /// Where the picture of the page at `index` goes.
    pub fn output(&self, index: usize) -> String {
        match self.output.rsplit_once('.') {
            Some((stem, ending)) if self.numbered => format!("{stem}-{}.{ending}", index + 1),
            _ => self.output.clone(),
        }
    }
}
