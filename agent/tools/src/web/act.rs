use deskhand_bridge::{Action, ActionKind, MAX_FILE_BYTES, Verb};
use deskhand_protocol::Message;
use serde::Deserialize;
use serde_json::{Value, json};

use super::downloads::{self, Place};
use super::loose::{self, Fields};
use super::report::Report;
use super::uploads;
use crate::{Context, Description, Effect, Outcome, Tool};

const MAX_ACTIONS: usize = 100;

/// Each action's name, what other tools call it, and its word in the step's title. The first in a call titles it.
const KINDS: [(ActionKind, &str, &str, &str); 20] = [
    (ActionKind::HandOver, "hand_over", "handoff", "hand-over"),
    (ActionKind::Script, "script", "evaluate eval javascript js", "script"),
    (ActionKind::Upload, "upload", "uploadfile fileupload attach", "upload"),
    (ActionKind::Download, "download", "", "download"),
    (ActionKind::Type, "type", "fill input settext setvalue clear", "fill"),
    (ActionKind::Select, "select", "selectoption choose", "fill"),
    (ActionKind::Check, "check", "uncheck tick", "fill"),
    (ActionKind::Click, "click", "tap leftclick", "click"),
    (ActionKind::DoubleClick, "double_click", "dblclick", "click"),
    (ActionKind::RightClick, "right_click", "contextclick", "click"),
    (ActionKind::Dialog, "dialog", "handledialog", "click"),
    (ActionKind::Highlight, "highlight", "", "highlight"),
    (ActionKind::Press, "press", "key presskey keypress", "move"),
    (ActionKind::Hover, "hover", "mouseover", "move"),
    (ActionKind::Scroll, "scroll", "scrollto scrollintoview", "move"),
    (ActionKind::Drag, "drag", "draganddrop dragto", "move"),
    (ActionKind::Back, "back", "goback", "move"),
    (ActionKind::Forward, "forward", "goforward", "move"),
    (ActionKind::Reload, "reload", "refresh", "move"),
    (ActionKind::Wait, "wait", "waitfor sleep", "wait"),
];
const VALUE: [&str; 9] = ["value", "text", "key", "option", "checked", "direction", "to", "seconds", "script"];

#[derive(Deserialize)]
#[serde(try_from = "Fields")]
pub struct PageAct(Vec<Step>);

struct Step {
    action: Action,
    name: &'static str,
    /// The files to upload, or where a download goes.
    paths: Vec<String>,
}

impl TryFrom<Fields> for PageAct {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let items = match loose::field(&fields, &["actions"]) {
            Some(actions) => loose::list(actions),
            None if fields.contains_key("action") => vec![fields.into()],
            None => Vec::new(),
        };
        if !(1..=MAX_ACTIONS).contains(&items.len()) {
            return Err(format!("`actions` must be a list of 1 to {MAX_ACTIONS} actions"));
        }
        let step = |(index, item)| Step::parse(item).map_err(|fault| format!("in action {}, {fault}", index + 1));
        items.iter().enumerate().map(step).collect::<Result<_, _>>().map(Self)
    }
}

impl Step {
    fn parse(item: &Value) -> Result<Self, String> {
        let fields = item.as_object().ok_or(r#"there must be an object such as {"action": "click", "ref": 12}"#)?;
        let word = loose::keyword(fields, &["action", "type"])?.unwrap_or_default();
        let is_named = |name: &str, others: &str| {
            name.replace('_', "") == word || others.split_whitespace().any(|other| other == word)
        };
        let Some(&(kind, name, ..)) = KINDS.iter().find(|(_, name, others, _)| is_named(name, others)) else {
            return Err(format!("`action` must be one of {}", KINDS.map(|(_, name, ..)| name).join(", ")));
        };
        let texts = |names: &[&str]| -> Vec<String> {
            let items = loose::field(fields, names).map(loose::list).unwrap_or_default();
            items.iter().filter_map(loose::scalar).filter(|path| !path.trim().is_empty()).collect()
        };
        let mut paths = texts(&["path", "paths", "file", "files"]);
        let value = match (kind, word.as_str()) {
            (ActionKind::Upload | ActionKind::Download, _) => {
                paths = if paths.is_empty() { texts(&["value"]) } else { paths };
                None
            }
            (_, "uncheck") => Some("false".into()),
            (_, "clear") => Some(String::new()),
            _ => value(kind, fields)?,
        };
        if kind == ActionKind::Upload && paths.is_empty() {
            return Err("`path` must name the file to upload".into());
        }
        let target = loose::number(fields, &["ref", "element", "target"])?;
        Ok(Self { action: Action { action: kind, target, value, ..Action::default() }, name, paths })
    }

    fn line(&self) -> String {
        let target = self.action.target.map(|target| format!(" [{target}]")).unwrap_or_default();
        let words: String = self.action.value.iter().chain(&self.paths).map(|word| format!(" {word}")).collect();
        format!("{}{target}{words}", self.name)
    }
}

fn value(kind: ActionKind, fields: &Fields) -> Result<Option<String>, String> {
    let Some(given) = loose::field(fields, &VALUE) else { return Ok(None) };
    let text = loose::scalar(given).ok_or("`value` must be one string. Give each value an action of its own")?;
    Ok(match kind {
        // An empty value clears a field, and may be an option's label.
        ActionKind::Type | ActionKind::Select => Some(text),
        _ if text.is_empty() => None,
        ActionKind::Drag => Some(loose::whole_number(&text).map_or(text, |target| target.to_string())),
        _ => Some(text),
    })
}

impl Tool for PageAct {
    const NAME: &str = "page_act";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str = "Act on the tab, in order, and see what changed. Fill a whole form in one call. The browser \
        asks the user itself before anything risky. Type {{password}} for a password; hand_over at a captcha.";

    fn parameters() -> Value {
        let action = json!({"type": "object", "required": ["action"], "properties": {
            "action": {"type": "string", "enum": KINDS.map(|(_, name, ..)| name)},
            "ref": {"type": "integer"},
            "value": {"type": "string", "description": "The field's new text, an option's label, a key, a direction, or text to wait for"},
            "path": {"type": "string", "description": "The file to upload, or where to download to"},
        }});
        json!({"type": "object", "required": ["actions"], "properties": {"actions": {"type": "array", "items": action}}})
    }

    fn describe(&self) -> Description {
        let chief = KINDS.iter().find(|(kind, ..)| self.0.iter().any(|step| step.action.action == *kind));
        let title = Message::new("step-page-act").with("kind", chief.map_or("", |(.., word)| word));
        let lines: Vec<_> = self.0.iter().map(Step::line).collect();
        Description { title: title.count("count", lines.len()), input: lines.join("\n") }
    }

    async fn run(self, context: Context<'_>) -> Result<Outcome, Outcome> {
        let (mut actions, mut places, mut room) = (Vec::new(), Vec::new(), MAX_FILE_BYTES);
        for Step { mut action, paths, .. } in self.0 {
            places.push(match (action.action, paths.first()) {
                (ActionKind::Upload, _) => {
                    action.files = uploads::load(context, &paths, &mut room).await?;
                    None
                }
                (_, Some(path)) => Some(Place::at(context, path).await?),
                (ActionKind::Download, None) => Some(Place::at(context, downloads::USUAL_DIR).await?),
                (_, None) => None,
            });
            actions.push(action);
        }
        let mut report = Report::from(context.browser.work(Verb::Act(actions)).await?);
        downloads::receive(context, &mut report, &places, None).await;
        Ok(report.outcome(context))
    }
}
