//! The proper names and addresses that `.mailmap` gives.

use crate::objects::Person;
use crate::repo::{Repo, read_text};

struct Alias {
    /// An empty one matches any name.
    old_name: String,
    old_email: String,
    /// An empty one leaves the old as it is.
    name: String,
    email: String,
}

#[derive(Default)]
pub struct Mailmap(Vec<Alias>);

fn parse_line(line: &str) -> Option<Alias> {
    fn identity(text: &str) -> Option<(String, String, &str)> {
        let (name, rest) = text.split_once('<')?;
        let (email, rest) = rest.split_once('>')?;
        Some((name.trim().into(), email.into(), rest))
    }
    let (name, email, rest) = identity(line).filter(|_| !line.starts_with('#'))?;
    Some(match identity(rest) {
        Some((old_name, old_email, _)) => Alias { old_name, old_email, name, email },
        None => Alias { old_name: String::new(), old_email: email, name, email: String::new() },
    })
}

impl Mailmap {
    pub async fn read(repo: &Repo<'_>) -> Self {
        Self(read_text(&repo.files, &repo.on_disk(".mailmap")).await.lines().filter_map(parse_line).collect())
    }

    pub fn proper(&self, person: &Person) -> Person {
        let fitting = |name: &str| -> Vec<&Alias> {
            let by_email = self.0.iter().filter(|alias| alias.old_email.eq_ignore_ascii_case(&person.email));
            by_email.filter(|alias| alias.old_name.eq_ignore_ascii_case(name)).collect()
        };
        let mut proper = person.clone();
        for alias in Some(fitting(&person.name)).filter(|found| !found.is_empty()).unwrap_or_else(|| fitting("")) {
            for (field, value) in [(&mut proper.name, &alias.name), (&mut proper.email, &alias.email)] {
                if !value.is_empty() {
                    field.clone_from(value);
                }
            }
        }
        proper
    }
}
