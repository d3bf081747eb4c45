//! Cuts Markdown into slides at its headings.

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::markdown::{self, Block, Content, Document, Span, Style};

use super::directives::{Directive, Marked};
use super::{Draft, Figure, Item, Kind, Outline, Table};
use crate::text::{Marker, Paragraph, Role, Run, plain};

/// Text under a title that is longer than this is content, and not a subtitle.
const LONGEST_SUBTITLE: usize = 160;
const MOST_SUBTITLE_LINES: usize = 3;
const DEEPEST: usize = 8;
const CREDIT_WORDS: [&str; 11] =
    ["source", "sources", "quelle", "fuente", "fonte", "来源", "资料来源", "数据来源", "資料來源", "出典", "出所"];

/// The runs of one line of Markdown.
pub fn inline(line: &str) -> Vec<Run> {
    // The full stops keep the line's ends from being read as the marks of a block.
    let document = markdown::parse(&format!(". {line} ."), &mut Vec::new()).unwrap_or_default();
    let [Block::Paragraph(spans)] = &document.blocks[..] else { return vec![Run::plain(line)] };
    let mut runs: Vec<Run> = spans.iter().filter_map(text_run).collect();
    if let Some(first) = runs.first_mut() {
        first.text = first.text.strip_prefix('.').unwrap_or(&first.text).trim_start().into();
    }
    if let Some(last) = runs.last_mut() {
        last.text = last.text.strip_suffix('.').unwrap_or(&last.text).trim_end().into();
    }
    runs
}

fn text_run(span: &Span) -> Option<Run> {
    let text = markdown::plain_text(std::slice::from_ref(span));
    (!text.is_empty()).then(|| Run { text, style: span.style, link: span.link.clone(), source: None })
}

/// Slides that join a deck have no cover, so there a first `#` heading is like any other.
pub fn parse(source: &str, has_cover: bool, notes: &mut Vec<String>) -> Result<Outline> {
    let marked = Marked::new(source);
    let document = markdown::parse(&marked.markdown, notes)?;
    let levels: Vec<usize> = (document.blocks.iter())
        .filter_map(|block| if let Block::Heading(level, _) = block { Some(*level) } else { None })
        .collect();
    let shift = marked.last_heading_level().zip(levels.last()).map_or(0, |(written, now)| written.saturating_sub(*now));
    let slide_level = levels.iter().min().map_or(2, |highest| (highest + shift).max(2));
    let mut cutter =
        Cutter { document: &document, marked: &marked, drafts: Vec::new(), labels: Vec::new(), is_cut: false };
    if !document.title.is_empty() {
        cutter.start(if has_cover { Kind::Cover } else { Kind::Section }, &document.title);
    }
    for block in &document.blocks {
        match block {
            Block::Heading(level, spans) if level + shift == 1 => {
                cutter.start(if has_cover && cutter.drafts.is_empty() { Kind::Cover } else { Kind::Section }, spans);
            }
            Block::Heading(level, spans) if level + shift <= slide_level || cutter.is_cut => {
                cutter.start(Kind::Content, spans);
            }
            Block::Rule | Block::PageBreak => cutter.is_cut = true,
            _ => cutter.block(block, &Paragraph::default()),
        }
    }
    if cutter.drafts.is_empty() {
        return Err(Error::new("it has nothing to put on a slide", "Start each slide with a ## heading"));
    }
    let sources = cutter.sources();
    let byline: Vec<&str> = [&document.author, &document.date].into_iter().flatten().map(String::as_str).collect();
    let cover_lines = [document.subtitle.clone().unwrap_or_default(), byline.join("  ·  ")];
    let has_more = cutter.drafts.len() > 1;
    let drafts = cutter.drafts.into_iter().flat_map(|draft| settle(draft, &cover_lines, has_more)).collect();
    let text = document.text();
    Ok(Outline { drafts, sources, text, author: document.author })
}

