//! Turns message ids into the user's words. The page and the extension each bring their own files of `app/locales`.

use deskhand_protocol::{Argument, Message};
use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};

pub struct Catalogue(FluentBundle<FluentResource>);

impl Catalogue {
    pub fn new(language: &str, sources: &[&str]) -> Self {
        let mut bundle = FluentBundle::new(language.parse().into_iter().collect());
        // The marks would end up in copied text and in what scripts are given.
        bundle.set_use_isolating(false);
        for source in sources {
            let resource = FluentResource::try_new(source.to_string()).unwrap_or_else(|(readable, _)| readable);
            bundle.add_resource_overriding(resource);
        }
        Self(bundle)
    }

    pub fn text(&self, message: &Message) -> String {
        let mut args = FluentArgs::new();
        for (name, value) in &message.args {
            match value {
                Argument::Count(count) => args.set(name.as_str(), *count),
                Argument::Text(text) => args.set(name.as_str(), text.as_str()),
            }
        }
        match self.0.get_message(&message.id).and_then(|entry| entry.value()) {
            Some(pattern) => self.0.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned(),
            // A stored conversation may name an entry that has since been removed.
            None => message.id.clone(),
        }
    }
}
