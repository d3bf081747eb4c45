//! The walk of find. It lists ahead only where it will go, and asks for sizes and times only where they will be used.

use deskhand_shell_kit::walk::{Found, Step, Walk, join};
use deskhand_shell_kit::{Context, FileError};
use futures::{StreamExt, stream};

use super::program::Program;

const STATS_IN_FLIGHT: usize = 32;

pub async fn walk<'a>(context: &'a Context, program: &'a Program, root: &str) -> Walk<'a, Step> {
    let root = match context.stat(root).await {
        Ok(stat) => Step::Found(Found { path: root.into(), depth: 0, is_dir: stat.is_dir, stat: Some(stat) }),
        Err(error) => Step::Failed(root.into(), error),
    };
    let contents = async move |dir: Found| {
        let mut steps = match children(context, program, &dir).await {
            Ok(children) => children.into_iter().map(Step::Found).collect(),
            Err(error) => vec![Step::Failed(dir.path.clone(), error)],
        };
        steps.push(Step::Left(dir));
        steps
    };
    let walk = Walk::new(vec![root], move |step| match step {
        Step::Found(dir) if program.may_enter(dir) && !program.forecast(dir).prunes => {
            let dir = dir.clone();
            Some(Box::pin(async move { contents(dir).await }))
        }
        _ => None,
    });
    if program.runs_commands_midway() { walk.in_turn() } else { walk }
}

async fn children(context: &Context, program: &Program, dir: &Found) -> Result<Vec<Found>, FileError> {
    let child = |(name, is_dir): (String, bool)| Found {
        path: join(&dir.path, &name),
        depth: dir.depth + 1,
        is_dir,
        stat: None,
    };
    let mut children: Vec<Found> = context.names(&dir.path).await?.into_iter().map(child).collect();
    let wanting = children.iter_mut().filter(|child| program.forecast(child).needs_stat);
    // A failure shows later, when the stat is asked for again.

    stream::iter(wanting)
        .for_each_concurrent(STATS_IN_FLIGHT, |child| async { child.stat = context.stat(&child.path).await.ok() })
        .await;
    Ok(children)
}
