//! What counts as personal data.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PersonalData {
    Email,
}

impl PersonalData {
    pub fn describe(self) -> &'static str {
        "an email address"
    }
}

pub fn personal_data(text: &str) -> Vec<PersonalData> {
    text.contains('@').then_some(PersonalData::Email).into_iter().collect()
}

pub fn is_personal_field(label: &str, name: &str, autocomplete: &str) -> bool {
    [label, name, autocomplete].iter().any(|text| text.to_lowercase().contains("name"))
}
