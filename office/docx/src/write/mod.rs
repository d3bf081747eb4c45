//! Turns Markdown into a new document, or into a passage for an existing one. Our own look is in `styles.xml`.

mod blocks;
mod contents;
mod drawing;
mod footnotes;
pub mod language;
mod look;
mod margins;
mod numbering;
mod runs;
mod stationery;
mod table;

use std::collections::HashMap;

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::Document;

use crate::markup::{fragment, free_id};
use crate::page::Page;
use crate::word::Word;
use crate::{estimate, placeholders};
use drawing::Image;
use language::Languages;
use look::Look;
use numbering::Numbering;
pub use stationery::Paper;

/// The bytes of each image, by the path that the Markdown gives.
pub type Images = HashMap<String, Vec<u8>>;

#[derive(Default)]
pub struct Options {
    pub paper: Option<Paper>,
    pub language: Option<String>,
    pub contents: bool,
    pub header: Option<String>,
    pub footer: Option<String>,
    /// The extension of the file to make.
    pub extension: String,
}

/// Where a passage will stand.
pub struct Surroundings<'a> {
    pub part: &'a str,
    pub width: f64,
    /// The id of the style for its ordinary paragraphs.
    pub body_style: &'a str,
}

/// What the parts of one file share while they are written. Lengths are in twips.
struct Writer<'a, 'file> {
    word: &'a mut Word<'file>,
    document: &'a Document,
    look: Look,
    languages: Languages,
    text_width: usize,
    text_height: usize,
    images: HashMap<&'a str, Image>,
    numbering: Numbering,
    /// The number of the heading behind each Markdown anchor.
    anchors: HashMap<String, usize>,
    /// The labels of the footnotes, in the order that they were first used.
    footnotes: Vec<&'a str>,
    first_footnote: u64,
    in_footnote: bool,
    after_table: bool,
    /// Whether the paragraph being written runs from right to left.
    is_reversed: bool,
    /// How many have been written. `None` in a passage, whose headings get no bookmarks.
    headings: Option<usize>,
    /// For bookmarks and drawings.
    next_id: u64,
    /// The part being written, its new XML, and the id of each relationship by its part and target.
    part: String,
    xml: String,
    links: HashMap<(String, String), String>,
}

/// Returns the file, and a report on its length and on the placeholders that are left in it.
pub fn write(
    document: &Document,
    images: Images,
    template: Option<&[u8]>,
    options: &Options,
) -> Result<(Vec<u8>, String)> {
    let languages = Languages::of(&document.text(), options.language.as_deref());
    let blank = stationery::blank(&languages)?;
    let mut word = Word::open_to_change(template.unwrap_or(&blank))?;
    // The template's text shows which styles its author uses, so it is looked at before it is taken out.
    let look = Look::of(&mut word, &languages)?;
    stationery::prepare(&mut word, document, options)?;
    if options.language.as_ref() == Some(&languages.western) {
        stationery::set_language(&mut word, &languages.western)?;
    }
    let (main, page) = (word.main.clone(), Page::of(word.body()?.child("sectPr")));

    let mut writer = Writer::new(&mut word, document, images, &main, page.text_width, look, languages)?;
    (writer.anchors, writer.headings) = (blocks::anchors(document), Some(0));
    writer.body(options.contents)?;
    let blocks = writer.take()?;
    writer.margins(options, template.is_none())?;
    writer.finish()?;
    word.body()?.children.splice(0..0, blocks.into_iter().map(Node::Element));

    let pages = estimate::pages(&mut word)?;
    let has_contents = contents::number_entries(word.body()?, &pages);
    let caveat = if has_contents { " The page numbers in the contents are estimates too." } else { "" };
    let report = format!("{pages}{caveat}\n{}", placeholders::left_over(&mut word)?);
    Ok((word.finish()?, report))
}

/// The paragraphs and tables of `document`. The styles, lists, notes and pictures that they need are added to `word`.
pub fn passage(word: &mut Word, document: &Document, images: Images, place: &Surroundings) -> Result<Vec<Element>> {
    let languages = Languages::of(&document.text(), None);
    let mut look = Look::of(word, &languages)?;
    look.use_for_body(place.body_style);
    let mut writer = Writer::new(word, document, images, place.part, place.width, look, languages)?;
    writer.body(false)?;
    let blocks = writer.take()?;
    writer.finish().map(|()| blocks)
}

impl<'a, 'file> Writer<'a, 'file> {
    fn new(
        word: &'a mut Word<'file>,
        document: &'a Document,
        mut files: Images,
        part: &str,
        width: f64,
        look: Look,
        languages: Languages,
    ) -> Result<Self> {
        let mut images = HashMap::new();
        for path in &document.images {
            let image = Image::add(word, files.remove(path).unwrap_or_default());
            images.insert(path.as_str(), image.map_err(|error| error.about(path))?);
        }
        let mut next_id = 1;
        for story in word.stories()? {
            next_id = next_id.max(free_id(word.part(&story.part)?));
        }
        Ok(Self {
            languages: languages.within(&look.styles),
            look,
            text_width: width as usize,
            text_height: Page::of(word.body()?.child("sectPr")).text_height as usize,
            numbering: Numbering::after(&word.copy_of("numbering")?),
            first_footnote: free_id(&word.copy_of("footnotes")?),
            word,
            document,
            images,
            anchors: HashMap::new(),
            footnotes: Vec::new(),
            in_footnote: false,
            after_table: false,
            is_reversed: false,
            headings: None,
            next_id,
            part: part.into(),
            xml: String::new(),
            links: HashMap::new(),
        })
    }

    /// What has been written since the last call.
    fn take(&mut self) -> Result<Vec<Element>> {
        fragment(&std::mem::take(&mut self.xml))
    }

    fn finish(mut self) -> Result<()> {
        self.footnote_texts()?;
        self.numbering.save(self.word)?;
        self.look.save(self.word)
    }

    fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// The id of a relationship from the part being written.
    fn relate(&mut self, kind: &str, target: &str) -> Result<String> {
        let key = (self.part.clone(), target.to_owned());
        if let Some(id) = self.links.get(&key) {
            return Ok(id.clone());
        }
        let id = self.word.editor.relate(&self.part, kind, target)?;
        self.links.insert(key, id.clone());
        Ok(id)
    }
}
