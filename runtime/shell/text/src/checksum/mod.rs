//! `md5sum`, the `sha…sum`s, `b2sum`, `cksum` and `sum`.

mod algorithm;
mod verify;

use deskhand_shell_kit::{Outcome, Process, text};

use crate::input::Inputs;
use crate::words::{number, quoted};
use algorithm::{Algorithm, FULL_BLAKE, hex, old_sum};

macro_rules! spec {
    ($more:literal) => {
        concat!("b|binary c|check tag t|text z|zero ignore-missing quiet s|status strict w|warn ", $more)
    };
}

pub async fn run(process: &Process) -> Outcome {
    let spec = match process.name {
        "cksum" => spec!("a|algorithm= l|length= untagged base64"),
        "shasum" => spec!("a|algorithm= q"),
        "b2sum" => spec!("l|length="),
        _ => spec!(""),
    };
    let options = process.options("[OPTION]... [FILE]...", spec).await?;
    let is_cksum = process.name == "cksum";
    let name = match process.name {
        "cksum" => options.value("a").unwrap_or("crc").into(),
        "shasum" => format!("sha{}", options.value("a").unwrap_or("1")),
        command => command.trim_end_matches("sum").to_string(),
    };
    if matches!(&name[..], "crc" | "bsd" | "sysv") {
        return match options.has("c") {
            true if options.has("a") => Err("--check is not supported with --algorithm={bsd,sysv,crc}".into()),
            true => verify::run(process, &options, &[]).await,
            false => write_old_sums(process, &options.operands, &name).await,
        };
    }
    let mut algorithm =
        Algorithm::named(&name).ok_or(format!("invalid argument {} for ‘--algorithm’", quoted(&name)))?;
    if options.has("c") {
        let any_sha = [Algorithm::Sha1, Algorithm::Sha224, Algorithm::Sha256, Algorithm::Sha384, Algorithm::Sha512];
        let allowed = match algorithm {
            FULL_BLAKE => (1..=64).map(Algorithm::Blake2b).collect(),
            _ if process.name == "shasum" && !options.has("a") => any_sha.into(),
            _ => vec![algorithm],
        };
        return verify::run(process, &options, &allowed).await;
    }
    if let Some(option) = options.last_of(&["ignore-missing", "quiet", "s", "strict", "w"]) {
        let option = match option {
            "s" => "status",
            "w" => "warn",
            long => long,
        };
        return Err(format!("the --{option} option is meaningful only when verifying checksums").into());
    }
    if algorithm == FULL_BLAKE
        && let Some(bits) = number(&options, "l", "length")?.filter(|bits| *bits > 0)
    {
        algorithm =
            Algorithm::blake(bits).ok_or(format!("invalid length: ‘{bits}’: it must be a multiple of 8, up to 512"))?;
    }
    let is_tagged =
        if is_cksum { options.last_of(&["tag", "untagged"]) != Some("untagged") } else { options.has("tag") };
    let mode = if options.last_of(&["b", "t"]) == Some("b") { '*' } else { ' ' };
    let mut inputs = Inputs::new(process, &options.operands);
    while let Some((path, reader)) = inputs.next().await {
        let digest = algorithm.digest(reader).await?;
        let sum = if is_cksum && options.has("base64") {
            text::decode(&crate::base::base64(&digest)).into()
        } else {
            hex(&digest)
        };
        let (name, end) = if options.has("z") { (path.clone(), '\0') } else { (escape(&path), '\n') };
        let mark = if name == path { "" } else { "\\" };
        let line =
            if is_tagged { format!("{} ({name}) = {sum}", algorithm.tag()) } else { format!("{sum} {mode}{name}") };
        process.out.print(&format!("{mark}{line}{end}")).await?;
    }
    Ok(inputs.status)
}

pub async fn sum(process: &Process) -> Outcome {
    let options = process.options("[OPTION]... [FILE]...", "r s|sysv").await?;
    write_old_sums(process, &options.operands, if options.last_of(&["r", "s"]) == Some("s") { "sysv" } else { "bsd" })
        .await
}

async fn write_old_sums(process: &Process, paths: &[String], algorithm: &str) -> Outcome {
    let mut inputs = Inputs::new(process, paths);
    while let Some((path, reader)) = inputs.next().await {
        let name = if paths.is_empty() { String::new() } else { format!(" {path}") };
        process.out.print(&format!("{}{name}\n", old_sum(algorithm, reader).await?)).await?;
    }
    Ok(inputs.status)
}

fn escape(path: &str) -> String {
    path.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r")
}
