//! The numbers that the user or a tool has really given.
//!
//! A number that the model typed is not one of them when it merely comes back: from `echo`, or from a file it wrote.

use std::collections::{HashMap, HashSet};

use deskhand_tools::is_page_tool;

use super::figures::{Figure, numbers};
use super::prose::is_number;
use crate::Event;

pub struct Sources {
    /// In order.
    values: Vec<f64>,
    /// Every number in the arguments of a call, in order.
    typed: Vec<f64>,
    pub has_results: bool,
    pub has_snippets: bool,
}

impl Sources {
    pub fn from_log(events: &[Event]) -> Self {
        let bits = |text: &str| numbers(text).map(f64::to_bits).collect::<HashSet<_>>();
        let (mut given, mut ever_typed) = (HashSet::new(), HashSet::new());
        let mut calls = HashMap::new();
        let mut typed_into = HashMap::<&String, HashSet<u64>>::new();
        let (mut has_results, mut has_snippets) = (false, false);
        for event in events {
            match event {
                Event::Asked { prompt, .. } => given.extend(bits(&prompt.text)),
                Event::Replied(reply) => calls = reply.calls.iter().map(|call| (&call.id, call)).collect(),
                Event::ToolEnded(ended) => {
                    has_results = true;
                    let call = calls.get(&ended.call);
                    let mut typed = call.map(|call| bits(&call.arguments)).unwrap_or_default();
                    ever_typed.extend(&typed);
                    typed.extend(ended.read.iter().filter_map(|file| typed_into.get(file)).flatten());
                    typed.retain(|number| !given.contains(number));
                    let shown = match call {
                        Some(call) if is_page_tool(&call.name) => bits(&without_refs(&ended.outcome.text)),
                        // A snippet supports nothing.
                        Some(call) if call.name == "web_search" => {
                            has_snippets = true;
                            HashSet::new()
                        }
                        _ => bits(&ended.outcome.text),
                    };
                    given.extend(shown.difference(&typed));
                    if !typed.is_empty() {
                        ended.written.iter().for_each(|file| typed_into.entry(file).or_default().extend(&typed));
                    }
                }
                _ => {}
            }
        }
        Self { values: sorted(given), typed: sorted(ever_typed), has_results, has_snippets }
    }

    pub fn support(&self, figure: &Figure) -> bool {
        has(&self.values, figure)
    }

    pub fn was_typed(&self, figure: &Figure) -> bool {
        has(&self.typed, figure)
    }
}

/// A page's elements are numbered from 1 upward, which would support any small figure.
fn without_refs(view: &str) -> String {
    let rest = |part| match str::split_once(part, ']') {
        Some((number, rest)) if is_number(number) => rest,
        _ => part,
    };
    view.split('[').map(rest).collect::<Vec<_>>().join("[")
}

fn sorted(bits: HashSet<u64>) -> Vec<f64> {
    let mut values: Vec<_> = bits.into_iter().map(f64::from_bits).collect();
    values.sort_by(f64::total_cmp);
    values
}

fn has(values: &[f64], figure: &Figure) -> bool {
    let has_value = |(low, high): &(f64, f64)| {
        values.get(values.partition_point(|value| value < low)).is_some_and(|value| value <= high)
    };
    figure.ranges.iter().any(has_value)
}