/// Decides whether what stands under a `#` heading is its subtitle, or content.
fn settle(mut draft: Draft, cover_lines: &[String], has_more: bool) -> Vec<Draft> {
    let items: Vec<&Item> = draft.columns.iter().flatten().collect();
    let length = |item: &&Item| match item {
        Item::Text(text) if text.marker == Marker::None && text.role != Role::Code => {
            text.runs.iter().map(|run| run.source.is_none().then(|| run.text.chars().count())).sum::<Option<usize>>()
        }
        _ => None,
    };
    let is_brief = items.len() <= MOST_SUBTITLE_LINES
        && items.iter().map(length).sum::<Option<usize>>().is_some_and(|length| length <= LONGEST_SUBTITLE);
    let lines = cover_lines.iter().filter(|line| !line.is_empty());
    let lines: Vec<Item> = lines.map(|line| Item::Text(Paragraph::of(vec![Run::plain(line)]))).collect();
    match draft.kind {
        Kind::Cover if is_brief => {
            draft.columns = vec![draft.columns.into_iter().flatten().chain(lines).collect()];
            vec![draft]
        }
        Kind::Cover if has_more || !lines.is_empty() => {
            let cover =
                Draft { kind: Kind::Cover, title: draft.title.clone(), columns: vec![lines], ..Draft::default() };
            vec![cover, Draft { kind: Kind::Content, ..draft }]
        }
        Kind::Section if is_brief => vec![draft],
        _ => vec![Draft { kind: Kind::Content, ..draft }],
    }
}

struct Cutter<'a> {
    document: &'a Document,
    marked: &'a Marked,
    drafts: Vec<Draft>,
    /// Of the footnotes that were referred to, in order.
    labels: Vec<String>,
    /// Whether a rule has ended the slide.
    is_cut: bool,
}

