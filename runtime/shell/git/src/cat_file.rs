//! `git cat-file`.

use deskhand_shell_kit::Outcome;

use crate::arguments::parse;
use crate::listings::tree_row;
use crate::objects::Kind;
use crate::repo::Repo;

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse(args, "p t s e")?;
    let (asked, word) = match (options.last_of(&["p", "t", "s", "e"]), &options.operands[..]) {
        (Some(asked), [word]) => (asked, word),
        (None, [kind, word]) => (kind.as_str(), word),
        _ => return Err("usage: git cat-file (-p | -t | -s | -e | TYPE) OBJECT".into()),
    };
    let mut named = repo.object(word).await?;
    let mut object = match repo.store.read(named.id).await {
        Err(_) if asked == "e" => return Ok(1),
        read => read?,
    };
    match asked {
        "e" => return Ok(0),
        "t" => return repo.finish(&format!("{}\n", object.kind.name())).await,
        "s" => return repo.finish(&format!("{}\n", object.data.len())).await,
        "p" if object.kind == Kind::Tree => {
            let row = |(name, file): (String, _)| {
                tree_row(file, &file.id.to_string(), "") + &repo.path_record(name.trim_end_matches('/'), false)
            };
            return repo.finish(&repo.tree(named.id).await?.into_iter().map(row).collect::<String>()).await;
        }
        "commit" | "tree" | "blob" => {
            named.id = match repo.peel(named.id).await? {
                (id, Kind::Commit) if asked == "tree" => repo.commit(id).await?.tree,
                (id, _) => id,
            };
            object = repo.store.read(named.id).await?;
        }
        _ => {}
    }
    if asked != "p" && asked != object.kind.name() {
        return Err(format!("git cat-file {word}: bad file").into());
    } else if object.kind == Kind::Blob {
        repo.check_readable(&named).await?;
    }
    repo.process.out.write(&object.data).await.map(|()| 0)
}
