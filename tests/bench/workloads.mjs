// Jobs that load the path from the shell to the folder, each as a script and as File System Access calls.

/**
 * @typedef {object} Workload
 * @property {string} name
 * @property {() => import('../support/folder.mjs').Files} files What the folder holds at the start.
 * @property {string} script It prints one number, on which all three contenders must agree.
 * @property {(root: FileSystemDirectoryHandle) => Promise<number>} direct Runs in the page.
 * @property {number} [operations] Shows the result as a rate too.
 * @property {'too' | 'only'} [apply] Whether Deskhand's time includes Apply, or is that of Apply alone.
 */

/**
 * @param {number} count
 * @param {(n: number) => string} path
 */
export function smallFiles(count, path) {
  const content = (/** @type {number} */ n) => `${n % 100 ? 'filler' : 'needle'}\n${'0123456789 '.repeat(90)}\n`;
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [path(n), content(n)]));
}

const flat = (/** @type {number} */ count) => () => smallFiles(count, (n) => `${n}.txt`);
const tree = () => smallFiles(2000, (n) => `dir${n % 40}/${n}.txt`);
const big = () => ({ 'big.txt': `${'x'.repeat(99)}\n`.repeat(500_000) });

/** @type {Workload[]} */
export const WORKLOADS = [
  {
    name: 'Read 500 small files in turn',
    operations: 500,
    files: flat(500),
    script: 'n=0; for i in {0..499}; do read -r line < $i.txt; n=$((n + ${#line})); done; echo $n',
    async direct(root) {
      let letters = 0;
      for (let n = 0; n < 500; n += 1) {
        const file = await (await root.getFileHandle(`${n}.txt`)).getFile();
        letters += (await file.text()).indexOf('\n');
      }
      return letters;
    },
  },
  {
    name: 'Stat 500 files in turn',
    operations: 500,
    files: flat(500),
    script: 'n=0; for i in {0..499}; do [ -s $i.txt ] && n=$((n + 1)); done; echo $n',
    async direct(root) {
      let filled = 0;
      for (let n = 0; n < 500; n += 1) {
        if ((await (await root.getFileHandle(`${n}.txt`)).getFile()).size > 0) filled += 1;
      }
      return filled;
    },
  },
  {
    name: 'Write 500 small files in turn (Deskhand: to the draft)',
    operations: 500,
    files: () => ({}),
    script: 'for i in {0..499}; do echo $i > $i.txt; done; ls | wc -l',
    async direct(root) {
      for (let n = 0; n < 500; n += 1) {
        const writer = await (await root.getFileHandle(`${n}.txt`, { create: true })).createWritable();
        await writer.write(`${n}\n`);
        await writer.close();
      }
      let count = 0;
      for await (const name of root.keys()) count += Number(name.endsWith('.txt'));
      return count;
    },
  },
  {
    name: 'List 2,000 files in 40 directories',
    files: tree,
    script: 'find . -type f | wc -l',
    async direct(root) {
      let count = 0;
      for await (const dir of root.values()) {
        if (dir.kind === 'directory') for await (const entry of dir.values()) count += Number(entry.kind === 'file');
      }
      return count;
    },
  },
  {
    name: 'Count the lines of 50 MB',
    files: big,
    script: 'wc -l < big.txt',
    async direct(root) {
      const bytes = new Uint8Array(await (await (await root.getFileHandle('big.txt')).getFile()).arrayBuffer());
      let lines = 0;
      for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, end + 1)) lines += 1;
      return lines;
    },
  },
  {
    name: 'Copy 50 MB (Deskhand: and Apply)',
    apply: 'too',
    files: big,
    script: 'cp big.txt copy.txt; stat -c %s copy.txt',
    async direct(root) {
      const copy = await root.getFileHandle('copy.txt', { create: true });
      const writer = await copy.createWritable();
      await writer.write(await (await root.getFileHandle('big.txt')).getFile());
      await writer.close();
      return (await copy.getFile()).size;
    },
  },
  {
    name: 'Replace 300 files (Deskhand: Apply alone; direct: 50 at once)',
    apply: 'only',
    files: flat(300),
    script: 'n=0; for name in *; do echo new > $name && n=$((n + 1)); done; echo $n',
    async direct(root) {
      let replaced = 0;
      const replace = async (/** @type {number} */ n) => {
        const writer = await (await root.getFileHandle(`${n}.txt`)).createWritable();
        await writer.write('new\n');
        await writer.close();
        replaced += 1;
      };
      while (replaced < 300) await Promise.all(Array.from({ length: 50 }, (_, n) => replace(replaced + n)));
      return replaced;
    },
  },
];
