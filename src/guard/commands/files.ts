import path from 'node:path';
import { textsOfBraces } from '../../shell/braces.js';
import { splitAssignment } from '../../shell/builtins.js';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import { withWildcards } from '../../shell/patterns.js';
import type { PermissionChange } from '../consequence.js';
import { deleteFile, makeFolder, readFile, writeFile } from '../world/files.js';
import { exactPaths, locate } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { transfer } from '../world/transfer.js';
import type { Handlers } from './handler.js';

/** Programs that create, replace and delete files. */
export const FILE_COMMANDS: Handlers = {
  'rm grm unlink srm': (simulation, call) => {
    const options = new Options(call.args);
    const recursive = options.has('-r -R') || options.abbreviates('--recursive', '--r');
    if (!options.has('--help')) for (const file of options.operands) deleteFile(simulation, file, call, recursive);
  },
  'rimraf del-cli del premove': (simulation, call) => {
    const options = new Options(call.args);
    if (options.has('--dry-run -d -h')) return;
    for (const file of options.operands.flatMap(textsOfBraces))
      deleteFile(simulation, withWildcards(simulation.holes, file), call, true);
  },
  // It expands wildcards itself, for shells that do not.
  shx: ({ shell, holes }, call) =>
    void shell.invoke(
      call.args.map((arg) => (call.args[0] === 'rm' ? withWildcards(holes, arg) : arg)),
      call,
    ),
  ditto: (simulation, call) => {
    const options = new Options(call.args);
    const [from = '', to = ''] = options.operands;
    if (!options.has('-c -x'))
      transfer(simulation, from, to, call, {
        destination: simulation.shell.machine.kindOf(from, call) === 'folder' ? 'as' : undefined,
      });
  },
  'trash trash-put': (simulation, call) => {
    simulation.readOnly = false;
    for (const file of new Options(call.args).operands) {
      for (const target of locate(simulation, file, call)) simulation.record({ kind: 'move', target });
    }
  },
  'venv virtualenv': (simulation, call) => {
    const options = new Options(call.args, '-p --python --prompt');
    simulation.readOnly = false;
    if (options.has('--clear')) for (const folder of options.operands) deleteFile(simulation, folder, call, true);
  },
  'shred gshred': (simulation, call) => {
    for (const file of new Options(call.args, '-n -s --iterations --size').operands) {
      if (file.startsWith('/dev/')) writeFile(simulation, file, call, 'replace', '');
      else deleteFile(simulation, file, call, false);
    }
  },
  gio: (simulation, call) => {
    const [verb, ...files] = new Options(call.args).operands;
    if (verb === 'remove') for (const file of files) deleteFile(simulation, file, call, false);
  },
  'truncate gtruncate': (simulation, call) => {
    const options = new Options(call.args, '-s -r --size --reference');
    const grows = /^[+>%]/.test(options.value('-s --size') ?? '');
    for (const file of options.operands) {
      writeFile(simulation, file, call, grows ? 'append' : 'replace', '');
      // Unlike a redirection, it is aimed at files that exist, so one that cannot be named may be any.
      const isVague = locate(simulation, file, call, { reach: 'unsaved' }).some(({ form }) =>
        isListed('partial unknown', form),
      );
      if (isVague && !grows) deleteFile(simulation, file, call, false);
    }
  },
  'dd gdd': (simulation, call) => {
    const settings = new Map(call.args.map(splitAssignment).filter((pair) => pair !== undefined));
    const text = readFile(simulation, settings.get('if') ?? '-', call);
    const output = settings.get('of');
    const mode = settings.get('oflag')?.includes('append') ? 'append' : 'replace';
    if (output === undefined) call.frame.out(text);
    else simulation.shell.machine.open(output, mode, call)(text);
  },
  'tee gtee': (simulation, call) => {
    const options = new Options(call.args);
    const text = call.frame.stdin ?? '';
    for (const file of options.operands)
      simulation.shell.machine.open(file, options.has('-a --append') ? 'append' : 'replace', call)(text);
    call.frame.out(text);
  },
  sponge: (simulation, call) => {
    const options = new Options(call.args);
    for (const file of options.operands)
      writeFile(simulation, file, call, options.has('-a') ? 'append' : 'replace', call.frame.stdin ?? '');
  },
  touch: (simulation, call) => {
    const { operands } = new Options(call.args, '-d -t -r');
    for (const file of exactPaths(operands.flatMap((word) => locate(simulation, word, call, { reach: 'unsaved' })))) {
      if (simulation.disk.kindOf(file) === 'missing') writeFile(simulation, file, call, 'append', '');
    }
  },
  mkdir: (simulation, call) => {
    simulation.readOnly = false;
    const folders = new Options(call.args, '-m --mode').operands.flatMap((word) => locate(simulation, word, call));
    for (const folder of exactPaths(folders)) makeFolder(simulation, folder);
  },
  mktemp: makeTemporary,
  'cp gcp mv gmv ln install': copy,
  'chmod chown chgrp chattr setfacl': changePermissions,
};

