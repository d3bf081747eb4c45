//! `tsort`.

use std::collections::{HashMap, VecDeque};

use deskhand_shell_kit::{Outcome, Process, text};

use crate::input::{at_most, open, operand};

#[derive(Clone, Default)]
struct Node {
    successors: Vec<usize>,
    predecessors: Vec<usize>,
    waits_for: usize,
    is_done: bool,
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[FILE]", "").await?;
    at_most(&options, 1)?;
    let path = operand(&options, 0);
    let bytes = open(process, path).await?.all().await?;
    let tokens: Vec<_> = bytes.split(|byte| b" \t\n".contains(byte)).filter(|token| !token.is_empty()).collect();
    if tokens.len() % 2 == 1 {
        return Err(format!("{path}: input contains an odd number of tokens").into());
    }
    let mut names = tokens.clone();
    names.sort_unstable();
    names.dedup();
    let mut nodes = vec![Node::default(); names.len()];
    for pair in tokens.chunks(2).filter(|pair| pair[0] != pair[1]) {
        let [from, to] = [pair[0], pair[1]].map(|token| names.partition_point(|name| *name < token));
        nodes[from].successors.push(to);
        nodes[to].predecessors.push(from);
        nodes[to].waits_for += 1;
    }
    let mut ready: VecDeque<_> = (0..nodes.len()).filter(|node| nodes[*node].waits_for == 0).collect();
    let (mut status, mut unfinished) = (0, 0..nodes.len());
    loop {
        let released = if let Some(node) = ready.pop_front() {
            nodes[node].is_done = true;
            process.out.write(&[names[node], b"\n"].concat()).await?;
            std::mem::take(&mut nodes[node].successors)
        } else if let Some(stuck) = unfinished.clone().find(|node| !nodes[*node].is_done) {
            (status, unfinished.start) = (1, stuck);
            let cycle = cycle_before(stuck, &nodes);
            process.warn(&format!("{path}: input contains a loop:")).await;
            for node in &cycle {
                process.warn(&text::decode(names[*node])).await;
            }
            let (from, to) = (cycle[cycle.len() - 1], cycle[0]);
            nodes[to].predecessors.retain(|node| *node != from);
            nodes[from].successors.extract_if(.., |node| *node == to).collect()
        } else {
            return Ok(status);
        };
        for next in released.into_iter().rev() {
            nodes[next].waits_for -= 1;
            ready.extend((nodes[next].waits_for == 0).then_some(next));
        }
    }
}

/// When nothing is ready, each node that is left waits for another, so walking back must come round.
fn cycle_before(mut node: usize, nodes: &[Node]) -> Vec<usize> {
    let (mut walk, mut places) = (Vec::new(), HashMap::new());
    while !places.contains_key(&node) {
        places.insert(node, walk.len());
        walk.push(node);
        node = nodes[node].predecessors.iter().copied().find(|earlier| !nodes[*earlier].is_done).unwrap_or(node);
    }
    let mut cycle = walk.split_off(places[&node]);
    cycle[1..].reverse();
    cycle
}
