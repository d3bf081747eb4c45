//! The named formats of a commit, and the refs that decorate it.

use std::collections::HashMap;

use deskhand_shell_kit::{Options, text};

use crate::Result;
use crate::color::{Palette, YELLOW};
use crate::dates::date;
use crate::mailmap::Mailmap;
use crate::objects::{Commit, Id, Person};
use crate::paths::Paths;
use crate::repo::{Repo, short_name};
use crate::revisions::Move;

macro_rules! pretty_options {
    () => {
        "oneline format= pretty=? date= relative-date abbrev-commit no-abbrev-commit decorate=? no-decorate parents \
        left-right no-notes no-show-signature "
    };
}
pub(crate) use pretty_options;

#[derive(Clone, Copy, PartialEq)]
pub enum Format<'a> {
    Oneline,
    Short,
    Medium,
    Full,
    Fuller,
    /// With whether a newline ends each commit, rather than standing between them.
    Template(&'a str, bool),
}

/// A commit as it was come to.
#[derive(Default)]
pub struct Visit {
    pub commit: Commit,
    pub is_left: bool,
    /// The ref as it was typed, and the entry's number.
    pub reflog: Option<(String, usize, Move)>,
}

pub struct Pretty<'a> {
    pub repo: &'a Repo<'a>,
    pub options: &'a Options,
    pub palette: Palette,
    pub format: Format<'a>,
    pub mailmap: Mailmap,
    pub date_style: Option<&'a str>,
    decorates: bool,
    refs: HashMap<Id, Vec<&'a str>>,
    notes: HashMap<Id, Id>,
}

impl<'a> Pretty<'a> {
    pub async fn new(repo: &'a Repo<'a>, options: &'a Options, palette: Palette) -> Result<Self> {
        let chosen = options.last_of(&["oneline", "format", "pretty"]);
        let name = chosen.and_then(|option| if option == "oneline" { Some(option) } else { options.value(option) });
        let name = name.or(repo.config.get("format.pretty")).unwrap_or("medium");
        let format = match name {
            "oneline" => Format::Oneline,
            "short" => Format::Short,
            "medium" => Format::Medium,
            "full" => Format::Full,
            "fuller" => Format::Fuller,
            "reference" => Format::Template("%C(auto)%h (%s, %ad)", true),
            _ if let Some(template) = name.strip_prefix("format:") => Format::Template(template, false),
            _ if let Some(template) = name.strip_prefix("tformat:") => Format::Template(template, true),
            _ if name.is_empty() || name.contains('%') => Format::Template(name, true),
            _ => return Err(format!("invalid --pretty format: {name}").into()),
        };
        let decorate = match options.last_of(&["decorate", "no-decorate"]) {
            Some("decorate") => options.value("decorate").unwrap_or("short"),
            Some(_) => "no",
            None => repo.config.get("log.decorate").unwrap_or("auto"),
        };
        let decorates = match decorate {
            "auto" => repo.is_on_terminal(),
            "short" | "full" | "true" => true,
            "no" | "false" => false,
            other => return Err(format!("invalid --decorate option: {other}").into()),
        };
        let mut refs = HashMap::<_, Vec<_>>::new();
        if decorates || ["%d", "%D", "%+d", "% d", "% D"].iter().any(|placeholder| name.contains(placeholder)) {
            for (name, id) in repo.refs.iter().rev().filter(|(name, _)| color_of_ref(name).is_some()) {
                let id = if name.starts_with("refs/tags/") { repo.peel(*id).await?.0 } else { *id };
                refs.entry(id).or_default().push(name.as_str());
            }
        }
        let noted = repo.refs.get("refs/notes/commits").filter(|_| chosen.is_none() && !options.has("no-notes"));
        let notes = repo.committed(noted, &Paths::default()).await?.into_iter();
        let notes = notes.filter_map(|(path, file)| Some((Id::parse(&path.replace('/', ""))?, file.id))).collect();
        let date_style = options.value("date").or(options.has("relative-date").then_some("relative"));
        let date_style = date_style.or((name == "reference").then_some("short"));
        Ok(Self {
            repo,
            options,
            palette,
            format,
            mailmap: Mailmap::read(repo).await,
            date_style,
            decorates,
            refs,
            notes,
        })
    }

    pub fn date(&self, person: &Person) -> Result<String> {
        date(self.repo, person, self.date_style.or(self.repo.config.get("log.date")).unwrap_or("default"))
    }

    /// Whether a newline ends each commit, rather than standing between them.
    pub fn terminates(&self) -> bool {
        matches!(self.format, Format::Oneline | Format::Template(_, true))
    }

