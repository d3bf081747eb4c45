//! `npm outdated`: direct dependencies that have a newer version.

use futures::future::try_join_all;

use super::list;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::json::{Json, collate};
use crate::spec::{Spec, Wanted};
use crate::tree::Edge;

const HEADINGS: [&str; 6] = ["Package", "Current", "Wanted", "Latest", "Location", "Depended by"];

pub async fn run(call: &Call<'_>, names: &[String]) -> Result<i32> {
    let (tree, registry) = (list::tree(call).await?, call.registry());
    let row = async |from: &str, edge: &Edge| {
        let Spec::Registry { name, wanted } = Spec::parse(&edge.name, &edge.text, None) else { return Ok(None) };
        let found = tree.find(from, &edge.name);
        if found.map_or(edge.kind.is_optional(), |(_, node)| node.link.is_some()) {
            return Ok(None);
        }
        let (wanted, latest) =
            (registry.choose(&name, &wanted).await?, registry.choose(&name, &Wanted::Tag("latest".into())).await?);
        let (location, current) =
            found.map_or(("-", "MISSING"), |(location, node)| (location, node.package.version_text()));
        let dependent = tree.get(from).map_or("", |node| &node.package.name);
        let cells = [&edge.name, current, wanted.version_text(), latest.version_text(), location, dependent];
        Ok::<_, Error>((current != cells[2] || current != cells[3]).then(|| cells.map(String::from)))
    };
    let selected = call.selected()?;
    let folders: Vec<&str> = match selected[..] {
        _ if call.flags().is_on("all") => tree.iter().map(|(location, _)| location).collect(),
        [0] => call.project.starts(),
        _ => selected.iter().map(|index| call.project.members[*index].0.as_str()).collect(),
    };
    let edges = folders
        .into_iter()
        .filter_map(|from| Some(tree.get(from)?.edges.values().map(move |edge| (from, edge))))
        .flatten();
    let edges =
        edges.filter(|(_, edge)| (names.is_empty() || names.contains(&edge.name)) && !call.config.omits(edge.kind));
    let mut rows: Vec<[String; 6]> =
        try_join_all(edges.map(|(from, edge)| row(from, edge))).await?.into_iter().flatten().collect();
    rows.sort_by(|left, right| collate(&left[0], &right[0]));
    call.print(&if call.config.is_on("json") { as_json(call, &rows) } else { as_table(&rows) }).await?;
    Ok(i32::from(!rows.is_empty()))
}

fn as_json(call: &Call<'_>, rows: &[[String; 6]]) -> String {
    let entry = |[name, current, wanted, latest, location, dependent]: &[String; 6]| {
        let path = call.project.path(location);
        let facts = [
            ("current", current),
            ("wanted", wanted),
            ("latest", latest),
            ("dependent", dependent),
            ("location", &path),
        ];
        let known = facts.into_iter().filter(|(key, _)| location != "-" || !["current", "location"].contains(key));
        (name.clone(), known.map(|(key, value)| (key, value.as_str())).collect::<Json>())
    };
    rows.iter().map(entry).collect::<Json>().pretty()
}

fn as_table(rows: &[[String; 6]]) -> String {
    let headings = HEADINGS.map(String::from);
    let lines = || [&headings].into_iter().filter(|_| !rows.is_empty()).chain(rows);
    let [a, b, c, d, e] =
        [0, 1, 2, 3, 4].map(|column| lines().map(|cells| cells[column].len()).max().unwrap_or(0).min(200));
    let line = |[name, current, wanted, latest, location, dependent]: &[String; 6]| {
        format!("{name:a$}  {current:>b$}  {wanted:>c$}  {latest:>d$}  {location:e$}  {dependent}\n")
    };
    lines().map(line).collect()
}
