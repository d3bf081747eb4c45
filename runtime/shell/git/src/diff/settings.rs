//! The options that `diff`, `log` and `show` share, and the choice of changes that they make.

use deskhand_shell_diffs::edits::{Comparison, Ignoring, Spaces, Style, lines, without_end};
use deskhand_shell_kit::Options;
use deskhand_shell_patterns::{Dialect, Regex, Syntax};

use crate::Result;
use crate::changes::Change;
use crate::color::Palette;
use crate::objects::is_binary;
use crate::renames::USUAL_PERCENT;
use crate::repo::Repo;

macro_rules! diff_options {
    () => {
        "p|u|patch s|no-patch U|unified= stat=? numstat shortstat summary raw name-only name-status z check \
        w|ignore-all-space b|ignore-space-change ignore-space-at-eol ignore-cr-at-eol minimal a|text M|find-renames=? \
        no-renames diff-filter= S= G= i|regexp-ignore-case word-diff=? color-words color=? no-color no-ext-diff \
        no-textconv no-prefix src-prefix= dst-prefix= full-index abbrev=? W|function-context pickaxe-regex "
    };
}
pub(crate) use diff_options;

const SUMMARIES: [&str; 8] = ["stat", "numstat", "shortstat", "summary", "raw", "name-only", "name-status", "check"];

#[derive(Clone, Copy, PartialEq)]
pub enum Words {
    Plain,
    Color,
    Porcelain,
}

pub struct Differ<'a> {
    pub repo: &'a Repo<'a>,
    pub options: &'a Options,
    pub palette: Palette,
    pub comparison: Comparison,
    pub context: usize,
    pub prefixes: [&'a str; 2],
    pub words: Option<Words>,
    pub wants_patch: bool,
    /// There is something to print, be it a patch or a summary.
    pub has_output: bool,
    pub rename_percent: Option<u64>,
    changed_line: Option<Regex>,
    counted: Option<Regex>,
}

pub fn comparison(spaces: Spaces) -> Comparison {
    let ignoring = Ignoring { spaces, ..Ignoring::default() };
    Comparison { style: Style::Git { by_indent: true }, ignoring, is_minimal: false }
}

/// Digits without `%` are a fraction, so that `9` is 90%.
fn percent(text: &str) -> Option<u64> {
    text.strip_suffix('%').unwrap_or(&format!("{text:0<2.2}")).parse().ok().map(|percent: u64| percent.min(100))
}

fn count_matches(regex: &Regex, text: &[u8]) -> Result<usize> {
    let mut count = 0;
    for line in lines(text) {
        let mut scan = regex.scan(without_end(line));
        while scan.advance(None)?.is_some() {
            count += 1;
        }
    }
    Ok(count)
}

impl<'a> Differ<'a> {
    pub fn new(repo: &'a Repo<'a>, options: &'a Options, patches_by_default: bool) -> Result<Self> {
        let loosest = [
            ("w", Spaces::All),
            ("b", Spaces::Amount),
            ("ignore-space-at-eol", Spaces::Trailing),
            ("ignore-cr-at-eol", Spaces::CarriageReturn),
        ];
        let spaces = loosest.into_iter().find(|(name, _)| options.has(name)).map_or(Spaces::None, |(_, spaces)| spaces);
        let words = match options.value("word-diff") {
            _ if options.has("color-words") => Some(Words::Color),
            None => options.has("word-diff").then_some(Words::Plain),
            Some("plain") => Some(Words::Plain),
            Some("color") => Some(Words::Color),
            Some("porcelain") => Some(Words::Porcelain),
            Some("none") => None,
            Some(other) => return Err(format!("bad --word-diff argument: {other}").into()),
        };
        let mut palette = Palette::choose(repo, options, "diff")?;
        palette.is_on |= words == Some(Words::Color);
        if let Some(digits) = options.number("abbrev")? {
            repo.store.digits.set(Some(digits));
        }
        let rename_percent = match (options.last_of(&["M", "no-renames"]), options.value("M")) {
            (Some("M"), Some(text)) => Some(percent(text).ok_or("invalid argument to find-renames")?),
            (Some("no-renames"), _) => None,
            (None, _) if repo.config.flag("diff.renames") == Some(false) => None,
            _ => Some(USUAL_PERCENT),
        };
        let is_bare = options.has("no-prefix") || repo.config.flag("diff.noprefix") == Some(true);
        let prefixes = [("src-prefix", "a/"), ("dst-prefix", "b/")]
            .map(|(name, usual)| options.value(name).unwrap_or(if is_bare { "" } else { usual }));
        let configured_context = repo.config.get("diff.context").and_then(|lines| lines.parse().ok());
        let regex = |pattern| Regex::new(pattern, Dialect::from(Syntax::Extended).ignoring_case(options.has("i")));
        let mut differ = Self {
            comparison: Comparison { is_minimal: options.has("minimal"), ..comparison(spaces) },
            context: options.number::<u32>("U")?.or(configured_context).map_or(3, |lines| lines.min(1 << 28) as usize),
            changed_line: options.value("G").map(regex).transpose()?,
            counted: options.value("S").filter(|_| options.has("pickaxe-regex")).map(regex).transpose()?,
            wants_patch: false,
            has_output: false,
            repo,
            options,
            palette,
            prefixes,
            words,
            rename_percent,
        };
        let has_summary = SUMMARIES.iter().any(|name| differ.wants(name));
        differ.wants_patch =
            differ.wants("p") || differ.wants("U") || (patches_by_default && !has_summary && !options.has("s"));
        differ.has_output = differ.wants_patch || has_summary;
        Ok(differ)
    }

