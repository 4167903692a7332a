// Runs a test binary for wasm32-wasip1. A panic cannot unwind there, so each test gets an instance
// of its own. `tests/src/wasm.rs` is the other side of the two exit codes.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { WASI } from 'node:wasi';

const LEFT_OUT = 77;
const WANTS_A_CHILD = 78;
const STANDARD_ERROR = 2;

const path = process.argv[2];
const program = new WebAssembly.Module(readFileSync(path));

function run(args, variables = {}) {
  const env = { ARC_TEST_SCALE: process.env.ARC_TEST_SCALE ?? '1', ...variables };
  const wasi = new WASI({ version: 'preview1', args: [path, ...args], env, returnOnExit: true });
  const outcome = { status: 1, stdout: '', stderr: '', trap: '' };
  function fd_write(descriptor, vectors, count, written) {
    const memory = Buffer.from(instance.exports.memory.buffer);
    let total = 0;
    for (let vector = vectors; vector < vectors + 8 * count; vector += 8) {
      const [start, length] = [memory.readUInt32LE(vector), memory.readUInt32LE(vector + 4)];
      const text = memory.toString('utf8', start, start + length);
      outcome[descriptor === STANDARD_ERROR ? 'stderr' : 'stdout'] += text;
      total += length;
    }
    memory.writeUInt32LE(total, written);
    return 0;
  }
  const imports = { wasi_snapshot_preview1: { ...wasi.wasiImport, fd_write } };
  const instance = new WebAssembly.Instance(program, imports);
  try {
    outcome.status = wasi.start(instance);
  } catch (trap) {
    outcome.trap = trap.stack;
  }
  return outcome;
}

function runTest(name) {
  const args = ['--exact', name, '--nocapture'];
  const first = run(args);
  if (first.status !== WANTS_A_CHILD) return first;
  const variables = JSON.parse(first.stderr);
  const child = run(args, Object.fromEntries(variables));
  if (isLeftOut(child)) return child;
  return run(args, { ARC_TEST_CHILD_STATUS: child.status, ARC_TEST_CHILD_STDERR: child.stderr });
}

const CANNOT_SPAWN = 'kind: Unsupported, message: "Not supported"';
const isLeftOut = ({ status, stdout, stderr }) =>
  status === LEFT_OUT || stdout.includes('1 ignored') || stderr.includes(CANNOT_SPAWN);

const list = run(['--list']);
if (list.status !== 0) throw new Error(list.stderr + list.trap);
const counts = { passed: 0, failed: 0, 'left out': 0 };
for (const [, name] of list.stdout.matchAll(/^(.*): test$/gm)) {
  const outcome = runTest(name);
  const verdict = isLeftOut(outcome) ? 'left out' : outcome.status === 0 ? 'passed' : 'failed';
  counts[verdict] += 1;
  if (verdict === 'failed') console.error(`${name} failed:\n${outcome.stderr}${outcome.trap}\n`);
}
console.log(basename(path), counts);
process.exitCode = counts.failed === 0 ? 0 : 1;
