use deskhand_process::{FileErrorKind, FileOp};
use deskhand_protocol::Message;
use deskhand_workspace::path;
use deskhand_workspace::text::Text;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Context, Description, Effect, Outcome, Tool, file_error, locate};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Write {
    #[serde(alias = "file_path")]
    path: String,
    content: String,
}

impl Tool for Write {
    const NAME: &str = "write";
    const EFFECT: Effect = Effect::Writes;
    const ABOUT: &str =
        "Create a text file, with its directories, or replace all of one. To change a part, use `edit`.";

    fn parameters() -> Value {
        json!({"type": "object", "required": ["path", "content"], "properties": {
            "path": {"type": "string"},
            "content": {"type": "string"},
        }})
    }

    fn describe(&self) -> Description {
        Description { title: Message::new("step-write").with("path", &self.path), input: self.content.clone() }
    }

    async fn run(self, Context { host, actor, .. }: Context<'_>) -> Result<Outcome, Outcome> {
        let (workspace, file) = (host.workspace(), locate(&self.path)?);
        let shown = path::display(&file);
        if ["xlsx", "docx", "pptx", "pdf"].contains(&path::extension(&file).as_str()) {
            return Err(Outcome::error(format!(
                "{shown} would not open, as it is not a text format. See `office --help` in bash."
            )));
        }
        let old = match workspace.peek(&file).await {
            Ok(_) if workspace.is_private(&file) => {
                return Err(Outcome::error(format!(
                    "{shown} is private, so you cannot see what you would replace. Ask the user to change it."
                )));
            }
            Ok(bytes) => Text::decode(&bytes),
            Err(error) if error.kind == FileErrorKind::NotFound => None,
            Err(error) => return Err(file_error(&file)(error)),
        };
        if let Some(remark) = old.as_ref().and_then(|old| elision(&old.content, &self.content)) {
            return Err(Outcome::error(format!(
                "Nothing was written: the line {remark:?} stands in for text that would be lost. Use `edit`, or give the whole content."
            )));
        }
        let bytes = match &old {
            Some(old) => encode(old, &old.with_line_ends(&self.content), shown)?,
            None => self.content.clone().into_bytes(),
        };
        let parents = FileOp::MakeDir { path: path::parent(&file).into(), parents: true };
        workspace.file(actor, parents).await.map_err(file_error(&file))?;
        workspace.file(actor, FileOp::Write(file.clone(), bytes)).await.map_err(file_error(&file))?;
        Ok(Outcome::ok(format!("{} {shown}.", if old.is_some() { "Replaced" } else { "Created" })))
    }
}

/// `content` in the encoding of the file that it replaces.
pub fn encode(old: &Text, content: &str, file: &str) -> Result<Vec<u8>, Outcome> {
    old.encode(content).map_err(|letter| {
        let encoding = old.encoding_name();
        Outcome::error(format!(
            "Nothing was written: {file} is in {encoding}, which has no {letter:?}. Avoid that character, or convert the file to UTF-8 with iconv first."
        ))
    })
}

/// A new line such as `// ... rest of the file unchanged`, in content that is much shorter than the old.
fn elision<'a>(old: &str, new: &'a str) -> Option<&'a str> {
    const WHAT: [&str; 11] =
        ["rest", "remain", "existing", "previous", "other", "everything", "above", "below", "其余", "其他", "以下"];
    const KEPT: [&str; 11] =
        ["unchanged", "same", "as before", "as is", "omitted", "goes here", "...", "…", "不变", "省略", "略"];
    let is_remark = |line: &&str| {
        let lower = line.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let is_aside = lower.starts_with(|first: char| !first.is_alphanumeric()) || has(&["unchanged", "不变"]);
        let is_spread = lower.contains("...rest") || lower.contains("...other");
        line.len() < 160
            && is_aside
            && !is_spread
            && has(&KEPT)
            && (has(&WHAT) || has(&["unchanged"]))
            && !old.contains(line)
    };
    new.lines().map(str::trim).find(is_remark).filter(|_| new.len() * 5 < old.len() * 4)
}

#[cfg(test)]
mod tests {
    use super::elision;

    #[test]
    fn a_remark_in_place_of_most_of_a_file_is_found() {
        let old = "let value = compute();\n".repeat(50);
        for remark in [
            "// ... rest of the file unchanged",
            "# ... existing code ...",
            "<!-- other sections omitted -->",
            "Rest unchanged.",
            "// 其余代码不变",
        ] {
            assert_eq!(elision(&old, &format!("let a = 1;\n  {remark}\n")), Some(remark));
        }
    }

    #[test]
    fn an_honest_rewrite_passes() {
        let old = format!("// the rest is unchanged\n{}", "let value = compute();\n".repeat(50));
        for new in [
            "let a = 1;",
            "// the rest is unchanged\nlet a = 1;",
            "{ a, ...rest } = props;",
            &format!("{old}// others unchanged"),
        ] {
            assert_eq!(elision(&old, new), None);
        }
    }
}
