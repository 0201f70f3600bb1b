import type { Call } from '../../shell/machine.js';
import { Options } from '../../shell/options.js';
import { childScope, runText } from '../../shell/shells.js';
import { writeFile } from '../world/files.js';
import type { Simulation, Source } from '../world/simulation.js';
import { inputOf, print, variablesIn } from './handler.js';
import { fieldPrinter } from './line-changes.js';

const SYSTEM_CALL = /\bsystem\(\s*"((?:[^"\\]|\\.)*)"/g;
/** A print that goes to a file or a command given in quotes. It captures the operator and the quoted text. */
const REDIRECTED_PRINT = /\bprintf?\b(?:"(?:[^"\\]|\\.)*"|[^;}"(>|]|\([^()]*\))*(>>?|\|)\s*"([^"]+)"\s*[;}]/g;

export function runAwk(simulation: Simulation, call: Call): void {
  const { shell, holes } = simulation;
  const options = new Options(call.args, '-F -v -f -i');
  const files = [...options.operands];
  const program = options.has('-f') ? '' : (files.shift() ?? '');
  for (const [, command = ''] of program.matchAll(SYSTEM_CALL)) {
    // What follows the literal is computed for each line.
    const rest = program.includes(`${command}")`) ? '' : holes.add({ source: '(a field)' });
    runText(shell, command.replace(/\\(.)/g, '$1') + rest, call);
  }
  if (options.value('-i') === 'inplace')
    return files.forEach((file) => writeFile(simulation, file, call, 'edit', program));

  const input = inputOf(simulation, call, files);
  const origins: Source[] = [
    ...(printsValues(program, options.value('-F')) ? holes.origins(input) : []),
    ...variablesIn(program, /ENVIRON\["(\w+)"\]/g),
    ...(/ENVIRON\[\w/.test(program) ? [{ kind: 'environment' } as const] : []),
  ];
  if (/\bprintf?\b[^;}]*[>|]/.test(program)) simulation.readOnly = false;
  for (const [, operator, target = ''] of program.matchAll(REDIRECTED_PRINT)) {
    const stdin = holes.add({ source: '$(awk)', origins });
    if (operator === '|') shell.spawn(target, { scope: childScope(call), frame: { ...call.frame, stdin } });
    else shell.machine.open(target, operator === '>' ? 'replace' : 'append', call)(stdin);
  }
  const change = fieldPrinter(program, options.value('-F'));
  print(simulation, call, { origins, values: () => change && holes.changeLines(input, change) });
}

/** Whether more of its input may be printed than the names before `=`. */
function printsValues(program: string, separator: string | undefined): boolean {
  const printsLines = !/\bprintf?\b/.test(program) || /\bprint\s*(?:[;}|>]|$)/.test(program);
  const withoutTests = program.replace(/length\([^)]*\)|\$\d+\s*[=!]=/g, '');
  return printsLines || /\$(?:[02-9]|NF|\(|[a-z])/.test(withoutTests) || (separator !== '=' && program.includes('$1'));
}
