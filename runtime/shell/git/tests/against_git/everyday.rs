//! Every subcommand on one repository with some history and some work in progress.

use deskhand_shell_kit::Stream;

use crate::disk::Terminal;
use crate::{Sandbox, each};

pub const HISTORY: &str = r#"
mkdir -p src/deep docs; (echo main; seq 300) > src/a; seq 50 > old; printf '*.log\nbuild/\n!keep.log\n' > .gitignore
printf 'a\0' > bin; printf 'one two three\nfour  five\n\nsix seven\n' > docs/words; seq 500 540 > src/deep/b; save first
git tag light; git checkout -qb side; sed -i s/^9$/x/ src/a; echo é > 'é f'
GIT_AUTHOR_NAME=Bob GIT_AUTHOR_EMAIL=b@old save side "$(printf 'a\tb\n\nmore')"; git checkout -q main
git mv old src/new; echo 51 >> src/new; printf 'b\0' > bin; save move; git tag -am one -m more v1
git merge -q --no-commit side; save merge; sed -i /^20/d src/a; cp src/deep/b copy; save last; git branch -qu side
git tag -am two v10; git tag v9 HEAD~; git notes add -m noted HEAD~2
git checkout -qb topic HEAD~2; echo t > t; chmod +x bin; save topic; rm t; ln -s bin t; save link; git checkout -q main
git remote add origin https://example.com/r; git update-ref refs/remotes/origin/main HEAD~1
git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main; git branch -qu origin/main topic
echo x >> copy; git stash -q; tick; echo y >> src/new; git stash push -qm named
echo 'Robert <bob@new> <B@old>' > .mailmap; git config alias.x '"a  b" c # d'; git config --add my.Sub.Key 1
git config --add my.Sub.Key 2
echo s > staged; git add staged; git mv src/deep/b 'src/deep/c d'; printf more >> src/a; rm bin
printf 'one 2 three \n \tfour five six\n\n=======\nseven\n\n' > docs/words
mkdir -p u/v build/in logs empty; touch u/v/w x.log u/y.log build/in/o logs/a.log keep.log src/z.log; echo main > src/é
"#;

fn loose_and_packed(lines: &str) {
    let sandbox = Sandbox::new(HISTORY);
    sandbox.compare(lines);
    sandbox.run(
        "git -c gc.reflogExpire=never -c gc.reflogExpireUnreachable=never gc -q; git update-index --index-version 4",
    );
    sandbox.compare(lines);
}

#[test]
fn status() {
    loose_and_packed(
        "status; status -sb; status --porcelain -uall; status -uno; status -z; status --porcelain=v2 -b --show-stash
        status --ignored; status -s --ignored -uall; status --porcelain=v2 --ignored -z; status --show-stash
        -C src status; -C src status -s; -C src status --porcelain; -C src status -s . ../docs; -C u status -s
        -C src status --porcelain=v2; status -s u/v; status -s *.log :!keep.log; -c core.quotepath=false status
        -c color.ui=always status; -c color.status=always status -sb; -c advice.statusHints=false status
        status -s --no-renames; status src/new; -C src status -s :/docs; status -s :(glob)**/a :(icase)DOCS",
    );
}

