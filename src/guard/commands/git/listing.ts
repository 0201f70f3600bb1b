import path from 'node:path';
import { Git } from '../../../platform/git.js';
import { secretsHeldBy } from '../../../secrets/files.js';
import type { Reach } from '../../../shell/holes.js';
import { isListed, Options } from '../../../shell/options.js';
import { isPattern } from '../../../shell/patterns.js';
import { locate } from '../../world/locate.js';
import type { Source } from '../../world/simulation.js';
import { unsavedAmong } from '../../world/walk.js';
import { inputOf, print } from '../handler.js';
import { pathspecMatcher, type GitCall, type GitHandlers } from './call.js';

/** Commands that only read, and whose output other commands act on. */
export const LISTING: GitHandlers = {
  'rev-parse': (git) => {
    const { simulation, call, repository } = git;
    const known =
      repository &&
      { '--show-toplevel': repository.root, '--git-dir': path.join(repository.root, '.git') }[call.args.join(' ')];
    if (typeof known === 'string') call.frame.out(`${known}\n`);
    else if (call.args.join(' ') === '--abbrev-ref HEAD') printCurrentBranch(git);
    else print(simulation, call, { values: () => ask(git, ['rev-parse', ...call.args]) });
  },
  'ls-files': (git) => {
    const args = git.call.args.filter((arg) => arg !== '-z');
    const tracked = !new Options(args).has('-o -i --others --ignored');
    const values = (reach: Reach): readonly string[] | undefined => {
      const files = ask(git, ['ls-files', ...args]);
      const areNames = !new Options(args).has('-s -t -v --stage --full-name --format');
      return files && areNames && reach === 'unsaved' ? unsavedAmong(git.simulation, git.folder, files) : files;
    };
    print(git.simulation, git.call, { tracked, values });
  },
  'for-each-ref': (git) => {
    // A format that checks signatures would start a program.
    const isInert = !git.call.args.some((arg) => arg.includes('signature'));
    print(git.simulation, git.call, {
      values: () => (isInert ? ask(git, ['for-each-ref', ...git.call.args]) : undefined),
    });
  },
  diff: (git) => {
    const { simulation, call, repository } = git;
    const options = new Options(call.args, '--output');
    if (options.has('--no-index'))
      return print(simulation, call, {
        origins: simulation.holes.origins(inputOf(simulation, call, options.operands)),
      });
    if (options.has('--name-only')) {
      // Only flags that are known to start no program are passed on.
      const flags = call.args.filter((arg) => /^--(?:cached|staged|relative|diff-filter=\w+)$/.test(arg));
      return print(simulation, call, {
        tracked: true,
        values: () => ask(git, ['diff', '--name-only', ...flags, ...options.operands]),
      });
    }
    const isPatch = options.flags.every(([flag]) => isListed('--binary --no-color -p --output', flag));
    if (!repository || !isPatch) return print(simulation, call);
    const covers = pathspecMatcher(
      git,
      options.operands.filter((operand) => operand !== 'HEAD'),
    );
    // Unless it starts from HEAD, a diff leaves out what is staged.
    const holds = (): string[] =>
      [...repository.status.values()]
        .filter((entry) => entry.state === 'tracked' && covers(entry.path))
        .filter((entry) => options.operands.includes('HEAD') || !(entry.staged || repository.isAdded(entry)))
        .map((entry) => entry.path);
    print(simulation, call, { origins: [{ kind: 'patch', covers, holds }] });
  },
  status: (git) => {
    const { simulation, call } = git;
    // Only flags that are known to start no program are passed on.
    const isList =
      call.args.length > 0 && call.args.every((arg) => /^(?:-s|--short|--porcelain|-u(?:all|no)|--ignored)$/.test(arg));
    print(simulation, call, { values: () => (isList ? ask(git, ['status', ...call.args]) : undefined) });
  },
  show: printBlob,
  'cat-file': printBlob,
};

/** `REV:file`, or `:file` and `:2:file` for the index. The name is from the top of the work tree, unless it starts with `./` or `../`. */
function printBlob({ simulation, call, repository, folder }: GitCall): void {
  const names = call.args.flatMap((arg) => /^(?::\d|[^-:][^:]*)?:(.+)/.exec(arg)?.[1] ?? []);
  for (const name of simulation.context.policy.rules.length > 0 ? names : []) {
    const top = /^\.\.?\//.test(name) ? folder : (repository?.root ?? folder);
    for (const target of locate(simulation, `${top}/${name}`, call)) simulation.record({ kind: 'read', target });
  }
  const files = names.filter((file) => secretsHeldBy(file) !== undefined);
  // As a path in no folder, the file is judged by its name alone.
  print(simulation, call, {
    origins: files.map((file): Source => ({ kind: 'file', word: `/.git/${file}`, site: call, at: Infinity })),
  });
}

export function printCurrentBranch({ simulation, call, repository }: GitCall): void {
  print(simulation, call, { values: () => repository && [repository.head.replace('refs/heads/', '')] });
}

/** The lines that a read-only git command really prints. */
export function ask({ simulation, repository, folder }: GitCall, args: readonly string[]): string[] | undefined {
  const { holes, context, disk } = simulation;
  // Git cannot be asked in a folder that the action has yet to make.
  if (!repository || !disk.stat(folder) || !args.every((arg) => isPattern(holes, arg))) return undefined;
  return new Git(folder, { deadline: context.deadline })
    .ask(args.map((arg) => holes.show(arg)))
    ?.split('\n')
    .filter(Boolean);
}
