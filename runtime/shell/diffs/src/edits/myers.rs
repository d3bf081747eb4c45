//! Myers's search in linear space: it works from both corners of the edit graph, and divides where the two meet.
//! Past a cost it divides at the furthest point reached, which keeps the time near linear.

use super::{Comparison, Style, rough_root};

/// A run of equal lines this long is taken as a sign of the right path.
const LONG_SNAKE: isize = 20;
const COST_BEFORE_SHORT_CUTS: isize = 256;

#[derive(Clone, Copy)]
struct Area {
    from: (isize, isize),
    to: (isize, isize),
    is_minimal: bool,
}

/// Where to divide an area, and whether each part is known to be cheap enough to search in full.
struct Division {
    at: (isize, isize),
    is_cheap: (bool, bool),
}

/// How far along `old` a search has got on every second diagonal from `low` to `high`.
struct Front {
    reach: Vec<isize>,
    origin: isize,
    middle: isize,
    low: isize,
    high: isize,
}

impl Front {
    fn at(&self, diagonal: isize) -> isize {
        self.reach[(diagonal + self.origin) as usize]
    }

    fn set(&mut self, diagonal: isize, x: isize) {
        self.reach[(diagonal + self.origin) as usize] = x;
    }

    fn start(&mut self, (x, y): (isize, isize)) {
        (self.middle, self.low, self.high) = (x - y, x - y, x - y);
        self.set(x - y, x);
    }

    fn widen(&mut self, area: &Area, unreached: isize) {
        if self.low > area.from.0 - area.to.1 {
            self.low -= 1;
            self.set(self.low - 1, unreached);
        } else {
            self.low += 1;
        }
        if self.high < area.to.0 - area.from.1 {
            self.high += 1;
            self.set(self.high + 1, unreached);
        } else {
            self.high -= 1;
        }
    }

    fn covers(&self, diagonal: isize) -> bool {
        self.low <= diagonal && diagonal <= self.high
    }

    /// The first point with the highest score.
    fn best(&self, score: impl Fn(isize, isize) -> Option<(isize, (isize, isize))>) -> Option<(isize, (isize, isize))> {
        let diagonals = (self.low..=self.high).step_by(2);
        diagonals.filter_map(|diagonal| score(self.at(diagonal), diagonal)).max_by_key(|(score, _)| *score)
    }
}

struct Search<'a> {
    old: &'a [u32],
    new: &'a [u32],
    forward: Front,
    backward: Front,
    max_cost: isize,
    takes_short_cuts: bool,
}

pub fn changed(old: &[u32], new: &[u32], comparison: &Comparison) -> [Vec<bool>; 2] {
    let diagonals = old.len() + new.len() + 3;
    let front = || Front { reach: vec![0; diagonals], origin: new.len() as isize + 1, middle: 0, low: 0, high: 0 };
    let is_git = matches!(comparison.style, Style::Git { .. });
    let max_cost = rough_root(diagonals).max(if is_git { 256 } else { 4096 }) as isize;
    let mut search = Search { old, new, forward: front(), backward: front(), max_cost, takes_short_cuts: is_git };
    let mut changed = [vec![false; old.len()], vec![false; new.len()]];
    let whole = Area { from: (0, 0), to: (old.len() as isize, new.len() as isize), is_minimal: comparison.is_minimal };
    let mut areas = vec![whole];
    while let Some(mut area) = areas.pop() {
        let start = search.snake_after(area.from, area.to);
        area.from = (area.from.0 + start, area.from.1 + start);
        let end = search.snake_before(area.to, area.from);
        area.to = (area.to.0 - end, area.to.1 - end);
        if area.from.0 == area.to.0 || area.from.1 == area.to.1 {
            changed[0][area.from.0 as usize..area.to.0 as usize].fill(true);
            changed[1][area.from.1 as usize..area.to.1 as usize].fill(true);
        } else {
            let Division { at, is_cheap } = search.divide(&area);
            areas.push(Area { from: at, to: area.to, is_minimal: is_cheap.1 });
            areas.push(Area { from: area.from, to: at, is_minimal: is_cheap.0 });
        }
    }
    changed
}

