//! Conditional formats and validation.

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use serde::Deserialize;

use super::shift;
use crate::address::{Area, Position};
use crate::book::{Book, Color, Look, Markup, SHEET_ORDER, Sheet};
use crate::calc::checked_formula;
use crate::formula::adjust::copied;
use crate::misuse;
use crate::value::{Entry, Value};

pub const CONDITIONAL: &str = "conditionalFormatting";
pub const VALIDATION: &str = "dataValidation";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conditional {
    range: String,
    when: Option<String>,
    color: Option<Color>,
    fill: Option<Color>,
    bold: Option<bool>,
    scale: Option<Vec<Color>>,
    bars: Option<Color>,
}

impl Conditional {
    pub fn apply(self, book: &mut Book) -> Result<()> {
        let (sheet, area) = book.locate(&self.range)?;
        let point = |kind: &str| Element::new("cfvo").with("type", kind);
        let rule = |kind: &str, content: Element| Element::new("cfRule").with("type", kind).holding([content]);
        let rule = match (self.when, self.scale, self.bars) {
            (Some(when), None, None) => {
                let look = match (self.color, self.fill, self.bold) {
                    (None, None, None) => {
                        Look { color: Some(Color(0x9c0006)), fill: Some(Color(0xffc7ce)), ..Look::default() }
                    }
                    (color, fill, bold) => Look { color, fill, bold, ..Look::default() },
                };
                let formula = Element::new("formula").with_text(&rule_formula(book, &when, sheet, area.start())?);
                rule("expression", formula).with("dxfId", book.styles.differential(&look))
            }
            (None, Some(colors), None) if matches!(colors.len(), 2 | 3) => {
                let middle = (colors.len() == 3).then(|| point("percentile").with("val", 50));
                let points = [Some(point("min")), middle, Some(point("max"))].into_iter().flatten();
                rule(
                    "colorScale",
                    Element::new("colorScale").holding(points.chain(colors.iter().map(|color| color.element("color")))),
                )
            }
            (None, None, Some(color)) => {
                rule("dataBar", Element::new("dataBar").holding([point("min"), point("max"), color.element("color")]))
            }
            _ => return Err(misuse("conditional takes one of when, scale (two or three colours) and bars")),
        };
        let sheet = &mut book.sheets[sheet];
        let priority =
            sheet.root.descendants().filter_map(|rule| rule.parsed::<u64>("priority")).max().unwrap_or(0) + 1;
        let format =
            Element::new("conditionalFormatting").with("sqref", area).holding([rule.with("priority", priority)]);
        sheet.root.insert_in_order(format, SHEET_ORDER);
        sheet.is_edited = true;
        Ok(())
    }
}

fn rule_formula(book: &Book, typed: &str, sheet: usize, at: Position) -> Result<String> {
    if crate::formula::tokens(typed).any(|token| matches!(token.kind, crate::formula::Kind::Structured { .. })) {
        return Err(Error::new(
            "Excel allows no table reference in a rule",
            "Use cell references, as for the first cell: =$D2<0",
        ));
    }
    checked_formula(book, typed, sheet, at)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Validate {
    range: String,
    list: Option<Choices>,
    min: Option<serde_json::Value>,
    max: Option<serde_json::Value>,
    #[serde(default)]
    whole: bool,
    message: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "list must be an array of strings, or a range")]
enum Choices {
    Given(Vec<String>),
    Range(String),
}

