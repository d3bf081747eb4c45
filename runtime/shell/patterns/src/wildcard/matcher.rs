//! Matches a shell pattern, forwards or backwards. A place is the number of bytes passed.
//!
//! Between plain stars each run has a fixed length, so the first place that fits is the best. Other patterns carry
//! the set of all places that they could have reached.

use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::Range;

use super::WildcardOptions;
use super::parser::Node;

pub struct Matcher<'a> {
    text: &'a str,
    is_backward: bool,
    options: WildcardOptions,
}

impl<'a> Matcher<'a> {
    pub fn new(text: &'a str, is_backward: bool, options: WildcardOptions) -> Self {
        Self { text, is_backward, options }
    }

    pub fn is_match(&self, nodes: &[Node]) -> bool {
        if !self.is_plain(nodes) {
            return self.end(nodes, 0, true) == Some(self.text.len());
        }
        match self.before_last_run(nodes, 0) {
            Some((at, Some(run))) => {
                let start = self.places_back_to(at).nth(run.len());
                start.and_then(|start| self.run(run, start)).is_some()
            }
            Some((at, None)) => at == self.text.len(),
            None => false,
        }
    }

    pub fn end(&self, nodes: &[Node], start: usize, longest: bool) -> Option<usize> {
        if !self.is_plain(nodes) {
            let ends = self.ends(nodes, vec![start]);
            return if longest { ends.last() } else { ends.first() }.copied();
        }
        match self.before_last_run(nodes, start)? {
            (at, None) => Some(at),
            (at, Some(run)) if longest => self.places_back_to(at).find_map(|at| self.run(run, at)),
            (at, Some(run)) => self.places(at).find_map(|at| self.run(run, at)),
        }
    }

    pub fn find(&self, nodes: &[Node], at: usize) -> Option<Range<usize>> {
        let longest_at = |start| self.end(nodes, start, true).map(|end| start..end);
        let head = nodes.split(|node| matches!(node, Node::Star | Node::Group(..))).next()?;
        let mut starts = self.places(at).filter(|start| self.run(head, *start).is_some());
        // A star could have covered the way to any later start.
        let is_decisive = nodes.get(head.len()) == Some(&Node::Star) && !self.options.is_path;
        if at > self.text.len() {
            None
        } else if is_decisive {
            starts.next().and_then(longest_at)
        } else {
            starts.find_map(longest_at)
        }
    }

    fn is_plain(&self, nodes: &[Node]) -> bool {
        !self.options.is_path && !nodes.iter().any(|node| matches!(node, Node::Group(..)))
    }

    /// The first place after all but the last run, and that run if a star comes before it.
    fn before_last_run<'n>(&self, nodes: &'n [Node], start: usize) -> Option<(usize, Option<&'n [Node]>)> {
        let mut runs = nodes.split(|node| matches!(node, Node::Star));
        let mut at = self.run(runs.next()?, start)?;
        let last = runs.next_back();
        for run in runs {
            at = self.places(at).find_map(|at| self.run(run, at))?;
        }
        Some((at, last))
    }

    fn next(&self, at: usize) -> Option<(char, usize)> {
        let c = match self.is_backward {
            true => self.text.get(..self.text.len() - at)?.chars().next_back(),
            false => self.text.get(at..)?.chars().next(),
        }?;
        Some((c, at + c.len_utf8()))
    }

    fn places(&self, start: usize) -> impl Iterator<Item = usize> {
        successors(Some(start), |at| self.next(*at).map(|(_, after)| after))
    }

    fn places_back_to(&self, start: usize) -> impl Iterator<Item = usize> {
        let length = self.text.len();
        let is_place = move |at: &usize| self.text.is_char_boundary(if self.is_backward { length - at } else { *at });
        (start..=length).rev().filter(is_place)
    }

    /// The places that a star can reach.
    fn reach(&self, start: usize) -> impl Iterator<Item = usize> {
        successors(Some(start), |at| self.step(&Node::Any, *at))
    }

    fn run(&self, run: &[Node], start: usize) -> Option<usize> {
        run.iter().try_fold(start, |at, node| self.step(node, at))
    }

    fn step(&self, node: &Node, at: usize) -> Option<usize> {
        let (c, after) = self.next(at)?;
        let in_any_case = |test: &dyn Fn(char) -> bool| {
            test(c) || self.options.ignores_case && c.to_lowercase().chain(c.to_uppercase()).any(test)
        };
        let fits = match node {
            Node::Char(wanted) => c == *wanted || self.options.ignores_case && in_any_case(&|c| c == *wanted),
            _ if c == '/' && self.options.is_path => false,
            Node::Set { is_negated, members } => {
                in_any_case(&|c| members.iter().any(|member| member.has(c))) != *is_negated
            }
            _ => true,
        };
        fits.then_some(after)
    }

    /// Both lists of places are in order.
    fn ends(&self, nodes: &[Node], starts: Vec<usize>) -> Vec<usize> {
        nodes.iter().fold(starts, |starts, node| match node {
            _ if starts.is_empty() => starts,
            Node::Star => starts.into_iter().fold(Vec::new(), |mut ends, start| {
                if ends.last().is_none_or(|last| *last < start) {
                    ends.extend(self.reach(start));
                }
                ends
            }),
            Node::Group(kind, branches) => self.group_ends(*kind, branches, starts).into_iter().collect(),
            _ => starts.into_iter().filter_map(|at| self.step(node, at)).collect(),
        })
    }

    fn group_ends(&self, kind: char, branches: &[Vec<Node>], mut starts: Vec<usize>) -> BTreeSet<usize> {
        let once = |starts: &[usize]| -> BTreeSet<usize> {
            branches.iter().flat_map(|branch| self.ends(branch, starts.to_vec())).collect()
        };
        let mut ends = BTreeSet::new();
        if kind == '!' {
            for start in starts {
                let excluded = once(&[start]);
                ends.extend(self.reach(start).filter(|end| !excluded.contains(end)));
            }
            return ends;
        }
        if matches!(kind, '?' | '*') {
            ends.extend(&starts);
        }
        loop {
            starts = once(&starts).into_iter().filter(|end| ends.insert(*end)).collect();
            if starts.is_empty() || matches!(kind, '?' | '@') {
                return ends;
            }
        }
    }
}