impl Cutter<'_> {
    fn start(&mut self, kind: Kind, title: &[Span]) {
        let (title, pictures) = self.runs(title);
        self.drafts.push(Draft { kind, title, columns: vec![pictures], ..Draft::default() });
        self.is_cut = false;
    }

    /// The slide that content now goes to. After a rule that is a new one with the same title.
    fn draft(&mut self) -> &mut Draft {
        if std::mem::take(&mut self.is_cut) || self.drafts.is_empty() {
            let title = self.drafts.last().map(|last| last.title.clone()).unwrap_or_default();
            self.drafts.push(Draft { title, columns: vec![Vec::new()], ..Draft::default() });
        }
        let last = self.drafts.len() - 1;
        &mut self.drafts[last]
    }

    fn add(&mut self, item: Item) {
        self.draft().columns.last_mut().into_iter().for_each(|column| column.push(item.clone()));
    }

    /// `like` has the format that paragraphs take here.
    fn block(&mut self, block: &Block, like: &Paragraph) {
        match block {
            Block::Heading(_, spans) => self.paragraph(spans, Paragraph { role: Role::Subheading, ..like.clone() }),
            Block::Paragraph(spans) => self.paragraph(spans, like.clone()),
            Block::Quote(blocks) => {
                blocks.iter().for_each(|block| self.block(block, &Paragraph { role: Role::Quote, ..like.clone() }));
            }
            Block::List(first, items) => self.list(*first, items, like),
            Block::Code(code) => match self.marked.directive(code) {
                Some(Directive::Notes(text)) => self.draft().notes.push(text.clone()),
                Some(Directive::Layout(name)) => self.draft().layout = Some(name.clone()),
                Some(Directive::Source(text)) => self.draft().credits.push(inline(text)),
                Some(Directive::Column) => self.draft().columns.push(Vec::new()),
                None => code.lines().for_each(|line| {
                    let text = if line.is_empty() { " ".into() } else { line.replace('\t', "    ") };
                    let runs = vec![Run { style: Style { code: true, ..Style::default() }, ..Run::plain(text) }];
                    self.add(Item::Text(Paragraph { runs, role: Role::Code, marker: Marker::None, ..like.clone() }));
                }),
            },
            Block::Chart(chart) => self.add(Item::Figure(Figure::Chart(chart.clone()))),
            Block::Table(table) => {
                let mut pictures = Vec::new();
                let mut cell = |spans: &Vec<Span>| {
                    let (runs, found) = self.runs(spans);
                    pictures.extend(found);
                    runs
                };
                let rows = table.rows.iter().map(|row| row.iter().map(&mut cell).collect()).collect();
                self.add(Item::Table(Table { alignments: table.alignments.clone(), rows }));
                pictures.into_iter().for_each(|picture| self.add(picture));
            }
            _ => {}
        }
    }

    fn list(&mut self, first: Option<u64>, items: &[Vec<Block>], like: &Paragraph) {
        let depth = (like.depth + usize::from(like.is_in_item)).min(DEEPEST);
        for (blocks, index) in items.iter().zip(0..) {
            let mut marker = first.map_or(Marker::Bullet, |first| Marker::Number(first + index));
            for block in blocks {
                self.block(block, &Paragraph { depth, marker, is_in_item: true, ..like.clone() });
                marker = Marker::None;
            }
        }
    }

    fn paragraph(&mut self, spans: &[Span], like: Paragraph) {
        let (runs, pictures) = self.runs(spans);
        let text = plain(&runs);
        let word = text.split_once([':', '：']).map(|(word, _)| word.trim().to_lowercase());
        if !like.is_in_item
            && word.is_some_and(|word| CREDIT_WORDS.contains(&word.as_str()))
            && !text.ends_with([':', '：'])
        {
            self.draft().credits.push(runs);
        } else if runs.iter().any(|run| !run.text.trim().is_empty()) {
            self.add(Item::Text(Paragraph { runs, ..like }));
        }
        pictures.into_iter().for_each(|picture| self.add(picture));
    }

    /// A slide cannot hold a picture inside its text, so those are returned apart.
    fn runs(&mut self, spans: &[Span]) -> (Vec<Run>, Vec<Item>) {
        let (mut runs, mut pictures) = (Vec::<Run>::new(), Vec::new());
        for span in spans {
            match &span.content {
                Content::Image { path, description } => {
                    pictures
                        .push(Item::Figure(Figure::Picture { path: path.clone(), description: description.clone() }));
                }
                Content::Footnote(label) => {
                    let number = 1 + self.labels.iter().position(|known| known == label).unwrap_or_else(|| {
                        self.labels.push(label.clone());
                        self.labels.len() - 1
                    });
                    let comma = if runs.last().is_some_and(|last| last.source.is_some()) { "," } else { "" };
                    let style = Style { superscript: true, ..Style::default() };
                    runs.push(Run { text: format!("{comma}{number}"), style, link: None, source: Some(number) });
                }
                _ => runs.extend(text_run(span)),
            }
        }
        (runs, pictures)
    }

    fn sources(&self) -> Vec<Vec<Run>> {
        let source = |(label, number): (&String, usize)| {
            let mut runs = vec![Run::plain(format!("{number}."))];
            self.document.footnotes.get(label).into_iter().flatten().for_each(|block| run_on(block, &mut runs));
            runs
        };
        self.labels.iter().zip(1..).map(source).collect()
    }
}

/// Adds all the text of a block to one paragraph.
fn run_on(block: &Block, runs: &mut Vec<Run>) {
    let mut add = |spans: &[Span]| runs.extend([Run::plain(" ")].into_iter().chain(spans.iter().filter_map(text_run)));
    match block {
        Block::Heading(_, spans) | Block::Paragraph(spans) => add(spans),
        Block::Code(code) => add(&[Span::plain(code)]),
        Block::Table(table) => table.rows.iter().flatten().for_each(|cell| add(cell)),
        Block::List(_, items) => items.iter().flatten().for_each(|block| run_on(block, runs)),
        Block::Quote(blocks) => blocks.iter().for_each(|block| run_on(block, runs)),
        _ => {}
    }
}
