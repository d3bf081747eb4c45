//! Routes each command to what carries it out.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_kernel::Prompt;
use deskhand_models::{find_local_servers, list_models, test_model};
use deskhand_protocol::{Command, Message, Remedy, Settings};
use deskhand_workspace::Direction;
use futures::lock::Mutex;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::browser::fetch::Fetch;
use crate::browser::programs::Programs;
use crate::extension::Relay;
use crate::port::Reply;
use crate::projects::Projects;
use crate::references;
use crate::saved_sources::SavedSources;
use crate::session::Session;

/// What outlives a project.
#[derive(Default)]
pub struct Common {
    pub settings: RefCell<Settings>,
    pub programs: Programs,
    pub extension: Relay,
}

#[derive(Default)]
pub struct Engine {
    common: Rc<Common>,
    /// Locked while a project opens or closes, so that commands behind it wait.
    projects: Mutex<Projects>,
}

impl Engine {
    pub async fn handle(self: Rc<Self>, command: Command, payload: JsValue) -> Result<Reply, Message> {
        let projects = || self.projects.lock();
        match command {
            Command::Configure(settings) => {
                self.common.settings.replace(settings);
                projects().await.start().await.map(Reply::of)
            }
            Command::ListModels(model) => {
                list_models(self.transport()?, &model).await.map(Reply::of).map_err(|error| error.message)
            }
            Command::TestModel(model) => {
                test_model(self.transport()?, &model).await.map(Reply::of).map_err(|error| error.message)
            }
            Command::FindLocalServers => Ok(Reply::of(find_local_servers(self.transport()?).await)),
            // Closing a project waits for its run, which may be waiting for this.
            Command::FromExtension { id, reply } => {
                self.common.extension.deliver(&id, reply);
                Ok(Reply::of(()))
            }
            Command::ListSources => Ok(Reply::of(SavedSources::open().await?.sources)),
            Command::SaveSources(sources) => SavedSources::open().await?.save(&sources).await.map(Reply::of),
            Command::RemoveSources { address } => {
                SavedSources::open().await?.remove(address.as_deref()).await.map(Reply::of)
            }
            Command::FormatSources(style) => {
                let sources = SavedSources::open().await?.sources;
                references::format(&self.common.programs, sources, style).await.map(Reply::of)
            }
            Command::OpenFolder => projects().await.open_folder(&self.common, payload).await.map(Reply::of),
            Command::OpenProject { id } => projects().await.open_known(&self.common, &id).await,
            Command::CreateProject { name, sample } => {
                projects().await.create(&self.common, name, sample).await.map(Reply::of)
            }
            Command::RemoveProject { id } => projects().await.remove(&id).await.map(Reply::of),
            Command::ConfigureProject(settings) => projects().await.configure(settings).await.map(Reply::of),
            Command::Stop if projects().await.session().is_err() => Ok(Reply::of(())),
            command => {
                let session = projects().await.session()?;
                in_project(session, command, payload).await
            }
        }
    }

    fn transport(&self) -> Result<&Fetch, Message> {
        let is_accepted = self.common.settings.borrow().data_notice_accepted;
        if is_accepted { Ok(&Fetch) } else { Err(Message::new("run-needs-notice").remedy(Remedy::AcceptDataNotice)) }
    }
}

#[expect(clippy::unit_arg, reason = "every command replies in the same way, some with nothing")]
async fn in_project(session: Rc<Session>, command: Command, payload: JsValue) -> Result<Reply, Message> {
    let bytes =
        || payload.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec).ok_or_else(|| Message::new("command-invalid"));
    Ok(match command {
        Command::NewConversation => Reply::of(session.new_conversation()),
        Command::OpenConversation { id } => Reply::of(session.open_conversation(&id).await?),
        Command::RenameConversation { id, title } => Reply::of(session.rename_conversation(&id, &title).await?),
        Command::DeleteConversation { id } => Reply::of(session.delete_conversation(&id).await?),
        Command::ReadConversation { id } => Reply::of(&*session.load_conversation(&id).await?.items()),
        Command::SearchConversations { query } => Reply::of(session.search_conversations(&query).await?),
        Command::ConfirmCitation { turn, index } => Reply::of(session.confirm_citation(&turn, index).await?),

        Command::Ask { text, attachments } => Reply::of(session.ask(Some(Prompt { text, attachments })).await?),
        Command::Resume => Reply::of(session.ask(None).await?),
        Command::Unqueue { index } => Reply::of(session.unqueue(index)),
        Command::Respond { answer } => Reply::of(session.respond(answer)),
        Command::Stop => Reply::of(session.stop().await),
        Command::Exec { script, cwd } => Reply::of(session.exec(script, cwd).await),
        Command::Tool { name, args } => Reply::of(session.tool(&name, &args).await),

        Command::Terminal { script, columns } => Reply::of(session.run_in_terminal(script, columns).await),
        Command::Interrupt => Reply::of(session.terminal.interrupt()),
        Command::Complete { kind, prefix } => Reply::of(session.complete(kind, &prefix).await),

        Command::ListFiles { path } => Reply::of(session.list_files(&path).await?),
        Command::FindFiles { query } => Reply::of(session.find_files(&query).await?),
        Command::Preview { path, as_text } => session.preview(&path, as_text).await?,
        Command::ReadFile { path } => Reply::of(()).with_bytes(&session.read_file(&path).await?),
        Command::ReadZip { paths } => Reply::of(()).with_bytes(&session.zip(&paths).await?),
        Command::Upload { path } => Reply::of(session.upload(&path, bytes()?).await?),
        Command::Attach { name } => Reply::of(session.attach(&name, bytes()?).await?),
        Command::Refresh => Reply::of(session.refresh().await),

        Command::Diff { path, applied } => Reply::of(session.diff(&path, applied.as_deref()).await?),
        Command::Apply { paths, overwrite } => Reply::of(session.apply(paths.as_deref(), overwrite).await?),
        Command::Discard { paths } => Reply::of(session.discard(paths.as_deref()).await?),
        Command::Undo { applied, paths } => {
            Reply::of(session.revert(Direction::Undo, applied.as_deref(), paths.as_deref()).await?)
        }
        Command::Redo { applied, paths } => {
            Reply::of(session.revert(Direction::Redo, Some(&applied), paths.as_deref()).await?)
        }

        _ => return Err(Message::new("command-invalid")),
    })
}
