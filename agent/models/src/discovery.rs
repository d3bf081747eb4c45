//! Finds the model servers that run on this computer.

use deskhand_protocol::{LocalServer, Message, ModelSettings};
use futures::future::join_all;

use crate::error::describe;
use crate::failure::Cause;
use crate::listing::list_within;
use crate::{ModelError, PRESETS, Preset, Transport};

/// A closed port answers at once. This is time for the user to answer the browser's permission prompt.
const TIME_LIMIT_MS: u32 = 10_000;

/// The local presets that answer. If the browser forbids looking, the one entry says so.
pub async fn find_local_servers(transport: &dyn Transport) -> Vec<LocalServer> {
    let probes = PRESETS.iter().filter(|preset| preset.local).map(|preset| probe(transport, preset));
    let mut servers: Vec<_> = join_all(probes).await.into_iter().flatten().collect();
    servers.dedup_by(|a, b| a.1 == Some(Cause::LocalNetwork) && a.1 == b.1);
    servers.into_iter().map(|(server, _)| server).collect()
}

async fn probe(transport: &dyn Transport, preset: &Preset) -> Option<(LocalServer, Option<Cause>)> {
    let model =
        ModelSettings { format: preset.format, base_url: preset.base_url.into(), name: String::new(), key: None };
    let server =
        |models, problem| LocalServer { preset: preset.id.into(), base_url: preset.base_url.into(), models, problem };
    match list_within(transport, &model, TIME_LIMIT_MS).await {
        Ok(models) => {
            let problem = models.is_empty().then(|| describe(Message::new("model-none-installed"), &model, ""));
            Some((server(models, problem), None))
        }
        Err(failure) => {
            // Where the preset allows pages by default, a CORS refusal comes from some other program on its port.
            let is_fixable = matches!(failure.cause, Cause::Key | Cause::LocalNetwork)
                || (failure.cause == Cause::Cors && preset.needs_cors_setup);
            let problem = ModelError::new(&failure, &model, &transport.origin()).message;
            is_fixable.then(|| (server(Vec::new(), Some(problem)), Some(failure.cause)))
        }
    }
}
