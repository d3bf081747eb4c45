//! Finds the formulas that read a cell, without going through them all.
//!
//! A range is filed in a grid whose squares are about its own size, so it lies in four of them at most.

use std::collections::{BTreeSet, HashMap};

use crate::address::{Area, Position};

/// A sheet, and the powers of two that are the height and width of the squares.
type Grid = (usize, u32, u32);

#[derive(Default)]
pub struct Dependents {
    grids: BTreeSet<Grid>,
    squares: HashMap<(Grid, u32, u32), Vec<(Area, usize)>>,
}

impl Dependents {
    pub fn add(&mut self, sheet: usize, area: Area, formula: usize) {
        let [tall, wide] = [area.height(), area.width()].map(|size| size.next_power_of_two().ilog2());
        let grid = (sheet, tall, wide);
        self.grids.insert(grid);
        for row in area.top >> tall..=area.bottom >> tall {
            for column in area.left >> wide..=area.right >> wide {
                self.squares.entry((grid, row, column)).or_insert_with(|| Vec::with_capacity(1)).push((area, formula));
            }
        }
    }

    /// Moves the formulas that read any of `changed` to `found`. What has been found is not found again.
    pub fn take(&mut self, sheet: usize, changed: Area, found: &mut Vec<usize>) {
        let mut drain = |filed: &mut Vec<(Area, usize)>| {
            found.extend(filed.extract_if(.., |(area, _)| area.meets(changed)).map(|(_, formula)| formula));
        };
        if changed.size() > self.squares.len() as u64 {
            return self
                .squares
                .iter_mut()
                .filter(|((grid, ..), _)| grid.0 == sheet)
                .for_each(|(_, filed)| drain(filed));
        }
        for &grid @ (_, tall, wide) in self.grids.range((sheet, 0, 0)..(sheet + 1, 0, 0)) {
            let squares = Area {
                top: changed.top >> tall,
                left: changed.left >> wide,
                bottom: changed.bottom >> tall,
                right: changed.right >> wide,
            };
            for Position { row, column } in squares.positions() {
                self.squares.get_mut(&(grid, row, column)).into_iter().for_each(&mut drain);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Dependents;
    use crate::address::Position;

    #[test]
    fn it_finds_what_a_search_of_all_ranges_finds() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut area = |most| {
            Position { row: random.u32(1..60), column: random.u32(1..60) }
                .extended(random.usize(1..most), random.usize(1..most))
        };
        for _ in 0..200 {
            let (ranges, changed): (Vec<_>, _) = ((0..40).map(|_| area(30)).collect(), area(15));
            let (mut dependents, mut found) = (Dependents::default(), Vec::new());
            ranges.iter().enumerate().for_each(|(index, range)| dependents.add(index % 2, *range, index));
            dependents.take(0, changed, &mut found);
            found.sort_unstable();
            found.dedup();
            assert_eq!(found, (0..40).step_by(2).filter(|index| ranges[*index].meets(changed)).collect::<Vec<_>>());
        }
    }
}
