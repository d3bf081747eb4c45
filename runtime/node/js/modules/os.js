// A small Linux machine with one processor, so that tools start no pool of workers.
import host from '#host';
import { unsupported } from '../internal/errors.js';
import { errno, priority, signals } from '../internal/os-constants.js';

const MEMORY_BYTES = 2 ** 30;

const homedir = () => process.env.HOME || '/home/user';

const os = {
  arch: () => process.arch,
  availableParallelism: () => 1,
  cpus: () => [{ model: 'WebAssembly', speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  endianness: () => 'LE',
  freemem: () => Math.max(0, MEMORY_BYTES - host.usedBytes()),
  getPriority: () => priority.PRIORITY_NORMAL,
  homedir,
  hostname: () => process.env.HOSTNAME || 'deskhand',
  loadavg: () => [0, 0, 0],
  machine: () => 'x86_64',
  networkInterfaces: () => ({}),
  platform: () => process.platform,
  release: () => '6.1.0',
  setPriority() {
    throw unsupported('Changing the priority of a process');
  },
  tmpdir: () => (process.env.TMPDIR || process.env.TMP || process.env.TEMP || '/tmp').replace(/(?<=.)\/$/, ''),
  totalmem: () => MEMORY_BYTES,
  type: () => 'Linux',
  uptime: () => host.now() / 1000,
  userInfo: () => ({
    uid: 1000,
    gid: 1000,
    username: process.env.USER || 'user',
    homedir: homedir(),
    shell: '/bin/bash',
  }),
  version: () => 'Deskhand',
  constants: { errno, signals, priority },
  EOL: '\n',
  devNull: '/dev/null',
};

export default os;
