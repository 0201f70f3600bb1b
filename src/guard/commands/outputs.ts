import path from 'node:path';
import type { Call } from '../../shell/machine.js';
import { byName, isListed, Options } from '../../shell/options.js';
import { deleteFile, writeFile } from '../world/files.js';
import { locateOne } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';

/** Where a program's arguments tell it to write. Flags are in space-separated lists. */
interface Outputs {
  /** Flags that name the file which takes what it would otherwise print. */
  prints?: string;
  /** Flags that name some other file which it replaces. */
  writes?: string;
  /** Flags that name a folder which it empties first. */
  empties?: string;
  /** Which operand takes its output, counting from 0. The last one does so only if it is not the only one. */
  operand?: number | 'last';
  /** Its other flags that take a value. Given these, short flags may be clustered, as in `sort -uo FILE`. */
  valued?: string;
  /** It writes only if one of these is among its arguments. */
  onlyWith?: string;
}

const LONG_FLAGS =
  '--output --out --outfile --outFile --out-file --output-file --outputFile --output_file --output-path --output_path -out -output';

/** What is presumed of a program that has no entry below, and no handler. */
const CONVENTION: Outputs = { writes: `-o ${LONG_FLAGS}` };

/** Keyed by program, or by program and subcommand with `+` between. */
const BY_NAMES: Record<string, Outputs> = {
  // To these, `-o` means something else, and a file that is only read may follow it.
  'jest vitest mocha code codium subl open xdg-open http-server serve live-server nm otool objdump readelf ldd mount unrar cpio prove bats fuser pbpaste pylint mypy flake8':
    { writes: LONG_FLAGS },
  // These keep what the file holds, or ask first.
  'pip-compile uv+pip ctags conventional-changelog git-cliff yt-dlp pybabel': {},
  'eslint rubocop ruff uv poetry gh glab': { writes: '-O -o --out --output --output-file' },
  go: { writes: '-o -coverprofile -cpuprofile -memprofile -trace' },

  sort: { prints: '-o --output', valued: '-k -t -S -T --key' },
  'shuf iconv base64': { prints: '-o --output', valued: '-n -i -f -t -w -b' },
  uniq: { operand: 1, valued: '-f -s -w' },
  xxd: { operand: 1, valued: '-c -g -l -s -o -n' },
  'json.tool': { operand: 1, valued: '--indent' },
  'pandoc dot psql gpg age sops': { prints: '-o --output' },
  'pg_dump pg_dumpall pg_restore': { prints: '-f --file' },
  'mysqldump mariadb-dump': { prints: '-r --result-file' },
  openssl: { prints: '-out', writes: '-keyout' },
  curl: { writes: '-D -c --dump-header --cookie-jar --trace --trace-ascii --stderr' },
  wget: { writes: '-o --output-file --save-cookies' },
  'zstd patch docker podman': { writes: '-o --output' },

  'git+diff git+log git+show': { prints: '--output' },
  'git+archive': { prints: '-o --output' },
  'git+bundle': { operand: 1, onlyWith: 'create' },

  ffmpeg: { operand: 'last', onlyWith: '-y' },
  'convert magick sox sass lessc wkhtmltopdf pdftotext pdfunite qpdf': { operand: 'last' },

  'pytest py.test': { writes: '--junitxml --junit-xml --html --log-file', empties: '--basetemp' },
  'vite+build astro+build': { empties: '--outDir' },
  'mkdocs+build': { empties: '-d --site-dir' },
  'jekyll+build': { empties: '-d --destination' },
  'storybook+build': { empties: '-o --output-dir' },
  'playwright+test': { empties: '--output' },
  typedoc: { empties: '--out' },
  'cargo+clean': { empties: '--target-dir' },
  hugo: { empties: '-d --destination', onlyWith: '--cleanDestinationDir' },
  tsup: { empties: '-d --out-dir', onlyWith: '--clean' },
};

let table: ReadonlyMap<string, Outputs> | undefined;

/** Undefined where no table says. `verb` is the subcommand, if the program has any. */
export function outputsOf(program: string, verb: string | undefined): Outputs | undefined {
  table ??= byName(BY_NAMES);
  return table.get(`${program}+${verb}`) ?? table.get(program);
}

