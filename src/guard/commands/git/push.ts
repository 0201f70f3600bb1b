import { isKnown } from '../../../shell/holes.js';
import { Options } from '../../../shell/options.js';
import { toMatches } from '../../programs/harm.js';
import { setRef, type GitCall, type GitHandlers } from './call.js';

/** Remotes that build and serve whatever is pushed to them, by their usual names and addresses. */
const DEPLOYING_REMOTE =
  /^(?:heroku|dokku|scalingo|clever|gigalixir|piku|wpengine|deploy|live|prod|production|staging)(?:$|[-_@])|git\.heroku\.com|\.scm\.azurewebsites\.net/;

export const PUSHING: GitHandlers = { push };

function push(git: GitCall): void {
  const { simulation, call, repository } = git;
  const { holes, places } = simulation;
  const options = new Options(call.args, '-o --push-option --repo --receive-pack');
  const [given, ...written] = options.operands;
  if (options.has('-n --dry-run') || (given?.startsWith('/') && places.isScratch({ path: given }))) return;
  const isForced = options.has('-f --force-with-lease') || options.abbreviates('--force-with-lease', '--force');
  const deletes = options.has('-d') || options.abbreviates('--delete', '--del');
  const remote = holes.show(given ?? 'origin').replace(/(?<=\/\/)[^/@]*@/, '');
  const overwrite = (ref: string, source: string | undefined): void =>
    simulation.record({ kind: 'force-push', repository, remote, ref, source });

  if (DEPLOYING_REMOTE.test(remote)) {
    for (const match of toMatches([{ rule: 'deploy.live', what: `git push ${remote}`, targets: [remote] }]))
      simulation.report(match);
  }
  const isWholesale = options.has('--all --branches --mirror --tags');
  // With no refspec, the remote's own settings say what is pushed.
  const configured = (key: string): string | undefined =>
    written.length > 0 ? undefined : settingOf(git, `remote.${remote}.${key}`);
  const mirrors = /^(?:true|yes|on|1)$/i.test(configured('mirror') ?? '');
  if (mirrors || options.has('--mirror --prune') || (isForced && isWholesale)) overwrite('*', '*');
  // `tag v1` is short for refs/tags/v1.
  const refspecs = written.flatMap((word, index) =>
    word === 'tag' ? [] : written[index - 1] === 'tag' ? `refs/tags/${word}` : holes.candidates(word),
  );
  const sources: string[] = [];
  for (const refspec of refspecs.length > 0 || isWholesale ? refspecs : [configured('push') ?? '']) {
    const [source = '', destination] = refspec.replace(/^\+/, '').split(':');
    const removes = deletes || (source === '' && Boolean(destination));
    if (!removes && isKnown(source)) sources.push(source || 'HEAD');
    if (!removes && !isForced && !refspec.startsWith('+')) continue;
    const ref =
      destination ??
      (source === '' || source === 'HEAD' || source === '@' ? currentDestination(git, refspec === '') : source);
    overwrite(holes.show(ref), removes ? undefined : holes.show(source) || 'HEAD');
  }
  if (!repository) return;
  for (const source of sources) setRef(git, `refs/pushed/${source}`, source, false);
  const commits = isWholesale
    ? ['--branches', '--tags']
    : sources.flatMap((source) => repository.commitOf(source) ?? []);
  if (commits.length > 0)
    simulation.scans.push({
      repository,
      target: { kind: 'push', revisions: [...commits, '--not', '--remotes'] },
      actor: simulation.actor,
    });
}

/** Where the branch that is checked out goes. With no refspec at all, git may be set to push elsewhere. */
function currentDestination(git: GitCall, hasNoRefspec: boolean): string {
  const { repository } = git;
  if (!repository) return '$(the current branch)';
  const branch = repository.head.replace('refs/heads/', '');
  const mode = hasNoRefspec ? settingOf(git, 'push.default') : undefined;
  if (mode === 'matching') return '*';
  const usesUpstream = mode === 'upstream' || mode === 'tracking';
  return (usesUpstream ? repository.config(`branch.${branch}.merge`) : undefined) ?? branch;
}

function settingOf({ settings, repository }: GitCall, key: string): string | undefined {
  return settings.get(key.toLowerCase()) ?? repository?.config(key);
}
