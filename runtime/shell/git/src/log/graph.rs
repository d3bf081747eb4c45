//! Draws `--graph`. A lane is a line on its way down to a commit, and takes two cells of a row.

use std::collections::VecDeque;

use crate::color::Palette;
use crate::objects::Id;

const COLORS: [&str; 12] = ["31", "32", "33", "34", "35", "36", "1;31", "1;32", "1;33", "1;34", "1;35", "1;36"];

#[derive(Clone, Copy)]
struct Lane {
    target: Id,
    color: usize,
}

/// A character and its colour.
type Cell = (char, Option<usize>);
const BLANK: Cell = (' ', None);

impl Lane {
    fn cell(self, sign: char) -> Cell {
        (sign, Some(self.color))
    }
}

/// The last row of a commit, whose slant the first rows of the next one keep.
#[derive(Default)]
enum Tail {
    #[default]
    Straight,
    Fork {
        at: usize,
        growth: isize,
    },
    Shift(Vec<Option<usize>>),
}

/// How the lanes above a commit lead to those below it.
#[derive(Default)]
struct Junction {
    above: Vec<Lane>,
    below: Vec<Lane>,
    /// The commit's place among the lanes above, or just after them.
    at: usize,
    /// The lane below that each parent has.
    parents: Vec<usize>,
    /// For each cell, the lane below that the line in it is bound for.
    bound: Vec<Option<usize>>,
    /// A merge whose first parent has a lane further left already.
    leans_left: bool,
    /// How far a merge pushes the lanes on its right.
    growth: isize,
}

#[derive(Default)]
pub struct Graph {
    palette: Palette,
    junction: Junction,
    colors_used: usize,
    tail: Tail,
    rows: VecDeque<String>,
}

impl Junction {
    fn lane_for(&mut self, lane: Lane) -> usize {
        self.below.iter().position(|known| known.target == lane.target).unwrap_or_else(|| {
            self.below.push(self.above.iter().find(|known| known.target == lane.target).copied().unwrap_or(lane));
            self.below.len() - 1
        })
    }

    fn lead_to(&mut self, lane: usize) {
        // The last line of a merge joins its neighbour at once if they are bound for the same lane.
        if self.growth > 0 && self.bound.iter().nth_back(1) == Some(&Some(lane)) {
            self.growth = -1;
        } else {
            self.bound.extend([Some(lane), None]);
        }
    }

    fn fork_to(&mut self, lane: usize, parents: usize) {
        self.leans_left = lane < self.at;
        self.growth = parents as isize - 1 - isize::from(self.leans_left);
        if self.leans_left {
            let cell = self.bound.len().saturating_sub((2 * (self.at - lane)).saturating_sub(3).max(1));
            self.bound[cell] = Some(lane);
        } else {
            self.bound.extend([Some(lane), None]);
        }
    }

    /// The parents that are reached along a row of dashes.
    fn dashed(&self) -> &[usize] {
        self.parents.get(2 + usize::from(self.leans_left)..).unwrap_or_default()
    }

    fn right_of_commit(&self) -> impl Iterator<Item = (usize, Lane)> {
        self.above.iter().copied().enumerate().skip(self.at + 1)
    }

    fn left_cells(&self) -> Vec<Cell> {
        self.above[..self.at].iter().flat_map(|lane| [lane.cell('|'), BLANK]).collect()
    }

    /// Makes room for the dashes of a merge of many.
    fn widening_row(&self, step: usize, tail: &Tail) -> Vec<Cell> {
        let mut row = self.left_cells();
        row.push(self.above[self.at].cell('|'));
        row.extend(vec![BLANK; step + 1]);
        for (place, lane) in self.right_of_commit() {
            let slants = step > 0 || matches!(tail, Tail::Fork { at, .. } if *at < place);
            row.extend([lane.cell(if slants { '\\' } else { '|' }), BLANK]);
        }
        row
    }

    fn commit_row(&self, mark: char, tail: &Tail) -> Vec<Cell> {
        let sign = |place: usize| match (tail, if place > self.at { self.growth } else { 0 }) {
            (_, 2..) => '\\',
            (Tail::Fork { at, growth: 1.. }, 1) if *at < place => '\\',
            (Tail::Shift(cells), ..=0)
                if cells.get(2 * place + 1) == Some(&Some(place))
                    && self.bound.get(2 * place).copied().flatten().is_none_or(|lane| lane < place) =>
            {
                '/'
            }
            _ => '|',
        };
        let cells = |(place, lane): (usize, Lane)| [lane.cell(sign(place)), BLANK];
        let mut row: Vec<Cell> = self.above[..self.at].iter().copied().enumerate().flat_map(cells).collect();
        row.push((mark, None));
        for (number, lane) in self.dashed().iter().map(|lane| self.below[*lane]).enumerate() {
            row.extend([lane.cell('-'), lane.cell(if number + 1 == self.dashed().len() { '.' } else { '-' })]);
        }
        row.push(BLANK);
        row.extend(self.right_of_commit().flat_map(cells));
        row
    }

    fn fork_row(&self) -> Vec<Cell> {
        let (mut row, mut filler) = (Vec::new(), BLANK);
        for (place, lane) in self.above[..self.at].iter().enumerate() {
            row.push(lane.cell('|'));
            row.extend((!self.leans_left || place + 1 < self.at).then_some(filler));
            if lane.target == self.below[self.parents[0]].target {
                filler = lane.cell('_');
            }
        }
        for (number, lane) in self.parents.iter().enumerate() {
            let sign = ['/', '|', '\\'][(number + usize::from(!self.leans_left)).min(2)];
            row.push(self.below[*lane].cell(sign));
            row.extend((sign == '\\' && (self.growth > 0 || number + 1 < self.parents.len())).then_some(BLANK));
        }
        row.extend((self.growth == 0).then_some(BLANK));
        let sign = if self.growth > 0 { '\\' } else { '|' };
        row.extend(self.right_of_commit().flat_map(|(_, lane)| [lane.cell(sign), BLANK]));
        row
    }

