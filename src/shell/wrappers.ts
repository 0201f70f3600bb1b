import { singleQuoted } from '../core/text.js';
import { folderFrom, printEnvironment, splitAssignment } from './builtins.js';
import type { Call, Shell, Site } from './machine.js';
import { isListed, Options } from './options.js';
import { runParallel, runXargs } from './per-item.js';
import { assign, either, type Flow } from './scope.js';
import { runText } from './shells.js';
import { wrappersOf, type Wrapper } from './wrapper-table.js';

/** The program that a package runner starts: `vercel@latest` is `vercel`, and `@railway/cli` is `railway`. */
export function programOfPackage(spec: string): string {
  return spec.replace(/(?<=.)(?:@|==)[^/]*$/, '').replace(/^@([^/]+)\/cli$/, '$1');
}

/** Runs what a wrapper wraps. Undefined when the call is no wrapper. */
export function unwrap(shell: Shell, call: Call): Flow | undefined {
  const { program } = call;
  if (program === 'xargs') return runXargs(shell, call);
  if (program === 'parallel') return runParallel(shell, call);
  const found = findWrapper(call);
  if (!found) return undefined;
  const { wrapper, args } = found;
  const options = new Options(args, `${wrapper.valued ?? ''} ${wrapper.code ?? ''}`, wrapper.order ?? 'leading');
  // `command -v` prints a path, which is for the machine to say.
  if (options.has(`--help --version ${wrapper.inert ?? ''}`))
    return program === 'command' ? undefined : either(call.scope);
  // Without a command to run, dotenv prints what it has loaded.
  if (program === 'dotenv' && (options.has('-p') || isListed('list get', options.operands[0]))) {
    const name = options.value('-p') ?? options.operands[1];
    return shell.invoke(['grep', `^${name ?? ''}`, options.value('-e -f') ?? '.env'], call);
  }
  const logs = program === 'script' ? options.operands.slice(0, 1) : options.values(wrapper.writes ?? '');
  for (const file of logs) shell.machine.open(file, options.has('-a --append') ? 'append' : 'replace', call)('');

  const { words, site } = commandOf(shell, call, wrapper, options, args);
  const texts = shellTextsOf(call, wrapper, options, words);
  if (texts.length > 0) for (const text of texts) runText(shell, text, site);
  else if (words.length > 0) {
    const flow = shell.invoke(withProgram(wrapper, options, words), site);
    return wrapper.sharesShell ? flow : { ...either(call.scope), doubtful: flow.doubtful };
  } else if (program === 'env' && !options.has('-i')) printEnvironment(shell, call);
  else if (wrapper.opensShell === true || options.has(wrapper.opensShell ?? '')) shell.invoke(['sh'], site);
  return either(call.scope);
}

/** The wrapper that a call is, and its arguments without the subcommand. */
function findWrapper({ program, args }: Call): { wrapper: Wrapper; args: readonly string[] } | undefined {
  for (const { verbs, wrapper } of wrappersOf(program)) {
    // Flags may come before the subcommand. A package manager's choose among packages, which takes more than a table.
    const { operands } = new Options(args, wrapper.valued, 'leading');
    const start = wrapper.runs === 'package' || verbs.length === 0 ? 0 : args.length - operands.length;
    if (verbs.every((verb, index) => args[start + index] === verb))
      return { wrapper, args: args.toSpliced(start, verbs.length) };
  }
  return undefined;
}

/** The command's words, and where it runs: in the wrapper's folder, with the variables that come before it. */
function commandOf(
  shell: Shell,
  call: Call,
  wrapper: Wrapper,
  options: Options,
  args: readonly string[],
): { words: string[]; site: Site } {
  let { scope } = call;
  const folder = options.value(wrapper.folder ?? '');
  if (folder !== undefined) scope = { ...scope, cwd: folderFrom(shell, scope, folder) };
  const marker = args.findIndex((arg) => isListed(wrapper.after ?? '', arg));
  const skipped = wrapper.after === undefined ? (wrapper.skip ?? 0) : Infinity;
  const words = marker >= 0 ? args.slice(marker + 1) : options.operands.slice(skipped);
  // In `hyperfine 'A=1 cmd'`, the assignment is part of a text.
  const isPrefix = (word: string = ''): boolean =>
    isListed('-- -', word) || (!isListed('joined each keys', wrapper.runs) && splitAssignment(word) !== undefined);
  while (isPrefix(words[0])) {
    const [name, value] = splitAssignment(words.shift() ?? '') ?? [];
    if (name !== undefined) scope = assign(scope, name, [value ?? ''], true);
  }
  // Keys may go to any program, so like a stored script they are not refused for what cannot be read in them.
  return { words, site: { scope, frame: wrapper.runs === 'keys' ? { ...call.frame, stored: true } : call.frame } };
}

/** What the wrapper hands to a shell as text. */
function shellTextsOf({ program }: Call, wrapper: Wrapper, options: Options, words: readonly string[]): string[] {
  // The flag may also follow an operand, as in `flock FILE -c TEXT`.
  const code = isListed(wrapper.code ?? '', words[0]) ? words.slice(1, 2) : options.values(wrapper.code ?? '');
  if (program === 'env') return code.map((start) => [start, ...words.map(singleQuoted)].join(' '));
  if (wrapper.runs === 'each') return [...code, ...words];
  if (wrapper.runs === 'keys') return [words.map((key) => (isListed('Enter C-m C-c', key) ? '\n' : key)).join('')];
  return wrapper.runs === 'joined' ? [words.join(' ')] : code;
}

function withProgram({ runs }: Wrapper, options: Options, [first = '', ...rest]: readonly string[]): string[] {
  if (runs === 'package') return [programOfPackage(first), ...rest];
  if (runs === 'project' && options.has('-m --module')) return ['python', '-m', first, ...rest];
  return runs === 'project' && first.endsWith('.py') ? ['python', first, ...rest] : [first, ...rest];
}