    pub fn decorations(&self, id: Id, palette: Palette, is_wrapped: bool) -> String {
        let (repo, punctuation) = (self.repo, |text| palette.paint(YELLOW, text));
        let label = |name: &str| {
            let color = color_of_ref(name).unwrap_or_default();
            let is_full = name == "refs/stash" || self.options.value("decorate") == Some("full");
            let kind = if name.starts_with("refs/tags/") { "tag: " } else { "" };
            palette.paint_any(color, kind) + &palette.paint(color, if is_full { name } else { short_name(name) })
        };
        let (names, current) = (self.refs.get(&id).map_or(&[][..], Vec::as_slice), repo.links.get("HEAD"));
        let mut labels = Vec::from_iter(repo.shallow.contains(&id).then(|| palette.paint("1;34", "grafted")));
        if names.contains(&"HEAD") {
            labels.push(label("HEAD") + &current.map_or(String::new(), |name| punctuation(" -> ") + &label(name)));
        }
        let others = names.iter().filter(|name| **name != "HEAD" && current.is_none_or(|current| current != *name));
        labels.extend(others.map(|name| label(name)));
        let list = labels.join(&punctuation(", "));
        if is_wrapped && !list.is_empty() { punctuation(" (") + &list + &punctuation(")") } else { list }
    }

    pub async fn ids(&self, ids: &[Id], is_short: bool) -> Result<String> {
        let mut names = Vec::new();
        for id in ids {
            names.push(if is_short { self.repo.store.short(*id).await? } else { id.to_string() });
        }
        Ok(names.join(" "))
    }

    pub fn selector(&self, name: &str, number: usize, step: &Move) -> Result<String> {
        Ok(format!("{name}@{{{}}}", if self.date_style.is_some() { self.date(&step.who)? } else { number.to_string() }))
    }

    /// `from` is the parent that a merge is compared with, where each is in turn.
    pub async fn text(&self, visit: &Visit, from: Option<Id>, has_graph: bool) -> Result<String> {
        let (commit, options) = (&visit.commit, self.options);
        if let Format::Template(template, _) = self.format {
            return self.expand(visit, template).await;
        }
        let is_short = options
            .last_of(&["oneline", "abbrev-commit", "no-abbrev-commit"])
            .is_some_and(|last| !last.starts_with("no"));
        let parents = commit.parents.iter().filter(|_| options.has("parents"));
        let ids = self.ids(&[commit.id].iter().chain(parents).copied().collect::<Vec<_>>(), is_short).await?;
        let side = if !options.has("left-right") || has_graph { "" } else { ["> ", "< "][usize::from(visit.is_left)] };
        let mut title = format!("{}{side}{ids}", if self.format == Format::Oneline { "" } else { "commit " });
        if let Some(parent) = from {
            title += &format!(" (from {})", self.ids(&[parent], is_short).await?);
        }
        let mut out = self.palette.paint(YELLOW, &title);
        out.extend(self.decorates.then(|| self.decorations(commit.id, self.palette, true)));
        match (&visit.reflog, self.format) {
            (None, Format::Oneline) => return Ok(format!("{out} {}", commit.subject())),
            (None, _) => out.push('\n'),
            (Some((name, number, step)), format) => {
                let (selector, message) = (self.selector(name, *number, step)?, &step.message);
                if format == Format::Oneline {
                    return Ok(format!("{out} {selector}: {message}"));
                }
                out += &format!("\nReflog: {selector} ({})\nReflog message: {message}\n", step.who.identity());
            }
        }
        if commit.parents.len() > 1 {
            out += &format!("Merge: {}\n", self.ids(&commit.parents, true).await?);
        }
        out += &self.person_lines("Author", &self.mailmap.proper(&commit.author))?;
        if matches!(self.format, Format::Full | Format::Fuller) {
            out += &self.person_lines("Commit", &self.mailmap.proper(&commit.committer))?;
        }
        out = (out + "\n" + &self.indented(&commit.message)).trim_ascii_end().to_string() + "\n";
        if let Some(note) = self.notes.get(&commit.id) {
            out += &format!("\nNotes:\n{}", self.indented(&text::decode(&self.repo.store.read(*note).await?.data)));
        }
        Ok(out)
    }

    pub fn person_lines(&self, role: &str, person: &Person) -> Result<String> {
        let (who, when) = (person.identity(), self.date(person)?);
        Ok(match self.format {
            Format::Oneline => String::new(),
            Format::Medium => format!("{role}: {who}\nDate:   {when}\n"),
            Format::Fuller => format!("{role}:     {who}\n{role}Date: {when}\n"),
            _ => format!("{role}: {who}\n"),
        })
    }

    fn indented(&self, message: &str) -> String {
        let lines = message.lines().map(str::trim_ascii_end).skip_while(|line| line.is_empty());
        match self.format {
            Format::Short => lines.take_while(|line| !line.is_empty()).map(|line| format!("    {line}\n")).collect(),
            _ => lines.map(|line| format!("    {}\n", without_tabs(line))).collect(),
        }
    }
}

fn without_tabs(line: &str) -> String {
    let padded = |piece: &str| match piece.strip_suffix('\t') {
        Some(text) => text.to_string() + &" ".repeat(8 - text.chars().count() % 8),
        None => piece.into(),
    };
    line.split_inclusive('\t').map(padded).collect()
}

/// Other refs decorate nothing.
fn color_of_ref(name: &str) -> Option<&'static str> {
    let colors = [
        ("HEAD", "1;36"),
        ("refs/heads/", "1;32"),
        ("refs/remotes/", "1;31"),
        ("refs/tags/", "1;33"),
        ("refs/stash", "1;35"),
    ];
    colors.into_iter().find_map(|(start, color)| name.starts_with(start).then_some(color))
}