    fn is_settled(&self) -> bool {
        self.bound.iter().enumerate().all(|(cell, lane)| lane.is_none_or(|lane| lane >= cell / 2))
    }

    /// Moves each line a step to the left. One of them may run sideways, under the lanes in its way.
    fn shift_row(&mut self) -> (Vec<Cell>, Tail) {
        let (mut moved, mut runner) = (vec![None; self.bound.len()], None);
        for (cell, lane) in self.bound.iter().enumerate().filter_map(|(cell, lane)| Some((cell, (*lane)?))) {
            if cell <= 2 * lane {
                moved[cell] = Some(lane);
            } else if moved[cell - 1] != Some(lane) {
                let crosses = moved[cell - 1].is_some();
                moved[cell.saturating_sub(1 + usize::from(crosses))] = Some(lane);
                if runner.is_none() {
                    runner = Some((lane, cell - usize::from(crosses)));
                    (2 * lane + 3..cell.saturating_sub(2)).step_by(2).for_each(|under| moved[under] = Some(lane));
                }
            }
        }
        let (mut row, mut has_run) = (Vec::new(), false);
        self.bound.clone_from(&moved);
        for (cell, lane) in moved.iter().enumerate() {
            let (sign, ends_here) = match (*lane, runner) {
                (Some(lane), _) if cell == 2 * lane => ('|', false),
                (Some(lane), Some((running, from))) if lane == running && cell + 1 != from => {
                    ('_', cell != 2 * lane + 3)
                }
                (_, runner) => ('/', has_run && runner.is_some_and(|(_, from)| cell < from)),
            };
            has_run |= sign == '_';
            self.bound[cell].take_if(|_| ends_here);
            row.push(lane.map_or(BLANK, |lane| self.below[lane].cell(sign)));
        }
        (row, Tail::Shift(moved))
    }
}

impl Graph {
    pub fn new(palette: Palette) -> Self {
        Self { palette, ..Self::default() }
    }

    fn join(&mut self, id: Id, parents: &[Id]) -> Junction {
        let above = std::mem::take(&mut self.junction.below);
        let at = above.iter().position(|lane| lane.target == id).unwrap_or(above.len());
        let mut junction = Junction { above: above.clone(), at, ..Junction::default() };
        for place in 0..above.len().max(at + 1) {
            if place != at {
                let lane = junction.lane_for(above[place]);
                junction.lead_to(lane);
                continue;
            }
            for (number, parent) in parents.iter().enumerate() {
                self.colors_used += usize::from(parents.len() > 1 || at == above.len());
                let color = (self.colors_used + COLORS.len() - 1) % COLORS.len();
                let lane = junction.lane_for(Lane { target: *parent, color });
                junction.parents.push(lane);
                if number == 0 && parents.len() > 1 {
                    junction.fork_to(lane, parents.len())
                } else {
                    junction.lead_to(lane)
                }
            }
            junction.bound.extend([None, None].iter().filter(|_| parents.is_empty()));
        }
        junction
    }

    /// Gives all that precedes the commit's first line of text, starting with a blank line if `has_gap` is set.
    pub fn start(&mut self, id: Id, parents: &[Id], mark: char, has_gap: bool) -> String {
        self.junction = self.join(id, parents);
        let (junction, mut tail, mut rows) = (&self.junction, std::mem::take(&mut self.tail), Vec::new());
        let steps = if junction.at + 1 < junction.above.len() { 2 * junction.dashed().len() } else { 0 };
        rows.extend((0..steps).map(|step| junction.widening_row(step, &tail)));
        if has_gap && steps == 0 {
            let room = |place| if place == junction.at && parents.len() > 2 { 2 * parents.len() - 4 } else { 1 };
            let cells = |(place, lane): (usize, &Lane)| [vec![lane.cell('|')], vec![BLANK; room(place)]].concat();
            rows.push(junction.above.iter().enumerate().flat_map(cells).collect());
        }
        if !rows.is_empty() {
            tail = Tail::Straight;
        }
        rows.push(junction.commit_row(mark, &tail));
        let opening = rows.drain(..).map(|row| self.text(&row)).collect::<Vec<_>>().join("\n");
        if parents.len() > 1 {
            rows.push(junction.fork_row());
            self.tail = Tail::Fork { at: junction.at, growth: junction.growth };
        }
        while !self.junction.is_settled() {
            let row;
            (row, self.tail) = self.junction.shift_row();
            rows.push(row);
        }
        self.rows = rows.iter().map(|row| self.text(row)).collect();
        opening
    }

    pub fn width(&self) -> usize {
        self.junction.bound.len()
    }

    /// Whether the commit needs more rows.
    pub fn is_unfinished(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn next_row(&mut self) -> String {
        self.rows.pop_front().unwrap_or_else(|| {
            self.text(&self.junction.below.iter().flat_map(|lane| [lane.cell('|'), BLANK]).collect::<Vec<_>>())
        })
    }

    fn text(&self, row: &[Cell]) -> String {
        let paint = |(sign, color): &Cell| match color {
            Some(color) => self.palette.paint(COLORS[*color], &sign.to_string()),
            None => sign.to_string(),
        };
        row.iter().map(paint).collect::<String>() + &" ".repeat(self.width().saturating_sub(row.len()))
    }
}
