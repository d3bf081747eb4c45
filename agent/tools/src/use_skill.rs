use deskhand_protocol::Message;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Context, Description, Effect, Outcome, Tool};

/// Each built-in skill's name and its `SKILL.md`.
const SKILLS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/skills.rs"));

#[derive(Deserialize)]
pub struct UseSkill {
    name: String,
}

impl Tool for UseSkill {
    const NAME: &str = "use_skill";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str = "Load the instructions for a kind of work. Do so before you start that work, beside your first look at the files.";

    fn parameters() -> Value {
        let line = |(name, skill): &(&str, &'static str)| format!("{name}: {}", parts(skill).0);
        let choices = SKILLS.iter().map(line).collect::<Vec<_>>().join("\n");
        json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string", "description": choices}}})
    }

    fn describe(&self) -> Description {
        Description { title: Message::new("step-skill").with("name", &self.name), input: String::new() }
    }

    async fn run(self, _context: Context<'_>) -> Result<Outcome, Outcome> {
        let Some((_, skill)) = SKILLS.iter().find(|(name, _)| name.eq_ignore_ascii_case(self.name.trim())) else {
            let names: Vec<_> = SKILLS.iter().map(|(name, _)| *name).collect();
            return Err(Outcome::error(format!(
                "There is no skill named {}. The skills are: {}.",
                self.name,
                names.join(", ")
            )));
        };
        Ok(Outcome::ok(parts(skill).1))
    }
}

/// The description in a skill's front matter, and its body.
fn parts(skill: &str) -> (&str, &str) {
    let (matter, body) = skill.split_once("\n---\n").unwrap_or_default();
    let description = matter.lines().find_map(|line| line.strip_prefix("description:")).unwrap_or_default();
    (description.trim().trim_matches('"'), body.trim())
}

#[cfg(test)]
mod tests {
    use super::{SKILLS, parts};

    #[test]
    fn every_skill_is_named_after_its_folder_and_has_a_description_on_one_line() {
        assert!(!SKILLS.is_empty());
        for (name, skill) in SKILLS {
            let (description, body) = parts(skill);
            assert!(skill.starts_with(&format!("---\nname: {name}\n")), "{name}");
            assert!((20..=1024).contains(&description.len()) && !body.is_empty(), "{name}");
        }
    }
}
