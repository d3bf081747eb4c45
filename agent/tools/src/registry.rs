//! The list of tools, and what holds for all of them: access, approval and the size of output.

use deskhand_models::ToolSpec;
use deskhand_protocol::{Access, Card, Message};
use deskhand_workspace::Actor;
use futures::future::LocalBoxFuture;

use crate::{
    Browser, Context, Description, Effect, Host, Outcome, Tool, ask_user, bash, edit, output, plan, read, use_skill,
    web, write,
};

pub const READ_ONLY: &str = "This project is read-only. The user can allow changes in its settings.";

const TOOLS: [Entry; 14] = [
    Entry::of::<read::Read>(),
    Entry::of::<write::Write>(),
    Entry::of::<edit::Edit>(),
    Entry::of::<bash::Bash>(),
    Entry::of::<use_skill::UseSkill>(),
    Entry::of::<ask_user::AskUser>(),
    Entry::of::<plan::Plan>(),
    Entry::of::<web::research::WebSearch>(),
    Entry::of::<web::research::WebRead>(),
    Entry::of::<web::PageOpen>(),
    Entry::of::<web::PageRead>(),
    Entry::of::<web::PageAct>(),
    Entry::of::<web::PageTabs>(),
    Entry::of::<web::BrowserData>(),
];

struct Entry {
    name: &'static str,
    effect: Effect,
    spec: fn() -> ToolSpec,
    parse: fn(&str) -> serde_json::Result<Box<dyn Call>>,
}

impl Entry {
    const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            effect: T::EFFECT,
            spec: || ToolSpec { name: T::NAME.into(), description: T::ABOUT.into(), parameters: T::parameters() },
            parse: |arguments| {
                Ok(Box::new(serde_json::from_str::<T>(if arguments.trim().is_empty() { "{}" } else { arguments })?))
            },
        }
    }

    fn is_allowed(&self, access: Access) -> bool {
        access != Access::ReadOnly || self.effect == Effect::Reads
    }
}

trait Call {
    fn describe(&self) -> Description;
    fn run(self: Box<Self>, context: Context<'_>) -> LocalBoxFuture<'_, Result<Outcome, Outcome>>;
}

impl<T: Tool> Call for T {
    fn describe(&self) -> Description {
        Tool::describe(self)
    }

    fn run(self: Box<Self>, context: Context<'_>) -> LocalBoxFuture<'_, Result<Outcome, Outcome>> {
        Box::pin(Tool::run(*self, context))
    }
}

/// The tools that are offered to the model.
pub fn specs(access: Access, has_browser_data: bool) -> Vec<ToolSpec> {
    offered(access, has_browser_data).map(|tool| (tool.spec)()).collect()
}

fn offered(access: Access, has_browser_data: bool) -> impl Iterator<Item = &'static Entry> {
    TOOLS
        .iter()
        .filter(move |tool| tool.is_allowed(access) && (has_browser_data || tool.name != web::BrowserData::NAME))
}

pub fn describe(name: &str, arguments: &str) -> Description {
    match TOOLS.iter().find(|tool| tool.name == name).map(|tool| (tool.parse)(arguments)) {
        Some(Ok(call)) => call.describe(),
        _ => Description { title: Message::new("step-invalid").with("tool", name), input: arguments.into() },
    }
}

pub async fn call(host: &dyn Host, browser: &dyn Browser, actor: &Actor, name: &str, arguments: &str) -> Outcome {
    let context = Context { host, browser, actor };
    let (Ok(mut outcome) | Err(mut outcome)) = checked_call(context, name, arguments).await;
    outcome.text = output::shorten(context, outcome.text).await;
    outcome
}

async fn checked_call(context: Context<'_>, name: &str, arguments: &str) -> Result<Outcome, Outcome> {
    let settings = context.host.project_settings();
    let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) else {
        let names: Vec<_> = offered(settings.access, false).map(|tool| tool.name).collect();
        return Err(Outcome::error(format!("There is no tool named {name}. The tools are: {}.", names.join(", "))));
    };
    if !tool.is_allowed(settings.access) {
        return Err(Outcome::denied(READ_ONLY));
    }
    let call = (tool.parse)(arguments).map_err(|error| {
        Outcome::error(format!("The arguments of {name} are wrong: {error}. Correct them and call it again."))
    })?;
    if tool.effect == Effect::Executes && settings.ask_before_commands {
        let card = Card::Approval { title: Message::new("approve-command"), subject: call.describe().input };
        if context.host.ask(card).await != "allow" {
            return Err(Outcome::denied(
                "The user declined this command. Do not try it another way; ask what they would prefer.",
            ));
        }
    }
    call.run(context).await
}
