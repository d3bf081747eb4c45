//! The `office` command. It carries out the subcommands for tables, and hands the rest to the crate of each format.

mod check;
mod cite;
mod compare;
mod convert;
mod help;
mod import;
mod query;
mod read;
pub mod render;
mod report;
mod route;
mod tables;

use deskhand_office_core::cli::{self, Context};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::Format;
use deskhand_office_core::text::quoted;
use deskhand_process::{Job, Output, System};

use render::Painter;
use route::Route;

/// Runs `office` with the words after it in `job.args`.
pub async fn run(job: &Job, system: &dyn System) -> Output {
    run_with(job, system, None).await
}

/// As [`run`]. Without a painter, `render` draws only PDF.
pub async fn run_with(job: &Job, system: &dyn System, painter: Option<&dyn Painter>) -> Output {
    let (name, words) = job.args.split_first().map_or(("help", &[][..]), |(name, words)| (name, words));
    let is_piped_pdf = name == "read" && job.stdin.starts_with(b"%PDF-") && route::files(words).contains(&"-");
    let route = if is_piped_pdf { Route::Pdf } else { Route::of(name, words) };
    if let Some(topic) = help_topic(name, words) {
        return match help::text(topic, route) {
            Some(text) => Output::success(text),
            None => run_pdf(Job { args: vec!["help".into(), "pdf".into()], ..job.clone() }, system).await,
        };
    }
    if name == "convert"
        && report::is_report(words)
        && let Some(output) = report::run(job, words, system).await
    {
        return output;
    }
    dispatch(route, job, system, painter).await
}

async fn dispatch(route: Route, job: &Job, system: &dyn System, painter: Option<&dyn Painter>) -> Output {
    match route {
        Route::Workbook => deskhand_office_xlsx::run(job, system).await,
        Route::Document => deskhand_office_docx::run(job, system).await,
        Route::Deck => deskhand_office_pptx::run(job, system).await,
        Route::Pdf => run_pdf(job.clone(), system).await,
        Route::Tables if job.args.first().is_some_and(|name| name == "render") => {
            cli::run(job, system, async |context, _, words| render::run(context, words, painter).await).await
        }
        Route::Tables => cli::run(job, system, run_here).await,
    }
}

fn help_topic<'a>(name: &'a str, words: &'a [String]) -> Option<&'a str> {
    let asks = |word: &str| word == "--help" || word == "-h";
    if name == "help" || asks(name) {
        // In `office help edit docx`, the format is what tells most.
        return Some(words.last().map_or("", String::as_str));
    }
    words.iter().take_while(|word| *word != "--").any(|word| asks(word)).then_some(name)
}

/// PDF is a program of its own, so that the other formats do not wait for its large module to load.
async fn run_pdf(job: Job, system: &dyn System) -> Output {
    system.spawn(Job { program: "pdf".into(), ..job }).await
}

async fn run_here(context: &mut Context<'_>, name: &str, words: &[String]) -> Result<Vec<u8>> {
    match name {
        "abridge" => render::abridge::run(context, words).await,
        "check" => check::run(context, words).await,
        "cite" => cite::run(context, words).await,
        "compare" => compare::run(context, words).await,
        "convert" => convert::run(context, words).await,
        "import" => import::run(context, words).await,
        "query" => query::run(context, words).await,
        "read" => read::run(context, words).await,
        "set" | "edit" | "inspect" => Err(wrong_format(context, name, words).await),
        _ => Err(Error::new(format!("there is no subcommand {}", quoted(name)), "`office --help` lists them")),
    }
}

/// Why no format's crate took the command. A missing or unreadable file says so first.
async fn wrong_format(context: &Context<'_>, name: &str, words: &[String]) -> Error {
    let Some(&path) = route::files(words).first() else {
        return Error::new(format!("{name} needs a file"), format!("See `office {name} --help`"));
    };
    let format = match context.input(path).await {
        Ok(input) => input.format,
        Err(error) => return error,
    };
    let takes = match name {
        "set" => ".xlsx or .xlsm",
        _ => ".xlsx, .xlsm, .docx, .pptx or .pdf",
    };
    let next_step = match (name, format) {
        ("set", Format::Document | Format::Deck | Format::Pdf) => "Use `office edit`",
        (_, Format::Document | Format::Deck | Format::Pdf) => "Copy it to such a name and use the copy",
        ("inspect", _) => "See its start with `office read FILE --max-rows 10`",
        _ => "Make a workbook of its values with `office convert FILE NEW.xlsx`, and change that",
    };
    Error::new(format!("{name} takes only a file that ends in {takes}"), next_step).about(path)
}