    /// `-s` cancels the forms of output before it, and a bare list or a check excludes the others.
    pub fn wants(&self, form: &str) -> bool {
        let sole = self.options.last_of(&["name-only", "name-status", "check"]);
        self.options.last_of(&[form, "s"]) == Some(form) && sole.is_none_or(|sole| sole == form)
    }

    pub fn is_selective(&self) -> bool {
        self.options.last_of(&["S", "G", "diff-filter"]).is_some()
    }

    /// Finds renames, then applies `--diff-filter`, `-S` and `-G`.
    pub async fn refine(&self, changes: Vec<Change>) -> Result<Vec<Change>> {
        match self.rename_percent {
            Some(percent) => self.select(self.repo.with_renames(changes, percent).await?).await,
            None => self.select(changes).await,
        }
    }

    pub async fn select(&self, changes: Vec<Change>) -> Result<Vec<Change>> {
        let letters: String = self.options.values("diff-filter").collect();
        if let Some(letter) = letters.chars().find(|letter| !"ACDMRTUXB".contains(letter.to_ascii_uppercase())) {
            return Err(format!("unknown change class '{letter}' in --diff-filter={letters}").into());
        }
        let mut picked = Vec::new();
        for change in changes {
            let passes = (!letters.contains(char::is_uppercase) || letters.contains(change.letter()))
                && !letters.contains(change.letter().to_ascii_lowercase());
            if passes && self.has_sought_text(&change).await? {
                picked.push(change);
            }
        }
        Ok(picked)
    }

    /// A private file never has it, or its contents could be guessed a letter at a time.
    async fn has_sought_text(&self, change: &Change) -> Result<bool> {
        if self.options.last_of(&["S", "G"]).is_none() {
            return Ok(true);
        } else if self.repo.is_private_change(change).await {
            return Ok(false);
        }
        let [old, new] = [self.repo.content(change, 0).await?, self.repo.content(change, 1).await?];
        if let Some(regex) = &self.counted {
            return Ok(count_matches(regex, &old)? != count_matches(regex, &new)?);
        }
        let Some(regex) = &self.changed_line else {
            let sought = self.options.value("S").unwrap_or_default();
            let count = |text: &[u8]| match self.options.has("i") {
                true => memchr::memmem::find_iter(&text.to_ascii_lowercase(), &sought.to_ascii_lowercase()).count(),
                false => memchr::memmem::find_iter(text, sought).count(),
            };
            return Ok(count(&old) != count(&new));
        };
        if !self.options.has("a") && (is_binary(&old) || is_binary(&new)) {
            return Ok(false);
        }
        let (old, new) = (lines(&old), lines(&new));
        for edit in comparison(Spaces::None).edits(&old, &new) {
            for line in old[edit.old].iter().chain(&new[edit.new]) {
                if regex.is_match(without_end(line))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
