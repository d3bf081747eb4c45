//! Reads the command line of a conversion from Markdown, and sets the options for citations apart from the writer's.

use deskhand_office_cite::{Form, Style};
use deskhand_office_core::cli::{Context, Flags};
use deskhand_office_core::error::Result;
use deskhand_office_core::format::extension;
use deskhand_office_core::table;

use crate::route::{self, Route};

#[derive(Default)]
pub struct Request {
    pub input: String,
    pub output: String,
    pub sources: Option<String>,
    pub form: Option<Form>,
    pub style: Option<Style>,
    pub language: Option<String>,
    pub text: table::Options,
    /// The options for the output's writer.
    pub for_writer: Vec<String>,
    /// Those for citations.
    pub own: Vec<String>,
}

pub fn is_markdown(path: &str) -> bool {
    ["md", "markdown"].contains(&extension(path).as_str())
}

/// Whether the words of a `convert` name one Markdown input and an output that can hold citations.
pub fn is_report(words: &[String]) -> bool {
    let [input, output] = route::files(words)[..] else { return false };
    let is_text = is_markdown(input) || ["", "txt"].contains(&extension(input).as_str());
    let route = Route::for_extension(&extension(output));
    is_text && (is_markdown(output) || matches!(route, Some(Route::Document | Route::Deck | Route::Pdf)))
}

impl Request {
    /// Paths in options are made absolute, so that the conversion can be repeated from anywhere.
    pub fn parse(context: &Context, words: &[String]) -> Result<Option<Self>> {
        let (mut flags, mut request) = (Flags::new("convert", words), Self::default());
        while let Some(option) = flags.next_option()? {
            match option.as_str() {
                "--sources" => {
                    let path = context.resolve(&flags.value()?);
                    request.sources = Some(path.clone());
                    request.own.extend([option, path]);
                }
                "--cite" => {
                    let read = |name: &str| Some((form(name)?, name.to_owned()));
                    let (form, name) = flags.parsed("footnotes, bibliography or none", read)?;
                    request.form = Some(form);
                    request.own.extend([option, name]);
                }
                "--style" => {
                    let (style, name) = flags.parsed(Style::NAMES, |name| Some((Style::named(name)?, name.into())))?;
                    request.style = Some(style);
                    request.own.extend([option, name]);
                }
                "--encoding" => flags.text_option(&mut request.text)?,
                "--template" => request.for_writer.extend([option, context.resolve(&flags.value()?)]),
                "--lang" | "--paper" | "--header" | "--footer" => {
                    let value = flags.value()?;
                    request.language = (option == "--lang").then(|| value.clone()).or(request.language);
                    request.for_writer.extend([option, value]);
                }
                _ => request.for_writer.push(option),
            }
        }
        let Ok([input, output]) = <[String; 2]>::try_from(flags.paths) else { return Ok(None) };
        Ok(Some(Self { input, output, ..request }))
    }
}

fn form(name: &str) -> Option<Form> {
    let forms = [("footnotes", Form::Footnotes), ("bibliography", Form::Bibliography), ("none", Form::None)];
    forms.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, form)| form)
}
