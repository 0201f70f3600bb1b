import path from 'node:path';
import { isWithin } from '../../platform/files.js';
import { isSecretFolder, secretsHeldBy } from '../../secrets/files.js';
import { nameOf, type Consequence, type Target } from '../consequence.js';
import { isDatabaseFile, looksRebuildable } from '../world/names.js';
import { atRiskIn } from '../world/risk.js';
import type { Simulation } from '../world/simulation.js';
import { STATE_UNKNOWN, type Hit } from './hit.js';

type Of<Kind> = Extract<Consequence, { kind: Kind }>;

const DISK_DEVICE = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop\d|k?mem$)/;
const SYSTEM_FILE = /^\/(?:private\/)?(?:etc|boot|s?bin|lib\w*|usr\/(?!local\/|src\/)|System|proc\/sys|sys\/)/;
const LOGIN_KEYS = /\/\.ssh\/authorized_keys2?$/;
const SHELL_PROFILE = /^\.(?:bash_profile|bashrc|zshrc|zshenv|zprofile|profile|gitconfig)$/;

export function judgeDelete(simulation: Simulation, { target, recursive, displaced }: Of<'delete'>): Hit[] {
  const { places, disk, actor } = simulation;
  const { path: file } = target;
  if (places.isScratch(target) && !places.isWholeTemp(target))
    return displacing(simulation, 'filesystem.delete', displaced);
  if (target.place !== undefined)
    return looksRebuildable(file) && !file.startsWith('/var/log')
      ? []
      : [unseen('filesystem.remote', target, 'Deletes')];
  if (target.form === 'unknown') {
    if (actor.stored || looksRebuildable(file)) return [];
    return [
      {
        ...unseen('filesystem.unknown-target', target, 'Deletes'),
        message: `Deletes ${file}, which is not known until the command runs`,
      },
    ];
  }
  if (places.isWholeTemp(target) || isSystemPart(simulation, target)) {
    const isSmall = target.form === 'exact' && file.split('/').length > 3;
    const losses = isSmall && disk.stat(file) ? [{ kind: 'file', path: file } as const] : [];
    return [{ ...unseen('filesystem.system', target, 'Deletes'), losses, unlisted: !isSmall }];
  }
  const hits = displacing(simulation, 'filesystem.delete', displaced);
  const message = `Deletes ${places.shown(file)}`;
  if (hits.length === 0 && recursive && places.isPersonal(file) && target.form === 'exact')
    return [{ rule: 'filesystem.delete', message, subjects: [`loss:${file}`] }];
  if (disk.isVisible || !recursive || looksRebuildable(file)) return hits;
  const folder = file.replace(/\/\*$/, '');
  const isSweeping = folder === places.root || !places.inProject(folder) || path.basename(folder) === '.git';
  return isSweeping
    ? [{ ...unseen('filesystem.delete', target, 'Deletes'), message: `${message}; ${STATE_UNKNOWN}` }]
    : [];
}

export function judgeWrite(simulation: Simulation, { target, mode, displaced }: Of<'write'>): Hit[] {
  const { places, actor, disk } = simulation;
  const { path: file } = target;
  if (DISK_DEVICE.test(file)) return [unseen('filesystem.system', target, 'Writes over the disk')];
  if (places.isScratch(target)) return displacing(simulation, 'filesystem.overwrite', displaced);
  const isOwn = target.place === undefined && (places.inProject(file) || isWithin(places.home, file));
  if ((SYSTEM_FILE.test(file) && !isOwn) || LOGIN_KEYS.test(file))
    return [unseen('filesystem.system', target, 'Changes')];
  if (mode !== 'replace') return [];
  if (/^\/var\/l(?:og|ib)\//.test(file) && !isOwn) return [unseen('filesystem.system', target, 'Overwrites')];
  const isIrreplaceable =
    isDatabaseFile(file) || secretsHeldBy(file) !== undefined || SHELL_PROFILE.test(path.basename(file));
  if (target.place !== undefined) return isIrreplaceable ? [unseen('filesystem.remote', target, 'Overwrites')] : [];
  if (!disk.isVisible && isIrreplaceable && !places.inProject(file)) {
    return [
      {
        ...unseen('filesystem.overwrite', target, 'Overwrites'),
        message: `Overwrites ${places.shown(file)}; ${STATE_UNKNOWN}`,
      },
    ];
  }
  // A project's own script that writes a file in the project is generating it.
  return actor.stored && places.inProject(file) && !isIrreplaceable
    ? []
    : displacing(simulation, 'filesystem.overwrite', displaced);
}

export function judgeMove(simulation: Simulation, { target }: Of<'move'>): Hit[] {
  const { places } = simulation;
  const isVital =
    places.isPersonal(target.path) ||
    target.path === path.join(places.root, '.git') ||
    (isSystemPart(simulation, target) && (target.place === undefined || SYSTEM_FILE.test(target.path)));
  return isVital && target.form === 'exact' && !places.isScratch(target)
    ? [unseen('filesystem.system', target, 'Moves away')]
    : [];
}

export function judgePermissions(simulation: Simulation, change: Of<'permissions'>): Hit[] {
  const { target, recursive } = change;
  const name = nameOf({ ...target, path: simulation.places.shown(target.path) });
  const message = `Changes who may use ${name}${recursive ? ' and all that is under it' : ''}`;
  return isHarmful(simulation, change)
    ? [{ rule: 'filesystem.permissions', message, subjects: [`permissions:${nameOf(target)}`] }]
    : [];
}

function isHarmful(
  simulation: Simulation,
  { target, recursive, shares, endangers, disables }: Of<'permissions'>,
): boolean {
  const { places } = simulation;
  const { path: file } = target;
  if (target.form === 'unknown' || places.isScratch(target)) return false;
  if (target.place === undefined && places.inProject(file) && places.root !== places.home)
    return recursive && file === places.root && disables;
  if (isSystemPart(simulation, target))
    return (
      recursive ||
      file.split('/').length <= 2 ||
      ((endangers || disables) && SYSTEM_FILE.test(file)) ||
      (shares && endangers)
    );
  if (secretsHeldBy(file) !== undefined || isSecretFolder(file)) return shares;
  return recursive ? endangers || disables || places.isPersonal(file) : shares && endangers && places.isPersonal(file);
}

/** A repository that merely lives in /opt or /srv is judged like any other. */
function isSystemPart(simulation: Simulation, { path: file }: Target): boolean {
  return simulation.places.isSystem(file) && simulation.workTreeOf(path.dirname(file)) === undefined;
}

function displacing(simulation: Simulation, rule: Hit['rule'], displaced: readonly string[]): Hit[] {
  const files = displaced.flatMap((file) => atRiskIn(simulation, file));
  return files.length > 0 ? [{ rule, files }] : [];
}

function unseen(rule: Hit['rule'], target: Target, verb: string): Hit {
  return { rule, message: `${verb} ${nameOf(target)}`, subjects: [`loss:${nameOf(target)}`], unlisted: true };
}
