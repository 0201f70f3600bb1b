import { isKnown } from '../../shell/holes.js';
import { Options } from '../../shell/options.js';
import { writeFile } from '../world/files.js';
import { inputOf, print, type Handler, type Handlers } from './handler.js';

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
  'cc c++ gcc g++ clang clang++ rustc': writesTo('-o'),
  'pandoc dot iconv': writesTo('-o --output'),
  'pg_dump pg_dumpall': writesTo('-f --file'),
  'mysqldump mariadb-dump': writesTo('-r --result-file'),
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

/** A program whose output goes to the file that one of `flags` names. */
function writesTo(flags: string): Handler {
  return (simulation, call) => {
    const file = new Options(call.args, flags).value(flags);
    const out =
      file === undefined || file === '-' ? call.frame.out : simulation.shell.machine.open(file, 'replace', call);
    print(simulation, { ...call, frame: { ...call.frame, out } });
  };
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
