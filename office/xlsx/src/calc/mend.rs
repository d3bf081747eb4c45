//! Spells a formula for the engine, so that it gives Excel's result where the two would differ.
//!
//! The engine cannot be given functions of ours, so each difference is made up for in the formula language itself.

use ironcalc_base::expressions::parser::Node;
use ironcalc_base::expressions::parser::stringify::to_rc_format;

use super::functions::{GIVES_TEXT, MAKES_ARRAYS, SKIPS_LITERALS, called, parameter, parameters};
use super::lookups::Vectors;
use super::syntax::children;
use crate::address::Position;

/// A part of a formula, in the R1C1 form that the engine takes.
#[derive(Clone)]
pub struct Piece {
    pub text: String,
    pub is_array: bool,
    /// Whether it costs nothing to compute twice.
    pub is_plain: bool,
}

pub struct Mender<'a, 'b> {
    pub at: Position,
    pub vectors: &'a mut Vectors<'b>,
    /// Why the result may differ from Excel's all the same.
    pub doubt: Option<&'static str>,
    names_made: usize,
    /// The variables of `LET` that hold arrays.
    arrays: Vec<String>,
    /// The parameters of a `LAMBDA` can hold anything, so what is inside one is left as it is.
    is_in_lambda: bool,
}

impl<'a, 'b> Mender<'a, 'b> {
    pub fn new(at: Position, vectors: &'a mut Vectors<'b>) -> Self {
        Self { at, vectors, doubt: None, names_made: 0, arrays: Vec::new(), is_in_lambda: false }
    }

    pub fn formula(&mut self, mut node: Node, fills_one_cell: bool) -> String {
        let piece = self.piece(&mut node);
        match &node {
            // If the last step leaves only what rounding has left over, Excel gives 0.
            Node::OpSumKind { right, .. } if !piece.is_array && to_rc_format(right).len() < 200 => {
                let last = to_rc_format(right);
                self.bound(&piece, |sum| {
                    format!("IF(ABS({sum})<1E-3,IF(ABS({sum})<ABS({last}+0)*4E-15,0,{sum}),{sum})")
                })
            }
            _ if piece.is_array && fills_one_cell => format!("@({})", piece.text),
            _ => piece.text,
        }
    }

    /// Leaves `node` with its operands spelled out.
    pub fn piece(&mut self, node: &mut Node) -> Piece {
        if let Some(name) = called(node).filter(|_| !self.is_in_lambda)
            && let Node::FunctionKind { args, .. } = node
        {
            return self.call(&name, args);
        }
        let was_in_lambda = self.is_in_lambda;
        self.is_in_lambda |= matches!(node, Node::LambdaDefKind { .. });
        let (has_operands, kind) = (is_operator(node), std::mem::discriminant(node));
        let joins = matches!(node, Node::OpConcatenateKind { .. }) && !self.is_in_lambda;
        let is_chain = joins || matches!(node, Node::OpSumKind { .. } | Node::OpProductKind { .. });
        let is_span = matches!(node, Node::OpRangeKind { .. });
        let mut has_arrays = false;
        for (index, child) in children(node).into_iter().enumerate() {
            let continues_chain = is_chain && index == 0 && std::mem::discriminant(child) == kind;
            // Left to itself the engine drops brackets that matter, as in `2*(1&2)`.
            let needs_brackets = is_span || (has_operands && is_operator(child) && !continues_chain);
            let may_be_number = joins && may_be_fraction(child);
            if is_span {
                self.prepare_corner(child);
            }
            let piece = self.piece(child);
            has_arrays |= piece.is_array;
            let name = match may_be_number && !piece.is_array {
                true => self.bound(&piece, as_shown),
                false if needs_brackets => format!("({})", piece.text),
                false => piece.text,
            };
            // A name is printed as it is.
            *child = Node::NamedVariableKind { name, id: None };
        }
        self.is_in_lambda = was_in_lambda;
        let is_array = match &*node {
            Node::RangeKind { .. } | Node::ArrayKind(_) | Node::SpillRangeOperator { .. } => true,
            Node::NamedVariableKind { name, .. } => self.arrays.contains(name),
            _ => is_span || (has_operands && has_arrays),
        };
        let is_plain = children(node).is_empty();
        Piece { text: to_rc_format(node), is_array, is_plain }
    }

