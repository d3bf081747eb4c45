//! Opening, making and forgetting projects. One is open at a time.

use std::rc::Rc;

use deskhand_protocol::{Message, Opened, Project, ProjectSettings, Remedy, Update};
use deskhand_workspace::{Disk, Workspace, storage_problem};
use wasm_bindgen::prelude::*;
use web_sys::FileSystemDirectoryHandle;

use crate::browser::disk::{HandleDisk, has_permission};
use crate::browser::js::{BrowserClock, new_id, now_ms, resolved};
use crate::browser::lock::ProjectLock;
use crate::browser::opfs;
use crate::browser::watcher::Watcher;
use crate::engine::Common;
use crate::library::Library;
use crate::port::{self, Reply};
use crate::session::Session;

const SAMPLE: [(&str, &str); 3] = [
    ("sales-2026-01.csv", include_str!("../sample/sales-2026-01.csv")),
    ("sales-2026-02.csv", include_str!("../sample/sales-2026-02.csv")),
    ("sales-2026-03.csv", include_str!("../sample/sales-2026-03.csv")),
];

#[derive(Default)]
pub struct Projects {
    library: Option<Rc<Library>>,
    open: Option<Rc<Session>>,
}

impl Projects {
    pub async fn start(&mut self) -> Result<(), Message> {
        if self.library.is_none() { self.announce().await } else { Ok(()) }
    }

    pub fn session(&self) -> Result<Rc<Session>, Message> {
        self.open.clone().ok_or_else(|| Message::new("project-none"))
    }

    pub async fn open_folder(&mut self, common: &Rc<Common>, handle: JsValue) -> Result<(), Message> {
        let folder: FileSystemDirectoryHandle = handle.dyn_into().map_err(|_| Message::new("folder-invalid"))?;
        if !has_permission(&folder).await {
            return Err(Message::new("folder-denied").remedy(Remedy::GrantAccess));
        }
        let library = self.library().await?;
        for project in library.projects().await?.into_iter().filter(|project| project.name == folder.name()) {
            if let Some(known) = library.folder(&project.id).await?
                && resolved::<JsValue>(folder.is_same_entry(&known)).await.is_ok_and(|same| same.is_truthy())
            {
                return self.open(common, project, folder).await;
            }
        }
        self.open(common, Project { has_folder: true, ..new_project(folder.name()) }, folder).await
    }

    pub async fn open_known(&mut self, common: &Rc<Common>, id: &str) -> Result<Reply, Message> {
        let library = self.library().await?;
        let project = library
            .projects()
            .await?
            .into_iter()
            .find(|project| project.id == id)
            .ok_or_else(|| Message::new("project-unknown"))?;
        let folder = match library.folder(id).await? {
            Some(folder) if !has_permission(&folder).await => {
                return Ok(Reply::of(Opened::NeedsPermission).with(folder));
            }
            Some(folder) => folder,
            None => opfs::files(id).await.map_err(storage_problem)?,
        };
        self.open(common, project, folder).await.map(|()| Reply::of(Opened::Yes))
    }

    pub async fn create(&mut self, common: &Rc<Common>, name: String, is_sample: bool) -> Result<(), Message> {
        let project = Project { is_sample, ..new_project(name) };
        let folder = opfs::files(&project.id).await.map_err(storage_problem)?;
        let disk = HandleDisk::new(folder.clone(), false);
        for (file, text) in SAMPLE.iter().filter(|_| is_sample) {
            disk.write(file, text.as_bytes()).await.map_err(storage_problem)?;
        }
        self.open(common, project, folder).await
    }

    pub async fn remove(&mut self, id: &str) -> Result<(), Message> {
        if let Some(session) = self.open.take_if(|session| session.project().id == id) {
            session.close().await;
            port::send(&Update::Project(None));
        }
        let _lock = ProjectLock::take(id).await?;
        opfs::remove(id).await.map_err(storage_problem)?;
        self.library().await?.remove_project(id).await?;
        self.announce().await
    }

    pub async fn configure(&mut self, settings: ProjectSettings) -> Result<(), Message> {
        let session = self.session()?;
        let project = Project { settings, ..session.project() };
        self.library().await?.save_project(&project, None).await?;
        session.set_project(project).await;
        self.announce().await
    }

    /// The project that was open stays so if this one cannot be opened.
    async fn open(
        &mut self,
        common: &Rc<Common>,
        project: Project,
        folder: FileSystemDirectoryHandle,
    ) -> Result<(), Message> {
        let library = self.library().await?;
        let project = Project { opened_ms: now_ms(), ..project };
        let (session, recovery) = match self.open.clone().filter(|session| session.project().id == project.id) {
            Some(session) => {
                session.stop().await;
                let recovery = session.workspace.recover().await;
                (session, recovery)
            }
            None => {
                let lock = ProjectLock::take(&project.id).await?;
                let packs = opfs::packs(&project.id).await.map_err(storage_problem)?;
                let disk: Rc<dyn Disk> = Rc::new(HandleDisk::new(folder.clone(), project.has_folder));
                let watcher = Watcher::start(&folder, disk.clone()).await;
                let disk = watcher.as_ref().map_or(disk, |watcher| watcher.disk.clone());
                let (workspace, recovery) = Workspace::open(disk, packs, Rc::new(BrowserClock)).await?;
                (
                    Rc::new(
                        Session::new(common.clone(), library.clone(), project.clone(), workspace, watcher, lock)
                            .await?,
                    ),
                    recovery,
                )
            }
        };
        library.save_project(&project, project.has_folder.then_some(&folder)).await?;
        if let Some(previous) = self.open.replace(session.clone()).filter(|previous| !Rc::ptr_eq(previous, &session)) {
            previous.close().await;
        }
        self.announce().await?;
        session.show(project).await;
        recovery.into_iter().for_each(|notice| port::send(&Update::Notice(notice)));
        Ok(())
    }

    async fn announce(&mut self) -> Result<(), Message> {
        port::send(&Update::Projects(self.library().await?.projects().await?));
        Ok(())
    }

    async fn library(&mut self) -> Result<Rc<Library>, Message> {
        match &self.library {
            Some(library) => Ok(library.clone()),
            None => Ok(self.library.insert(Rc::new(Library::open().await?)).clone()),
        }
    }
}

fn new_project(name: String) -> Project {
    Project {
        id: new_id(),
        name,
        has_folder: false,
        is_sample: false,
        opened_ms: 0,
        settings: ProjectSettings::default(),
    }
}