#[test]
fn diff() {
    loose_and_packed(
        "diff; diff --cached; diff HEAD --stat; diff v1 HEAD -U1 -- src; diff v1...side --numstat; diff HEAD~3 HEAD~1
        !diff --quiet; diff --quiet -- copy; diff -w --name-status HEAD~3; diff -b; diff --raw HEAD; diff -U0 HEAD^!
        !diff --check; diff --check --cached; diff --word-diff; diff --word-diff=porcelain; diff --color-words
        diff --color; diff --color=always --stat -p HEAD~3; diff --color=never; diff --word-diff --color docs
        diff --summary --stat light topic; diff topic~ topic; diff --name-status topic~ topic; diff --stat=40 light
        diff -z --name-status light; diff -z --numstat light; diff --no-renames --stat light; diff -M99 --stat light
        diff --diff-filter=AR --name-only light; diff --diff-filter=d --shortstat; diff --no-prefix --full-index
        -C src diff; -C src diff --stat light -- . :!a; diff light:old HEAD:src/new; diff --merge-base topic --stat
        diff 4b825dc642cb6eb9a060e54bf8d69288fbee4904 HEAD --stat; diff -Gmore; diff -Smore --name-only; !diff nope
        !diff --no-index copy src/new; !diff --no-index /dev/null staged; diff --no-index staged staged
        !diff --no-index --stat docs src; !diff --no-index docs src/deep; !diff --no-index --name-status docs src
        diff -R; diff -R --raw HEAD; diff -R --cached; diff-tree --no-commit-id --name-only -r HEAD; diff-tree -r side
        diff-tree -r --raw HEAD
        diff-tree -p HEAD~2; diff-tree -r --root --name-status light; diff-tree -r HEAD~; diff-tree -M --stat light v1
        diff stash@{1}^ stash@{1}; diff @{u} --stat; -c core.quotepath=false diff --stat light HEAD",
    );
}

#[test]
fn log() {
    loose_and_packed(
        "log; log --oneline --decorate --all; log -p -- src; log --stat -3 HEAD~1; log --oneline side..main
        log --oneline src/a; log --pretty=format:%h|%an|%aN|%aE|%ad|%s|%b|%p|%t --date=iso --reverse; log --pretty
        log --grep=^m --no-merges --name-only; log --first-parent --format=%H%d; log -Sx -p; log -G^5[01]$ --oneline
        log --since=2020-01-01T15:00:00Z --oneline; log --until=2020-01-01 --oneline; log --since=1.year --oneline
        log --oneline main...topic; log --oneline --left-right main...topic; log --oneline main topic ^side
        log --follow --stat src/new; log --follow --name-status copy; log --follow -p --oneline -- copy
        log --pretty=short; log --pretty=full; log --pretty=fuller --date=rfc; log --pretty=oneline
        log --pretty=reference
        log --author=Robert; log --committer=cy --skip=1 -n2; log -E --grep=fir|las -i --oneline
        log --grep=m --invert-grep --oneline
        log --format=%<(8,trunc)%s%>(9)%an%<(4,mtrunc)%ae%+b%-d%␣D%x09%ar; log --date=relative -2; log --date=local -1
        log --color --format=%Cred%h%Creset%C(bold␣blue)%s%C(reset)%C(auto)%h; log --color -p -2; log --format=%C(red)%s
        log -m --stat -2; log --first-parent -p -2; log --cc -2; log --format= --name-only; log --format=%s --stat
        log --pretty=format:%s --numstat; log --diff-filter=A --summary --oneline; log --parents --oneline -- src/a
        log --decorate=full --oneline --branches --tags --remotes; log -z --format=%s; log --abbrev=10 --oneline
        log --full-history --oneline -- src/a; -C src log --oneline --stat -- .; log --oneline -- é*; log -1 -s -p
        log --graph; log --graph --oneline --all --decorate; log --graph --stat -p; log --graph --oneline -- src/a
        log --graph --format=%s%n%b; log --graph --pretty=format:%h%d --all
        log --graph --oneline --left-right main...topic
        log --oneline --branches --not --remotes; log --oneline main topic --not side light -- src
        rev-list --count HEAD; rev-list --left-right --count main...topic; rev-list --max-parents=0 HEAD; rev-list --all
        rev-list --parents -n2 HEAD; shortlog -sn HEAD; shortlog -sne --all --no-merges; shortlog HEAD
        shortlog -c -2 HEAD
        reflog; reflog -3 --date=iso; reflog show topic; log -g -2; reflog --format=%gd|%gs; stash list; stash show
        stash show -p stash@{1}; stash show 1 --name-only; stash list --date=short; stash list --stat",
    );
}

#[test]
fn commits_named_by_message_or_alone() {
    loose_and_packed(
        "show -s :/mov; log -1 --oneline :/^fir; rev-parse :/topic HEAD^{/side}~ @^{/!-st}; !rev-parse --verify -q :/none
        log --no-walk --tags --oneline; log --no-walk --oneline side..main; shortlog --format=%h:%s HEAD
        log -S2[0-9]+ --pickaxe-regex --oneline; log -S^x$ --pickaxe-regex --oneline",
    );
}

