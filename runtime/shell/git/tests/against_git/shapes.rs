//! Random histories, for the graph, the order of commits and the combined diff.

use crate::Sandbox;

/// A stream for `git fast-import`, in which each commit has a branch of its own until it is merged.
fn tangle(random: &mut fastrand::Rng, length: usize) -> String {
    let (mut stream, mut texts) = (String::new(), Vec::<Vec<String>>::new());
    for number in 0..length {
        let mut parents: Vec<usize> = (number.saturating_sub(9)..number).collect();
        random.shuffle(&mut parents);
        parents.truncate([1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 1, 0][random.usize(..12)]);
        let mut text =
            parents.first().map_or((0..30).map(|line| format!("line {line}\n")).collect(), |at| texts[*at].clone());
        for (line, parent) in (0..30).filter_map(|line| Some((line, *parents.get(random.usize(..3))?))) {
            text[line].clone_from(&texts[parent][line]);
        }
        for _ in 0..random.usize(..3) {
            text[random.usize(..30)] =
                if random.bool() { format!("edit {number} {}\n", random.u32(..)) } else { String::new() };
        }
        let (mark, time) = (number + 1, 1_500_000_000 + number * 60);
        stream += &format!(
            "commit refs/heads/b{number}\nmark :{mark}\ncommitter a <a> {time} +0000\ndata <<.\nc{number}\n.\n"
        );
        for (place, parent) in parents.iter().enumerate() {
            stream += &format!("{} :{}\n", if place == 0 { "from" } else { "merge" }, parent + 1);
        }
        stream += &format!("M 644 inline text\ndata <<.\n{}.\n", text.concat());
        if random.usize(..3) == 0 {
            stream += &format!("M 644 inline rare\ndata <<.\n{number}\n.\n");
        }
        texts.push(text);
    }
    stream
}

#[test]
fn tangled_histories() {
    for seed in 0..8 {
        let stream = tangle(&mut fastrand::Rng::with_seed(seed), 45);
        Sandbox::new(&format!("git fast-import --quiet <<END\n{stream}END\ngit tag -am t t1 b5; git tag t2 b12"))
            .compare(
                "log --graph --oneline --all; log --graph --all; log --graph --color --format=%s --all --date-order
            log --graph --oneline b20..b44; log --graph --oneline --first-parent b44 b43; log --graph --oneline -9 b44
            log --graph --oneline --all -- rare; log --oneline --all -- rare; log --graph --oneline --no-merges b44
            log --oneline b30..b44 -- rare; log --oneline --left-right b43...b44; log --topo-order --oneline --all
            log --cc --oneline --all -- text; log -c --oneline b44; describe --tags --always b44 b40 b30
            branch --contains b20; branch --merged b40; blame -s b44 text",
            );
    }
}
