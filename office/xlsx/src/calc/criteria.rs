//! Mends `SUMIFS` and its relatives.

use ironcalc_base::expressions::parser::Node;

use super::functions::{parameter, parameters};
use super::mend::{Mender, Piece, spelled};

/// The last cell of the sheet.
const EMPTY_CELL: &str = "R1048576C16384";
/// The formula doubles in length with each.
const MOST_EXCLUSIONS: usize = 4;

fn places(name: &str, count: usize) -> impl Iterator<Item = usize> {
    let parameters = parameters(name).unwrap_or("vv");
    (0..count).filter(move |index| parameter(parameters, *index) == b'c')
}

pub fn prepare(name: &str, args: &mut [Node]) {
    for index in places(name, args.len()) {
        if let Node::StringKind(criterion) = &mut args[index] {
            let value = criterion.trim_start_matches(['<', '>', '=']);
            let (digits, scale) = value.strip_suffix('%').map_or((value, ""), |digits| (digits, "e-2"));
            let is_dressed =
                value.contains(['%', '$']) || value.rsplit_once(',').is_some_and(|(_, end)| end.len() >= 3);
            if let Ok(number) = format!("{}{scale}", digits.replace(['$', ','], "")).parse::<f64>()
                && is_dressed
            {
                *criterion = format!("{}{number}", &criterion[..criterion.len() - value.len()]);
            }
        }
    }
}

fn excludes(mut criterion: &Node) -> bool {
    while let Node::OpConcatenateKind { left, .. } = criterion {
        if matches!(&**left, Node::StringKind(start) if start == "<>") {
            return true;
        }
        criterion = left;
    }
    matches!(criterion, Node::StringKind(text) if text.starts_with("<>") && text.len() > 2)
}

impl Mender<'_, '_> {
    /// To the engine `"<>North"` matches only other text, and not blanks or numbers. `"<>*"` matches those, so they are
    /// added where it has left them out.
    pub fn mended_criteria(&mut self, name: &str, typed: &[Node], pieces: &[Piece]) -> Option<Piece> {
        let exclusions: Vec<_> = places(name, typed.len()).filter(|index| excludes(&typed[*index])).collect();
        if exclusions.is_empty() {
            return None;
        }
        if exclusions.len() > MOST_EXCLUSIONS || !(name.starts_with("SUM") || name.starts_with("COUNT")) {
            self.doubt = Some("its <> may leave out empty cells, which Excel takes in");
            return None;
        }
        let mut terms = vec![pieces.to_vec()];
        for index in exclusions {
            // Nothing is "<=".
            let others = format!("IF(COUNTIF({EMPTY_CELL}:{EMPTY_CELL},{})=0,\"<>*\",\"<=\")", pieces[index].text);
            for mut term in terms.clone() {
                term[index].text.clone_from(&others);
                terms.push(term);
            }
        }
        let terms: Vec<_> = terms.iter().map(|term| spelled(name, term)).collect();
        Some(Piece::of(format!("({})", terms.join("+"))))
    }
}
