import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { isWithin } from '../../platform/files.js';
import { toolEnvironment } from '../../platform/programs.js';
import { linesOf } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import type { Target } from '../consequence.js';
import { deleteFile, keepInside, readFile, writeFile } from '../world/files.js';
import { exactPaths, locate, locateOne } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { transfer } from '../world/transfer.js';
import { excluder } from '../world/walk.js';
import { inFolder, inputOf, print, type Handlers } from './handler.js';
import { sendInput } from './network.js';

const LISTING_TIMEOUT_MS = 1000;

const COMPRESSED_ENDINGS: Record<string, string> = { gzip: '.gz', bzip2: '.bz2', xz: '.xz', zstd: '.zst' };

/** Programs that pack, unpack and encode files. */
export const ARCHIVERS: Handlers = {
  'tar gtar bsdtar': runTar,
  zip: (simulation, call) => {
    const excludeAt = call.args.includes('-x') ? call.args.indexOf('-x') : call.args.length;
    const options = new Options(call.args.slice(0, excludeAt), '-P');
    const [archive = '-', ...named] = options.operands;
    // Without -r, a folder goes in empty.
    const files = named.filter(
      (file) => options.has('-r -R --recurse-paths') || simulation.shell.machine.kindOf(file, call) !== 'folder',
    );
    pack(simulation, call, call, archive, files, call.args.slice(excludeAt + 1));
    if (options.has('-m --move')) for (const file of files) deleteFile(simulation, file, call, true);
  },
  '7z 7za 7zz': (simulation, call) => {
    const [verb, archive = '', ...files] = call.args.filter((arg) => !arg.startsWith('-'));
    if (verb !== 'a') return print(simulation, call);
    const excluded = call.args.flatMap((arg) => /^-xr?!(.+)/.exec(arg)?.[1] ?? []);
    pack(simulation, call, call, archive, files.length > 0 ? files : ['.'], excluded);
    if (call.args.includes('-sdel')) for (const file of files) deleteFile(simulation, file, call, true);
  },
  unzip: (simulation, call) => {
    const options = new Options(call.args, '-d -P');
    const [archive = '', ...wanted] = options.operands;
    noteOpening(simulation, call, archive);
    // Without -o, unzip asks before it replaces a file.
    if (!options.has('-o')) return print(simulation, call);
    const names = wanted.length > 0 ? wanted : members(simulation, call, archive, ['unzip', '-Z1']);
    unpack(simulation, inFolder(simulation, call, options.value('-d')), names ?? []);
  },
  'gzip gunzip bzip2 bunzip2 xz unxz zstd': compress,
  'ssh-keygen': (simulation, call) => {
    const options = new Options(call.args, '-t -f -N -C -b');
    // It asks before it replaces a key, so only an answer on its input does harm.
    const replaces = call.frame.stdin !== undefined && !options.has('-y -l -R -F -p -e');
    for (const file of replaces ? options.values('-f') : []) writeFile(simulation, file, call, 'replace', '');
  },
  'openssl gpg': (simulation, call) => {
    const options = new Options(call.args, '-in -out -o --output -r --recipient --passphrase');
    const [verb] = call.args;
    if (verb === 's_client') sendInput(simulation, call, call.args[call.args.indexOf('-connect') + 1] ?? '');
    const showsInput =
      call.program === 'gpg'
        ? options.has('-c -e --symmetric --encrypt')
        : isListed('base64 enc rsa pkey ec', verb) && !call.args.includes('-pubout') && !call.args.includes('-noout');
    const inputs = call.program === 'gpg' ? options.operands : options.values('-in');
    const origins = showsInput ? simulation.holes.origins(inputOf(simulation, call, inputs)) : [];
    // Given a file, gpg writes beside it.
    const writesBeside = call.program === 'gpg' && showsInput && inputs[0] !== undefined && !options.has('-o --output');
    const out = writesBeside ? simulation.shell.machine.open(`${inputs[0]}.gpg`, 'replace', call) : call.frame.out;
    print(simulation, { ...call, frame: { ...call.frame, out } }, { origins });
  },
};

