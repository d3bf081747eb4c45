//! Tables, aligned by class because the page's policy forbids inline styles.

use pulldown_cmark::{Alignment, Event, Tag, TagEnd};

#[derive(Default)]
pub struct Table {
    columns: Vec<Alignment>,
    column: usize,
    in_head: bool,
}

impl Table {
    /// The markup for the first of `events`, if that is part of a table's frame.
    pub fn tag(&mut self, events: &[Event]) -> Option<String> {
        let cell = if self.in_head { "th" } else { "td" };
        Some(match events.first()? {
            Event::Start(Tag::Table(columns)) => {
                self.columns = align_figures(columns, events);
                r#"<div class="table"><table>"#.into()
            }
            Event::Start(Tag::TableHead) => {
                (self.in_head, self.column) = (true, 0);
                "<thead><tr>".into()
            }
            Event::Start(Tag::TableRow) => {
                (self.in_head, self.column) = (false, 0);
                "<tr>".into()
            }
            Event::Start(Tag::TableCell) => match self.columns.get(self.column) {
                Some(Alignment::Right) => format!(r#"<{cell} class="right">"#),
                Some(Alignment::Center) => format!(r#"<{cell} class="centre">"#),
                _ => format!("<{cell}>"),
            },
            Event::End(TagEnd::TableCell) => {
                self.column += 1;
                format!("</{cell}>")
            }
            Event::End(TagEnd::TableHead) => "</tr></thead><tbody>".into(),
            Event::End(TagEnd::TableRow) => "</tr>".into(),
            Event::End(TagEnd::Table) => "</tbody></table></div>".into(),
            _ => return None,
        })
    }
}

/// Right-aligns each column that holds only figures and has no alignment of its own.
fn align_figures(columns: &[Alignment], events: &[Event]) -> Vec<Alignment> {
    let mut all_figures = vec![None; columns.len()];
    let mut column = 0;
    let body = events.iter().skip_while(|event| **event != Event::End(TagEnd::TableHead));
    for event in body.take_while(|event| **event != Event::End(TagEnd::Table)) {
        match event {
            Event::Start(Tag::TableRow) => column = 0,
            Event::End(TagEnd::TableCell) => column += 1,
            Event::Text(text) | Event::Code(text) => {
                if let Some(so_far) = all_figures.get_mut(column) {
                    *so_far = Some(so_far.unwrap_or(true) && is_figure(text));
                }
            }
            _ => {}
        }
    }
    let chosen = |(given, figures): (&Alignment, Option<bool>)| match (given, figures) {
        (Alignment::None, Some(true)) => Alignment::Right,
        _ => *given,
    };
    columns.iter().zip(all_figures).map(chosen).collect()
}

fn is_figure(text: &str) -> bool {
    let digits = text.trim_matches(|sign: char| "+-−$€£¥%() ".contains(sign));
    !digits.is_empty() && digits.chars().all(|character| character.is_ascii_digit() || ",. ".contains(character))
}
