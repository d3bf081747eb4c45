//! Breaks a shaped paragraph into lines, and draws them.

use deskhand_office_core::text::is_east_asian;
use pulldown_cmark::Alignment;
use unicode_bidi::BidiInfo;

use super::pages::Slab;
use super::shape::{Cluster, Paragraph};
use crate::marks::{Kind, LINK, Mark, Run, TINT, Target};

/// Keeps text that was measured to fit from wrapping on a rounding error.
const SLACK: f32 = 0.01;
/// In ems. Viewers would take a wider gap between two characters for a space.
const MOST_STRETCH: f32 = 0.07;

impl Paragraph {
    /// The width with no line broken.
    pub fn width(&self) -> f32 {
        self.clusters.split(|cluster| cluster.letter == '\n').map(|line| width(trimmed(line))).fold(0.0, f32::max)
    }

    pub fn widest_word(&self) -> f32 {
        self.clusters.chunk_by(|_, next| !next.may_start_line).map(|word| width(trimmed(word))).fold(0.0, f32::max)
    }

    /// `Alignment::None` is the side on which the paragraph starts.
    pub fn lines(&self, room: f32, alignment: Alignment) -> Vec<Slab> {
        let (mut lines, mut rest) = (Vec::new(), &self.clusters[..]);
        while !rest.is_empty() {
            let (line, after) = rest.split_at(fitting(rest, room));
            let is_wrapped = !after.is_empty() && line.last().is_some_and(|last| last.letter != '\n');
            lines.push(self.line(trimmed(line), room, alignment, is_wrapped));
            rest = after;
        }
        // Neither the first line nor the last is left alone on a page.
        if let Some(last_but_one) = lines.len().checked_sub(2) {
            lines[0].keep_with_next = true;
            lines[last_but_one].keep_with_next = true;
        }
        lines
    }

    fn line(&self, clusters: &[Cluster], room: f32, alignment: Alignment, is_wrapped: bool) -> Slab {
        let (size, spare) = (self.look.size, room - width(clusters));
        let mut x = match alignment {
            Alignment::Center => spare / 2.0,
            Alignment::Right => spare,
            Alignment::None if self.right_to_left => spare,
            _ => 0.0,
        };
        let gaps = clusters.iter().rev().skip(1).filter(|cluster| is_east_asian(cluster.letter)).count();
        let stretch = spare / gaps.max(1) as f32;
        let is_flush = is_wrapped && self.is_ideographic && x == 0.0 && stretch < size * MOST_STRETCH;
        let height = size * self.look.leading;
        let baseline = height / 2.0 + size * 0.36;
        let mut slab = Slab { height, baseline: Some(baseline), ..Slab::default() };

        let order = BidiInfo::reorder_visual(&clusters.iter().map(|cluster| cluster.level).collect::<Vec<_>>());
        let source = |index: &usize| (clusters[*index].piece, clusters[*index].font);
        for indices in order.chunk_by(|a, b| source(a) == source(b)) {
            let (piece, font) = source(&indices[0]);
            let piece = &self.pieces[piece];
            let mut glyphs = Vec::new();
            for &index in indices {
                glyphs.extend(clusters[index].glyphs.iter().cloned());
                let stretches = is_flush && index + 1 < clusters.len() && is_east_asian(clusters[index].letter);
                if let Some(last) = glyphs.last_mut().filter(|_| stretches) {
                    last.advance += stretch;
                }
            }
            let width: f32 = glyphs.iter().map(|glyph| glyph.advance).sum();
            let color = if piece.link.is_some() && !self.look.bold { LINK } else { self.look.color };
            let style = piece.style;
            let y = baseline + size * (f32::from(style.subscript) * 0.15 - f32::from(style.superscript) * 0.33);
            if style.code && !self.look.bold {
                slab.marks.push(Mark::rectangle(x, y - size * 0.92, width, size * 1.2, TINT));
            }
            slab.marks.push(Mark { x, y, kind: Kind::Text(Run { font, size: piece.size(self.look), color, glyphs }) });
            for (is_drawn, drop) in
                [(style.underlined || (piece.link.is_some() && self.look.bold), 0.14), (style.struck, -0.3)]
            {
                slab.marks.extend(is_drawn.then(|| Mark::rectangle(x, y + size * drop, width, size * 0.05, color)));
            }
            slab.marks.extend(piece.link.clone().map(Target::Address).map(|target| Mark {
                x,
                y: 0.0,
                kind: Kind::Link { target, width, height },
            }));
            slab.notes.extend(piece.note);
            x += width;
        }
        slab
    }
}

/// How many clusters go on the next line. A word wider than the line is cut.
fn fitting(clusters: &[Cluster], room: f32) -> usize {
    let (mut used, mut last_break) = (0.0, None);
    for (index, cluster) in clusters.iter().enumerate() {
        if cluster.letter == '\n' {
            return index + 1;
        } else if index > 0 && cluster.may_start_line {
            last_break = Some(index);
        }
        used += cluster.width;
        if index > 0 && used > room + SLACK && cluster.letter != ' ' && cluster.width > 0.0 {
            return last_break.unwrap_or(index);
        }
    }
    clusters.len()
}

fn trimmed(clusters: &[Cluster]) -> &[Cluster] {
    let last = clusters.iter().rposition(|cluster| !matches!(cluster.letter, ' ' | '\n'));
    &clusters[..last.map_or(0, |last| last + 1)]
}

fn width(clusters: &[Cluster]) -> f32 {
    clusters.iter().map(|cluster| cluster.width).sum()
}
