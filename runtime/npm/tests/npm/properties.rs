//! Seeded random input: no parser panics, and no tree is left with an unmet need.

use fastrand::Rng;
use serde_json::json;

use crate::project;

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Up to `most` of the pieces, which are parted by `·`.
fn jumble(random: &mut Rng, pieces: &str, most: usize) -> String {
    let pieces: Vec<_> = pieces.split('·').collect();
    (0..random.usize(..=most)).map(|_| pick(random, &pieces)).collect()
}

const SPEC: &str = "a·@s/b·@·1·1.0.0·.·x·*·^·~·>·<·=· ·-· - ·||·+·/·:·#·é·$·npm:·file:·workspace:·catalog:·patch:·\
    git+·.tgz·..·18446744073709551615·900719925474099";

#[test]
fn any_dependency_or_override_installs_or_says_why_not() {
    let mut random = Rng::with_seed(1);
    let (desk, _) = project(json!({}), "@s/b@1.0.0, a@1.0.0 @s/b@1");
    for _ in 0..600 {
        let [key, text] = [(); 2].map(|()| jumble(&mut random, SPEC, 5));
        let (manifest, command) = match random.u8(..5) {
            0 => (json!({ "dependencies": { "a": text } }), "npm install".into()),
            1 => {
                (json!({ "dependencies": { "a": "1" }, "overrides": { format!("@s/b@{key}"): text } }), "npm i".into())
            }
            2 => (json!({ "dependencies": { "a": "1" }, "resolutions": { key: text } }), "yarn".into()),
            3 => (json!({ "workspaces": [text], "dependencies": { key: "1" } }), "npm install".into()),
            _ => (json!({}), format!("npm install 'a@{text}'")),
        };
        desk.write("package.json", manifest.to_string());
        let ran = desk.run(&format!("{command} --dry-run"));
        assert!(ran.status == 0 || ran.stderr.contains("error code E"), "{manifest} {command}: {ran:?}");
    }
}

#[test]
fn any_lock_file_installs_or_says_why_not() {
    let mut random = Rng::with_seed(2);
    let lines = "\n·\n  ·\n    ·:·: ·a@1·\"·, ·version ·version: ·1.0.0·resolution: ·a@npm:1·/a/1.0.0·(·é·{·}·- ·\
        &a ·*a·packages:·importers:·dependencies:·resolved ·#·integrity ";
    let places = "node_modules/·node_modules/a·/·..·@s·é·lib";
    for _ in 0..400 {
        let (desk, _) = project(json!({ "dependencies": { "a": "1" } }), "a@1.0.0");
        let [place, target, text] = [places, places, SPEC].map(|pieces| jumble(&mut random, pieces, 3));
        let entry =
            json!({ "version": text, "link": random.bool(), "resolved": target, "dependencies": { "a": text } });
        let (file, text) = match random.u8(..5) {
            0 => ("yarn.lock", jumble(&mut random, lines, 12)),
            1 => ("yarn.lock", format!("__metadata:\n{}", jumble(&mut random, lines, 12))),
            2 => ("pnpm-lock.yaml", format!("lockfileVersion: 5\n{}", jumble(&mut random, lines, 12))),
            3 => ("package-lock.json", json!({ "packages": { place: entry } }).to_string()),
            _ => ("package-lock.json", json!({ "dependencies": { "a": entry, place: entry } }).to_string()),
        };
        desk.write(file, text.clone());
        let ran = desk.run("npm install");
        assert!(ran.status == 0 || ran.stderr.contains("error code E"), "{text}: {ran:?}");
    }
}

#[test]
fn any_command_line_ends_with_a_status() {
    let mut random = Rng::with_seed(3);
    let (desk, _) = project(json!({ "scripts": { "a": "true" } }), "a@1.0.0 bin:a");
    let words =
        "ls ·run ·view ·exec ·pkg ·get ·set ·workspace ·a ·'' ·- ·-- ·-é ·-sD ·-w ·--filter ·'!' ·--depth ·'a[=1' ·@ ";
    for _ in 0..500 {
        let script =
            format!("{} {}", pick(&mut random, &["npm", "npx", "yarn", "pnpm"]), jumble(&mut random, words, 4));
        let ran = desk.run(&script);
        assert!(ran.status == 0 || !(ran.stderr.is_empty() && ran.stdout.is_empty()), "{script}: {ran:?}");
    }
}

#[test]
fn any_registry_gives_a_sound_and_settled_tree() {
    let (names, ranges) = (["a", "b", "c", "d", "e", "f"], ["1", "2", "*", "*", "1.0.0", "^1.1"]);
    let mut installs = 0;
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let kinds: &[&str] =
            if seed % 2 == 0 { &["", "", "optional:"] } else { &["", "", "", "peer:", "optional-peer:"] };
        let mut releases = String::new();
        for (name, version) in names.iter().flat_map(|name| ["1.0.0", "1.1.0", "2.0.0"].map(|version| (name, version)))
        {
            releases += &format!(", {name}@{version}");
            for other in names.iter().filter(|other| *other != name) {
                if random.u8(..4) == 0 {
                    releases += &format!(" {}{other}@{}", pick(&mut random, kinds), pick(&mut random, &ranges));
                }
            }
        }
        let manifest =
            json!({ "dependencies": { "a": "*", "b": pick(&mut random, &ranges) }, "devDependencies": { "c": "1" } });
        let (desk, _) = project(manifest, &releases);
        let ran = desk.run("npm install");
        if ran.stderr.contains("ERESOLVE") && seed % 2 == 1 {
            continue;
        }
        let (layout, lock) = (desk.layout(), desk.text("package-lock.json"));
        let again = desk.run("npm ls --all >/dev/null && npm ci && npm install");
        assert_eq!((ran.status, again.status), (0, 0), "{seed}{releases}\n{layout}\n{ran:?} {again:?}");
        assert_eq!((desk.layout(), desk.text("package-lock.json")), (layout, lock), "{seed}{releases}");
        installs += 1;
    }
    assert!(installs > 130, "only {installs} had no conflict of peers");
}
