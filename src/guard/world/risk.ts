import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.js';
import type { Loss } from '../../core/loss.js';
import { isWithin } from '../../platform/files.js';
import { workTreeOf } from '../../platform/project.js';
import { secretsHeldBy } from '../../secrets/files.js';
import { covers } from '../user-rules/paths.js';
import { isByProduct, isDatabaseFile, isDeclarationFile, isOutput, isToolFolder, looksRebuildable } from './names.js';
import type { Repository, StatusEntry } from './repository.js';
import type { Simulation } from './simulation.js';

/** Work that exists in one place only. */
export interface AtRisk {
  why: 'edited' | 'untracked' | 'ignored' | 'unversioned' | 'history' | 'folder';
  path: string;
  losses: Loss[];
  /** The existing file whose content takes its place. */
  replacedBy?: string;
}

/** A folder with more entries is named as a whole. */
const MAX_WALKED = 2000;

/** The parts of `.git` that git cannot make again. */
const HISTORY =
  /^(?:|objects(?:\/(?:pack|[\da-f]{2})(?:\/(?!tmp_).*)?)?|refs(?:\/(?:heads|tags|stash).*)?|logs.*|packed-refs|HEAD|config|index|modules.*|worktrees)$/;

/** ELF, Mach-O and Windows programs. */
const PROGRAM_HEADERS = /^(?:7f454c46|cffaedfe|cafebabe|4d5a)/;

/** What would be lost with everything at a real path. */
export function atRiskIn(simulation: Simulation, file: string): AtRisk[] {
  const { disk, places } = simulation;
  const stats = disk.stat(file);
  if (!stats || places.isScratch({ path: file }) || disk.survives(file)) return [];
  // These need no word from git, which keeps the commonest clean-ups fast.
  if (isToolFolder(path.basename(file)) || path.relative(places.root, file).split('/').includes('node_modules'))
    return [];
  if (isMarkedRebuildable(simulation, file)) return [];
  return survey(simulation, file, { left: MAX_WALKED }).filter((risk) => !disk.survives(risk.path));
}

/** What would be lost with one entry of `git status`. `staged` says whether the index loses its version too. */
export function atRiskOfEntry(
  simulation: Simulation,
  repository: Repository,
  entry: StatusEntry,
  staged: boolean,
): AtRisk[] {
  const { path: file, state } = entry;
  const relative = path.relative(repository.root, file);
  if (repository.isSaved(entry) || isDeclaredRebuildable(simulation, file) || simulation.places.isScratch(entry))
    return [];
  if (state === 'tracked' || state === 'conflicted') {
    const losses: Loss[] =
      simulation.disk.stat(file) && (entry.edited || entry.staged) ? [{ kind: 'file', path: file }] : [];
    if (staged && entry.staged && (entry.edited || losses.length === 0)) {
      losses.push({ kind: 'staged', repository: repository.root, path: file, blob: entry.staged });
    }
    return losses.length > 0 && !isByProduct(relative) ? [{ why: 'edited', path: file, losses }] : [];
  }
  const isIgnored = state === 'ignored';
  const isPrecious = (at: string): boolean => isDatabaseFile(at) || secretsHeldBy(at) !== undefined;
  if (isByProduct(relative)) return [];
  if (isOutput(relative, isIgnored) && !isPrecious(file))
    return looksRebuildable(relative) ? [] : secretsIn(simulation, file);
  const found = walk(simulation, file, state, { left: MAX_WALKED }).filter(
    (risk) => risk.why !== 'ignored' || !isDeclarationFile(risk.path),
  );
  // A project's own script knows which of its ignored files it makes, and a program's output is made again.
  return isIgnored && (simulation.actor.stored || simulation.actor.builds)
    ? found.filter((risk) => isPrecious(risk.path))
    : found;
}

/** An ignored folder with a name like `env` or `lib` may be output, or may be where keys are kept. */
function secretsIn({ disk }: Simulation, folder: string): AtRisk[] {
  return (attempt(() => readdirSync(folder)) ?? [])
    .map((name) => path.join(folder, name))
    .filter((file) => secretsHeldBy(file, () => disk.text(file)) !== undefined)
    .map((file) => whole('ignored', file));
}

