//! What a set of fields would give away if it were sent.

use super::label::Meaning;
use super::{Field, FieldKind, Form, RiskKind};
use crate::personal::field_purpose;
use crate::text::{Tags, field_tags, fold, split_identifier};

pub struct Fields {
    pub count: usize,
    /// Those that take free text.
    pub typed: usize,
    pub personal: usize,
    purposes: Tags,
    has_file: bool,
    pub has_long_text: bool,
    /// It searches, filters or sorts, and holds nothing that a search would not.
    pub is_search: bool,
}

impl Field {
    pub(super) fn purpose(&self) -> Tags {
        let purpose = field_purpose(&self.label, &self.name, &self.autocomplete);
        match self.kind {
            FieldKind::Search => Tags::QUERY,
            FieldKind::Password => purpose | Tags::SECRET,
            FieldKind::Contact => Tags::PERSONAL,
            // "Search by name or phone" and "Search messages" are searches.
            _ if purpose.has(Tags::QUERY) && !purpose.has(Tags::SECRET | Tags::CARD) => Tags::QUERY,
            // A box labelled "Show password" holds none.
            FieldKind::Choice if self.autocomplete.is_empty() => Tags::default(),
            _ => purpose,
        }
    }

    pub(super) fn is_multiline(&self) -> bool {
        matches!(self.kind, FieldKind::TextArea | FieldKind::RichText)
    }
}

impl Fields {
    pub fn of(form: &Form, address: &str, buttons: &[Meaning]) -> Self {
        let each: Vec<_> = form.fields.iter().map(|field| (field, field.purpose())).collect();
        let count = |test: &dyn Fn(&Field, Tags) -> bool| each.iter().filter(|(field, it)| test(field, *it)).count();
        let mut fields = Self {
            count: each.len(),
            typed: count(&|field, _| field.kind != FieldKind::Choice),
            personal: count(&|_, purpose| purpose.has(Tags::PERSONAL)),
            purposes: each.iter().map(|(_, purpose)| *purpose).collect(),
            has_file: count(&|field, _| field.kind == FieldKind::File) > 0,
            has_long_text: count(&|field, purpose| field.is_multiline() && !purpose.has(Tags::QUERY)) > 0,
            is_search: false,
        };
        let path = address.splitn(4, '/').last().unwrap_or_default();
        let is_called_search = field_tags(&fold(&split_identifier(&format!("{} {path}", form.hints)))).has(Tags::QUERY);
        let queries = count(&|_, purpose| purpose.has(Tags::QUERY));
        let is_mostly_queries = !form.is_post
            && count(&|field, purpose| field.kind != FieldKind::Choice && !purpose.has(Tags::QUERY)) < queries;
        let has_search_button = buttons.contains(&Meaning::Search) && !buttons.iter().any(|it| it.goes_ahead());
        fields.is_search = fields.could_search() && (is_called_search || is_mostly_queries || has_search_button);
        fields
    }

    /// One personal field may be the town or the name that is looked for.
    pub fn could_search(&self) -> bool {
        self.credentials().is_none() && self.personal < 2 && !self.has_file && !self.has_long_text
    }

    pub fn credentials(&self) -> Option<RiskKind> {
        let kinds = [(Tags::CARD, RiskKind::Pay), (Tags::SECRET, RiskKind::Password)];
        kinds.into_iter().find(|(tag, _)| self.purposes.has(*tag)).map(|(_, kind)| kind)
    }

    /// What is private in them.
    pub fn contents(&self) -> Option<RiskKind> {
        let is_message = self.purposes.has(Tags::MESSAGE) && self.personal < 2;
        let is_private = self.personal > 0 || self.has_file;
        self.credentials().or(is_message.then_some(RiskKind::Send)).or(is_private.then_some(RiskKind::Form))
    }

    pub fn are_several(&self) -> bool {
        self.count > 1 || self.has_long_text
    }
}
