//! Decides which crate or program a command line is for.

use deskhand_office_core::format::extension;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// This crate.
    Tables,
    Workbook,
    Document,
    Deck,
    Pdf,
}

/// Options whose value may look like a file's name, and is not the file that the command is about.
#[rustfmt::skip]
const VALUED_OPTIONS: [&str; 16] = [
    "--template", "--out", "-o", "--sheet", "--range", "--text", "--number", "--author", "--header", "--footer",
    "--sources", "--cite", "--style", "--lang", "--paper", "--encoding",
];

impl Route {
    pub fn for_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "xlsx" | "xlsm" | "xltx" | "xltm" => Self::Workbook,
            "docx" | "docm" | "dotx" | "dotm" => Self::Document,
            "pptx" | "pptm" | "potx" | "ppsx" => Self::Deck,
            "pdf" => Self::Pdf,
            "csv" | "tsv" | "xls" | "xlsb" | "ods" => Self::Tables,
            _ => return None,
        })
    }

    pub fn of(subcommand: &str, words: &[String]) -> Self {
        let files = files(words);
        let mut routes = files.iter().filter_map(|file| Self::for_extension(&extension(file)));
        let first = routes.clone().next().unwrap_or(Self::Tables);
        match (subcommand, first) {
            ("convert", _) if routes.clone().any(|route| route == Self::Pdf) => Self::Pdf,
            ("convert", _) => match routes.next_back() {
                Some(route @ (Self::Document | Self::Deck)) if ends_with_known_file(&files) => route,
                _ => Self::Tables,
            },
            ("read" | "render", Self::Pdf) | ("set", Self::Workbook) | ("edit" | "inspect" | "check", _) => first,
            _ => Self::Tables,
        }
    }
}

/// `convert report.docx report.md` is about its output, which no format's crate writes.
fn ends_with_known_file(files: &[&str]) -> bool {
    files
        .iter()
        .rev()
        .map(|file| extension(file))
        .find(|kind| !kind.is_empty())
        .is_some_and(|kind| Route::for_extension(&kind).is_some())
}

/// The words that may name a file: not options, their values, or inline JSON.
pub fn files(words: &[String]) -> Vec<&str> {
    let mut files = Vec::new();
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let is_json = word.trim_start().starts_with(['[', '{']) && word.trim_end().ends_with([']', '}']);
        if word == "--" {
            files.extend(words.by_ref());
        } else if VALUED_OPTIONS.contains(&word) {
            words.next();
        } else if word == "-" || !(word.starts_with('-') || is_json) {
            files.push(word);
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_decides_and_not_an_option_or_an_operation() {
        for (line, route) in [
            ("convert a.md --toc b.DOCX", Route::Document),
            ("convert a.md b.pptx --template c.docx", Route::Deck),
            ("convert a.md b.docx --template=c.pptx", Route::Document),
            ("convert a.csv b.xlsx --text report.pdf", Route::Tables),
            ("convert a.docx b.md", Route::Tables),
            ("convert a.md b.pdf", Route::Pdf),
            ("convert a.pdf b.png", Route::Pdf),
            ("edit --out b.pdf a.docx ops.json", Route::Document),
            (r#"edit [{"file":"b.pdf"}] a.pptx"#, Route::Deck),
            ("set a.xlsm A1=b.pdf", Route::Workbook),
            ("set a.docx A1=1", Route::Tables),
            ("read --max-rows 5 a.pdf", Route::Pdf),
            ("read a.docx", Route::Tables),
            ("check -- -a.xlsx", Route::Workbook),
            ("check a.ods", Route::Tables),
            ("import a.pdf", Route::Tables),
        ] {
            let words: Vec<String> = line.split(' ').map(String::from).collect();
            assert_eq!(Route::of(&words[0], &words[1..]), route, "{line}");
        }
    }
}
