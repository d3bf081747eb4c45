//! `office convert` from Markdown that cites sources. The marks are rewritten here, and the usual writer does the rest.

mod pictures;
mod request;

use deskhand_office_cite::{self as cite, Form, Options, Report};
use deskhand_office_core::cli::Context;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::{Format, extension};
use deskhand_office_core::text::{count, decode, listed};
use deskhand_process::{Job, Output, System};
use sha2::{Digest, Sha256};

pub use request::is_report;
use request::{Request, is_markdown};

use crate::cite::read_items;
use crate::route::Route;

const SOURCES_FILE: &str = "/tmp/sources/sources.json";
const RECIPES: &str = "/tmp/sources/reports";
const MAX_MEGABYTES: usize = 10;

/// `None` where citations play no part, so that the command line goes to the writer as it is.
pub async fn run(job: &Job, words: &[String], system: &dyn System) -> Option<Output> {
    let converted = convert(Context::new(job, system), job, words).await;
    converted.unwrap_or_else(|error| Some(Output::failure(1, format!("office: {error}\n"))))
}

async fn convert(mut context: Context<'_>, job: &Job, words: &[String]) -> Result<Option<Output>> {
    let Some(request) = Request::parse(&context, words)? else { return Ok(None) };
    let has_sources = request.sources.is_some() || context.exists(SOURCES_FILE).await;
    if !has_sources && request.own.is_empty() {
        return Ok(None);
    }
    if !has_sources && request.form != Some(Form::None) {
        let next_step = "Read the sources first, name a CSL-JSON file with --sources, or leave out --cite and --style";
        return Err(Error::new("there are no sources to cite", next_step));
    }
    let input = context.input(&request.input).await?;
    if input.format != Format::Text || input.bytes.len() > MAX_MEGABYTES * 1_000_000 {
        return Ok(None);
    }
    let text = context.about(&input, |notes| Ok(decode(&input.bytes, request.text.encoding, notes)))?;
    // A deck may come as JSON on stdin.
    let may_cite = has_sources && !(request.input == "-" && text.trim_start().starts_with('{'));
    let report = if may_cite { cited(&mut context, &request, &text).await? } else { None };
    if report.is_none() && request.own.is_empty() && !is_markdown(&request.output) {
        return Ok(None);
    }
    let markdown = report.as_ref().map_or(&*text, |report| &report.markdown);
    let mut output = write(&context, job, &request, markdown).await?;
    if output.exit_code != 0 {
        return Ok(Some(output));
    }
    match &report {
        Some(report) => {
            output.stdout.extend(summary(report, &request).bytes());
            context.notes.extend(chosen_form(report, &request));
            let replaced = report.had_list.then(|| "its own list of sources is replaced; --cite none keeps it".into());
            context.notes.extend(
                unknown_numbers(report).into_iter().chain(replaced).map(|note| format!("{}: {note}", input.name)),
            );
            // The report is good without its recipe.
            let _ = leave_recipe(&context, &request, &text).await;
        }
        None if has_sources => context.notes.push(format!("{}: it has no [n] marks, so it cites nothing", input.name)),
        None => {}
    }
    output.stderr.extend(context.report());
    Ok(Some(output))
}

async fn cited(context: &mut Context<'_>, request: &Request, text: &str) -> Result<Option<Report>> {
    let items = read_items(context, request.sources.as_deref().unwrap_or(SOURCES_FILE)).await?;
    if items.is_empty() && request.own.is_empty() {
        return Ok(None);
    }
    let output = match Route::for_extension(&extension(&request.output)) {
        Some(Route::Deck) => cite::Output::Deck,
        Some(Route::Pdf) => cite::Output::Pdf,
        Some(_) => cite::Output::Document,
        None => cite::Output::Markdown,
    };
    let (form, language) = (request.form, request.language.as_deref());
    Ok(cite::cite(text, &items, &Options { form, style: request.style, language, output }))
}

async fn write(context: &Context<'_>, job: &Job, request: &Request, markdown: &str) -> Result<Output> {
    let Some(route) = Route::for_extension(&extension(&request.output)) else {
        if let Some(option) = request.for_writer.iter().step_by(2).find(|option| *option != "--lang") {
            return Err(Error::new(format!("{option} does not apply when the output is Markdown"), "Leave it out"));
        }
        context.write(&request.output, markdown.into()).await?;
        return Ok(Output::success(format!("Wrote {}\n", request.output)));
    };
    let stdin = pictures::anchored(context, markdown, &request.input).await.into_bytes();
    let files = ["--".into(), "-".into(), request.output.clone()];
    let args = [&["convert".into()], &request.for_writer[..], &files].concat();
    let mut output = crate::dispatch(route, &Job { args, stdin, ..job.clone() }, context.system, None).await;
    if request.input != "-" {
        let notes = String::from_utf8_lossy(&output.stderr).replace("office: -: ", "office: stdin: ");
        output.stderr = notes.replace("stdin: ", &format!("{}: ", request.input)).into_bytes();
    }
    Ok(output)
}

fn summary(report: &Report, request: &Request) -> String {
    let (marks, sources) = (count(report.marks, "mark"), count(report.sources, "source"));
    let unverified = if report.unverified > 0 { format!(", {} unverified", report.unverified) } else { String::new() };
    // Only the conversation's own sources have a stored text to check against.
    let check = if request.sources.is_none() { " They are checked when the answer is given." } else { "" };
    format!("It cites {sources} with {marks}{unverified}.{check}\n")
}

/// Only a document or a PDF has a default that depends on its text.
fn chosen_form(report: &Report, request: &Request) -> Option<String> {
    let is_paged = matches!(Route::for_extension(&extension(&request.output)), Some(Route::Document | Route::Pdf));
    let choice = match report.form {
        Form::Footnotes => "the citations are footnotes; --cite bibliography lists the sources at the end instead",
        _ => {
            "the sources are in a bibliography, as marks are many or stand in a table; --cite footnotes overrides that"
        }
    };
    (is_paged && request.form.is_none()).then(|| format!("{}: {choice}", request.output))
}

fn unknown_numbers(report: &Report) -> Option<String> {
    let marks = listed(report.unknown.iter().map(|number| format!("[{number}]")), 10);
    let next_step = "Cite a source that was read, or put a number that is no citation in backticks";
    (!report.unknown.is_empty()).then(|| format!("no source is numbered {marks}, so that is unverified. {next_step}"))
}

/// Lets the kernel find the text behind a report, check its citations, and convert it again with marks.
async fn leave_recipe(context: &Context<'_>, request: &Request, text: &str) -> Option<()> {
    let written = context.system.read(&context.resolve(&request.output)).await.ok()?;
    let hash: String = Sha256::digest(written).iter().map(|byte| format!("{byte:02x}")).collect();
    let args = [&request.own[..], &request.for_writer].concat();
    let recipe = serde_json::json!({ "markdown": text, "input": context.resolve(&request.input), "args": args });
    let path = format!("{RECIPES}/{hash}.json");
    context.system.make_parents(&path).await.ok()?;
    context.system.write(&path, recipe.to_string().into_bytes()).await.ok()
}
