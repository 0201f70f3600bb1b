import { isKnown } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { Options } from '../../shell/options.js';
import { writeFile } from '../world/files.js';
import type { Simulation } from '../world/simulation.js';
import { inFolder, inputOf, print, type Handler, type Handlers } from './handler.js';

const PATCHED_FILE = /^(?:\+\+\+|---) (?!\/dev\/null)(?:[ab]\/)?([^\t\r\n]+)/gm;
const ADDED_LINE = /^\+(?!\+\+ )(.*)/gm;

/** Programs that write to the files that they are given. */
export const EDITORS: Handlers = {
  'prettier biome gofmt goimports gofumpt shfmt': edits((options) => options.has('-w --write --apply --fix')),
  'eslint oxlint stylelint rubocop': edits((options) => options.has('--fix -a -A --autocorrect')),
  'clang-format autopep8 yapf': edits((options) => options.has('-i --in-place')),
  'black isort rustfmt oxfmt dos2unix unix2dos': edits((options) => !options.has('--check --diff --check-only')),
  ruff: edits(
    (options) => options.has('--fix') || (options.operands[0] === 'format' && !options.has('--check --diff')),
  ),
  'vi vim nvim nano emacs ed ex view': (simulation, call) => {
    const files = new Options(call.args, '-c -u --cmd').operands.filter((operand) => !operand.startsWith('+'));
    const commands = [call.frame.stdin, ...call.args].join('\n');
    const empties = /^\+?:?(?:%|,|1,\$)d\b/m.test(commands);
    if (call.program !== 'view')
      for (const file of files) writeFile(simulation, file, call, empties ? 'replace' : 'edit', '');
    // An editor shows what it opens.
    print(simulation, call, { origins: simulation.holes.origins(inputOf(simulation, call, files)) });
  },
  patch: (simulation, call) => {
    const options = new Options(call.args, '-p -i -d -o');
    if (options.has('--dry-run -o')) return;
    const [file, given] = options.operands;
    const patch = inputOf(simulation, call, given === undefined ? options.values('-i') : [given]);
    const site = inFolder(simulation, call, options.value('-d'));
    if (options.has('-R --reverse'))
      simulation.shell.invoke(['git', 'apply', '-R'], { ...site, frame: { ...site.frame, stdin: patch } });
    else applyPatch(simulation, site, patch, file === undefined ? [] : [file]);
  },
};

/** Edits the files that a unified diff names, and any `others`. */
export function applyPatch(simulation: Simulation, call: Call, patch: string, others: readonly string[] = []): void {
  const { holes, disk } = simulation;
  // A diff that the action took of uncommitted work puts that work back.
  for (const origin of holes.origins(patch))
    for (const file of origin.kind === 'patch' ? origin.holds() : []) disk.put(file, { kind: 'real', path: file });
  const text = holes.reveal(patch);
  const files = Array.from(text.matchAll(PATCHED_FILE), ([, file = '']) => file);
  const added = Array.from(text.matchAll(ADDED_LINE), ([, line]) => `${line}\n`).join('');
  for (const file of new Set([...others, ...files])) writeFile(simulation, file, call, 'edit', added);
}

function edits(writes: (options: Options) => boolean): Handler {
  return (simulation, call) => {
    const options = new Options(call.args, '-c --config --ignore-path --ext');
    const files = options.operands.filter((operand) => /[./]/.test(operand) || !isKnown(operand));
    simulation.formats ||= writes(options);
    if (writes(options)) for (const file of files) writeFile(simulation, file, call, 'edit', '');
    print(simulation, call);
  };
}
