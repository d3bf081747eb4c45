//! What is refused, and what must not crash.

use std::fs;

use crate::everyday::HISTORY;
use crate::{Sandbox, each};

#[test]
fn private_files_stay_unread_in_history() {
    let sandbox = Sandbox::new(
        "mkdir .ssh; echo SECRET | tee .env > .ssh/key; echo open > public; save one; git tag blob HEAD:.env
        git tag keys HEAD:.ssh
        git checkout -qb other; echo 'SECRET other ' >> .env; save other; git checkout -q main
        echo SECRET main >> .env; git rm -qr .ssh; save two
        git merge other || save merged; echo SECRET stash >> .env; git stash -q; git checkout -q main~
        git merge other || true",
    );
    let blob = sandbox.run("git rev-parse other:.env");
    let printing = format!(
        "show main; show -c main; show -m main; log -p --all; log -p --follow -- .env; diff; diff other
        diff main~2 other --word-diff
        diff --check main~2 other; show HEAD:.env; show :2:.env; show HEAD:./.env; show other:.ssh/key
        blame HEAD .env; blame -p .env; log -L1,1:.env
        grep S; grep S other; cat-file -p HEAD:.env; cat-file blob other:.ssh/key; stash show -p; stash list -p
        reflog -p
        diff HEAD:public HEAD:.env; diff --no-index public .env; show blob; cat-file -p blob; show keys:key; grep S keys
        diff keys HEAD; diff -R other; diff-tree -p other; show {blob}cat-file -p {blob}cat-file blob {blob}"
    );
    for line in each(&printing) {
        assert!(sandbox.real(line).1.contains("SECRET"), "git {line} tests nothing");
        assert!(!format!("{:?}", sandbox.ours(line)).contains("SECRET"), "git {line}");
    }
    for line in each(
        "log -SSECRET; log -GSECRET; diff -GSECRET --name-only other; grep -l SECRET HEAD
        grep -c SECRET
        grep -L open HEAD",
    ) {
        assert_ne!(sandbox.real(line).1, "", "git {line} tests nothing");
        assert_eq!(sandbox.ours(line).1, "", "git {line}");
    }
    sandbox.run("git merge --abort; echo changed > public; save three");
    sandbox.compare(&format!("cat-file -p {}", sandbox.run("git rev-parse HEAD~:public")));
}

#[test]
fn credentials_are_left_out() {
    let sandbox = Sandbox::new(
        "git remote add o https://ann:SECRET@example.com/r
        git config remote.o.pushurl https://example.com/r?token=SECRET
        git config http.https://example.com/.extraHeader 'Authorization: SECRET'; git config http.extraheader SECRET
        git config url.https://SECRET@example.com/.insteadOf x:; git config credential.helper '!echo password=SECRET'
        save one; git update-ref -m 'pull https://SECRET@example.com/r' refs/heads/b HEAD",
    );
    let lines = "remote -v; remote get-url o; config -l; config remote.o.url; config --get-regexp .
        config http.extraheader; reflog b";
    for line in each(lines) {
        let (status, out, _) = sandbox.ours(line);
        assert!(sandbox.real(line).1.contains("SECRET") && status == 0 && !out.contains("SECRET"), "git {line}: {out}");
    }
    assert_eq!(sandbox.ours("remote -v").1, "o\thttps://example.com/r (fetch)\no\thttps://example.com/r (push)\n");
}

#[test]
fn writes_and_unknown_options_are_errors() {
    let sandbox = Sandbox::new("save one");
    let writing =
        "commit -m x; add .; stash; stash pop; branch new; branch -D main; tag v1; tag -a v1 -m x; config a.b c
        config --unset a.b; remote add a b; reflog expire; worktree add x; symbolic-ref HEAD refs/heads/x";
    for line in each(writing) {
        let (status, _, errors) = sandbox.ours(line);
        assert!(status == 128 && errors.contains("The user commits with their own tools"), "git {line}: {errors}");
    }
    let lacking =
        "log --relative; log --graph -L1,2:a; diff --patience; show --author=x; log --format=%G?; -c diff.algorithm=x diff
        log --graph -Sx; status --ignored=matching; branch --format=%(nope); diff --color=maybe";
    for line in each(lacking) {
        assert_eq!(sandbox.ours(line).0, 128, "git {line}");
    }
}

#[test]
fn damage_is_an_error_and_no_panic() {
    let (sandbox, mut random) = (Sandbox::new(HISTORY), fastrand::Rng::with_seed(5));
    let files = "git -c gc.reflogExpire=never gc -q; chmod -R u+w .git; cd .git
        ls $PWD/index $PWD/config $PWD/packed-refs $PWD/logs/HEAD $PWD/objects/pack/*.idx $PWD/objects/pack/*.pack";
    for path in sandbox.run(files).lines() {
        let whole = fs::read(path).unwrap();
        for _ in 0..12 {
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] = random.u8(..);
            fs::write(path, bytes).unwrap();
            for line in each("status; log -p --graph -4; reflog; branch -avv; ls-tree -r HEAD; describe") {
                assert!([0, 128].contains(&sandbox.ours(line).0), "git {line}");
            }
        }
        fs::write(path, whole).unwrap();
    }
}
