//! `npm config`, which only reads.

use crate::call::Call;
use crate::error::{Error, Result};
use crate::json::Json;

pub async fn run(call: &Call<'_>, operands: &[String]) -> Result<i32> {
    let value = |key: &str| call.config.get(key).unwrap_or("undefined");
    let text = match operands.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["get" | "list" | "ls"] if call.config.is_on("json") => {
            call.config.keys().map(|key| (key, value(key))).collect::<Json>().pretty()
        }
        ["get" | "list" | "ls"] => call.config.keys().map(|key| format!("{key} = {}\n", value(key))).collect(),
        ["get", key] => format!("{}\n", value(key)),
        ["get", ref keys @ ..] => keys.iter().map(|key| format!("{key}={}\n", value(key))).collect(),
        ["set" | "delete" | "rm" | "edit", ..] => {
            return Err(Error::unsupported(
                ".npmrc is private and is not changed here. Pass --KEY=VALUE, or export npm_config_KEY",
            ));
        }
        _ => return Err(Error::usage("Use `npm config get KEY` or `npm config list`")),
    };
    call.print(&text).await.map(|()| 0)
}