const FUNCTIONS: &str = r#"
body() { echo "// about $1"; echo "int $1() {"; seq "$2" "$3" | sed 's/^/  /'; echo '}'; echo; }
(body one 1 12; body two 21 40; body three 41 52) > f; seq 5 > z; save first
sed -i 's/ 30$/ thirty/; / 4$/d' f; save second; git checkout -qb side
sed -i 's/ 24$/ a\n  b/' f; echo 6 >> z; save side; git checkout -q main
sed -i '1i top' f; sed -i 's/ 38$/ c/; s/ 50$/ d/' f; save third; git merge -q --no-commit side; save merge
git mv f h; sed -i 's/ 11$/ e/' h; save move; body four 61 63 >> h; save append; printf '  tail' >> h; save end
"#;

#[test]
fn functions_and_the_history_of_lines() {
    Sandbox::new(FUNCTIONS).compare(
        "log -p -W; log -p -W -U0; diff -W HEAD~5 HEAD -U1; blame -s -L:two h; blame -s -L:three -L^:one h
        log -L:two:h; log -L:one:h --oneline; log -L20,+4:h -s --format=%s; log -L/three/,:h -2; log -L1,1:h
        log -L3,6:h -L5,6:z --format=%s; log -L:two:h --reverse; log -L:two:f HEAD~5..side
        log -L:two:h --grep=ir --oneline; log -L:four:h --color; !log -L999,:h; !log -L1,2:nope; !log -L1,2:h -- z",
    );
}

#[test]
fn show() {
    loose_and_packed(
        "show; show side; show --stat -p HEAD~2; show HEAD~3:old; !show nope; show v1; show v1 v10 --stat
        show -s v1 --oneline
        show v1 --format=%s -s; show v1 --pretty=fuller --quiet; show HEAD~; show HEAD~ --stat; show HEAD~ --name-only
        show HEAD~ --oneline; show HEAD~ -m; show HEAD~ --first-parent; show -c HEAD~; show HEAD~ --name-status -c
        show HEAD:src; show HEAD^{tree}; show :staged; -C src show HEAD:./new; show HEAD -- docs; show HEAD -- src
        show stash; show -2 --oneline; show side..main -s; !show HEAD:nope; show topic; show @{-1} -s; show main@{1} -s
        cat-file -p HEAD; cat-file -p v1; cat-file -p HEAD:src; cat-file -t v1; cat-file -s HEAD:copy
        cat-file -e HEAD:bin
        cat-file blob HEAD:copy; cat-file commit v1; !cat-file blob HEAD; !cat-file -e HEAD:nope",
    );
}

#[test]
fn blame() {
    loose_and_packed(
        "blame HEAD src/a; blame src/new; blame -s -L 289,+5 src/a; blame -e -L8,12 src/a; blame -ln -L5,-2 -f src/new
        blame --porcelain src/new; blame --line-porcelain -L8,11 HEAD -- src/a; blame -p HEAD src/a; blame -s staged
        blame --date=short -L/^x/,+2 src/a; blame --date=relative -L,2 src/a; blame -t --root copy
        -C src blame new HEAD
        blame -s src/deep/c␣d; blame -sw docs/words; !blame nope; !blame -L999 copy",
    );
}

#[test]
fn grep() {
    loose_and_packed(
        "grep main; grep -n 29 -- src; !grep absent; grep -c 1; grep -l 5; grep -L 5; grep -iw MAIN HEAD light
        grep -h x
        grep -nC1 -e ^x -e ^13$ -e ^51; grep -A1 -B2 -E ^(7|9)$; grep -F . ; grep -v [0-9] src; grep -on [13]0 src/new
        grep --cached b; grep -I --cached b; grep --untracked main; -C src grep -n 51; -C src grep --full-name 51 HEAD
        -C src grep two HEAD -- ../docs; grep --heading --break -n 50; grep --color=always -n1 ^50; grep -q main
        grep -m1 1; grep -lz é; grep é; grep --all-match -e main -e 51; grep -- main src; grep 51 *new",
    );
}

