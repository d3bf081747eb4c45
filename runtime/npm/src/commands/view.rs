//! `npm view`: what the registry says of a package.

use nodejs_semver::Version;

use super::pkg::field;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::json::Json;
use crate::spec::{self, Wanted};

const LINE_WIDTH: usize = 72;

pub async fn run(call: &Call<'_>, operands: &[String]) -> Result<i32> {
    let (name, text) = match operands.first().filter(|operand| *operand != ".") {
        Some(operand) => spec::split(operand),
        None => (call.project.members[call.project.here].1.required()?.name(), ""),
    };
    let document = call.registry().full_document(name).await?;
    let mut whole = document.whole();
    let releases = whole.remove("versions").unwrap_or_default();
    whole.set("versions", Json::List(document.versions().map(|version| version.to_string().into()).collect()));
    whole
        .remove("readme")
        .filter(|_| operands.iter().any(|key| key == "readme"))
        .into_iter()
        .for_each(|readme| whole.set("readme", readme));
    let text = if text.is_empty() { "latest" } else { text };
    let wanted = Wanted::parse(document.tags.get(text).text().unwrap_or(text))
        .filter(|wanted| !matches!(wanted, Wanted::Tag(_)));
    let is_wanted = |version: &&Version| wanted.as_ref().is_some_and(|wanted| wanted.accepts(Some(version)));
    let versions: Vec<String> = document.versions().filter(is_wanted).map(Version::to_string).collect();
    if versions.is_empty() {
        return Err(Error::new("E404", format!("No match found for version {text} of {name}")));
    }
    let (keys, is_json, is_one) =
        (operands.get(1..).unwrap_or_default(), call.config.is_on("json"), versions.len() == 1);
    let mut answers = Vec::new();
    for version in &versions {
        let release = releases.get(version);
        let lookup = |key: &str| [field(release, key), field(&whole, key)].into_iter().find(|value| !value.is_null());
        let found = keys.iter().filter_map(|key| Some((key, lookup(key)?)));
        match keys {
            [] if is_json => answers
                .push(whole.entries().chain(release.entries()).map(|(key, value)| (key, value.clone())).collect()),
            [] => call.print(&summary(name, release, &whole)).await?,
            [_] if is_json => answers.extend(found.map(|(_, value)| value.clone())),
            _ if is_json => answers.push(found.map(|(key, value)| (key, value.clone())).collect()),
            _ => {
                for (key, value) in found {
                    let id = if is_one { String::new() } else { format!("{name}@{version} ") };
                    let label = if keys.len() == 1 { id } else { format!("{id}{key} = ") };
                    let shown =
                        value.text().filter(|_| label.is_empty()).map_or_else(|| literal(value, 0), String::from);
                    call.print(&format!("{label}{shown}\n")).await?;
                }
            }
        }
    }
    match &answers[..] {
        [] => {}
        [only] => call.print(&only.pretty()).await?,
        _ => call.print(&Json::List(answers).pretty()).await?,
    }
    Ok(0)
}

fn summary(name: &str, release: &Json, whole: &Json) -> String {
    let text = |key: &str| release.get(key).text();
    let dependencies = Some(release.get("dependencies").entries().count()).filter(|count| *count > 0);
    let mut summary = format!(
        "\n{name}@{} | {} | deps: {} | versions: {}\n",
        text("version").unwrap_or_default(),
        text("license").unwrap_or("Proprietary"),
        dependencies.map_or("none".into(), |count| count.to_string()),
        whole.get("versions").texts().count()
    );
    summary.extend(["description", "homepage"].into_iter().filter_map(text).map(|line| format!("{line}\n")));
    summary.extend(text("deprecated").map(|reason| format!("\nDEPRECATED - {reason}\n")));
    let sections = ["bin", "engines", "dependencies", "peerDependencies"].map(|key| (key, release.get(key)));
    for (heading, section) in
        sections.into_iter().chain([("dist-tags", whole.get("dist-tags"))]).filter(|(_, section)| !section.is_empty())
    {
        summary += &format!("\n{heading}:\n");
        summary.extend(section.text_entries().map(|(key, value)| format!("{key}: {value}\n")));
    }
    summary
}

/// As JavaScript would write the value.
fn literal(value: &Json, depth: usize) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n"));
    let key = |key: &str| {
        if key.starts_with(char::is_alphabetic) && key.chars().all(char::is_alphanumeric) {
            key.into()
        } else {
            quoted(key)
        }
    };
    let (open, close, items): (_, _, Vec<String>) = match value {
        Json::Text(text) => return quoted(text),
        Json::List(list) if !list.is_empty() => ('[', ']', list.iter().map(|item| literal(item, depth + 1)).collect()),
        Json::Object(object) if !object.is_empty() => (
            '{',
            '}',
            object.iter().map(|(name, item)| format!("{}: {}", key(name), literal(item, depth + 1))).collect(),
        ),
        _ => return value.compact(),
    };
    let (line, indent) = (items.join(", "), "  ".repeat(depth));
    if line.len() <= LINE_WIDTH && !line.contains('\n') {
        return format!("{open} {line} {close}");
    }
    format!("{open}\n{indent}  {}\n{indent}{close}", items.join(&format!(",\n{indent}  ")))
}
