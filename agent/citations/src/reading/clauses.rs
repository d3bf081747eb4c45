//! Reading one sentence, clause by clause.

use super::lexicon::Sense;
use super::periods::{Stretch, assign};
use super::tokens::{Kind, Token, tokens};
use super::{Class, Clause, Cue, Fact, Hedge, Reading, Role, Term, Tone, Unit, Value, add_terms, amounts, dates};

#[derive(Default)]
struct Reader {
    reading: Reading,
    clause: Clause,
    /// The first fact of the open clause.
    first: usize,
    /// What the last clause was about.
    about: Vec<Term>,
    stretches: Vec<Stretch>,
    stretch: Stretch,
    is_respective: bool,
    /// Where the open clause's denial stands, and the terms after it.
    denial: Option<(usize, Vec<Term>)>,
}

pub fn read(text: &str) -> Reading {
    let tokens = tokens(text);
    let mut reader = Reader::default();
    let (mut at, mut floor) = (0, 0);
    while at < tokens.len() {
        let found = dates::read(&tokens, at).map(|(date, length)| (Value::Date(date), at..at + length));
        match found.or_else(|| amounts::read(&tokens, at, floor).map(|(amount, taken)| (Value::Amount(amount), taken)))
        {
            Some((value, taken)) => {
                reader.add_fact(value, &tokens, taken.clone(), floor);
                (at, floor) = (taken.end, taken.end);
            }
            None => {
                reader.add_word(&tokens, at);
                at += 1;
            }
        }
    }
    reader.close_clause();
    let Reader { mut reading, stretches, is_respective, .. } = reader;
    assign(&mut reading.facts, &stretches, is_respective);
    tell_apart(&mut reading.facts);
    if is_respective {
        reading.facts.iter_mut().for_each(|fact| fact.about.clone_from(&reading.terms));
    }
    reading
}

/// In "A has 5 shops, priced at 8; B has 6 shops, priced at 19" the prices differ only in the clause before each.
fn tell_apart(facts: &mut [Fact]) {
    const MOST: usize = 16;
    let own: Vec<_> = facts.iter().take(MOST).map(|fact| fact.about.clone()).collect();
    for at in 1..own.len() {
        let is_twin = |other: usize| own[other] == own[at] && own[other - 1] != own[other] && other != at;
        if own[at - 1] != own[at] && (1..own.len()).any(is_twin) {
            add_terms(&mut facts[at].about, own[at - 1].iter().filter(|term| !term.is_measure()));
        }
    }
}

impl Reader {
    fn add_fact(&mut self, mut value: Value, tokens: &[Token], taken: std::ops::Range<usize>, floor: usize) {
        let before = tokens.get(taken.start.wrapping_sub(1)).filter(|_| taken.start > floor);
        let mut role = match before.map(|token| (token.kind, token.text)) {
            Some((Kind::Sense(Sense::Role(role)), _)) => Some(role),
            Some((_, "升至")) => Some(Role::To),
            Some((Kind::Sense(Sense::Rising(_)), _)) => Some(Role::By),
            _ => None,
        };
        let mut tone = Tone { is_rising: self.clause.tone.is_rising, ..Tone::default() };
        let mut last = self.reading.facts.last_mut().filter(|_| taken.start == floor + 1);
        // The ends of a range are not the start and the end of a change.
        if let (Some(low), Some(joint), Value::Amount(_)) =
            (last.as_mut().filter(|low| low.amount().is_some()), before, value)
            && (["-", "–", "—", "~"].contains(&joint.text) || joint.text == "and" && low.role == Some(Role::From))
        {
            (low.role, role) = (None, None);
        }
        match (&mut value, last.map(|fact| &mut fact.value), before.map_or("", |token| token.text)) {
            (Value::Date(date), ..) => {
                let is_owner = tokens.get(taken.end).is_some_and(|next| ["的", "'", "’"].contains(&next.text));
                let is_than_in = taken.start > 1
                    && ["than", "below", "above"].iter().any(|word| tokens[taken.start - 2].text.ends_with(word));
                let is_compared = before.is_some_and(|token| ["on", "over"].contains(&token.text)) && date.day == 0;
                date.is_base =
                    !is_owner && (matches!(role, Some(Role::From | Role::Against)) || is_than_in || is_compared);
            }
            // The two ends of a range share a unit.
            (Value::Amount(high), Some(Value::Amount(low)), "-" | "–" | "—" | "~" | "to" | "and" | "至" | "到") =>
            {
                let is_lower = low.number.value * high.scale.unwrap_or(1.0) < high.number.value * 3.0;
                if low.unit.is_none_or(|unit| unit.family.is_some()) && low.counts.is_none() {
                    high.inherit(None, low.unit);
                    low.inherit(high.scale.filter(|_| is_lower), high.unit);
                    low.counts = high.counts;
                }
            }
            (_, _, sign @ ("-" | "−" | "+")) if tokens[taken.start].is_glued => {
                let sign_at = taken.start - 1;
                if !tokens[sign_at].is_glued || sign_at == 0 || !tokens[sign_at - 1].text.is_ascii() {
                    tone.is_rising = Some(sign == "+");
                }
            }
            _ => {}
        }
        let span = tokens[taken.start].span.start..tokens[taken.end - 1].span.end;
        let (about, periods, denied) = Default::default();
        self.reading.facts.push(Fact { value, span, about, periods, role, tone, denied, is_measure_assumed: false });
    }

