//! Repositories in the less usual states.

use crate::Sandbox;

const LOOKS: &str = "status; status -sb; status --porcelain=v2 -b; diff; diff --cached; branch -v; ls-files -s";

const RIVALS: &str = r"
(echo start; seq 40) > both; seq 5 > ours-gone; seq 6 > theirs-gone; save base; git checkout -qb other
sed -i 's/^3$/theirs/; s/^20$/only theirs/; /^31$/d; s/^40$/end/' both; echo 7 >> ours-gone; rm theirs-gone
echo a > added; echo n > new; save other
echo 2 > later; save later; git checkout -q main
sed -i 's/^3$/ours/; s/^12$/only ours/; s/^30$/near/' both; rm ours-gone; echo 7 >> theirs-gone; echo b > added
save main
";

#[test]
fn a_merge_with_conflicts() {
    let sandbox = Sandbox::new(&format!("{RIVALS}git merge other || true"));
    sandbox.compare(LOOKS);
    sandbox.compare(
        "ls-files -u; ls-files; diff --name-only --diff-filter=U; diff --name-status; diff --shortstat; diff HEAD
        diff --color
        diff --cached --name-status; diff --cached --numstat; diff -U1; !diff --check; show :1:both :3:both; grep ours
        log --oneline HEAD..MERGE_HEAD; blame -s both; !diff --quiet; diff --numstat",
    );
    sandbox.run("sed -i '/^[<=>]/d; /^theirs/d; s/^25$/evil/' both");
    sandbox.compare("diff; diff both");
    sandbox.run("git add -A");
    sandbox.compare(LOOKS);
    sandbox.run("save merged");
    sandbox
        .compare("show; show -c; show --stat -p; show --name-status; show -U1; show --color; log --cc --graph; log -p");
}

#[test]
fn other_operations_that_stopped() {
    let sandbox = Sandbox::new(RIVALS);
    for (start, end) in [
        ("git checkout -q other; git rebase main", "git rebase --abort; git checkout -q main"),
        ("git rebase --apply other", "git rebase --abort"),
        ("git cherry-pick other~", "git cherry-pick --abort"),
        ("git revert --no-edit other~", "git revert --abort"),
        ("GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' git rebase -i HEAD~", "git rebase --abort"),
        ("git bisect start other main~", "git bisect reset"),
    ] {
        sandbox.run(&format!("{start} || true"));
        sandbox.compare(LOOKS);
        sandbox.run("git add -A");
        sandbox.compare("status");
        sandbox.run(end);
    }
}

#[test]
fn an_unborn_then_a_detached_head() {
    let sandbox = Sandbox::new("");
    for step in [":", "echo a > a; echo b > b", "git add a; git add -N b"] {
        sandbox.run(step);
        sandbox.compare(LOOKS);
        sandbox.compare("!log; log --all; !rev-parse HEAD; branch --show-current; stash list; !describe; status -uno");
    }
    for step in [
        "save one; git tag v1; save two; git checkout -q v1",
        "save three",
        "git checkout -q main~",
        "git checkout -q --detach main",
    ] {
        sandbox.run(step);
        sandbox.compare(LOOKS);
        sandbox
            .compare("log --oneline --decorate --all; rev-parse --abbrev-ref HEAD; !symbolic-ref -q HEAD; branch -a");
    }
}

#[test]
fn a_shallow_clone_and_its_upstream() {
    let sandbox = Sandbox::new(
        "for i in 1 2 3 4; do echo $i >> a; save $i; done; mv .git ../origin; rm a
        git clone -q --depth 2 file://$HOME/origin .",
    );
    sandbox.compare(
        "log --stat --decorate; log --graph --oneline; blame a; rev-parse --is-shallow-repository; !show HEAD~2",
    );
    for step in [":", "save ahead", "git reset -q --hard HEAD~2", "git update-ref -d refs/remotes/origin/main"] {
        sandbox.run(step);
        sandbox.compare("status; status -sb; status --porcelain=v2 -b; branch -vv");
    }
    // The hint for branches that have diverged differs between versions of git.
    sandbox.run("git fetch -q; save apart");
    sandbox.compare("-c advice.statusHints=false status; status -sb; branch -avv");
}

#[test]
fn a_submodule_and_a_linked_work_tree() {
    let sandbox = Sandbox::new(
        "git init -qb main ../lib; (cd ../lib; echo a > a; save lib); save base
        git -c protocol.file.allow=always submodule -q add ../lib sub; git init -q nested",
    );
    let steps =
        [":", "rm -rf nested; save sub", "touch sub/new", "echo b >> sub/a", "cd sub; save more", "git add sub"];
    for step in steps {
        sandbox.run(step);
        sandbox.compare(LOOKS);
        sandbox.compare("status --porcelain; diff --stat; log -p; ls-tree -r HEAD; -C sub status -s; -C sub log");
    }
    sandbox.run("git worktree add -q -b linked ../linked");
    sandbox.compare("worktree list; branch; branch -vv --color; -C ../linked branch -vv");
    sandbox.compare("-C ../linked status; -C ../linked log --oneline --decorate; -C ../linked rev-parse --git-dir");
}

#[test]
fn attributes_and_line_ends() {
    let sandbox = Sandbox::new(
        r"mkdir d; names='plain a.text a.auto a.eol a.raw a.bin a.lock d/a.text'
        for name in $names; do printf 'a\nb\n' > $name; done; printf 'a\r\nb\r\n' | tee kept kept.auto > kept.text
        save base
        printf '*.text text\n*.auto text=auto\n*.eol eol=crlf\n*.raw -text\n*.bin binary\n*.lock -diff\n' > .gitattributes
        echo '*.text -text' > d/.gitattributes
        for name in $names kept kept.auto kept.text; do printf 'a\r\nb\r\nc\r\n' > $name; done",
    );
    for setting in ["false", "true", "input"] {
        sandbox.run(&format!("git config core.autocrlf {setting}"));
        sandbox.compare("status -s; diff; diff --stat; diff --color; grep b; blame -s a.text; diff --ignore-cr-at-eol");
    }
}

#[test]
fn a_global_autocrlf_is_inferred() {
    let sandbox =
        Sandbox::new("git config --global core.autocrlf true; seq 3 | tee a > b; save base; rm a b; git checkout .");
    sandbox.run(r"printf '4\r\n' >> a; touch b");
    sandbox.compare("status -s; diff");
}
