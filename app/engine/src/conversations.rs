//! A project's conversations: the list, the one on show, and storing their events.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use deskhand_kernel::{Conversation, Event, first_words};
use deskhand_protocol::{ConversationSummary, Message, Update};
use deskhand_workspace::path;

use crate::browser::js::{new_id, now_ms};
use crate::session::Session;

pub struct Conversations {
    summaries: RefCell<Vec<ConversationSummary>>,
    shown: RefCell<Rc<Conversation>>,
}

impl Conversations {
    pub fn new(summaries: Vec<ConversationSummary>) -> Self {
        Self { summaries: summaries.into(), shown: blank().into() }
    }

    pub fn shown(&self) -> Rc<Conversation> {
        self.shown.borrow().clone()
    }

    pub fn title(&self, id: &str) -> Option<String> {
        self.summaries.borrow().iter().find(|summary| summary.id == id).map(|summary| summary.title.clone())
    }

    fn update(&self, id: &str, change: impl FnOnce(&mut ConversationSummary)) -> Option<ConversationSummary> {
        let mut summaries = self.summaries.borrow_mut();
        let summary = summaries.iter_mut().find(|summary| summary.id == id)?;
        change(summary);
        Some(summary.clone())
    }
}

fn blank() -> Rc<Conversation> {
    Rc::new(Conversation::new(new_id(), Vec::new()))
}

impl Session {
    pub fn new_conversation(&self) {
        self.show_conversation(blank());
    }

    pub async fn open_conversation(&self, id: &str) -> Result<(), Message> {
        self.show_conversation(self.load_conversation(id).await?);
        Ok(())
    }

    /// A conversation that is in use is never loaded twice, or its two logs would overwrite each other.
    pub async fn load_conversation(&self, id: &str) -> Result<Rc<Conversation>, Message> {
        let in_use = || {
            [self.runs.conversation(), Some(self.conversations.shown())]
                .into_iter()
                .flatten()
                .find(|known| known.id == id)
        };
        if let Some(conversation) = in_use() {
            return Ok(conversation);
        }
        self.conversations.title(id).ok_or_else(|| Message::new("conversation-unknown"))?;
        let events = self.library.events(&self.project().id, id).await?;
        if let Some(conversation) = in_use() {
            return Ok(conversation);
        }
        let conversation = Rc::new(Conversation::new(id.into(), events));
        conversation.close_interrupted(self).await?;
        Ok(conversation)
    }

    pub async fn rename_conversation(&self, id: &str, title: &str) -> Result<(), Message> {
        let summary = self.conversations.update(id, |summary| summary.title = title.trim().into());
        self.library.save_conversation(&summary.ok_or_else(|| Message::new("conversation-unknown"))?).await?;
        self.send_conversations();
        Ok(())
    }

    pub async fn delete_conversation(&self, id: &str) -> Result<(), Message> {
        if self.runs.conversation().is_some_and(|running| running.id == id) {
            self.stop().await;
        }
        self.library.remove_conversation(&self.project().id, id).await?;
        self.conversations.summaries.borrow_mut().retain(|summary| summary.id != id);
        self.send_conversations();
        if self.conversations.shown().id == id {
            self.new_conversation();
        }
        Ok(())
    }

    pub async fn search_conversations(&self, query: &str) -> Result<BTreeSet<String>, Message> {
        let query = query.trim().to_lowercase();
        let mut texts = self.library.messages(&self.project().id).await?;
        texts.extend(
            self.conversations.summaries.borrow().iter().map(|summary| (summary.id.clone(), summary.title.clone())),
        );
        Ok(texts.into_iter().filter(|(_, text)| text.to_lowercase().contains(&query)).map(|(id, _)| id).collect())
    }

    pub async fn save_event(
        &self,
        conversation: &Conversation,
        index: usize,
        changed_from: usize,
    ) -> Result<(), Message> {
        let (id, event) = (&conversation.id, conversation.events()[index].clone());
        if let (Event::Asked { prompt, .. }, None) = (&event, self.conversations.title(id)) {
            let subject = if prompt.text.trim().is_empty() {
                prompt.attachments.first().map_or("", |file| path::name(file))
            } else {
                &prompt.text
            };
            let summary = ConversationSummary {
                id: id.clone(),
                project: self.project().id,
                title: first_words(subject),
                updated_ms: 0,
            };
            self.conversations.summaries.borrow_mut().push(summary);
        }
        let is_news = matches!(event, Event::Asked { .. } | Event::Replied(_));
        let summary = self
            .conversations
            .update(id, |summary| summary.updated_ms = if is_news { now_ms() } else { summary.updated_ms });
        if self.conversations.shown().id == *id && changed_from < conversation.items().len() {
            self.send(Update::Transcript {
                id: id.clone(),
                from: changed_from,
                items: conversation.items()[changed_from..].to_vec(),
            });
        }
        match event {
            Event::Asked { .. } => self.send_conversations(),
            Event::Replied(_) | Event::Ended(_) => self.end_stream(),
            _ => {}
        }
        self.library
            .save_event(&summary.ok_or_else(|| Message::new("conversation-unknown"))?, index, &event, now_ms())
            .await
    }

    /// Tells the conversation on show of something that the user did to its files.
    pub async fn note(&self, text: String) -> Result<(), Message> {
        let conversation = self.conversations.shown();
        if conversation.turn().is_some() { conversation.append(self, Event::Noted { text }).await } else { Ok(()) }
    }

    pub fn send_conversations(&self) {
        let mut summaries = self.conversations.summaries.borrow().clone();
        summaries.sort_by_key(|summary| std::cmp::Reverse(summary.updated_ms));
        self.send(Update::Conversations(summaries));
    }

    fn show_conversation(&self, conversation: Rc<Conversation>) {
        self.send(Update::Transcript { id: conversation.id.clone(), from: 0, items: conversation.items().to_vec() });
        self.conversations.shown.replace(conversation);
    }
}
