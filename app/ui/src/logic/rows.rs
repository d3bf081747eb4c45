//! How a transcript's items are gathered for reading.

use std::{collections::BTreeMap, ops::Range, rc::Rc};

use deskhand_protocol::{Item, ToolStatus};

/// The items of each row. A run of reads shares one, unless a read failed; every other item has its own.
pub fn rows(items: &[Rc<Item>]) -> Vec<Range<usize>> {
    let mut start = 0;
    let runs = items.chunk_by(|one, next| is_quiet_read(one) && is_quiet_read(next));
    runs.map(|run| {
        start += run.len();
        start - run.len()..start
    })
    .collect()
}

fn is_quiet_read(item: &Item) -> bool {
    let Item::Step(step) = item else { return false };
    step.tool == "read" && step.result.as_ref().is_none_or(|result| result.status == ToolStatus::Ok)
}

/// The answer that the ending at `index` closes.
pub fn answer_before(items: &[Rc<Item>], index: usize) -> Option<&str> {
    placed_answer(items, index).map(|(_, text)| text)
}

fn placed_answer(items: &[Rc<Item>], index: usize) -> Option<(usize, &str)> {
    let earlier = items[..index].iter().enumerate().rev();
    let mut turn = earlier.take_while(|(_, item)| !matches!(***item, Item::End(_) | Item::User { .. }));
    turn.find_map(|(place, item)| match &**item {
        Item::Reply { text, withdrawn: false, .. } if !text.trim().is_empty() => Some((place, text.as_str())),
        _ => None,
    })
}

/// The place of each answer that has citations, and the ending that holds them.
pub fn citing_answers(items: &[Rc<Item>]) -> BTreeMap<usize, Rc<Item>> {
    let cites = |item: &Item| matches!(item, Item::End(end) if end.citations.iter().any(|cited| cited.file.is_none()));
    let endings = items.iter().enumerate().filter(|(_, item)| cites(item));
    endings.filter_map(|(index, ending)| Some((placed_answer(items, index)?.0, ending.clone()))).collect()
}

#[cfg(test)]
mod tests {
    use deskhand_protocol::{Message, Step, ToolResult};

    use super::*;

    fn step(tool: &str, status: ToolStatus) -> Rc<Item> {
        let result = Some(ToolResult { status, text: String::new() });
        Rc::new(Item::Step(Step { tool: tool.into(), title: Message::new("step"), input: String::new(), result }))
    }

    fn reply(text: &str, withdrawn: bool) -> Rc<Item> {
        Rc::new(Item::Reply { thinking: String::new(), text: text.into(), withdrawn })
    }

    #[test]
    fn reads_fold_but_a_failure_stands_alone() {
        let (read, failed) = (step("read", ToolStatus::Ok), step("read", ToolStatus::Error));
        let bash = step("bash", ToolStatus::Ok);
        let items = [&read, &read, &failed, &read, &bash, &bash].map(Rc::clone);
        assert_eq!(rows(&items), [0..2, 2..3, 3..4, 4..5, 5..6]);
    }

    #[test]
    fn an_answer_is_the_last_standing_reply_of_its_own_turn() {
        let user = Rc::new(Item::User { text: String::new(), attachments: vec![] });
        let items = [reply("kept", false), reply("wrong", true), user, step("bash", ToolStatus::Ok)];
        assert_eq!((answer_before(&items, 2), answer_before(&items, 4)), (Some("kept"), None));
    }
}
