//! What counts as personal data, in text and in a field's label.

mod numbers;
mod places;
mod secrets;

use crate::text::{Tags, field_tags, fold, is_invisible, plain, split_identifier};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PersonalData {
    Email,
    Phone,
    Card,
    Iban,
    NationalId,
    StreetAddress,
    Secret,
}

impl PersonalData {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Email => "an email address",
            Self::Phone => "a phone number",
            Self::Card => "a card number",
            Self::Iban => "a bank account number",
            Self::NationalId => "an identity number",
            Self::StreetAddress => "a street address",
            Self::Secret => "a secret key or token",
        }
    }
}

/// Each kind that the text holds, once.
pub fn personal_data(text: &str) -> Vec<PersonalData> {
    let text: String = text.chars().filter(|letter| !is_invisible(*letter)).map(plain).collect();
    let numbers = numbers::find(&text);
    let kinds = [
        (PersonalData::Email, has_email(&text)),
        (PersonalData::Phone, false),
        (PersonalData::Card, false),
        (PersonalData::Iban, false),
        (PersonalData::NationalId, false),
        (PersonalData::StreetAddress, places::has_street_address(&text)),
        (PersonalData::Secret, secrets::has_secret(&text)),
    ];
    kinds.into_iter().filter(|(kind, is_found)| *is_found || numbers.contains(kind)).map(|(kind, _)| kind).collect()
}

/// Whether a field asks for something about a person. One that searches for a person does not.
pub fn is_personal_field(label: &str, name: &str, autocomplete: &str) -> bool {
    let purpose = field_purpose(label, name, autocomplete);
    purpose.has(Tags::CARD | Tags::SECRET) || (purpose.has(Tags::PERSONAL) && !purpose.has(Tags::QUERY))
}

/// The label is believed over the name, which is often just `name` or `address`.
pub(crate) fn field_purpose(label: &str, name: &str, autocomplete: &str) -> Tags {
    let declared: Tags = autocomplete.to_ascii_lowercase().split_whitespace().map(declared_purpose).collect();
    let labelled = field_tags(&fold(label));
    let named = field_tags(&fold(&split_identifier(name)));
    let purpose = declared | if labelled == Tags::default() { named } else { labelled };
    if purpose.has(Tags::PHONE | Tags::IDENTITY) { purpose | Tags::PERSONAL } else { purpose }
}

fn declared_purpose(token: &str) -> Tags {
    let personal = ["name", "email", "username", "nickname", "sex", "street-address", "postal-code", "photo"];
    match token.split('-').next().unwrap_or_default() {
        "cc" => Tags::CARD,
        _ if token.ends_with("-password") || token == "one-time-code" => Tags::SECRET,
        "tel" | "bday" | "address" | "given" | "family" | "additional" | "honorific" => Tags::PERSONAL,
        _ if personal.contains(&token) => Tags::PERSONAL,
        _ => Tags::default(),
    }
}

fn has_email(text: &str) -> bool {
    let text = text.replace("%40", "@");
    let parts: Vec<_> = text.split('@').collect();
    parts.windows(2).any(|pair| {
        let is_domain_letter = |letter: char| letter.is_ascii_alphanumeric() || ".-".contains(letter);
        let domain = pair[1].split(|letter| !is_domain_letter(letter)).next().unwrap_or_default();
        // `logo@2x.png` and `react@18.x` are no addresses.
        let is_top_level = |last: &str| {
            last.len() > 1
                && last.bytes().all(|byte| byte.is_ascii_alphabetic())
                && !["png", "jpg", "jpeg", "svg", "webp", "gif"].contains(&last)
        };
        pair[0].ends_with(|last: char| last.is_alphanumeric() || "_-+".contains(last))
            && domain.trim_end_matches(['.', '-']).rsplit_once('.').is_some_and(|(_, last)| is_top_level(last))
    })
}