function runTar(simulation: Simulation, call: Call): void {
  // The first argument may be a cluster of flags with no dash.
  const [first = '', ...rest] = call.args;
  const options = new Options(
    [first.startsWith('-') ? first : `-${first.replace(/f(.+)/, '$1f')}`, ...rest],
    '-f -C -T -X --file --directory --exclude --strip-components',
  );
  const archive = options.value('-f --file') ?? '-';
  const site = inFolder(simulation, call, options.value('-C --directory'));
  if (options.has('-c --create')) {
    pack(simulation, call, site, archive, options.operands, options.values('--exclude'));
    if (options.has('--remove-files')) for (const file of options.operands) deleteFile(simulation, file, site, true);
    return;
  }
  noteOpening(simulation, call, archive);
  const origins = simulation.holes.origins(readFile(simulation, archive, call));
  if (options.has('-O --to-stdout')) return print(simulation, call, { origins });
  const list = (): string[] | undefined => members(simulation, call, archive, ['tar', '-tf']);
  if (options.has('-t --list')) return print(simulation, call, options.has('-v') ? {} : { values: list });
  if (!options.has('-x --extract') || options.has('-k --keep-old-files --skip-old-files')) return;
  // Unpacking git's own archive puts the committed files back.
  const isFromGit = origins.some(
    (origin) => origin.kind === 'output' && origin.call.program === 'git' && origin.call.args.includes('archive'),
  );
  if (isFromGit) simulation.shell.invoke(['git', 'checkout', 'HEAD', '--', '.'], site);
  const stripped = Number(options.value('--strip-components') ?? 0);
  const names = options.operands.length > 0 ? options.operands : (list() ?? []);
  unpack(
    simulation,
    site,
    names.map((name) => name.split('/').slice(stripped).join('/')),
  );
}

/** Each file gives way to one whose name has, or lacks, the ending. */
function compress(simulation: Simulation, call: Call): void {
  const { holes } = simulation;
  const options = new Options(call.args, '-o -S -T');
  if (options.has('-l -t --list --test')) return print(simulation, call);
  if (options.operands.length === 0 || options.has('-c -o --stdout'))
    return print(simulation, call, {
      origins: options.has('-o') ? [] : holes.origins(inputOf(simulation, call, options.operands)),
    });
  const ending = COMPRESSED_ENDINGS[call.program.replace('un', '')] ?? '';
  const expands = call.program.includes('un') || options.has('-d --decompress');
  const moves = call.program === 'zstd' ? options.has('--rm') : !options.has('-k --keep');
  for (const file of exactPaths(
    options.operands.flatMap((word) => locate(simulation, word, call, { reach: 'unsaved' })),
  )) {
    if (simulation.disk.kindOf(file) === 'folder' || expands !== file.endsWith(ending)) continue;
    const result = expands ? file.slice(0, -ending.length) : file + ending;
    transfer(simulation, file, result, call, { moves, keepsExisting: !options.has('-f --force') });
  }
}

function pack(
  simulation: Simulation,
  call: Call,
  site: Call,
  archive: string,
  files: readonly string[],
  excluded: readonly string[],
): void {
  simulation.carriage.toAnywhere = true;
  const skips = excluder(simulation, excluded);
  const text = simulation.holes.derived(
    `$(${call.program})`,
    inputOf(simulation, site, files, { recursive: true, skips }),
  );
  if (archive === '-') return call.frame.out(text);
  writeFile(simulation, archive, call, call.program.endsWith('tar') ? 'replace' : 'append', text);
  const kept = locateOne(simulation, archive, call);
  const top = locateOne(simulation, '.', site);
  if (kept === undefined || top === undefined) return;
  const packed = exactPaths(files.flatMap((word) => locate(simulation, word, site, { reach: 'unsaved' })));
  keepInside(simulation, kept, packed, excluded.length > 0 ? (file) => skips(path.relative(top, file)) : undefined);
}

/** An archive may hold anybody's work, unless an earlier program of the action builds or downloads it. */
function noteOpening(simulation: Simulation, call: Call, archive: string): void {
  const { disk, carriage } = simulation;
  const targets = archive === '-' ? [] : locate(simulation, archive, call, { follow: true });
  const isNew = ({ path: file, form }: Target): boolean =>
    form === 'wildcard' || (form === 'exact' && !disk.stat(file) && !carriage.to.some((to) => isWithin(to, file)));
  if (targets.length === 0 || !targets.every(isNew)) carriage.toAnywhere = true;
  carriage.unpacks = true;
}

function unpack(simulation: Simulation, site: Call, names: readonly string[]): void {
  for (const name of names) {
    const replaces = simulation.shell.machine.kindOf(name, site) === 'file';
    if (replaces) writeFile(simulation, name, site, 'replace', simulation.holes.add({ source: `$(${site.program})` }));
  }
}

/** The names in an archive that is on disk now. Listing one changes nothing. */
function members(
  simulation: Simulation,
  call: Call,
  archive: string,
  [program = '', ...args]: readonly string[],
): string[] | undefined {
  const file = locateOne(simulation, archive, call);
  if (file === undefined || !simulation.disk.stat(file)?.isFile()) return undefined;
  const { stdout, status } = spawnSync(program, [...args, file], {
    encoding: 'utf8',
    env: toolEnvironment(),
    timeout: LISTING_TIMEOUT_MS,
    maxBuffer: 2 ** 24,
  });
  return status === 0 || stdout ? linesOf(stdout) : undefined;
}
