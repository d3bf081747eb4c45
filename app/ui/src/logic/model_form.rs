//! A model that is being set up, and what has been learnt about it so far.

use deskhand_models::{Preset, preset_for};
use deskhand_protocol::{Format, Message, ModelSettings};

use super::preferences::origin;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provider {
    Preset(&'static Preset),
    Custom,
}

/// A request whose answer the form shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Probe<T> {
    #[default]
    Unasked,
    Waiting,
    Answered(Result<T, Message>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub provider: Option<Provider>,
    pub model: ModelSettings,
    pub listing: Probe<Vec<String>>,
    pub test: Probe<Message>,
    /// Saved models, whose keys are offered again for their own servers only.
    saved: Vec<ModelSettings>,
}

pub enum Edit {
    Provider(Provider),
    Format(Format),
    Address(String),
    Key(String),
    Name(String),
    /// Each carries the model that it was asked about, since the form may have moved on.
    Listing(ModelSettings, Probe<Vec<String>>),
    Test(ModelSettings, Probe<Message>),
}

impl Form {
    pub fn new(current: Option<&ModelSettings>, saved: Vec<ModelSettings>) -> Self {
        let blank =
            ModelSettings { format: Format::OpenaiChat, base_url: String::new(), name: String::new(), key: None };
        let provider = current.map(|model| {
            let fits =
                |preset: &&Preset| preset.format == model.format && (preset.local || preset.base_url == model.base_url);
            preset_for(&model.base_url).filter(fits).map_or(Provider::Custom, Provider::Preset)
        });
        Self {
            provider,
            model: current.cloned().unwrap_or(blank),
            listing: Probe::Unasked,
            test: Probe::Unasked,
            saved,
        }
    }

    pub fn preset(&self) -> Option<&'static Preset> {
        match self.provider? {
            Provider::Preset(preset) => Some(preset),
            Provider::Custom => None,
        }
    }

    pub fn apply(&mut self, edit: Edit) {
        let before = self.model.clone();
        match edit {
            Edit::Provider(provider) => {
                self.provider = Some(provider);
                if let Provider::Preset(preset) = provider {
                    self.model.format = preset.format;
                    self.model.name.clear();
                    self.move_to(preset.base_url.into());
                }
            }
            Edit::Format(format) => self.model.format = format,
            Edit::Address(address) => self.move_to(address.trim().into()),
            Edit::Key(key) => self.model.key = Some(key.trim().to_string()).filter(|key| !key.is_empty()),
            Edit::Name(name) => self.model.name = name,
            Edit::Listing(asked, listing) if same_server(&asked, &self.model) => {
                if let Probe::Answered(Ok(names)) = &listing
                    && let ([only], "") = (&names[..], self.model.name.as_str())
                {
                    self.model.name.clone_from(only);
                }
                self.listing = listing;
            }
            Edit::Test(asked, test) if asked == self.finished() => self.test = test,
            Edit::Listing(..) | Edit::Test(..) => {}
        }
        if self.model != before {
            self.test = Probe::Unasked;
        }
        if !same_server(&before, &self.model) {
            self.listing = Probe::Unasked;
        }
    }

    fn move_to(&mut self, address: String) {
        let server = origin(&address);
        if server != origin(&self.model.base_url) {
            let mut own = self.saved.iter().filter(|saved| origin(&saved.base_url) == server);
            self.model.key = own.find_map(|saved| saved.key.clone());
        }
        self.model.base_url = address;
    }

    pub fn finished(&self) -> ModelSettings {
        ModelSettings { name: self.model.name.trim().into(), ..self.model.clone() }
    }

    /// The listed models that fit what was typed, or all of them once one is chosen.
    pub fn offered_names(&self) -> Vec<&String> {
        let Probe::Answered(Ok(names)) = &self.listing else { return Vec::new() };
        let typed =
            if names.contains(&self.model.name) { String::new() } else { self.model.name.trim().to_lowercase() };
        names.iter().filter(|name| name.to_lowercase().contains(&typed)).collect()
    }
}

fn same_server(one: &ModelSettings, other: &ModelSettings) -> bool {
    (one.format, &one.base_url, &one.key) == (other.format, &other.base_url, &other.key)
}

#[cfg(test)]
mod tests {
    use deskhand_models::PRESETS;

    use super::*;

    fn saved_form() -> Form {
        let Preset { format, base_url, .. } = PRESETS[0];
        let model = ModelSettings { format, base_url: base_url.into(), name: "m".into(), key: Some("secret".into()) };
        Form::new(Some(&model), vec![model.clone()])
    }

    fn listed(names: &[&str]) -> Probe<Vec<String>> {
        Probe::Answered(Ok(names.iter().map(|name| name.to_string()).collect()))
    }

    #[test]
    fn a_key_is_left_behind_with_its_server() {
        let mut form = saved_form();
        assert_eq!(form.preset(), Some(&PRESETS[0]));
        form.apply(Edit::Provider(Provider::Preset(&PRESETS[1])));
        assert_eq!(form.model.key, None);
        form.apply(Edit::Provider(Provider::Preset(&PRESETS[0])));
        assert_eq!(form.model.key.as_deref(), Some("secret"));
        form.apply(Edit::Address("https://elsewhere.example".into()));
        assert_eq!(form.model.key, None);
    }

    #[test]
    fn answers_about_an_earlier_model_are_dropped() {
        let mut form = saved_form();
        let asked = form.finished();
        form.apply(Edit::Test(asked.clone(), Probe::Waiting));
        form.apply(Edit::Key("other".into()));
        form.apply(Edit::Test(asked.clone(), Probe::Answered(Ok(Message::new("passed")))));
        form.apply(Edit::Listing(asked, listed(&["a"])));
        assert_eq!((form.test, form.listing), (Probe::Unasked, Probe::Unasked));
    }

    #[test]
    fn typing_narrows_the_listing() {
        let mut form = saved_form();
        form.apply(Edit::Listing(form.finished(), listed(&["big", "small:free"])));
        form.apply(Edit::Name("FREE".into()));
        assert_eq!(form.offered_names(), ["small:free"]);
        form.apply(Edit::Name("big".into()));
        assert_eq!(form.offered_names().len(), 2);
    }
}
