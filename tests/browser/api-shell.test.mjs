// The shell over a real folder. GNU Bash, run on a copy of that folder, says what is right.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { Folder, nativeBash, programs, useApp } from '../support/index.mjs';

const start = useApp();

const FILES = {
  'exports/jan.csv': 'region,item,amount\nNorth,Desk,120.50\nSouth,Lamp,34\nNorth,Lamp,7\n',
  'exports/feb 2.csv': 'region,item,amount\nEast,Desk,99.95\nSouth,Chair,410\n',
  'orders.json': '[{"id":1,"who":"Ada","total":30},{"id":2,"who":"Lin","total":12.5},{"id":3,"who":"Ada","total":8}]',
  'notes/todo.md': '# To do\n- TODO call Zoë\n- done: 发票\n- TODO pay rent',
  'notes/windows.txt': 'one\r\ntwo\r\n',
};

const SCRIPTS = {
  'totals by group': `awk -F, 'FNR > 1 { s[$1] += $3 } END { for (r in s) printf "%s %.2f\\n", r, s[r] }' exports/* | sort`,
  'stacking exports': 'head -n 1 exports/jan.csv > all.csv; tail -q -n +2 exports/*.csv >> all.csv; wc -l < all.csv',
  'counting values': 'cut -d, -f2 exports/*.csv | sort | uniq -c | sort -k1,1nr -k2 | head -n 3',
  'sorting by a column': 'tail -n +2 exports/jan.csv | sort -t, -k3,3n',
  'editing in place': `sed -i -E 's/^- TODO (.*)/- [ ] \\1/; /^#/d' notes/todo.md`,
  'searching a tree': 'grep -rn TODO . | sort; grep -c Lamp exports/*; grep -q absent orders.json',
  'grouping JSON': `jq -r 'group_by(.who)[] | [.[0].who, (map(.total) | add)] | @csv' orders.json`,
  'names with spaces': `find . -name '*.csv' -print0 | sort -z | xargs -0 -n 1 basename`,
  'renaming in a loop': 'for file in exports/*.csv; do mv "$file" "${file%.csv}.txt"; done; ls exports',
  'copying and removing trees': 'mkdir -p a/b; cp -r notes a/b; rm -r notes; rmdir a; find a -type f | sort',
  'line ends': `tr -d '\\r' < notes/windows.txt > unix.txt; wc -c < notes/windows.txt; grep -c 'one$' unix.txt`,
  'reading lines': 'while IFS=, read -r region _ amount; do echo "${region^^}:${#amount}"; done < exports/jan.csv',
  'here-documents': `n=3; cat > a.md <<END\n$((n * 2)) $(echo rows)\nEND\ncat >> a.md <<'END'\n$n\nEND`,
  'functions and arrays': 'declare -A seen; add() { seen[$1]=$((${seen[$1]:-0} + 1)); }; add a; add a; echo ${seen[a]}',
  'strict mode': `set -euo pipefail; trap 'echo cleaned' EXIT; cat missing | sort; echo unreachable`,
  'comparing files': 'diff <(cut -d, -f1 exports/jan.csv) <(cut -d, -f1 exports/feb*); sha256sum orders.json',
  'checksums with a file missing': 'sha256sum orders.json missing notes/todo.md; echo $?; echo a | md5sum',
  'an archive that is missing': 'tar -xf missing.tar || echo failed; tar -czf a.tgz notes; tar -xzOf a.tgz notes/todo.md; rm a.tgz',
  'moves that must not overwrite': 'mkdir a b all; echo 1 > a/r; echo 2 > b/r; mv -nv a/r b/r all/; mv -n b/r all; cp -n b/r all/r',
  'two moves onto one name': 'mkdir a b all; echo 1 > a/r; echo 2 > b/r; mv a/r b/r all; echo $?',
  'kinds of copy': 'mkdir x y; cp -r notes/. x; cp --parents exports/jan.csv y; cp -t y orders.json; cp -rT notes y; cp notes z',
  'moves that cannot be': 'mv notes notes/in; mv orders.json no/; mv missing x; mv orders.json orders.json; mv -v notes/ new',
  'substituted processes as files': `join <(echo 'a 1') <(echo 'a 2'); md5sum <(echo a) | cut -c1-32; seq 3 | tee >(wc -l) >/dev/null | cat`,
  'tee to several files': 'echo a | tee /dev/null x; echo b | tee -a x',
  'an endless producer': 'yes row | head -n 2',
};

