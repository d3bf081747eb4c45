//! Who and where the shell is: one user, on one thread of a browser.

use deskhand_shell_kit::{Outcome, Process};

const USER: &str = "user";
const USER_ID: &str = "1000";
const HOST: &str = "deskhand";

async fn say(process: &Process, line: &str) -> Outcome {
    process.out.print(&format!("{line}\n")).await.map(|()| 0)
}

pub async fn whoami(process: &Process) -> Outcome {
    process.options("", "").await?;
    say(process, USER).await
}

pub async fn hostname(process: &Process) -> Outcome {
    let options = process.options("", "s|short f|fqdn|long").await?;
    if options.operands.is_empty() { say(process, HOST).await } else { Err("the name cannot be changed".into()) }
}

pub async fn nproc(process: &Process) -> Outcome {
    process.options("", "all ignore=").await?;
    say(process, "1").await
}

pub async fn id(process: &Process) -> Outcome {
    let options = process.options("[USER]", "u|user g|group G|groups n|name r|real").await?;
    if let Some(other) = options.operands.iter().find(|name| *name != USER && *name != USER_ID) {
        return Err(format!("‘{other}’: no such user").into());
    }
    match (options.last_of(&["u", "g", "G"]), options.has("n")) {
        (Some(_), is_named) => say(process, if is_named { USER } else { USER_ID }).await,
        (None, true) => Err("cannot print only names or real IDs in default format".into()),
        (None, false) => {
            say(process, &["uid", "gid", "groups"].map(|key| format!("{key}={USER_ID}({USER})")).join(" ")).await
        }
    }
}

pub async fn uname(process: &Process) -> Outcome {
    let spec = "a|all s|kernel-name n|nodename r|kernel-release v|kernel-version m|machine p|processor \
                i|hardware-platform o|operating-system";
    let options = process
        .options("\nIt says Linux so that scripts choose GNU's options. The shell runs in a browser.", spec)
        .await?;
    let fields = [
        ("s", "Linux"),
        ("n", HOST),
        ("r", env!("CARGO_PKG_VERSION")),
        ("v", "Deskhand"),
        ("m", "wasm32"),
        ("p", "unknown"),
        ("i", "unknown"),
        ("o", "Browser"),
    ];
    let is_asked = |(name, value): &&(&str, &str)| {
        options.has(name) || (options.has("a") && *value != "unknown") || (options.given.is_empty() && *name == "s")
    };
    say(process, &fields.iter().filter(is_asked).map(|(_, value)| *value).collect::<Vec<_>>().join(" ")).await
}

pub async fn uuidgen(process: &Process) -> Outcome {
    process.options("", "r|random").await?;
    let mut bytes = [0; 16];
    process.machine.host.random(&mut bytes);
    (bytes[6], bytes[8]) = (bytes[6] & 0x0f | 0x40, bytes[8] & 0x3f | 0x80);
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    say(process, &[&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")).await
}
