//! Matching in linear time, for all patterns without back-references and lookaround.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::{Anchored, Input, MatchKind, PatternID, meta};
use regex_syntax::hir::{
    Capture, Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition,
};

use super::{Captures, Dialect, Syntax};

const MAX_PROGRAM_BYTES: usize = 128 << 20;
const MAX_STATES_BYTES: usize = 32 << 20;
const MAX_NESTING: u32 = 200;

pub struct Automaton {
    first: Searcher,
    /// Present where the match that Perl would take might be shorter than the one that POSIX does.
    longest: Option<(Hir, OnceCell<Result<Searcher, String>>)>,
    groups: usize,
    pub may_span_lines: bool,
}

struct Searcher {
    regex: meta::Regex,
    cache: RefCell<meta::Cache>,
    slots: RefCell<Vec<Option<NonMaxUsize>>>,
}

impl Searcher {
    fn new(hir: &Hir, kind: MatchKind) -> Result<Self, String> {
        let config = meta::Config::new()
            .match_kind(kind)
            .auto_prefilter(kind != MatchKind::All)
            .utf8_empty(false)
            .nfa_size_limit(Some(MAX_PROGRAM_BYTES))
            .hybrid_cache_capacity(MAX_STATES_BYTES);
        let regex = meta::Builder::new().configure(config).build_from_hir(hir).or(Err("Regular expression too big"))?;
        let slots = vec![None; regex.group_info().slot_len()];
        Ok(Self { cache: regex.create_cache().into(), slots: slots.into(), regex })
    }

    fn end(&self, input: &Input) -> Option<usize> {
        self.regex.search_half_with(&mut self.cache.borrow_mut(), input).map(|half| half.offset())
    }

    fn captures(&self, input: &Input, captures: &mut Captures) {
        let mut slots = self.slots.borrow_mut();
        captures.0.clear();
        if self.regex.search_slots_with(&mut self.cache.borrow_mut(), input, &mut slots).is_some() {
            captures.0.extend(slots.chunks(2).map(|pair| Some(pair[0]?.get()..pair[1]?.get())));
        }
    }
}

impl Automaton {
    pub fn new(source: &str, dialect: Dialect) -> Result<Self, String> {
        let mut parser = regex_syntax::ParserBuilder::new();
        parser.utf8(false).unicode(!dialect.is_bytes).case_insensitive(dialect.ignores_case).nest_limit(MAX_NESTING);
        parser.multi_line(dialect.is_multiline || dialect.is_by_line).crlf(dialect.knows_crlf);
        let hir = parser.build().parse(source).map_err(|error| match error {
            _ if dialect.syntax == Syntax::Rust => error.to_string(),
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            _ => error.to_string(),
        })?;
        let groups = hir.properties().explicit_captures_len();
        let hir = if dialect.is_by_line { within_line(hir, dialect)? } else { hir };
        let first = Searcher::new(&hir, MatchKind::LeftmostFirst)?;
        let has_one_length = hir.properties().minimum_len() == hir.properties().maximum_len();
        let may_be_short = dialect.takes_longest() && !has_one_length && has_choice(&hir);
        let may_span_lines = hir.properties().look_set().contains_anchor() || has_newline(&hir);
        Ok(Self { may_span_lines, first, longest: may_be_short.then(|| (hir, OnceCell::new())), groups })
    }

    pub fn group_count(&self) -> usize {
        self.groups
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.first.regex.group_info().to_index(PatternID::ZERO, name)
    }

    pub fn earliest_end(&self, haystack: &[u8], at: usize) -> Option<usize> {
        self.first.end(&Input::new(haystack).range(at..).earliest(true))
    }

    pub fn find_at(&self, haystack: &[u8], at: usize) -> Result<Option<Range<usize>>, String> {
        let input = Input::new(haystack).range(at..);
        let Some(found) = self.first.regex.search_with(&mut self.first.cache.borrow_mut(), &input) else {
            return Ok(None);
        };
        Ok(Some(self.longer(haystack, found.range())?.map_or(found.range(), |(_, longer)| longer)))
    }

