import { spawnSync } from 'node:child_process';
import { toolEnvironment } from '../../platform/programs.js';
import path from 'node:path';
import { linesOf } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import { deleteFile, readFile, writeFile } from '../world/files.js';
import { exactPaths, locate, locateOne } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { inFolder, inputOf, print, type Handlers } from './handler.js';
import { sendInput } from './network.js';
import { excluder } from './walk.js';

const LISTING_TIMEOUT_MS = 1000;

/** Programs that pack, unpack and encode files. */
export const ARCHIVERS: Handlers = {
  'tar gtar bsdtar': (simulation, call) => {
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
    } else if (options.has('-O --to-stdout'))
      print(simulation, call, { origins: simulation.holes.origins(readFile(simulation, archive, call)) });
    else if (options.has('-x --extract') && !options.has('-k --keep-old-files --skip-old-files')) {
      const made = simulation.holes
        .origins(call.frame.stdin ?? '')
        .some(
          (origin) => origin.kind === 'output' && origin.call.program === 'git' && origin.call.args[0] === 'archive',
        );
      // Unpacking git's own archive puts the committed files back.
      if (made) simulation.shell.invoke(['git', 'checkout', 'HEAD', '--', '.'], site);
      const names = members(simulation, call, archive, ['tar', '-tf']).map((name) =>
        name
          .split('/')
          .slice(Number(options.value('--strip-components') ?? 0))
          .join('/'),
      );
      unpack(simulation, site, options.operands.length > 0 ? options.operands : names);
    }
  },
  zip: (simulation, call) => {
    const excludeAt = call.args.includes('-x') ? call.args.indexOf('-x') : call.args.length;
    const [archive = '-', ...files] = new Options(call.args.slice(0, excludeAt), '-P').operands;
    pack(simulation, call, call, archive, files, call.args.slice(excludeAt + 1));
    if (new Options(call.args).has('-m --move')) for (const file of files) deleteFile(simulation, file, call, true);
  },
  '7z 7za 7zz': (simulation, call) => {
    const [verb, archive = '', ...files] = call.args.filter((arg) => !arg.startsWith('-'));
    if (verb !== 'a') return;
    const excluded = call.args.flatMap((arg) => /^-xr?!(.+)/.exec(arg)?.[1] ?? []);
    pack(simulation, call, call, archive, files.length > 0 ? files : ['.'], excluded);
    if (call.args.includes('-sdel')) for (const file of files) deleteFile(simulation, file, call, true);
  },
  unzip: (simulation, call) => {
    const options = new Options(call.args, '-d -P');
    const [archive = '', ...wanted] = options.operands;
    // Without -o, unzip asks before it replaces a file.
    if (options.has('-o'))
      unpack(
        simulation,
        inFolder(simulation, call, options.value('-d')),
        wanted.length > 0 ? wanted : members(simulation, call, archive, ['unzip', '-Z1']),
      );
  },
  'gzip gunzip bzip2 bunzip2 xz unxz zstd': (simulation, call) => {
    const options = new Options(call.args);
    if (options.operands.length === 0 || options.has('-c --stdout')) {
      print(simulation, call, { origins: simulation.holes.origins(inputOf(simulation, call, options.operands)) });
    } else if (!options.has('-k --keep -l -t')) {
      for (const target of options.operands.flatMap((file) => locate(simulation, file, call)))
        simulation.record({ kind: 'move', target });
    }
  },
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
    const beside = call.program === 'gpg' && showsInput && inputs[0] !== undefined ? `${inputs[0]}.gpg` : undefined;
    const output = options.value('-out -o --output') ?? beside;
    const out = output === undefined ? call.frame.out : simulation.shell.machine.open(output, 'replace', call);
    print(simulation, { ...call, frame: { ...call.frame, out } }, { origins });
  },
};

function pack(
  simulation: Simulation,
  call: Call,
  site: Call,
  archive: string,
  files: readonly string[],
  excluded: readonly string[],
): void {
  const { holes, disk } = simulation;
  const text = holes.derived(
    `$(${call.program})`,
    inputOf(simulation, site, files, { recursive: true, skips: excluder(simulation, excluded) }),
  );
  if (archive === '-') return call.frame.out(text);
  writeFile(simulation, archive, call, call.program.endsWith('tar') ? 'replace' : 'append', text);
  const kept = locateOne(simulation, archive, call);
  if (kept === undefined || kept === '/dev/null' || excluded.length > 0) return;
  // An archive keeps its files safe for as long as it is itself kept.
  for (const [index, file] of exactPaths(files.flatMap((word) => locate(simulation, word, site))).entries()) {
    const [member, content] = [path.join(kept, String(index)), disk.contentAt(file)];
    if (content.kind !== 'real') continue;
    disk.put(member, content);
    simulation.untilBranchEnds(() => disk.distrust(content.path, member));
  }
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
): string[] {
  const file = locateOne(simulation, archive, call);
  if (file === undefined || !simulation.disk.stat(file)?.isFile()) return [];
  const { stdout } = spawnSync(program, [...args, file], {
    encoding: 'utf8',
    env: toolEnvironment(),
    timeout: LISTING_TIMEOUT_MS,
    maxBuffer: 2 ** 24,
  });
  return linesOf(stdout ?? '');
}