impl Validate {
    pub fn apply(self, book: &mut Book) -> Result<()> {
        let (sheet, area) = book.locate(&self.range)?;
        let mut rule =
            Element::new("dataValidation").with("allowBlank", 1).with("showErrorMessage", 1).with("sqref", area);
        let mut formulas = Vec::new();
        match (self.list, self.min.is_some(), self.max.is_some()) {
            (Some(choices), false, false) => {
                rule.set("type", "list");
                formulas.push(choices.formula(book)?);
            }
            (None, has_min, has_max) if has_min || has_max => {
                rule.set("type", if self.whole { "whole" } else { "decimal" });
                rule.set(
                    "operator",
                    if !has_max {
                        "greaterThanOrEqual"
                    } else if has_min {
                        "between"
                    } else {
                        "lessThanOrEqual"
                    },
                );
                for bound in self.min.iter().chain(&self.max) {
                    formulas.push(match Entry::from_json(bound)? {
                        Entry::Value(number @ Value::Number(_)) => number.to_string(),
                        Entry::Formula(text) => rule_formula(book, &text, sheet, area.start())?,
                        Entry::Moment(moment) => {
                            rule.set("type", "date");
                            book.epoch.serial(moment).unwrap_or(0.0).to_string()
                        }
                        _ => return Err(misuse("min and max are numbers, dates or formulas")),
                    });
                }
            }
            _ => return Err(misuse("validate takes either list, or min and max")),
        }
        if let Some(message) = self.message {
            rule.set("error", message.chars().take(255).collect::<String>());
        }
        lift(&mut book.sheets[sheet], area, VALIDATION);
        let rules = book.sheets[sheet].section("dataValidations");
        rules.push(rule.holding(
            formulas.iter().zip(["formula1", "formula2"]).map(|(text, name)| Element::new(name).with_text(text)),
        ));
        rules.recount();
        Ok(())
    }
}

impl Choices {
    fn formula(self, book: &Book) -> Result<String> {
        match self {
            Self::Range(range) => {
                book.locate(range.trim_start_matches('=')).map(|(sheet, area)| area.fixed_on(&book.sheets[sheet].name))
            }
            Self::Given(choices)
                if choices.join(",").chars().count() > 255 || choices.iter().any(|choice| choice.contains(',')) =>
            {
                Err(Error::new(
                    "a list has 255 characters at most, and no commas",
                    "Put the choices in cells, and give their range",
                ))
            }
            Self::Given(choices) => Ok(format!("\"{}\"", choices.join(",").replace('"', "\"\""))),
        }
    }
}

/// `kind` is [`CONDITIONAL`] or [`VALIDATION`]. A sheet's name stands for all of it, and not only its filled cells.
pub fn delete(book: &mut Book, range: &str, kind: &str) -> Result<()> {
    let (sheet, area) = book.sheet_named(range).map(|sheet| (sheet, Area::WHOLE)).or_else(|_| book.locate(range))?;
    if lift(&mut book.sheets[sheet], area, kind) {
        return Ok(());
    }
    Err(Error::new(format!("{range} has no such rule"), "`office inspect` lists the ranges that have one"))
}

/// Takes `area` out of every rule of this kind, and tells whether any had some of it.
fn lift(sheet: &mut Sheet, area: Area, kind: &str) -> bool {
    let mut is_found = false;
    sheet.root.visit_mut(&mut |rule| {
        let old: Vec<_> = shift::cells_of(rule).filter(|_| rule.local_name() == kind).collect();
        if !old.iter().any(|old| old.meets(area)) {
            return;
        }
        is_found = true;
        let mut kept: Vec<_> = old.iter().flat_map(|old| around(*old, area)).collect();
        kept.sort_by_key(|area| area.start());
        if let Some(first) = kept.first() {
            shift::change_formulas(rule, |text| copied(text, old[0].start(), first.start()));
        }
        let list = kept.iter().map(Area::to_string).collect::<Vec<_>>().join(" ");
        match rule.child_mut("sqref") {
            Some(child) => child.set_text(&list),
            None => rule.set("sqref", list),
        }
    });
    if is_found {
        shift::ranges(&mut sheet.root, &Some);
        sheet.is_edited = true;
    }
    is_found
}

/// What is left of `area` without `hole`.
fn around(area: Area, hole: Area) -> Vec<Area> {
    let Some(hole) = area.overlap(hole) else { return vec![area] };
    let sides = [
        Area { bottom: hole.top - 1, ..area },
        Area { left: area.left, right: hole.left - 1, ..hole },
        Area { left: hole.right + 1, right: area.right, ..hole },
        Area { top: hole.bottom + 1, ..area },
    ];
    sides.into_iter().filter(|side| side.top <= side.bottom && side.left <= side.right).collect()
}