    fn add_word(&mut self, tokens: &[Token], at: usize) {
        let tone = &mut self.clause.tone;
        let last = self.reading.facts.last().filter(|fact| fact.amount().is_some());
        let follows_amount = last.is_some_and(|fact| at > 0 && fact.span.end == tokens[at - 1].span.end);
        match tokens[at].kind {
            Kind::Sense(Sense::Term(term)) => {
                add_terms(&mut self.clause.terms, [&term]);
                self.denial.iter_mut().for_each(|(_, denied)| add_terms(denied, [&term]));
                self.stretch.has_words |= term.class == Class::Plain;
            }
            Kind::Sense(Sense::Not) => {
                tone.is_denied = true;
                self.denial.get_or_insert((tokens[at].span.start, Vec::new()));
            }
            Kind::Sense(Sense::Rising(is_rising)) => {
                tone.is_rising = Some(is_rising);
                // In "a 10% rise would cut profit" the figure has a direction of its own.
                let is_change = |fact: &&mut Fact| fact.amount().is_some_and(|amount| amount.is(Unit::PERCENT));
                if let Some(fact) = self.reading.facts.last_mut().filter(is_change).filter(|_| follows_amount) {
                    fact.tone.is_rising.get_or_insert(is_rising);
                }
            }
            // In "9% fewer than in 2023" it is no hedge.
            Kind::Sense(Sense::Hedge(hedge))
                if follows_amount
                    && (tokens[at].text.ends_with(" than") || ["below", "above"].contains(&tokens[at].text)) =>
            {
                tone.is_rising = Some(hedge == Hedge::Over);
            }
            Kind::Sense(Sense::Per(per)) => tone.per = Some(per),
            Kind::Sense(Sense::Cue(cue)) if !self.reading.cues.contains(&cue) => self.reading.cues.push(cue),
            Kind::Sense(Sense::Stop) if tokens[at].text == "per" => self.reading.cues.push(Cue::Each),
            Kind::Sense(Sense::Scale(scale)) => self.reading.scale = Some(scale),
            Kind::Sense(Sense::Unit(Unit::TIMES)) if !self.reading.cues.contains(&Cue::Product) => {
                self.reading.cues.push(Cue::Product);
                self.reading.unit = Some(Unit::TIMES);
            }
            Kind::Sense(Sense::Unit(unit)) => self.reading.unit = Some(unit),
            Kind::Sense(Sense::Respectively) => self.is_respective = true,
            Kind::Sense(Sense::Earlier) => {
                let is_compared = at > 0 && tokens[at - 1].kind == Kind::Sense(Sense::Role(Role::Against));
                self.stretch.is_earlier |= !is_compared || tokens.get(at + 1).is_some_and(|next| next.text == "的");
            }
            Kind::Sense(Sense::Role(Role::From | Role::To)) => self.close_stretch(),
            Kind::Sense(Sense::Role(Role::Against)) if !tokens[at].text.is_ascii() => self.close_stretch(),
            Kind::Sense(Sense::Role(Role::Against)) if dates::read(tokens, at + 1).is_some() => {}
            Kind::Sign('(')
                if dates::read(tokens, at + 1).is_some() && tokens.get(at + 2).is_none_or(|next| next.text != ":") => {}
            // In "5% (20 on 400)" the inputs are not what the result is.
            Kind::Sign(')')
                if self.clause.terms.is_empty()
                    && self.reading.facts[self.first..].iter().filter_map(Fact::amount).count() > 1 =>
            {
                let first = self.first;
                self.close_clause();
                self.reading.facts[first..].iter_mut().for_each(|fact| fact.about.retain(Term::is_name));
            }
            Kind::Sense(Sense::Break | Sense::Role(Role::Against))
            | Kind::Sign(',' | '，' | ';' | '、' | '(' | ')' | '—') => self.close_clause(),
            _ => {}
        }
    }

    fn close_stretch(&mut self) {
        let end = self.reading.facts.len();
        let next = Stretch { facts: end..end, ..Stretch::default() };
        self.stretch.facts.end = end;
        self.stretches.push(std::mem::replace(&mut self.stretch, next));
    }

    fn close_clause(&mut self) {
        self.close_stretch();
        let clause = std::mem::take(&mut self.clause);
        let mut about = clause.terms.clone();
        let is_plain = |term: &Term| term.class == Class::Plain;
        // A clause with no fact, such as "In the north,", is a part of the next.
        let was_opening = self.first == 0;
        for is_of_group in [Term::is_name, Term::is_measure, is_plain] {
            if was_opening || !clause.terms.iter().any(is_of_group) {
                add_terms(&mut about, self.about.iter().filter(|term| is_of_group(term)));
            }
        }
        let denial = self.denial.take();
        let is_measure_assumed = !was_opening && clause.terms.len() > 1 && !clause.terms.iter().any(Term::is_measure);
        for fact in &mut self.reading.facts[self.first..] {
            let is_beside = |at: usize| at > fact.span.start || fact.date().is_some_and(|date| date.is_base);
            fact.denied =
                denial.iter().filter(|(at, _)| is_beside(*at)).flat_map(|(_, terms)| terms).copied().collect();
            fact.is_measure_assumed = is_measure_assumed;
            fact.about.clone_from(&about);
            fact.tone = Tone { is_rising: fact.tone.is_rising.or(clause.tone.is_rising), ..clause.tone };
        }
        (self.first, self.about) = (self.reading.facts.len(), about);
        add_terms(&mut self.reading.terms, &clause.terms);
        self.reading.clauses.push(clause);
    }
}