const judged = { skip: !programs.bash && 'GNU Bash and its tools judge only on Linux' };

test('scripts print, exit and change the folder as under Bash', judged, async (t) => {
  const app = await start(t);
  for (const [name, script] of Object.entries(SCRIPTS)) {
    await t.test(name, async () => {
      const [ours, theirs] = [await app.openNew(FILES), new Folder(FILES)];
      const { stdout, exitCode, stderr } = await app.exec(script);
      const expected = nativeBash(script, theirs);
      assert.deepEqual(
        { stdout, exitCode, complained: stderr !== '' },
        { stdout: expected.stdout, exitCode: expected.exitCode, complained: expected.stderr !== '' },
      );
      assert.deepEqual(ours.contents(), theirs.contents());
    });
  }
});

test('exec starts a fresh shell in its cwd', async (t) => {
  const app = await start(t);
  await app.openNew(FILES);
  await app.sh('cd notes; export LEFT=over');
  assert.equal((await app.exec('echo "[$LEFT]"; ls', { cwd: 'exports' })).stdout, '[]\nfeb 2.csv\njan.csv\n');
  assert.notEqual((await app.exec('ls', { cwd: 'missing' })).exitCode, 0);
});

test('a command that cannot write its file fails alone', async (t) => {
  const app = await start(t);
  await app.openNew(FILES);
  const { stdout } = await app.exec('echo before; echo x | tee missing/a.txt; echo "after $?"');
  assert.equal(stdout, 'before\nx\nafter 1\n');
});

test('binary data passes through copies, pipes and appends unchanged', async (t) => {
  const app = await start(t);
  const data = randomBytes(300_000);
  const folder = await app.openNew({ data });
  await app.sh('cp data copied; cat data | cat > piped; head -c 1000 data > joined; tail -c +1001 data >> joined');
  for (const name of ['copied', 'piped', 'joined']) assert(data.equals(folder.bytes(name)), name);
});

test('text commands keep the bytes of a file that is not UTF-8, and the model is told of them', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'f.csv': Buffer.from('b,café\na,thé\n', 'latin1') });
  await app.sh('sort -o f.csv f.csv; awk 1 f.csv | sed s/,/:/ > /tmp/t; mv /tmp/t f.csv');
  assert.equal(folder.bytes('f.csv').toString('latin1'), 'a:thé\nb:café\n');
  assert.match(await app.use('bash', { script: 'cat f.csv' }), /not all UTF-8/);
  assert.equal(await app.sh('iconv -f latin1 -t utf-8 f.csv'), 'a:thé\nb:café\n');
});

test("the agent's shell carries on after a reload, and a new conversation starts afresh", async (t) => {
  const app = await start(t);
  const folder = await app.openNew(FILES);
  const where = ['bash', { script: 'echo "$PWD [$LEFT]"' }];
  const model = await app.connect([['bash', { script: 'cd notes; LEFT=over' }], 'Done.', where, 'Done.', where, 'Done.']);
  await app.ask('Go in.');
  await app.load();
  await app.ask('Where are you?');
  assert.match(model.toolResults().at(-1), /^\/workspace\/notes \[over\]/);
  await app.open(folder);
  await app.ask('Where are you?');
  assert.equal(model.toolResults().at(-1), '/workspace []');
});

test('a repeated search sees what was changed, added and removed outside', async (t) => {
  const app = await start(t);
  const files = Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`d${n % 10}/${n}.txt`, 'hay\n']));
  const folder = await app.openNew({ ...files, 'd9/gone.txt': 'needle\n' }, 'review');
  assert.equal(await app.sh('rg -l needle'), 'd9/gone.txt\n');
  folder.write('d9/999.txt', 'needle\n');
  folder.write('d9/new/a.txt', 'needle\n');
  rmSync(folder.path('d9/gone.txt'));
  // The pause puts the whole search past the time in which nothing remembered is used.
  assert.equal(await app.sh('sleep 1; rg -l needle'), 'd9/999.txt\nd9/new/a.txt\n');
});
