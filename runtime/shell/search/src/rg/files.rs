//! The files that rg goes through, in order.

use std::collections::HashSet;
use std::future::ready;

use deskhand_shell_formats::size;
use deskhand_shell_kit::walk::{Walk, join};
use deskhand_shell_kit::{Failure, FileError, Options, Process};
use futures::StreamExt;
use futures::future::join_all;
use futures::stream::{self, LocalBoxStream};

use super::filter::{Filter, Scope};
use super::settings::Mode;
use super::{Trouble, bad_flag, number};

const STATS_IN_FLIGHT: usize = 64;

pub struct Files<'a> {
    process: &'a Process,
    filter: &'a Filter,
    /// Each with whether it is a directory. The working directory, if it was not named, is `""`.
    roots: Vec<(&'a str, Result<bool, FileError>)>,
    named: HashSet<&'a str>,
    pub is_many: bool,
    max_depth: usize,
    max_size: Option<u64>,
    order: Order,
    is_reversed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Walked,
    Path,
    Time,
}

enum Item {
    File(String),
    /// A root has no scope yet.
    Dir {
        path: String,
        depth: usize,
        outer: Option<Scope>,
    },
    Failed(String, FileError),
}

impl<'a> Files<'a> {
    pub async fn new(
        process: &'a Process,
        options: &'a Options,
        filter: &'a Filter,
        mode: Mode,
    ) -> Result<Self, Failure> {
        let kind = async |path: &'a String| match path.as_str() {
            "-" => ("-", Ok(false)),
            path => (path, process.stat(path).await.map(|stat| stat.is_dir)),
        };
        let mut roots: Vec<_> = stream::iter(&options.operands).map(kind).buffered(STATS_IN_FLIGHT).collect().await;
        if roots.is_empty() {
            let stdin = process.stream(0);
            let is_piped = !stdin.device().is_null() && !stdin.device().is_terminal();
            let reads_stdin = is_piped && mode != Mode::Files && !options.values("f").any(|path| path == "-");
            roots.push(if reads_stdin { ("-", Ok(false)) } else { ("", Ok(true)) });
        }
        let sort = options.last_of(&["sort", "sortr"]);
        let order = match sort.map(|name| (name, options.value(name).unwrap_or_default())) {
            None | Some((_, "none") | ("sort", "path")) => Order::Walked,
            Some((_, "path")) => Order::Path,
            Some((_, "modified" | "accessed" | "created")) => Order::Time,
            Some((name, other)) => return Err(bad_flag(name, format!("choice '{other}' is unrecognized")).into()),
        };
        let bad_size =
            |written| bad_flag("max-filesize", format!("invalid size '{written}'. Use a form such as 500K or 2M"));
        Ok(Self {
            process,
            filter,
            named: roots.iter().filter(|(_, is_dir)| *is_dir == Ok(false)).map(|(path, _)| *path).collect(),
            is_many: roots.len() > 1 || roots[0].1 == Ok(true),
            roots,
            max_depth: number(options, "d")?.unwrap_or(usize::MAX),
            max_size: options
                .value("max-filesize")
                .map(|size| size::parse(size).ok_or_else(|| bad_size(size)))
                .transpose()?,
            order,
            is_reversed: sort == Some("sortr"),
        })
    }

    /// Whether the file is an operand, which no filter applies to.
    pub fn is_named(&self, path: &str) -> bool {
        self.named.contains(path)
    }

    pub async fn paths<'s>(&'s self, trouble: &'s Trouble<'_>) -> LocalBoxStream<'s, String> {
        let root = |(path, is_dir): &(&str, Result<bool, FileError>)| match is_dir {
            Ok(true) => Item::Dir { path: path.to_string(), depth: 0, outer: None },
            Ok(false) => Item::File(path.to_string()),
            Err(error) => Item::Failed(path.to_string(), error.clone()),
        };
        let walk = Walk::new(self.roots.iter().map(root).collect(), |item| match item {
            Item::Dir { path, depth, outer } if *depth < self.max_depth => {
                Some(Box::pin(self.contents(path.clone(), *depth, outer.clone())))
            }
            _ => None,
        });
        let paths = walk.filter_map(move |item| async move {
            match item {
                Item::File(path) if !self.is_named(&path) && self.process.link_target(&path).await.is_some() => {}
                Item::File(path) => return Some(path),
                Item::Failed(path, error) => trouble.about(&path, error).await,
                Item::Dir { .. } => {}
            }
            None
        });
        if self.max_size.is_none() && self.order != Order::Time {
            return paths.boxed_local();
        }
        let with_stat = move |path: String| async move { (self.process.stat(&path).await.unwrap_or_default(), path) };
        let small = paths.map(with_stat).buffered(STATS_IN_FLIGHT);
        let small =
            small.filter(|(stat, path)| ready(self.is_named(path) || stat.size <= self.max_size.unwrap_or(u64::MAX)));
        let mut files: Vec<_> = small.collect().await;
        if self.order == Order::Time {
            files.sort_by_key(|(stat, _)| if self.is_reversed { !stat.modified_ms } else { stat.modified_ms });
        }
        stream::iter(files).map(|(_, path)| path).boxed_local()
    }

    async fn contents(&self, dir: String, depth: usize, outer: Option<Scope>) -> Vec<Item> {
        let absolute = self.process.absolute(&dir);
        let mut names = match self.process.names(&absolute).await {
            Ok(names) => names,
            Err(error) => return vec![Item::Failed(dir, error)],
        };
        if self.order == Order::Path {
            names.reverse();
        }
        let outer = match outer {
            Some(outer) => outer,
            None => self.scope_above(&absolute).await,
        };
        let scope = self.filter.enter(self.process, &outer, &absolute, &names).await;
        let output = self.process.out.stream().device().path();
        let item = |(name, is_dir): (String, bool)| {
            let (path, absolute) = (join(&dir, &name), join(&absolute, &name));
            match is_dir {
                _ if output == Some(&absolute) || !self.filter.takes(&scope, &path, &absolute, is_dir) => None,
                true => Some(Item::Dir { path, depth: depth + 1, outer: Some(scope.clone()) }),
                false => Some(Item::File(if path == "-" { "./-".into() } else { path })),
            }
        };
        names.into_iter().filter_map(item).collect()
    }

    async fn scope_above(&self, dir: &str) -> Scope {
        let parents: Vec<&str> = dir.match_indices('/').skip(1).map(|(at, _)| &dir[..at]).collect();
        let mut scope = Scope::default();
        if self.filter.reads_parents {
            let listings = join_all(parents.iter().map(|parent| self.process.names(parent))).await;
            for (parent, names) in parents.into_iter().zip(listings) {
                scope = self.filter.enter(self.process, &scope, parent, &names.unwrap_or_default()).await;
            }
        }
        scope
    }
}
