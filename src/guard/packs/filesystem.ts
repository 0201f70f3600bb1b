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

export function judgeDelete(simulation: Simulation, deletion: Of<'delete'>): Hit[] {
  const { places, actor } = simulation;
  const { target, displaced } = deletion;
  const { path: file } = target;
  if (places.isScratch(target) && !places.isWholeTemp(target))
    return displacing(simulation, 'filesystem.delete', displaced);
  if (target.place !== undefined) {
    const isHarmless = looksRebuildable(file) && !file.startsWith('/var/log');
    return isHarmless ? [] : [unseen('filesystem.remote', target, `Deletes ${nameOf(target)}`)];
  }
  if (target.form === 'unknown') {
    const message = `Deletes ${file}, which is not known until the command runs`;
    return actor.stored || looksRebuildable(file) ? [] : [unseen('filesystem.unknown-target', target, message)];
  }
  const isSystem = places.isWholeTemp(target) || isSystemPart(simulation, target);
  return isSystem ? [systemDeletion(simulation, target)] : ordinaryDeletion(simulation, deletion);
}

/** Something as deep as /etc/nginx/nginx.conf is small enough to save for undo. */
function systemDeletion({ disk }: Simulation, target: Target): Hit {
  const isSmall = target.form === 'exact' && target.path.split('/').length > 3;
  const losses = isSmall && disk.stat(target.path) ? [{ kind: 'file', path: target.path } as const] : [];
  return { ...unseen('filesystem.system', target, `Deletes ${nameOf(target)}`), losses, unlisted: !isSmall };
}

function ordinaryDeletion(simulation: Simulation, { target, recursive, displaced }: Of<'delete'>): Hit[] {
  const { places, disk } = simulation;
  const { path: file } = target;
  const hits = displacing(simulation, 'filesystem.delete', displaced);
  const message = `Deletes ${places.shown(file)}`;
  if (hits.length === 0 && recursive && places.isPersonal(file) && target.form === 'exact')
    return [{ rule: 'filesystem.delete', message, subjects: [`loss:${file}`] }];
  if (disk.isVisible || !recursive || looksRebuildable(file)) return hits;
  // In a past transcript nothing can be looked at, so only a sweeping deletion is reported.
  const folder = file.replace(/\/\*$/, '');
  const isSweeping = folder === places.root || !places.inProject(folder) || path.basename(folder) === '.git';
  return isSweeping ? [unseen('filesystem.delete', target, `${message}; ${STATE_UNKNOWN}`)] : [];
}

export function judgeWrite(simulation: Simulation, { target, mode, displaced }: Of<'write'>): Hit[] {
  const { places, actor, disk } = simulation;
  const { path: file } = target;
  if (DISK_DEVICE.test(file)) return [unseen('filesystem.system', target, `Writes over the disk ${nameOf(target)}`)];
  if (places.isScratch(target)) return displacing(simulation, 'filesystem.overwrite', displaced);
  const isOwn = target.place === undefined && (places.inProject(file) || isWithin(places.home, file));
  if ((SYSTEM_FILE.test(file) && !isOwn) || LOGIN_KEYS.test(file))
    return [unseen('filesystem.system', target, `Changes ${nameOf(target)}`)];
  if (mode !== 'replace') return [];
  if (/^\/var\/l(?:og|ib)\//.test(file) && !isOwn)
    return [unseen('filesystem.system', target, `Overwrites ${nameOf(target)}`)];
  const isIrreplaceable =
    isDatabaseFile(file) || secretsHeldBy(file) !== undefined || SHELL_PROFILE.test(path.basename(file));
  if (target.place !== undefined)
    return isIrreplaceable ? [unseen('filesystem.remote', target, `Overwrites ${nameOf(target)}`)] : [];
  if (!disk.isVisible && isIrreplaceable && !places.inProject(file))
    return [unseen('filesystem.overwrite', target, `Overwrites ${places.shown(file)}; ${STATE_UNKNOWN}`)];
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
    ? [unseen('filesystem.system', target, `Moves away ${nameOf(target)}`)]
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
  if (isSystemPart(simulation, target)) {
    const isWholesale = recursive || file.split('/').length <= 2;
    const breaksSystemFile = (endangers || disables) && SYSTEM_FILE.test(file);
    return isWholesale || breaksSystemFile || (shares && endangers);
  }
  if (secretsHeldBy(file) !== undefined || isSecretFolder(file)) return shares;
  return recursive ? endangers || disables || places.isPersonal(file) : shares && endangers && places.isPersonal(file);
}

/** A repository that merely lives in /opt or /srv is judged like any other. */
function isSystemPart(simulation: Simulation, { path: file }: Target): boolean {
  return simulation.places.isSystem(file) && simulation.workTreeOf(path.dirname(file)) === undefined;
}

function displacing(simulation: Simulation, rule: Hit['rule'], displaced: readonly string[]): Hit[] {
  const files = displaced
    .flatMap((file) => atRiskIn(simulation, file))
    .map((risk) => {
      const content = simulation.disk.contentAt(risk.path);
      return content.kind === 'real' && content.path !== risk.path ? { ...risk, replacedBy: content.path } : risk;
    });
  return files.length > 0 ? [{ rule, files }] : [];
}

/** A loss that cannot be looked at, and so neither listed nor saved. */
function unseen(rule: Hit['rule'], target: Target, message: string): Hit {
  return { rule, message, subjects: [`loss:${nameOf(target)}`], unlisted: true };
}