function survey(simulation: Simulation, file: string, budget: { left: number }): AtRisk[] {
  const root = workTreeOf(file);
  if (root === undefined) {
    const { places } = simulation;
    const isInProject = places.inProject(file) && places.root !== places.home;
    const isMade =
      isByProduct(path.basename(file)) || (isInProject && isOutput(path.relative(places.root, file), false));
    return isMade ? [] : walk(simulation, file, 'unversioned', budget);
  }
  const repository = simulation.repositoryAt(root);
  const gitFolder = path.join(root, '.git');
  if (isWithin(gitFolder, file)) {
    const isHistory = HISTORY.test(file.slice(gitFolder.length + 1)) && !file.endsWith('.lock');
    return isHistory && (file !== gitFolder || holdsOwnHistory(simulation, repository)) ? [whole('history', file)] : [];
  }
  const found = entriesAt(simulation, repository, file).flatMap((entry) =>
    atRiskOfEntry(simulation, repository, entry, false),
  );
  // The status says nothing of what is edited inside a submodule.
  for (const folder of simulation.disk.stat(file)?.isDirectory() ? repository.submodules() : []) {
    if (folder !== root && isWithin(file, folder) && workTreeOf(folder) === folder)
      found.push(...survey(simulation, folder, budget));
  }
  return file === root && holdsOwnHistory(simulation, repository) ? [...found, whole('history', gitFolder)] : found;
}

function entriesAt({ disk }: Simulation, { status, root }: Repository, file: string): StatusEntry[] {
  for (let at = file; at !== root; at = path.dirname(at)) {
    const entry = status.get(at);
    if (entry) return [{ ...entry, path: file }];
  }
  return disk.stat(file)?.isDirectory() ? [...status.values()].filter((entry) => isWithin(file, entry.path)) : [];
}

/** A linked work tree has its history elsewhere, and a clone with nothing unpushed can be made again. */
function holdsOwnHistory({ disk, places }: Simulation, repository: Repository): boolean {
  if (repository.root === places.root) return true;
  if (!disk.stat(path.join(repository.root, '.git'))?.isDirectory()) return false;
  return repository.git.ask(['rev-list', '-1', '--branches', '--glob=refs/stas[h]', '--not', '--remotes']) !== '';
}

/** The files under a path that no repository tracks. */
function walk(simulation: Simulation, top: string, why: AtRisk['why'], budget: { left: number }): AtRisk[] {
  const found: AtRisk[] = [];
  const waiting = [top];
  for (let file = waiting.pop(); file !== undefined; file = waiting.pop()) {
    if (--budget.left < 0) return [whole('folder', top)];
    const stats = simulation.disk.stat(file);
    if (!stats || isDeclaredRebuildable(simulation, file) || simulation.places.isScratch({ path: file })) continue;
    if (stats.isFile() && stats.size > 0 && !(why !== 'unversioned' && isProgram(file))) found.push(whole(why, file));
    if (!stats.isDirectory() || isMarkedRebuildable(simulation, file)) continue;
    const folder = file;
    const names = attempt(() => readdirSync(folder)) ?? [];
    if (names.includes('.git')) {
      // Each repository costs a process, so few are looked into.
      budget.left -= MAX_WALKED / 8;
      found.push(...survey(simulation, folder, budget));
    } else for (const name of names) if (!isByProduct(name)) waiting.push(path.join(folder, name));
  }
  return found;
}

function whole(why: AtRisk['why'], file: string): AtRisk {
  return { why, path: file, losses: [{ kind: 'file', path: file }] };
}

/** A virtual environment or a cache says what it is, whatever its folder is called. */
function isMarkedRebuildable({ disk, places }: Simulation, folder: string): boolean {
  if (!disk.stat(folder)?.isDirectory() || isWithin(folder, places.root)) return false;
  const has = (name: string): boolean => disk.stat(path.join(folder, name)) !== undefined;
  return (has('pyvenv.cfg') || has('CACHEDIR.TAG')) && !has('.git');
}

export function isDeclaredRebuildable({ context, places }: Simulation, file: string): boolean {
  const { root } = places;
  const { rebuildable } = context.policy.guard;
  return file !== root && places.inProject(file) && rebuildable.some((glob) => covers(glob, file, root));
}

/** A compiled program in a repository is build output. */
function isProgram(file: string): boolean {
  const header = Buffer.alloc(4);
  attempt(() => {
    const descriptor = openSync(file, 'r');
    readSync(descriptor, header);
    closeSync(descriptor);
  });
  return PROGRAM_HEADERS.test(header.toString('hex'));
}