impl Search<'_> {
    #[inline(always)]
    fn snake_after(&self, (x, y): (isize, isize), limit: (isize, isize)) -> isize {
        let (room, mut length) = ((limit.0 - x).min(limit.1 - y), 0);
        while length < room && self.old[(x + length) as usize] == self.new[(y + length) as usize] {
            length += 1;
        }
        length
    }

    #[inline(always)]
    fn snake_before(&self, (x, y): (isize, isize), limit: (isize, isize)) -> isize {
        let (room, mut length) = ((x - limit.0).min(y - limit.1), 0);
        while length < room && self.old[(x - length - 1) as usize] == self.new[(y - length - 1) as usize] {
            length += 1;
        }
        length
    }

    fn divide(&mut self, area: &Area) -> Division {
        self.forward.start(area.from);
        self.backward.start(area.to);
        let meets_forward = (self.forward.middle - self.backward.middle) & 1 == 1;
        let mut cost = 0;
        loop {
            cost += 1;
            let mut longest = 0;
            self.forward.widen(area, -1);
            let mut diagonal = self.forward.high;
            while diagonal >= self.forward.low {
                let x = (self.forward.at(diagonal - 1) + 1).max(self.forward.at(diagonal + 1));
                let snake = self.snake_after((x, x - diagonal), area.to);
                let x = x + snake;
                longest = longest.max(snake);
                self.forward.set(diagonal, x);
                if meets_forward && self.backward.covers(diagonal) && self.backward.at(diagonal) <= x {
                    return Division { at: (x, x - diagonal), is_cheap: (true, true) };
                }
                diagonal -= 2;
            }
            self.backward.widen(area, isize::MAX);
            let mut diagonal = self.backward.high;
            while diagonal >= self.backward.low {
                let x = self.backward.at(diagonal - 1).min(self.backward.at(diagonal + 1) - 1);
                let snake = self.snake_before((x, x - diagonal), area.from);
                let x = x - snake;
                longest = longest.max(snake);
                self.backward.set(diagonal, x);
                if !meets_forward && self.forward.covers(diagonal) && x <= self.forward.at(diagonal) {
                    return Division { at: (x, x - diagonal), is_cheap: (true, true) };
                }
                diagonal -= 2;
            }
            if area.is_minimal {
                continue;
            }
            if self.takes_short_cuts
                && longest > LONG_SNAKE
                && cost > COST_BEFORE_SHORT_CUTS
                && let Some(division) = self.short_cut(area, cost)
            {
                return division;
            }
            if cost >= self.max_cost {
                return self.furthest(area);
            }
        }
    }

    /// A point that is well ahead for its cost, and at the end of a long snake.
    fn short_cut(&self, &Area { from, to, .. }: &Area, cost: isize) -> Option<Division> {
        let ahead = self.forward.best(|x, diagonal| {
            let y = x - diagonal;
            let score = (x - from.0) + (y - from.1) - (diagonal - self.forward.middle).abs();
            let fits = score > 4 * cost && x < to.0 && y < to.1 && self.snake_before((x, y), from) >= LONG_SNAKE;
            fits.then_some((score, (x, y)))
        });
        if let Some((_, at)) = ahead {
            return Some(Division { at, is_cheap: (true, false) });
        }
        let behind = self.backward.best(|x, diagonal| {
            let y = x - diagonal;
            let score = (to.0 - x) + (to.1 - y) - (diagonal - self.backward.middle).abs();
            let fits = score > 4 * cost && x > from.0 && y > from.1 && self.snake_after((x, y), to) >= LONG_SNAKE;
            fits.then_some((score, (x, y)))
        });
        behind.map(|(_, at)| Division { at, is_cheap: (false, true) })
    }

    fn furthest(&self, &Area { from, to, .. }: &Area) -> Division {
        let ahead = self.forward.best(|x, diagonal| {
            let x = x.min(to.0).min(to.1 + diagonal);
            Some((2 * x - diagonal - from.0 - from.1, (x, x - diagonal)))
        });
        let behind = self.backward.best(|x, diagonal| {
            let x = x.max(from.0).max(from.1 + diagonal);
            Some((to.0 + to.1 - (2 * x - diagonal), (x, x - diagonal)))
        });
        let (ahead, behind) = (ahead.unwrap_or_default(), behind.unwrap_or_default());
        let is_ahead = ahead.0 > behind.0;
        Division { at: if is_ahead { ahead.1 } else { behind.1 }, is_cheap: (is_ahead, !is_ahead) }
    }
}
