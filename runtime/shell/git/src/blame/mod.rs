//! `git blame`.

mod trace;

use std::collections::HashSet;

use deskhand_shell_diffs::edits::{Line, Spaces, lines, without_end};
use deskhand_shell_formats::time;
use deskhand_shell_kit::text::decode;
use deskhand_shell_kit::{Options, Outcome};

use crate::arguments::parse;
use crate::dates::date;
use crate::diff::comparison;
use crate::mailmap::Mailmap;
use crate::objects::{Commit, Id, Kind, Person};
use crate::privacy::refusal;
use crate::repo::Repo;
use crate::{Result, line_ranges};
pub use trace::earlier;
use trace::{Blamed, Origin, trace};

const OPTIONS: &str = "L= s e|show-email w l t f|show-name n|show-number root date= p|porcelain line-porcelain";

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse(args, OPTIONS)?;
    let (revision, typed) = match &options.operands[..] {
        [path] => (None, path),
        [path, revision] if repo.resolve(path).await.is_err() && repo.resolve(revision).await.is_ok() => {
            (Some(revision), path)
        }
        [revision, path] => (Some(revision), path),
        _ => return Err("usage: git blame [-L FIRST,LAST] [REVISION] [--] FILE".into()),
    };
    let path = repo.path_of(typed)?;
    if repo.is_private(&path).await {
        return Err(refusal(&path));
    }
    let revision_name = revision.map_or("HEAD", String::as_str);
    let tip = repo.commit(repo.resolve(revision_name).await?).await?;
    let (start, data) = match repo.find(tip.tree, &path).await?.filter(|file| file.kind() == Kind::Blob) {
        Some(file) if revision.is_some() => (tip, repo.store.read(file.id).await?.data),
        file if revision.is_none() && (file.is_some() || repo.index.contains_key(&path)) => {
            (uncommitted(repo, tip.id, &path).await, repo.read_work_file(&path).await?.into())
        }
        _ => return Err(format!("no such path '{path}' in {revision_name}").into()),
    };
    let shown = lines(&data);
    let spaces = if options.has("w") { Spaces::All } else { Spaces::None };
    let ranges = line_ranges::parse(options.values("L"), &shown, &path)?;
    let wanted = if options.has("L") { ranges.into_iter().flatten().collect() } else { (0..shown.len()).collect() };
    let blamed = trace(repo, &start, &path, &data, wanted, comparison(spaces)).await?;
    let sheet = Sheet { repo, options: &options, mailmap: Mailmap::read(repo).await, blamed, shown };
    let is_porcelain = options.last_of(&["p", "line-porcelain"]).is_some();
    repo.finish(&if is_porcelain { sheet.porcelain() } else { sheet.columns(&path).await? }).await
}

async fn uncommitted(repo: &Repo<'_>, head: Id, path: &str) -> Commit {
    let now = time::now(&repo.files);
    let (seconds, zone) = (now.timestamp().as_second(), time::strftime("%z", &now).parse().unwrap_or(0));
    let author = Person { name: "Not Committed Yet".into(), email: "not.committed.yet".into(), seconds, zone };
    let merged = repo.read_own("MERGE_HEAD").await;
    Commit {
        parents: [head].into_iter().chain(merged.lines().filter_map(Id::parse)).collect(),
        message: format!("Version of {path} from {path}\n"),
        committer: author.clone(),
        author,
        ..Commit::default()
    }
}

struct Sheet<'a> {
    repo: &'a Repo<'a>,
    options: &'a Options,
    mailmap: Mailmap,
    blamed: Blamed,
    shown: Vec<Line<'a>>,
}

