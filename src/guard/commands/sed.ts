import type { Call } from '../../shell/machine.js';
import { Options } from '../../shell/options.js';
import { writeFile } from '../world/files.js';
import type { Simulation, Source } from '../world/simulation.js';
import { inputOf, print } from './handler.js';
import { substitution } from './line-changes.js';
import { lineFilter, narrowed, without } from './line-filters.js';

/** Scripts that leave nothing of a file. */
const EMPTIES = /^(?:(?:1,\$|\/(?:\.\*?|\^)\/)?d|s\/\^?\.\*\$?\/\/g?)$/;
/** The `w` command, alone or after an address or a substitution. It captures the file. */
const WRITES_FILE = /(?:^|[\d$/])g?w ([\w./-]+)$/gm;
/** A pattern that takes everything after `=`, outside any group. It captures what comes before. */
const TAKES_VALUE = /^(.*=\\?\)?)\.(?:[*+]|\\\+)\$?$/;
/** A pattern that takes the password of an address, as `[^@]*@` does. */
const TAKES_PASSWORD = /\[\^:?@[^\]]*\](?:[*+]|\\\+)@$/;

export function runSed(simulation: Simulation, call: Call): void {
  // BSD sed takes the suffix of `-i` as its own argument, and GNU sed attaches it.
  const args = call.args.filter(
    (arg, index) => call.args[index - 1] !== '-i' || !/^(?:\.\w+)?$/.test(arg) || index === call.args.length - 1,
  );
  const options = new Options(
    args.map((arg) => arg.replace(/^(-[nEr]*i)\W\w*$/, '$1')),
    '-e -f --expression --file',
  );
  const files = [...options.operands];
  const script = options.has('-e -f --expression --file')
    ? options.values('-e --expression').join('\n')
    : (files.shift() ?? '');
  if (!options.has('-i -I --in-place')) {
    const { holes } = simulation;
    const input = inputOf(simulation, call, files);
    const origins = shownBy(script, options, holes.origins(input));
    for (const [, file = ''] of script.matchAll(WRITES_FILE))
      simulation.shell.machine.open(file, 'replace', call)(holes.add({ source: '$(sed)', origins }));
    const values = (): string[] | undefined => {
      const command = substitutionIn(script);
      const change = command && substitution(command, syntaxOf(options), options.has('-n'));
      return change && holes.changeLines(input, change);
    };
    return print(simulation, call, { origins, values });
  }
  const keepsBackup = call.args.some(
    (arg, index) => /^-i\W/.test(arg) || (call.args[index - 1] === '-i' && /^\.\w+$/.test(arg)),
  );
  const empties = options.has('-n')
    ? !/[pP]/.test(script) && !options.has('-f')
    : EMPTIES.test(script.replace(/\s+d$/, 'd'));
  for (const file of files) {
    if (empties && !keepsBackup) writeFile(simulation, file, call, 'replace', '');
    else writeFile(simulation, file, call, 'edit', substitutionIn(script)?.replacement || script);
  }
}

function syntaxOf(options: Options): 'basic' | 'extended' {
  return options.has('-E -r --regexp-extended') ? 'extended' : 'basic';
}

/** What is left of its input's origins once the script has picked out lines, or masked values. */
function shownBy(script: string, options: Options, origins: Source[]): Source[] {
  const syntax = syntaxOf(options);
  const picked = options.has('-n') ? /^\/([^/]+)\/p$/.exec(script)?.[1] : undefined;
  if (picked !== undefined) return narrowed(origins, lineFilter([picked], syntax));
  // Commands that only drop lines, such as `/^#/d`, show nothing more.
  const masking = script.replace(/(?:^|[;\n]\s*)\/[^/]*\/d(?=$|[;\n])/g, '').replace(/^[;\s]+/, '');
  const { pattern = '', replacement = '' } = substitutionIn(masking) ?? {};
  if (/\\[2-9]|&/.test(replacement)) return origins;
  if (TAKES_PASSWORD.test(pattern)) {
    const others = origins.filter((origin) => origin.kind !== 'variable' || !/UR[LI]$|DSN$/.test(origin.name));
    return without(others, /:\/\/.*@|UR[LI]=x$/);
  }
  const names = TAKES_VALUE.exec(pattern)?.[1];
  if (names === undefined) return origins;
  // A pattern that spells out some names leaves the others' values showing.
  const spellsNames = /[a-z]/i.test(names.replace(/\[[^\]]*\]+|\\.|export/g, ''));
  return spellsNames ? without(origins, lineFilter([names], syntax, /[iI]g?$/.test(script) ? 'i' : '')) : [];
}

/** The parts of a script that is one `s` command. */
function substitutionIn(script: string): Record<'pattern' | 'replacement' | 'flags', string> | undefined {
  const [command, pattern, replacement, flags, ...more] = script.split(script.charAt(1) || '/');
  const isOne = command === 's' && more.length === 0 && /^[gpiI]*$/.test(flags ?? '?');
  return isOne ? { pattern: pattern ?? '', replacement: replacement ?? '', flags: flags ?? '' } : undefined;
}