    pub fn captures_at(&self, haystack: &[u8], at: usize, captures: &mut Captures) -> Result<(), String> {
        self.first.captures(&Input::new(haystack).range(at..), captures);
        if let Some(found) = captures.get(0) {
            if let Some((longest, longer)) = self.longer(haystack, found)? {
                longest.captures(&Input::new(haystack).range(longer).anchored(Anchored::Yes), captures);
            }
            captures.0.resize(self.groups + 1, None);
        }
        Ok(())
    }

    fn longer(&self, haystack: &[u8], found: Range<usize>) -> Result<Option<(&Searcher, Range<usize>)>, String> {
        let Some((hir, longest)) = self.longest.as_ref().filter(|_| found.end < haystack.len()) else {
            return Ok(None);
        };
        let longest = longest.get_or_init(|| Searcher::new(hir, MatchKind::All)).as_ref()?;
        let end = longest.end(&Input::new(haystack).range(found.start..).anchored(Anchored::Yes));
        Ok(end.filter(|end| *end > found.end).map(|end| (longest, found.start..end)))
    }
}

/// Without alternatives, and with only single characters repeated, being greedy gives the longest match.
fn has_choice(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Alternation(_) => true,
        HirKind::Repetition(Repetition { sub, .. }) => match sub.kind() {
            HirKind::Class(_) => false,
            _ => sub.properties().minimum_len() != Some(1) || sub.properties().maximum_len() != Some(1),
        },
        kind => kind.subs().iter().any(has_choice),
    }
}

fn has_newline(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().any(|range| (range.start()..=range.end()).contains(&'\n'))
        }
        HirKind::Class(Class::Bytes(class)) => class.iter().any(|range| (range.start()..=range.end()).contains(&b'\n')),
        kind => kind.subs().iter().any(has_newline),
    }
}

/// Takes the newline out of all that could match it, so that a block of lines can be searched at once.
fn within_line(hir: Hir, dialect: Dialect) -> Result<Hir, String> {
    let each = |subs: Vec<Hir>| subs.into_iter().map(|sub| within_line(sub, dialect)).collect::<Result<_, _>>();
    let ends: &[u8] = if dialect.knows_crlf { b"\r\n" } else { b"\n" };
    Ok(match hir.into_kind() {
        HirKind::Empty => Hir::empty(),
        HirKind::Literal(literal) if !literal.0.contains(&b'\n') => Hir::literal(literal.0),
        HirKind::Literal(_) if dialect.syntax != Syntax::Rust => Hir::fail(),
        HirKind::Literal(_) => return Err(r#"the literal "\n" is not allowed in a regex"#.into()),
        HirKind::Class(Class::Unicode(mut class)) => {
            class
                .difference(&ClassUnicode::new(ends.iter().map(|&end| ClassUnicodeRange::new(end.into(), end.into()))));
            Hir::class(Class::Unicode(class))
        }
        HirKind::Class(Class::Bytes(mut class)) => {
            class.difference(&ClassBytes::new(ends.iter().map(|&end| ClassBytesRange::new(end, end))));
            Hir::class(Class::Bytes(class))
        }
        HirKind::Look(Look::Start) => Hir::look(Look::StartLF),
        HirKind::Look(Look::End) => Hir::look(Look::EndLF),
        HirKind::Look(look) => Hir::look(look),
        HirKind::Repetition(old) => Hir::repetition(Repetition { sub: within_line(*old.sub, dialect)?.into(), ..old }),
        HirKind::Capture(old) => Hir::capture(Capture { sub: within_line(*old.sub, dialect)?.into(), ..old }),
        HirKind::Concat(subs) => Hir::concat(each(subs)?),
        HirKind::Alternation(subs) => Hir::alternation(each(subs)?),
    })
}
