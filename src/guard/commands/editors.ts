import { isKnown } from '../../shell/holes.js';
import { Options } from '../../shell/options.js';
import { writeFile } from '../world/files.js';
import { print, type Handler, type Handlers } from './handler.js';

/** Programs that rewrite the files that they are given. */
export const EDITORS: Handlers = {
  'prettier biome gofmt goimports gofumpt shfmt': edits((options) => options.has('-w --write --apply --fix')),
  'eslint oxlint stylelint rubocop': edits((options) => options.has('--fix -a -A --autocorrect')),
  'clang-format autopep8 yapf': edits((options) => options.has('-i --in-place')),
  'black isort rustfmt oxfmt dos2unix unix2dos': edits((options) => !options.has('--check --diff --check-only')),
  ruff: edits(
    (options) => options.has('--fix') || (options.operands[0] === 'format' && !options.has('--check --diff')),
  ),
  'vi vim nvim nano emacs ed ex': edits(() => true),
  patch: (simulation, call) => {
    const options = new Options(call.args, '-p -i -d -o');
    if (options.has('-R --reverse') && !options.has('-i --dry-run'))
      simulation.shell.invoke(['git', 'apply', '-R'], call);
    const patch = simulation.holes.reveal(
      options.has('-i') ? simulation.shell.machine.read(options.value('-i') ?? '', call) : (call.frame.stdin ?? ''),
    );
    if (!options.has('--dry-run'))
      for (const file of [...options.operands.slice(0, 1), ...patchedFiles(patch)])
        writeFile(simulation, file, call, 'edit', addedLines(patch));
  },
};

export function patchedFiles(patch: string): string[] {
  return Array.from(patch.matchAll(/^(?:\+\+\+|---) (?!\/dev\/null)(?:[ab]\/)?([^\t\n]+)/gm), ([, file = '']) => file);
}

export function addedLines(patch: string): string {
  return Array.from(patch.matchAll(/^\+(?!\+\+ )(.*)/gm), ([, line]) => `${line}\n`).join('');
}

function edits(writes: (options: Options) => boolean): Handler {
  return (simulation, call) => {
    const options = new Options(call.args, '-c --config --ignore-path --ext');
    const files = writes(options)
      ? options.operands.filter((operand) => /[./]/.test(operand) || !isKnown(operand))
      : [];
    for (const file of files) writeFile(simulation, file, call, 'edit', '');
    print(simulation, call);
  };
}