    fn call(&mut self, name: &str, args: &mut [Node]) -> Piece {
        self.note_doubts(name, args);
        self.prepare_lookup(name, args);
        super::criteria::prepare(name, args);
        let typed = args.to_vec();
        let mut pieces: Vec<Piece> = Vec::new();
        for (index, arg) in args.iter_mut().enumerate() {
            pieces.push(self.piece(arg));
            if name == "LET" && index % 2 == 1 && pieces[index].is_array {
                self.arrays.push(pieces[index - 1].text.clone());
            }
        }
        let Some(parameters) = parameters(name) else {
            if ["INDIRECT", "OFFSET", "INDEX"].contains(&name)
                && pieces.iter().skip(usize::from(name != "INDIRECT")).any(|piece| piece.is_array)
            {
                self.doubt = Some("it looks up several places at once");
            }
            let is_array = gives_array(name, &typed, &pieces);
            return Piece { text: spelled(name, &pieces), is_array, is_plain: false };
        };
        // Given an array where it takes one value, a function is applied to each item.
        let (mut arrays, mut variables) = (Vec::new(), Vec::new());
        for (index, piece) in pieces.iter_mut().enumerate() {
            let kind = parameter(parameters, index);
            if piece.is_array && kind != b'r' {
                let item = Piece { text: self.new_name(), is_array: false, is_plain: true };
                variables.push(item.text.clone());
                arrays.push(std::mem::replace(piece, item).text);
            }
            let text = match (kind, &typed[index]) {
                (b't', node) if may_be_fraction(node) => self.bound(piece, as_shown),
                (b'n', Node::NumberKind(_) | Node::EmptyArgKind) => continue,
                (b'n', _) => format!("(({})+0)", piece.text),
                _ => continue,
            };
            *piece = Piece { text, is_array: false, is_plain: false };
        }
        let mut result = self.mended(name, &typed, &pieces).unwrap_or_else(|| Piece::of(spelled(name, &pieces)));
        if !arrays.is_empty() {
            result.text = format!("MAP({},LAMBDA({},{}))", arrays.join(","), variables.join(","), result.text);
            result.is_array = true;
        }
        result
    }

    /// `typed` has the arguments as they were parsed.
    fn mended(&mut self, name: &str, typed: &[Node], pieces: &[Piece]) -> Option<Piece> {
        let rest = || pieces[1..].iter().map(|piece| format!(",{}", piece.text)).collect::<String>();
        Some(Piece::of(match (name, pieces) {
            ("INT", [number]) => format!("INT({})", self.bound(number, as_shown)),
            // An empty cell is day 0 of January 1900, and Excel's February of that year has 29 days.
            ("YEAR", [day]) => self.early_date(day, name, |_| "1900".into()),
            ("MONTH", [day]) => self.early_date(day, name, |day| format!("IF({day}+0<32,1,2)")),
            ("DAY", [day]) => self.early_date(day, name, |day| format!("INT({day}+0)-IF({day}+0<32,0,31)")),
            ("WEEKDAY", [day, ..]) => self.bound(day, |day| format!("WEEKDAY({day}+IF({day}+0<0,0,70){})", rest())),
            ("DATE", [year, month, _]) if !matches!(typed[0], Node::NumberKind(1901.0..)) => {
                let (y, m) = (self.new_name(), self.new_name());
                let (year, month, day) = (&year.text, &month.text, &pieces[2].text);
                format!("LET({y},({year})+0,{m},({month})+0,DATE({y},{m},{day})-IF(MOD({y},1900)<1,{m}<3,0))")
            }
            ("TEXT", [value, format]) => self.formatted(value, &typed[1], &format.text),
            _ => return self.mended_lookup(name, typed, pieces).or_else(|| self.mended_criteria(name, typed, pieces)),
        }))
    }

    fn early_date(&mut self, day: &Piece, name: &str, early: impl Fn(&str) -> String) -> String {
        self.bound(day, |day| format!("IF(ABS({day}-30.4)<=30.4,{},{name}({day}))", early(day)))
    }

