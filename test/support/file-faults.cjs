// Preloaded with `node --require`, this numbers each step by which a save changes the disk, in every thread, and
// spoils one. WEFT_FAULT is JSON: { kind, step, log }. The count starts when the save reaches for its lock.
//   kill: the process dies before the step.      full: from that step on, the project's disk has no room.
//   refuse: that step is denied, every time.     blink: every rename is denied twice, and then allowed.
//   tear: as kill, but a write is first half done.
//   full-for-csv: there is no room for a CSV file.     die-on-sync: the process dies at its first sync.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const path = require('node:path');
const threads = require('node:worker_threads');

const { kind, step, log } = JSON.parse(process.env.WEFT_FAULT);
const shared = threads.getEnvironmentData('steps') ?? new Int32Array(new SharedArrayBuffer(4));
threads.setEnvironmentData('steps', shared);
threads.Worker = class extends threads.Worker {
  constructor(entry, options) {
    super(entry, { ...options, execArgv: ['--require', __filename] });
  }
};

const logDescriptor = log && fs.openSync(log, 'a');
const opened = new Map();
const refusals = new Map();
let projectFolder, refused;

function fail(code, syscall) {
  throw Object.assign(new Error(`${code}: made up, ${syscall}`), { code, syscall });
}

function before(call, location, doHalf) {
  const file = opened.get(location) ?? location;
  if (typeof file !== 'string') return;
  const name = `${call} ${file}`;
  if (
    kind === 'blink' &&
    call === 'rename' &&
    refusals.set(name, (refusals.get(name) ?? 0) + 1).get(name) % 3
  )
    fail('EPERM', call);
  if (kind === 'full-for-csv' && /\.csv\..*partial$/.test(file)) fail('ENOSPC', call);
  if (kind === 'die-on-sync' && call === 'sync') process.kill(process.pid, 'SIGKILL');
  if (file.endsWith('.weft-lock')) projectFolder ??= path.dirname(file);
  if (!projectFolder && Atomics.load(shared, 0) === 0) return;
  const number = Atomics.add(shared, 0, 1) + 1;
  if (log) fs.writeSync(logDescriptor, `${call} ${path.basename(file)}\n`);
  if (kind === 'tear' && number === step) doHalf?.();
  if (['kill', 'tear'].includes(kind) && number === step) process.kill(process.pid, 'SIGKILL');
  if (kind === 'refuse' && (number === step || name === refused)) fail('EPERM', ((refused = name), call));
  const needsRoom = !['rm', 'chmod', 'chown', 'cut'].includes(call);
  if (kind === 'full' && number >= step && needsRoom && (number === step || file.startsWith(projectFolder)))
    fail('ENOSPC', call);
}

function wrap(owner, name, replacement) {
  const original = owner[name];
  const wrapped = (...given) => replacement(() => original(...given), ...given);
  owner[name] = Object.defineProperties(wrapped, Object.getOwnPropertyDescriptors(original));
}

for (const call of ['rename', 'rm', 'mkdir', 'link', 'writeFile', 'chmod', 'chown']) {
  wrap(fs, `${call}Sync`, (go, file) => (before(call, file), go()));
  wrap(fs.promises, call, async (go, file) => (before(call, file), go()));
}
wrap(fs, 'openSync', (go, file, flags) => {
  if (flags === 'wx') before('create', file);
  const descriptor = go();
  opened.set(descriptor, file);
  return descriptor;
});
wrap(fs, 'ftruncateSync', (go, descriptor) => (before('cut', descriptor), go()));
wrap(fs, 'fsync', (go, descriptor) => (before('sync', descriptor), go()));
wrap(fs, 'write', (go, descriptor, bytes, offset, length, position) => {
  // A kill stops a write only between two pages.
  const half = Math.floor((position + length / 2) / 4096) * 4096 - position;
  if (opened.get(descriptor)?.includes('.weft'))
    before('write', descriptor, () => half > 0 && fs.writeSync(descriptor, bytes, offset, half, position));
  return go();
});
wrap(fs, 'createWriteStream', (go, file) => {
  const stream = go();
  const write = stream._write.bind(stream);
  stream._writev = null;
  stream._write = (chunk, encoding, done) => {
    try {
      if (chunk.length > 500) before('write', file);
    } catch (error) {
      return done(error);
    }
    write(chunk, encoding, done);
  };
  return stream;
});
syncBuiltinESMExports();