function makeTemporary(simulation: Simulation, call: Call): void {
  const options = new Options(call.args, '-p --suffix');
  const [template] = options.operands;
  const inTemp = template === undefined || options.has('-t --tmpdir -p');
  const folder = options.value('-p --tmpdir') ?? (inTemp ? '/tmp' : path.dirname(template));
  const name = `${simulation.holes.candidates(folder)[0] || '/tmp'}/mktemp-${simulation.clock++}`;
  for (const file of exactPaths(locate(simulation, name, call))) {
    simulation.disk.put(file, options.has('-d --directory') ? { kind: 'folder' } : { kind: 'text', text: '' });
  }
  call.frame.out(`${name}\n`);
}

function copy(simulation: Simulation, call: Call): void {
  const program = call.program.replace(/^g/, '');
  const options = new Options(
    call.args,
    `-t -S --target-directory --suffix${program === 'install' ? ' -m -o -g --mode' : ''}`,
  );
  if (options.has('--help') || (program === 'install' && options.has('-d'))) return;
  const sources = [...options.operands];
  const folder = options.value('-t --target-directory');
  const to = folder ?? (program === 'ln' && sources.length === 1 ? '.' : sources.pop());
  if (to === undefined) return;
  const links = program === 'ln' || (program === 'cp' && options.has('-s -l --link --symbolic-link'));
  const onlyFiles = program === 'cp' && !options.has('-r -R -a --recursive --archive');
  // With nothing on its input, a question is answered no.
  const asks = options.has('-i --interactive') && call.frame.stdin === undefined;
  const spares = asks || options.has('-b --backup') || options.value('--update') === 'none';
  const keepsExisting = spares || (program === 'ln' ? !options.has('-f --force') : options.has('-n --no-clobber'));
  const isNewName = options.has('-T --no-target-directory') || (program === 'ln' && options.has('-n -h'));
  const destination = folder !== undefined || sources.length > 1 ? 'into' : isNewName ? 'as' : undefined;
  for (const from of sources)
    transfer(simulation, from, to, call, {
      moves: program === 'mv',
      links,
      keepsExisting,
      destination,
      onlyFiles,
      needsFolder: !options.has('-D --parents'),
    });
}

function changePermissions(simulation: Simulation, call: Call): void {
  simulation.readOnly = false;
  // In `chmod -x file`, the mode looks like a flag.
  const isFlag = (arg: string): boolean => arg.startsWith('--') || /^-[RfvchHLPm]+$/.test(arg);
  const [mode = '', ...files] = call.args.filter((arg) => !isFlag(arg));
  const recursive = new Options(call.args.filter(isFlag)).has('-R --recursive');
  const change = call.program === 'chmod' ? effectOfMode(mode) : { shares: false, endangers: true, disables: false };
  for (const target of files.flatMap((file) => locate(simulation, file, call, { follow: true, reach: 'unsaved' }))) {
    simulation.record({ kind: 'permissions', target, recursive, ...change });
  }
}

function effectOfMode(mode: string): PermissionChange {
  if (/^[0-7]{1,4}$/.test(mode)) {
    const bits = parseInt(mode, 8);
    return { shares: (bits & 0o044) !== 0, endangers: (bits & 0o6002) !== 0, disables: (bits & 0o500) !== 0o500 };
  }
  const clauses = mode.split(',').map((clause) => /^([ugoa]*)([-+=])(.*)$/.exec(clause) ?? []);
  const grants = (rights: RegExp): boolean =>
    clauses.some(([, who = '', how, what = '']) => who !== 'u' && how !== '-' && rights.test(what));
  const disables = clauses.some(
    ([, who = '', how, what = '']) =>
      !/^[go]+$/.test(who) && (how === '-' ? /[rx]/.test(what) : how === '=' && !what.includes('x')),
  );
  return { shares: grants(/r/), endangers: grants(/w/) || mode.includes('+s'), disables };
}