impl Sheet<'_> {
    fn is_boundary(&self, commit: &Commit) -> bool {
        commit.parents.is_empty() && !self.options.has("root")
    }

    async fn columns(&self, path: &str) -> Result<String> {
        let (options, origins) = (self.options, || self.blamed.values().map(|(origin, _)| origin));
        let who = |commit: &Commit| {
            let author = self.mailmap.proper(&commit.author);
            if options.has("e") { format!("<{}>", author.email) } else { author.name }
        };
        let who_width = origins().map(|origin| who(&origin.commit).chars().count()).max().unwrap_or(0);
        let shows_paths = options.has("f") || origins().any(|origin| origin.path != path);
        let path_width = origins().map(|origin| origin.path.len()).max().filter(|_| shows_paths);
        let digits_of = |last: Option<usize>| (last.unwrap_or(0) + 1).to_string().len();
        let digits = digits_of(self.blamed.keys().copied().max());
        let old_digits = digits_of(self.blamed.values().map(|(_, was)| *was).max());
        let mut id_width = if options.has("l") { 40 } else { 0 };
        for id in origins().map(|origin| origin.commit.id).collect::<HashSet<_>>() {
            id_width = id_width.max(self.repo.store.short(id).await?.len() + 1);
        }
        let style = if options.has("t") { "raw" } else { options.value("date").unwrap_or("iso") };
        let date_width = match style {
            "relative" => 22,
            "default" | "local" => 30,
            "rfc" | "rfc2822" => 31,
            "iso-strict" => 25,
            _ => 0,
        };
        let mut out = String::new();
        for (line, (origin, was)) in &self.blamed {
            let Origin { commit, path, .. } = &**origin;
            out +=
                &format!("{:.id_width$} ", format!("{}{}", if self.is_boundary(commit) { "^" } else { "" }, commit.id));
            out.extend(path_width.map(|width| format!("{path}{} ", " ".repeat(width - path.len()))));
            out.extend(options.has("n").then(|| format!("{:old_digits$} ", was + 1)));
            if !options.has("s") {
                out += &format!("({:who_width$} {:date_width$} ", who(commit), date(self.repo, &commit.author, style)?);
            }
            out += &format!("{:digits$}) {}\n", line + 1, decode(without_end(self.shown[*line])));
        }
        Ok(out)
    }

    fn porcelain(&self) -> String {
        let rows: Vec<_> = self.blamed.iter().map(|(line, (origin, was))| (*line, &**origin, *was)).collect();
        let (mut out, mut described) = (String::new(), HashSet::new());
        let continues = |a: &(usize, &Origin, usize), b: &(usize, &Origin, usize)| {
            (a.0 + 1, a.1.commit.id, &a.1.path, a.2 + 1) == (b.0, b.1.commit.id, &b.1.path, b.2)
        };
        for group in rows.chunk_by(continues) {
            for (place, (line, origin, was)) in group.iter().enumerate() {
                let length = if place == 0 { format!(" {}", group.len()) } else { String::new() };
                out += &format!("{} {} {}{length}\n", origin.commit.id, was + 1, line + 1);
                if described.insert((origin.commit.id, &origin.path)) || self.options.has("line-porcelain") {
                    out += &self.description(origin);
                }
                out += &format!("\t{}\n", decode(without_end(self.shown[*line])));
            }
        }
        out
    }

    fn description(&self, Origin { commit, path, previous }: &Origin) -> String {
        let mut out = String::new();
        for (role, person) in [("author", &commit.author), ("committer", &commit.committer)] {
            let Person { name, email, seconds, zone } = self.mailmap.proper(person);
            out += &format!("{role} {name}\n{role}-mail <{email}>\n{role}-time {seconds}\n{role}-tz {zone:+05}\n");
        }
        out += &format!("summary {}\n", commit.message.trim_start_matches('\n').lines().next().unwrap_or_default());
        out.extend(self.is_boundary(commit).then_some("boundary\n"));
        out.extend(previous.iter().map(|it| format!("previous {} {}\n", it.commit, self.repo.quote(&it.path))));
        out + &format!("filename {}\n", self.repo.quote(path))
    }
}
