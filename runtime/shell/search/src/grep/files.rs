//! Which files grep reads.

use deskhand_shell_kit::walk::{Detail, Found, Step, walk};
use deskhand_shell_kit::{Failure, FileError, Options, Process, text};
use deskhand_shell_patterns::Wildcard;
use futures::StreamExt;
use futures::stream::{self, LocalBoxStream};

const OPERANDS_AHEAD: usize = 64;

pub struct Filter {
    recurses: bool,
    pub skips_directories: bool,
    /// Each pattern, and whether it includes.
    files: Vec<(Wildcard, bool)>,
    excluded_dirs: Vec<Wildcard>,
}

impl Filter {
    pub async fn read(process: &Process, options: &Options) -> Result<Self, Failure> {
        let action = if options.last_of(&["r", "d"]) == Some("r") { Some("recurse") } else { options.value("d") };
        if let Some(other) = action.filter(|action| !["read", "recurse", "skip"].contains(action)) {
            return Err(format!("invalid argument '{other}' for '--directories'. Use read, recurse or skip").into());
        }
        let mut files = Vec::new();
        for (name, value) in &options.given {
            match (*name, value) {
                ("include" | "exclude", Some(pattern)) => files.push((Wildcard::new(pattern), *name == "include")),
                ("exclude-from", Some(path)) => {
                    let list = process.input(path).await.map_err(Failure::about(path))?.all().await?;
                    files.extend(text::decode(&list).lines().map(|pattern| (Wildcard::new(pattern), false)));
                }
                _ => {}
            }
        }
        let excluded_dirs = options.values("exclude-dir").map(|dir| Wildcard::new(dir.trim_end_matches('/'))).collect();
        Ok(Self {
            recurses: action == Some("recurse"),
            skips_directories: action == Some("skip"),
            files,
            excluded_dirs,
        })
    }

    fn takes_file(&self, name: &str) -> bool {
        let deciding = self.files.iter().rev().find(|(pattern, _)| matches_an_end(pattern, name));
        name == "-" || deciding.map_or(!matches!(self.files.first(), Some((_, true))), |(_, includes)| *includes)
    }

    fn takes_dir(&self, name: &str) -> bool {
        !self.excluded_dirs.iter().any(|pattern| matches_an_end(pattern, name))
    }
}

fn matches_an_end(pattern: &Wildcard, path: &str) -> bool {
    pattern.is_match(path) || path.match_indices('/').any(|(at, _)| pattern.is_match(&path[at + 1..]))
}

/// Operands are filtered by their whole path, and what is below them by its name.
fn filtered_name(found: &Found) -> &str {
    if found.depth == 0 { &found.path } else { found.name() }
}

/// The files to read, and whether there may be more than one.
pub async fn paths<'a>(
    process: &'a Process,
    operands: &'a [String],
    filter: &'a Filter,
    complain: &'a impl AsyncFn(&str, FileError),
) -> (LocalBoxStream<'a, String>, bool) {
    let is_implicit = operands.is_empty();
    let roots = if is_implicit { vec![if filter.recurses { "." } else { "-" }.into()] } else { operands.to_vec() };
    if !filter.recurses {
        return (
            stream::iter(roots).filter(|path| std::future::ready(filter.takes_file(path))).boxed_local(),
            operands.len() > 1,
        );
    }
    let is_many = match operands {
        [only] => process.stat(only).await.is_ok_and(|stat| stat.is_dir),
        _ => true,
    };
    let enters = move |dir: &Found| is_implicit && dir.depth == 0 || filter.takes_dir(filtered_name(dir));
    let steps = move |root: String| async move {
        if root == "-" {
            let stdin = Found { path: root, depth: 0, is_dir: false, stat: None };
            return stream::iter([Step::Found(stdin)]).boxed_local();
        }
        let root = if root.ends_with("//") { format!("{}/", root.trim_end_matches('/')) } else { root };
        walk(process, &root, Detail::Names, enters).await.boxed_local()
    };
    let file = move |step| async move {
        match step {
            Step::Found(found) if !found.is_dir && filter.takes_file(filtered_name(&found)) => {
                if found.depth > 0 && process.link_target(&found.path).await.is_some() {
                    return None;
                }
                return Some(if is_implicit && found.path != "./-" { found.path[2..].into() } else { found.path });
            }
            Step::Failed(path, error) => complain(&path, error).await,
            _ => {}
        }
        None
    };
    (stream::iter(roots).map(steps).buffered(OPERANDS_AHEAD).flatten().filter_map(file).boxed_local(), is_many)
}
