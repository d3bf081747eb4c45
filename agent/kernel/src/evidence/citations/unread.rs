//! Research that read nothing.

use deskhand_protocol::{Evidence, Message, SourceState, ToolStatus};
use deskhand_tools::is_research_tool;

use crate::event::ended_calls;
use crate::evidence::{Report, this_turn};
use crate::{Event, sources};

/// Model-written. A sentence owns up if it has one of each list.
const FAILING: &str =
    "not |n't|n’t|unable|fail|no |none|nothing|without|only|无法|未能|不能|没能|没有|失败|不开|不了|未";
const READING: &str = "read|open|load|access|reach|fetch|retriev|verif|source|page|search|snippet|site|读|打开|访问|获取|核实|来源|网页|页面|搜索";

pub fn check(events: &[Event], answer: &str, report: &mut Report) {
    let calls: Vec<_> = ended_calls(this_turn(events)).collect();
    let is_tried = |name: &str| calls.iter().any(|(call, _)| call.name == name);
    let has_read = calls.iter().any(|(call, ended)| {
        ended.outcome.sources.iter().any(|kept| kept.source.state == SourceState::Read)
            || ended.outcome.status == ToolStatus::Ok && call.name == "page_read"
    });
    // Reading a stored source again adds none to the log.
    let has_stored = sources::latest(events).iter().any(|kept| kept.source.state == SourceState::Read);
    let has_reread =
        calls.iter().any(|(call, ended)| call.name == "web_read" && ended.outcome.status == ToolStatus::Ok);
    if has_read || has_stored && (has_reread || !is_tried("web_read")) {
        return;
    }
    if !calls.iter().any(|(call, _)| is_research_tool(&call.name)) {
        return;
    }
    report.evidence.push(Evidence { finding: Message::new("evidence-nothing-read"), holds: false, path: None });
    let has = |sentence: &str, list: &str| list.split('|').any(|word| sentence.contains(word));
    if !answer.to_lowercase().split(['.', '。', '\n']).any(|sentence| has(sentence, FAILING) && has(sentence, READING))
    {
        report.faults.push(
            "No page could be read in this turn. Read one, or say plainly that you could not read any source.".into(),
        );
    }
}
