import path from 'node:path';
import { readTextIfPresent, writeAtomically } from '../../platform/files.js';
import { stateFolder } from '../../platform/state.js';

/**
 * Node joins its children by sockets. Codex's offline sandbox on Linux refuses the call by which a child tells what kind
 * of socket it has, so the child drops all its output, and `node --test` sees no test. Plain reads and writes still work.
 */
const PRELOAD = `const fs = require('fs');
const { Writable } = require('stream');
const writer = (fd) => Object.assign(new Writable({
  write(chunk, _encoding, done) {
    for (let sent = 0; sent < chunk.length;) {
      try { sent += fs.writeSync(fd, chunk, sent); } catch (error) { if (error.code !== 'EAGAIN') return done(error); }
    }
    done();
  },
}), { fd });
if (require('worker_threads').isMainThread) ['stdin', 'stdout', 'stderr'].forEach((name, fd) => {
  if (!fs.fstatSync(fd).isSocket()) return;
  let stream;
  const open = () => (fd === 0 ? fs.createReadStream('', { fd, autoClose: false }) : writer(fd));
  Object.defineProperty(process, name, { configurable: true, get: () => stream || (stream = open()) });
});
`;

const WITH_PRELOAD = String.raw`[ -r "$0" ] && export NODE_OPTIONS="--require \"$0\" $NODE_OPTIONS"; exec "$@"`;

/** The runner of `node --test` takes no preload, so it gets a real pipe. These run outside, so not by way of the PATH. */
const THROUGH_A_PIPE = ['/bin/bash', '-c', 'set -o pipefail; "$@" 2>&1 | /bin/cat', 'bash'];

/** The command that enters that sandbox, extended so that the Node programs in it keep their output. */
export function keepingNodeStreams(command: readonly string[]): string[] {
  const file = path.join(stateFolder(), 'cache/node-streams.cjs');
  if (readTextIfPresent(file) !== PRELOAD) writeAtomically(file, PRELOAD);
  return [...THROUGH_A_PIPE, ...command, 'sh', '-c', WITH_PRELOAD, file];
}