/** Plays a call with `run`, and then writes the files that its arguments name for output. */
export function withOutputs(
  simulation: Simulation,
  call: Call,
  listed: Outputs | 'conventional' | undefined,
  run: (call: Call) => void,
): void {
  // Most calls have no flag that starts as the conventional ones do.
  if (listed === 'conventional' && !call.args.some((arg) => /^--?o/.test(arg))) return run(call);
  const outputs = listed === 'conventional' ? CONVENTION : listed;
  if (!outputs || (outputs.onlyWith && !call.args.some((arg) => isListed(outputs.onlyWith ?? '', arg))))
    return run(call);
  const named = (flags: string | undefined): string[] => valuesOf(call.args, flags, outputs.valued);
  const operand = outputOperand(call.args, outputs);
  const args = operand === undefined ? call.args : call.args.toSpliced(call.args.lastIndexOf(operand), 1);
  const file = [operand, ...named(outputs.prints)].findLast((word) => word !== undefined && !isTerminal(word));
  let printed = '';
  const out = file === undefined ? call.frame.out : (text: string): void => void (printed += text);
  run({ ...call, args, frame: { ...call.frame, out } });

  // A project's own script knows which folders are its output.
  for (const folder of call.frame.stored ? [] : named(outputs.empties))
    if (simulation.shell.machine.kindOf(folder, call) === 'folder') empty(simulation, call, folder);
  if (file !== undefined) write(simulation, call, file, printed);
  for (const other of named(outputs.writes).filter((word) => namesFile(simulation, call, word)))
    write(simulation, call, other, simulation.holes.add({ source: `$(${call.program})` }));
}

/** The flags of an unknown program cannot be told apart in a cluster, so only whole ones count. */
function valuesOf(args: readonly string[], flags: string | undefined, valued: string | undefined): string[] {
  if (flags === undefined) return [];
  if (valued !== undefined) return new Options(args, `${flags} ${valued}`).values(flags);
  return args.flatMap((arg, index) => {
    if (!arg.startsWith('-')) return [];
    const equals = arg.indexOf('=');
    if (equals > 0) return isListed(flags, arg.slice(0, equals)) ? [arg.slice(equals + 1)] : [];
    return isListed(flags, arg) ? args.slice(index + 1, index + 2) : [];
  });
}

function outputOperand(args: readonly string[], { operand, valued }: Outputs): string | undefined {
  if (operand === undefined) return undefined;
  const { operands } = new Options(args, valued);
  if (operand !== 'last') return operands[operand];
  // Without a list of its flags, only an operand that follows another file's name is known to be no input.
  const files = operands.filter((word) => path.extname(word) !== '');
  return files.length > 1 && files.at(-1) === args.at(-1) ? args.at(-1) : undefined;
}

function isTerminal(word: string): boolean {
  return isListed('- /dev/stdout /dev/stderr /dev/tty', word);
}

/** The same flags also take formats, settings and folders, as in `-o json` and `-o Key=value`. */
function namesFile({ shell }: Simulation, call: Call, word: string): boolean {
  if (isTerminal(word)) return false;
  return shell.machine.kindOf(word, call) === 'file' || /^[^-=][^=]*\.[a-z]\w*$|^\/dev\//i.test(word);
}

function write(simulation: Simulation, call: Call, word: string, text: string): void {
  if (word === '/dev/null') return;
  const file = locateOne(simulation, word, call);
  const isSame = (arg: string): boolean =>
    arg === word || (file !== undefined && locateOne(simulation, arg, call) === file);
  const mentions = call.args.filter((arg) => isSame(arg.replace(/^-[\w-]+=/, '')));
  const input = simulation.holes.origins(call.frame.stdin ?? '');
  const isAlsoInput = mentions.length > 1 || input.some((origin) => origin.kind === 'file' && isSame(origin.word));
  simulation.building(() => writeFile(simulation, word, call, isAlsoInput ? 'edit' : 'replace', text, () => true));
}

function empty(simulation: Simulation, call: Call, folder: string): void {
  const everything = simulation.holes.add({ source: '*', kind: 'glob', takesDots: true });
  simulation.building(() => deleteFile(simulation, `${folder}/${everything}`, call, true));
}
