use deskhand_process::FileOp;
use deskhand_protocol::Message;
use deskhand_workspace::path;
use deskhand_workspace::text::Text;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::write::encode;
use crate::{Context, Description, Effect, Outcome, Tool, file_error, locate};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    #[serde(alias = "file_path")]
    path: String,
    #[serde(alias = "old_string")]
    old: String,
    #[serde(alias = "new_string")]
    new: String,
    #[serde(alias = "replace_all")]
    all: Option<bool>,
}

impl Tool for Edit {
    const NAME: &str = "edit";
    const EFFECT: Effect = Effect::Writes;
    const ABOUT: &str = "Replace one exact passage of a text file. Its encoding and line ends are kept.";

    fn parameters() -> Value {
        json!({"type": "object", "required": ["path", "old", "new"], "properties": {
            "path": {"type": "string"},
            "old": {"type": "string", "description": "Must occur exactly once, unless `all` is set"},
            "new": {"type": "string"},
            "all": {"type": "boolean"},
        }})
    }

    fn describe(&self) -> Description {
        let marked = |mark: char, text: &str| text.lines().map(|line| format!("{mark} {line}\n")).collect::<String>();
        Description {
            title: Message::new("step-edit").with("path", &self.path),
            input: marked('-', &self.old) + &marked('+', &self.new),
        }
    }

    async fn run(self, Context { host, actor, .. }: Context<'_>) -> Result<Outcome, Outcome> {
        let (workspace, file) = (host.workspace(), locate(&self.path)?);
        let shown = path::display(&file);
        let bytes = workspace.read(actor, &file).await.map_err(file_error(&file))?;
        let text = Text::decode(&bytes)
            .ok_or_else(|| Outcome::error(format!("{shown} is not a text file, so `edit` cannot change it.")))?;
        if text.encode(&text.content).ok() != Some(bytes) {
            return Err(Outcome::error(format!(
                "{shown} has bytes that are not valid {}, and an edit would damage them. Ask the user to save it as UTF-8.",
                text.encoding_name()
            )));
        }
        let (edited, count) =
            self.replace(&text).map_err(|fault| Outcome::error(format!("{shown} was not changed: {fault}")))?;
        workspace
            .file(actor, FileOp::Write(file.clone(), encode(&text, &edited, shown)?))
            .await
            .map_err(file_error(&file))?;
        Ok(Outcome::ok(if count == 1 {
            format!("Edited {shown}.")
        } else {
            format!("Edited {shown} in {count} places.")
        }))
    }
}

impl Edit {
    fn replace(&self, text: &Text) -> Result<(String, usize), String> {
        if self.old.is_empty() || self.old == self.new {
            return Err("`old` must be some of its text, and differ from `new`.".into());
        }
        // A model sees no carriage returns, and a file may mix both kinds of line end.
        let crlf = |text: &str| text.replace("\r\n", "\n").replace('\n', "\r\n");
        let spellings = [
            (text.with_line_ends(&self.old), text.with_line_ends(&self.new)),
            (self.old.clone(), self.new.clone()),
            (crlf(&self.old), crlf(&self.new)),
        ];
        let Some((old, new)) = spellings.iter().find(|(old, _)| text.content.contains(old)) else {
            let squeeze = |text: &str| text.split_whitespace().collect::<String>();
            let hint = if squeeze(&text.content).contains(&squeeze(&self.old)) {
                "It is there with different spacing. "
            } else {
                ""
            };
            return Err(format!("`old` is not in it. {hint}Read the file again and copy the passage exactly."));
        };
        match text.content.matches(old).count() {
            count if count == 1 || self.all == Some(true) => Ok((text.content.replace(old, new), count)),
            count => Err(format!("`old` occurs {count} times. Include nearby lines, or set `all`.")),
        }
    }
}
