//! Reads the text of a PPTX file as Markdown, slide by slide.

use std::collections::HashMap;

use roxmltree::Node;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::markdown::print::{self, escape};
use deskhand_office_core::package::{Package, Relationship};
use deskhand_office_core::xml::{self, Element};
use deskhand_office_core::{drawing, table};

pub fn read(bytes: &[u8]) -> Result<String> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?.ok_or_else(|| Error::damaged("its main part is missing"))?;
    let parts: HashMap<_, _> = package.relationships(&main)?.into_iter().map(|part| (part.id, part.target)).collect();
    let presentation = package.text(&main)?;
    let presentation = xml::parse(&presentation)?;
    let slides = presentation.root_element().all("sldIdLst").flat_map(|list| list.all("sldId"));
    let mut markdown = String::new();
    for (number, entry) in (1..).zip(slides) {
        let part = entry.relationship().and_then(|id| parts.get(id));
        let part = part.ok_or_else(|| Error::damaged(format!("slide {number} is missing")))?;
        markdown += &slide(&mut package, part, number)?;
        table::check_size(0, markdown.len())?;
    }
    Ok(if markdown.is_empty() { "*Empty.*".into() } else { markdown })
}

#[derive(Default)]
struct Slide {
    graphics: HashMap<String, String>,
    links: HashMap<String, String>,
    title: Option<String>,
    blocks: Vec<String>,
}

fn slide(package: &mut Package, part: &str, number: usize) -> Result<String> {
    let related = package.relationships(part)?;
    let notes = related.iter().find(|part| part.kind == "notesSlide").map(|part| part.target.clone());
    let graphics = drawing::graphics(package, &related)?;
    let mut slide = Slide { graphics, links: Relationship::links(related), ..Slide::default() };
    let text = package.text(part)?;
    let document = xml::parse(&text)?;
    slide.shapes(document.root_element());
    if let Some(notes) = notes {
        let text = package.text(&notes)?;
        let document = xml::parse(&text)?;
        let mut notes = Slide::default();
        notes.shapes(document.root_element());
        if !notes.blocks.is_empty() {
            slide.blocks.push("*Notes:*".into());
            slide.blocks.append(&mut notes.blocks);
        }
    }
    let hidden = if matches!(document.root_element().get("show"), Some("0" | "false")) { " (hidden)" } else { "" };
    let title = slide.title.map_or_else(String::new, |title| format!(": {title}"));
    slide.blocks.insert(0, format!("## Slide {number}{hidden}{title}"));
    Ok(slide.blocks.join("\n\n") + "\n\n")
}

impl Slide {
    fn shapes(&mut self, parent: Node) {
        for node in parent.children() {
            match node.name() {
                "Fallback" => {}
                "sp" => self.shape(node),
                "pic" => {
                    self.blocks.push(drawing::picture(node.at(&["nvPicPr", "cNvPr"]).and_then(|own| own.get("descr"))))
                }
                "chart" | "relIds" => self.blocks.extend(drawing::graphic_of(node, &self.graphics)),
                "tbl" => {
                    let row = |row: Node| row.all("tc").map(|cell| self.lines(cell).join("<br>")).collect();
                    self.blocks.push(print::table(&node.all("tr").map(row).collect::<Vec<_>>()));
                }
                _ => self.shapes(node),
            }
        }
    }

    fn shape(&mut self, shape: Node) {
        let placeholder =
            shape.at(&["nvSpPr", "nvPr", "ph"]).map(|placeholder| placeholder.get("type").unwrap_or("body"));
        let lines = self.lines(shape);
        match placeholder {
            _ if lines.is_empty() => {}
            Some("sldNum") => {}
            Some("title" | "ctrTitle") if self.title.is_none() => {
                self.title = Some(lines.join(" ").replace("<br>", " "))
            }
            Some("body" | "obj") if lines.len() > 1 => {
                let paragraphs = shape.all_within("p").map(|paragraph| (paragraph, self.line(paragraph)));
                let mut deepest = 0;
                let items = paragraphs.filter(|(_, line)| !line.is_empty()).map(|(paragraph, line)| {
                    let level = paragraph.at(&["pPr"]).and_then(|own| own.get("lvl")?.parse().ok()).unwrap_or(0);
                    // Markdown cannot skip a level.
                    let level = deepest.min(level);
                    deepest = level + 1;
                    format!("{}- {}", "  ".repeat(level.min(8)), print::paragraph(&line))
                });
                self.blocks.push(items.collect::<Vec<_>>().join("\n"));
            }
            _ => self.blocks.extend(lines.iter().map(|line| print::paragraph(line))),
        }
    }

    fn lines(&self, shape: Node) -> Vec<String> {
        shape.all_within("p").map(|paragraph| self.line(paragraph)).filter(|line| !line.is_empty()).collect()
    }

    fn line(&self, paragraph: Node) -> String {
        let runs = paragraph.children().map(|run| {
            let text: String = run.all_within("t").filter_map(|text| text.text()).collect();
            let is_raised = run.at(&["rPr"]).and_then(|own| own.get("baseline")?.parse::<i32>().ok()) > Some(0);
            match run.at(&["rPr", "hlinkClick"]).and_then(|link| self.links.get(link.relationship()?)) {
                _ if run.name() == "br" => "<br>".into(),
                Some(address) => print::link(&escape(&text), address),
                // A footnote's mark would otherwise read as one more digit of the figure before it.
                None if is_raised && text.starts_with(|letter: char| letter.is_ascii_digit()) => {
                    format!("^{}", escape(&text))
                }
                None => escape(&text),
            }
        });
        runs.collect::<String>().trim().to_owned()
    }
}