    /// The engine rounds halves to the even digit, drops the sign of `-1`, and leaves digits that are held as text.
    fn formatted(&mut self, value: &Piece, typed: &Node, format: &str) -> String {
        let code = if let Node::StringKind(code) = typed { code.replace("\"\"", "\"") } else { "?".into() };
        let bare: String = code.split('"').step_by(2).collect::<String>().to_lowercase();
        let mut places = bare.split(';').filter(|section| section.contains(['0', '#'])).map(|section| {
            let digits = &section[..section.rfind(['0', '#', ',']).map_or(0, |last| last + 1)];
            let decimals = digits.split_once('.').map_or(0, |(_, after)| after.matches(['0', '#']).count());
            let thousands = digits.len() - digits.trim_end_matches(',').len();
            decimals as i32 + 2 * section.matches('%').count() as i32 - 3 * thousands as i32
        });
        let number = self.new_name();
        let first = places.next();
        let shown = match first {
            _ if bare.contains(['?', '\\']) || bare.contains("e+") || places.any(|other| Some(other) != first) => {
                self.doubt = Some("its number format may be applied otherwise than in Excel");
                format!("TEXT({number},{format})")
            }
            // A time that is a hair short of a full minute would show 60 seconds.
            None if bare.contains(['h', 's']) => format!("TEXT({number}+1E-7,{format})"),
            None => format!("TEXT({number},{format})"),
            Some(places) if bare.contains(';') => format!("TEXT(ROUND({number},{places}),{format})"),
            Some(places) => {
                format!("IF(ROUND({number},{places})<0,\"-\",\"\")&TEXT(ABS(ROUND({number},{places})),{format})")
            }
        };
        self.bound(value, |value| {
            format!("LET({number},{value}+0,IF(ISNUMBER({number})*NOT(ISLOGICAL({value})),{shown},{value}&\"\"))")
        })
    }

    fn note_doubts(&mut self, name: &str, args: &[Node]) {
        let is_literal = |arg: &Node| match arg {
            Node::BooleanKind(_) => !["AND", "OR", "XOR"].contains(&name),
            _ => matches!(arg, Node::StringKind(_)),
        };
        let is_one_cell = |arg: &Node| self.area(arg).is_some_and(|(_, area)| area.size() == 1);
        if (SKIPS_LITERALS.has(name) && args.iter().any(is_literal))
            || (name == "SUMPRODUCT" && args.iter().all(is_one_cell))
        {
            self.doubt = Some("it gives a function a kind of value that may count otherwise than in Excel");
        }
    }

    pub fn new_name(&mut self) -> String {
        self.names_made += 1;
        format!("mended_{}", self.names_made)
    }

    /// Lets `body` use `piece` several times, and computes it once.
    pub fn bound(&mut self, piece: &Piece, body: impl FnOnce(&str) -> String) -> String {
        if piece.is_plain {
            return body(if piece.text.is_empty() { "0" } else { &piece.text });
        }
        let name = self.new_name();
        format!("LET({name},{},{})", piece.text, body(&name))
    }
}

impl Piece {
    pub fn of(text: String) -> Self {
        Self { text, is_array: false, is_plain: false }
    }
}

pub fn spelled(function: &str, arguments: &[Piece]) -> String {
    format!("{function}({})", arguments.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>().join(","))
}

/// A number with the 15 digits that Excel shows, where the engine would give 17.
fn as_shown(value: &str) -> String {
    format!("IF(ISNUMBER({value}),IF(ABS({value})>1E-8,ROUND({value},14-INT(LOG10(ABS({value})))),{value}),{value})")
}

fn may_be_fraction(node: &Node) -> bool {
    use Node::*;
    !matches!(node, StringKind(_) | NumberKind(_) | BooleanKind(_) | EmptyArgKind | OpConcatenateKind { .. })
        && !called(node).is_some_and(|name| GIVES_TEXT.has(&name))
}

fn gives_array(name: &str, typed: &[Node], pieces: &[Piece]) -> bool {
    let is_all = |index: &Node| matches!(index, Node::EmptyArgKind | Node::NumberKind(0.0));
    match name {
        "INDEX" => typed.iter().skip(1).any(is_all),
        "OFFSET" => pieces.len() > 3 || pieces.first().is_some_and(|start| start.is_array),
        "LET" => pieces.last().is_some_and(|result| result.is_array),
        "IF" | "CHOOSE" | "ROW" | "COLUMN" | "ABS" | "SIGN" | "SQRT" | "EXP" | "LN" | "LOG10" => {
            pieces.iter().any(|piece| piece.is_array)
        }
        _ => MAKES_ARRAYS.has(name),
    }
}

fn is_operator(node: &Node) -> bool {
    use Node::*;
    matches!(
        node,
        OpConcatenateKind { .. }
            | OpSumKind { .. }
            | OpProductKind { .. }
            | OpPowerKind { .. }
            | CompareKind { .. }
            | UnaryKind { .. }
    )
}
