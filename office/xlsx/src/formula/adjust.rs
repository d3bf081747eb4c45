//! What becomes of a formula when it is copied, or when what it refers to moves.

use super::{Kind, Reference, Token, rewrite};
use crate::address::{Position, quote_sheet, same_name};

pub const BROKEN: &str = "#REF!";

pub fn copied(formula: &str, from: Position, to: Position) -> String {
    let (rows, columns) = (i64::from(to.row) - i64::from(from.row), i64::from(to.column) - i64::from(from.column));
    rewrite(formula, |token| match token.kind {
        Kind::Reference(reference) => Some(format!("{}{}", token.prefix(), reference.copied(rows, columns))),
        _ => None,
    })
}

/// Changes each reference to `sheet`, and breaks those for which `change` gives `None`.
/// `is_home` says whether a reference that names no sheet means that one.
pub fn references(
    formula: &str,
    sheet: &str,
    is_home: bool,
    change: impl Fn(Reference) -> Option<Reference>,
) -> String {
    rewrite(formula, |token| match token.kind {
        Kind::Reference(old) if token.sheet().map_or(is_home, |name| same_name(&name, sheet)) => match change(old) {
            Some(new) => (new != old).then(|| format!("{}{new}", token.prefix())),
            None => Some(format!("{}{BROKEN}", token.prefix())),
        },
        _ => None,
    })
}

pub fn names_sheet(token: &Token, sheet: &str) -> bool {
    token.sheet().is_some_and(|names| names.split(':').any(|name| same_name(name, sheet)))
}

pub fn sheet_renamed(formula: &str, old: &str, new: &str) -> String {
    rewrite(formula, |token| {
        let names = token.sheet().filter(|_| names_sheet(token, old))?;
        let names: Vec<_> = names.split(':').map(|name| if same_name(name, old) { new } else { name }).collect();
        let is_plain = names.iter().all(|name| quote_sheet(name) == *name);
        Some(format!("{}!{}", if is_plain { names.join(":") } else { quote_sheet(&names.join(":")) }, token.body))
    })
}

#[cfg(test)]
mod tests {
    use super::references;
    use crate::address::{Axis, Shift};

    fn shifted(formula: &str, shift: Shift) -> String {
        references(formula, "S", true, |reference| reference.shifted(shift))
    }

    #[test]
    fn deleting_shrinks_ranges_and_breaks_what_is_gone() {
        let shift = Shift { axis: Axis::Rows, at: 3, count: 2, deletes: true };
        assert_eq!(
            shifted("A2+A3+s!$A$5+SUM(A1:A4,A4:A9,A3:B4,B:B,2:6)+Other!A9", shift),
            "A2+#REF!+s!$A$3+SUM(A1:A2,A3:A7,#REF!,B:B,2:4)+Other!A9"
        );
    }

    #[test]
    fn deleting_what_was_inserted_restores_every_reference() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..1_000 {
            let (top, axis) = (random.u32(1..20), if random.bool() { Axis::Rows } else { Axis::Columns });
            let formula = format!("SUM(C${top}:$H{})+S!E{top}", top + random.u32(..9));
            let insertion = Shift { axis, at: random.u32(1..25), count: random.u32(1..40), deletes: false };
            assert_eq!(shifted(&shifted(&formula, insertion), Shift { deletes: true, ..insertion }), formula);
        }
    }
}
