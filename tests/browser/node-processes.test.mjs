// `node` as a process of the shell: its streams, its children and its worker.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useApp } from '../support/index.mjs';

const start = useApp({ TZ: 'America/New_York' });

const SCRIPTS = {
  'stdin is left alone unless it is read': [`seq 3 | while read n; do node -p "$n * 2"; done`, '2\n4\n6\n'],
  'a large input passes through whole': [
    `seq 500000 > /tmp/in; node -e 'process.stdin.pipe(process.stdout)' < /tmp/in | node -e 'process.stdin.pipe(process.stdout)' | cmp - /tmp/in && echo same`,
    'same\n',
  ],
  'an endless writer ends with its reader': [
    `node -e 'for (;;) fs.writeSync(1, "y\\n")' 2>/tmp/error | head -n 2; grep -c -m 1 EPIPE /tmp/error`,
    'y\ny\n1\n',
  ],
  'an endless input ends with its reader': [
    `yes | node -e 'process.stdin.once("data", () => process.exit(3))'; echo $?`,
    '3\n',
  ],
  'a writer waits for a slow reader': [
    `node -e 'for (let n = 0; n < 100; n++) fs.writeSync(1, "x".repeat(1e5)); fs.writeFileSync("written", "")' |
      { sleep 1; ls written 2>/dev/null; wc -c; }`,
    '10000000\n',
  ],
  'a line shows before the script ends': [
    `node -e 'console.log("first"); while (!fs.existsSync("seen"));' | { read line; touch seen; echo $line; }`,
    'first\n',
  ],
  'stdout and stderr keep their order': [
    `node -e 'for (let n = 1; n <= 20000; n++) console[n % 3 ? "log" : "error"](String(n))' 2>&1 | cmp - <(seq 20000) && echo same`,
    'same\n',
  ],
  'a child shares streams, variables and files': [
    `A=1 node -e 'console.log("a"); child_process.execSync("echo $A$B; echo c > c.txt", { stdio: "inherit", env: { ...process.env, B: "2" } });
      console.log(fs.readFileSync("c.txt", "utf8").trim())'`,
    'a\n12\nc\n',
  ],
  'a child takes and gives more than a pipe holds': [
    `node -p 'child_process.execFileSync("tr", ["a", "b"], { input: "a".repeat(9e5) }).lastIndexOf("b")'`,
    '899999\n',
  ],
  'a missing command is ENOENT': [`node -p 'child_process.spawnSync("no-such").error.code'`, 'ENOENT\n'],
  'a busy child can be killed': [
    `node -e 'const child = child_process.spawn(process.execPath, ["-e", "console.log(1); for (;;);"]);
      child.stdout.once("data", () => child.kill()); child.on("close", (...end) => console.log(end))'`,
    "[ null, 'SIGTERM' ]\n",
  ],
  'a forked child exchanges messages': [
    `echo 'process.once("message", (n) => process.send(n * 2, () => process.disconnect()))' > double.js
    node -e 'child_process.fork("double.js").on("message", (n) => console.log(n)).send(21)'`,
    '42\n',
  ],
  'a script runs by its first line': [
    `printf '#!/usr/bin/env node\\nconsole.log(process.argv[2])' > run; chmod +x run; ./run hi`,
    'hi\n',
  ],
  "dates are in the browser's zone": [
    `node -p '[0, 6].map((month) => new Date(2024, month).getTimezoneOffset())'`,
    '[ 300, 240 ]\n',
  ],
  'esbuild runs in the same worker': [`echo 'let a: number = 1' | esbuild --loader=ts`, 'let a = 1;\n'],
};

test('node works with the rest of the shell', async (t) => {
  const app = await start(t);
  await app.openNew({}, 'review');
  for (const [name, [script, printed]] of Object.entries(SCRIPTS)) {
    await t.test(name, async () => {
      const patience = setTimeout(() => app.stop(), 60_000);
      assert.equal(await app.sh(script).finally(() => clearTimeout(patience)), printed);
    });
  }
});

test('node loads at its first use, esbuild at its own, and a failed load is tried again', async (t) => {
  const app = await start(t);
  const sent = (word) => [...app.site.sent.keys()].some((path) => path.includes(word));
  await app.openNew({ 'a.ts': 'console.log(1 as number)' });
  await app.sh('true');
  assert(!sent('/node-'));

  const [path, builtins] = [...app.site.files].find(([path]) => path.includes('/node-builtins-'));
  app.site.files.delete(path);
  assert.match((await app.exec('node -e 1')).stderr, /could not be loaded/);
  app.site.files.set(path, builtins);
  await app.sh('node -e 1');
  assert(!sent('esbuild'));
  assert.equal(await app.sh('node a.ts'), '1\n');
  assert(sent('esbuild'));
});