#[test]
fn listings() {
    loose_and_packed(
        "ls-files; ls-files -o --exclude-standard; ls-files -o; ls-files -s; ls-files -m; ls-files -d; ls-files -z
        ls-files -oi --exclude-standard; ls-files -o --directory --exclude-standard; ls-files -ci --exclude-standard
        ls-files -oi --directory --exclude-standard; -C src ls-files; -C src ls-files --full-name ../docs :!a
        ls-files --error-unmatch copy; !ls-files --error-unmatch nope; ls-files -co --exclude-standard src
        ls-tree HEAD; ls-tree -r --name-only HEAD; ls-tree HEAD src; ls-tree HEAD src/; ls-tree -rtl v1 src
        ls-tree -d HEAD
        ls-tree -rd HEAD; ls-tree HEAD:src; ls-tree --abbrev HEAD src/deep/b; -C src ls-tree HEAD
        -C src ls-tree --full-tree HEAD
        check-ignore x.log copy build build/in/o; check-ignore -v keep.log src/z.log build/in/o; !check-ignore keep.log
        check-ignore -vn copy a.log; -C src check-ignore -v z.log; check-ignore -q x.log; check-ignore no/build/",
    );
}

#[test]
fn refs_and_settings() {
    loose_and_packed(
        "branch; branch -a; branch -r; branch -v; branch -avv; branch --contains side; branch --merged
        branch -a --no-merged
        branch --list s*; branch --sort=-committerdate; branch --color -avv; branch --show-current
        branch --points-at side
        branch --format=%(HEAD)%(refname:short)%09%(upstream:short)%(upstream:track)%(committerdate:short)%(subject)
        tag; tag -l v1*; tag -n; tag -n3; tag --sort=-v:refname; tag --contains side; tag --points-at HEAD
        tag --sort=creatordate
        for-each-ref
        for-each-ref --count=2 --sort=-refname --format=%(objectname:short)%(*objectname)%(taggername) refs/tags
        show-ref; show-ref --tags; show-ref main; !show-ref --verify -q refs/heads/no; symbolic-ref --short HEAD
        describe; describe --long; describe topic; describe --tags HEAD~; describe --tags side; !describe side
        describe --always side; describe --dirty; describe --abbrev=0 topic; describe --match=v1
        !describe --exact-match topic
        merge-base v1 side; !merge-base --is-ancestor main side; merge-base --is-ancestor side main
        rev-parse --abbrev-ref HEAD; rev-parse --short HEAD^^2; rev-parse v1 v1^{} HEAD:src HEAD^{tree} ORIG_HEAD
        rev-parse --abbrev-ref --symbolic-full-name @{u}; rev-parse --symbolic-full-name topic@{upstream}
        rev-parse --short=9 HEAD
        !rev-parse --verify -q no; !rev-parse no; -C src rev-parse --show-toplevel --show-prefix --show-cdup --git-dir
        rev-parse HEAD --abbrev-ref HEAD; remote; remote -v; remote get-url origin; !remote get-url no
        config --list; config --get remote.origin.url; config alias.x; config My.Sub.KEY; config --get-all my.Sub.key
        !config user.name; config --get-regexp ^branch; config --bool core.bare; config --default=x --get a.b",
    );
}

#[test]
fn a_terminal_gets_colours_and_decorations() {
    let sandbox = Sandbox::new(HISTORY);
    let at_terminal = |line| sandbox.ours_through(line, |stdout| Stream::new(Terminal(stdout))).1;
    for line in each("status; status --porcelain; diff; diff --no-color; branch; grep main; log --graph --no-decorate")
    {
        assert_eq!(at_terminal(line), sandbox.real(&format!("-c color.ui=always {line}")).1, "git {line}");
    }
    assert_eq!(at_terminal("log --color=never"), sandbox.real("log --decorate").1);
}
