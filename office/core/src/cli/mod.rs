//! What every subcommand needs: its options, its files, and a way to end.

mod context;
mod flags;
pub mod render;

use deskhand_process::{Job, Output, System};
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::markdown::{self, Document};
use crate::text;

pub use context::{Context, Input};
pub use flags::{Flags, check_named_columns};

/// Runs a subcommand, given its name and the words after it. What it returns goes to stdout, and its notes to stderr.
pub async fn run(
    job: &Job,
    system: &dyn System,
    subcommand: impl AsyncFnOnce(&mut Context, &str, &[String]) -> Result<Vec<u8>>,
) -> Output {
    let (name, words) = job.args.split_first().map_or(("", &[][..]), |(name, words)| (name, words));
    let mut context = Context::new(job, system);
    match subcommand(&mut context, name, words).await {
        Ok(stdout) => Output { stdout, exit_code: context.exit_code, stderr: context.report(), session: None },
        Err(error) => Output::failure(1, format!("office: {error}\n")),
    }
}

impl Context<'_> {
    /// The result of `office check`: one line for each fault, and exit status 1 if there are any.
    pub fn verdict(&mut self, file: &str, faults: &[String]) -> Vec<u8> {
        const LISTED: usize = 100;
        if faults.is_empty() {
            return format!("{file}: no faults\n").into_bytes();
        }
        self.exit_code = 1;
        let more = (faults.len() > LISTED).then(|| format!("and {} more", faults.len() - LISTED));
        faults.iter().take(LISTED).chain(&more).flat_map(|fault| format!("{file}: {fault}\n").into_bytes()).collect()
    }

    /// The operations of `office edit`. `source` is the JSON itself, a file that holds it, or `-` for stdin.
    pub async fn operations<T: DeserializeOwned>(&mut self, source: &str) -> Result<Vec<T>> {
        let is_inline = source.trim_start().starts_with(['[', '{']);
        let bytes = if is_inline { source.into() } else { self.input(source).await?.bytes };
        let json = serde_json::from_str(&text::decode(&bytes, None, &mut Vec::new()));
        let next_step = r#"Give a JSON array such as [{"op": "…"}], in a file or on stdin"#;
        let all = match json.map_err(|error| Error::new(format!("the operations are not JSON ({error})"), next_step))? {
            serde_json::Value::Array(all) => all,
            one => vec![one],
        };
        let parse = |(value, number): (serde_json::Value, usize)| {
            let next_step = "Nothing was changed. `office help FORMAT` lists the operations";
            serde_json::from_value(value).map_err(|error| Error::new(format!("operation {number}: {error}"), next_step))
        };
        all.into_iter().zip(1..).map(parse).collect()
    }

    /// A Markdown file, and the bytes of each image in it by the path that it gives.
    pub async fn markdown(
        &mut self,
        path: &str,
        encoding: Option<&'static encoding_rs::Encoding>,
    ) -> Result<(Document, std::collections::HashMap<String, Vec<u8>>)> {
        let input = self.input(path).await?;
        let is_other_text = ["csv", "tsv", "html", "htm"].contains(&crate::format::extension(path).as_str());
        if input.format != crate::format::Format::Text || is_other_text {
            let next_step = "Write Markdown; `office read` prints a file as that";
            return Err(Error::new("only Markdown can be converted to this format", next_step).about(&input.name));
        }
        let document =
            self.about(&input, |notes| markdown::parse(&text::decode(&input.bytes, encoding, notes), notes))?;
        let mut images = std::collections::HashMap::new();
        for image in &document.images {
            // Beside the Markdown first, as in a viewer. A draft in /tmp will mean the working directory.
            let beside = deskhand_process::absolute(&self.resolve(&format!("{path}/..")), image);
            let found = if self.exists(&beside).await { &beside } else { image };
            let bytes = self.bytes(found).await.map_err(|error| error.about(&format!("{}: image", input.name)))?;
            images.insert(image.clone(), bytes);
        }
        Ok((document, images))
    }
}
