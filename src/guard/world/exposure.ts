import path from 'node:path';
import { isWithin } from '../../platform/files.js';
import { stateFolder } from '../../platform/state.js';
import { isSecretFolder, secretsHeldBy, setsNoSecret } from '../../secrets/files.js';
import { isSecretName } from '../../secrets/names.js';
import { linesOf } from '../../shell/holes.js';
import { wordsOf } from '../../shell/options.js';
import { nameOf, type Secret, type Target } from '../consequence.js';
import { holdsPrivateRecords, mayHoldRecords } from './databases.js';
import { isExactlyHere, locate } from './locate.js';
import { looksRebuildable } from './names.js';
import type { Simulation, Source } from './simulation.js';

type FileSource = Extract<Source, { kind: 'file' }>;

/** Addresses that usually have a password in them. */
const CONNECTION = /(?:DATABASE|DB|POSTGRES\w*|MYSQL|MONGO\w*|REDIS|AMQP|WEBHOOK)_UR[LI]$|_DSN$|CONNECTION_STRING$/;

/** What a filter on the environment is tried against, since the agent's shell may hold more than the hook's. */
const TYPICAL_SECRETS =
  wordsOf(`AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AZURE_CLIENT_SECRET GOOGLE_API_KEY GITHUB_TOKEN GH_TOKEN
  NPM_TOKEN OPENAI_API_KEY ANTHROPIC_API_KEY STRIPE_SECRET_KEY SLACK_BOT_TOKEN DATABASE_URL DB_PASSWORD PGPASSWORD
  API_KEY API_TOKEN AUTH_TOKEN JWT_SECRET PRIVATE_KEY CREDENTIALS`);

const TEMPLATE_ENDINGS = wordsOf('example sample template dist');
const PLAIN_SETTING = /^(?:\w+=(?:\d{0,5}|true|false|development|production|test|localhost))?\s*$/i;

/** A folder is searched for secret files only near its top, where they nearly always are. */
const SEARCH = { depth: 3, entries: 400 };

/** Text reaches the agent, or leaves the machine for `to`. */
export function expose(simulation: Simulation, text: string, to?: string): void {
  for (const origin of simulation.holes.origins(text)) exposeOrigin(simulation, origin, to);
}

export function exposeOrigin(simulation: Simulation, origin: Source, to?: string): void {
  if (origin.kind === 'output') exposeOutput(simulation, origin, to);
  const source = origin.kind === 'file' ? { ...origin, isSent: to !== undefined } : origin;
  for (const secret of secretsOf(simulation, source)) {
    simulation.record(to === undefined ? { kind: 'print-secret', secret } : { kind: 'send-secret', secret, to });
  }
}

function exposeOutput(simulation: Simulation, { call, only }: Extract<Source, { kind: 'output' }>, to?: string): void {
  for (const match of simulation.secretOutputs.get(call.args) ?? []) {
    if (only && match.secretLines?.every((line) => !only.test(line))) continue;
    if (to !== undefined) simulation.report({ ...match, message: `${match.message}, to ${to}` });
    else if (match.output === 'secret') simulation.report(match);
  }
}

export function isDump({ secretOutputs }: Simulation, origin: Source): boolean {
  return (
    origin.kind === 'output' && secretOutputs.get(origin.call.args)?.some(({ output }) => output === 'dump') === true
  );
}

function isSecretVariable(name: string): boolean {
  return !/[a-z]/.test(name) && (isSecretName(name) || CONNECTION.test(name));
}

function secretsOf(simulation: Simulation, origin: Source): Secret[] {
  switch (origin.kind) {
    case 'variable':
      return isSecretVariable(origin.name) ? [{ what: `the variable ${origin.name}`, key: `$${origin.name}` }] : [];
    case 'environment': {
      // A filter as short as `GO` is in many a name by chance, so only the names that are really set count.
      const isFragment = /^\^?[a-z]{2}$/i.test(origin.only?.source ?? '');
      const isKept = (name: string): boolean => !origin.except?.test(`${name}=x`);
      const names = [...(isFragment ? [] : TYPICAL_SECRETS), ...Object.keys(process.env).filter(isSecretVariable)];
      const showsSecret = names.filter(isKept).some((name) => origin.only?.test(`${name}=`) ?? true);
      // A filter such as MY_APP_TOKEN asks for a secret by name.
      const asksForSecret = origin.only?.source.match(/\w+/g)?.filter(isKept).some(isSecretName) === true;
      return showsSecret || asksForSecret ? [{ what: 'the environment, with any keys in it', key: 'environment' }] : [];
    }
    case 'file':
      // What git tracks is no secret to the agent, and listing it would cost a process.
      if (simulation.holes.isTrackedList(origin.word)) return [];
      return locate(simulation, origin.word, origin.site, { reach: 'unsaved' }).flatMap((target) =>
        secretsAt(simulation, target, origin),
      );
    default:
      return [];
  }
}

function secretsAt(simulation: Simulation, target: Target, reading: FileSource): Secret[] {
  const { disk } = simulation;
  const kind = isExactlyHere(target) ? disk.kindOf(target.path) : 'unknown';
  const folder = target.form === 'wildcard' ? target.path.replace(/\/\*$/, '') : target.path;
  if (kind !== 'file' && (reading.recursive || folder !== target.path) && isSecretFolder(folder)) {
    return [secret(simulation, { ...target, path: folder }, 'credentials')];
  }
  if (kind === 'folder') return reading.recursive ? secretsUnder(simulation, target.path, reading) : [];
  // Here, a wildcard is judged by what it matches.
  return target.form === 'wildcard' && target.place === undefined && disk.isVisible
    ? []
    : secretFile(simulation, target, reading);
}

function secretFile(simulation: Simulation, target: Target, reading: FileSource): Secret[] {
  const { disk, places, holes } = simulation;
  const { only, except, withContext, isSent } = reading;
  const content = isExactlyHere(target) ? disk.contentAt(disk.realPath(target.path)) : undefined;
  // A file that the action wrote holds what went into it, which for another file means an earlier read.
  if (content?.kind === 'text')
    return holes.origins(content.text).flatMap((origin) => {
      if (origin.kind !== 'file') return secretsOf(simulation, origin);
      return origin.at < reading.at ? secretsOf(simulation, { only, except, ...origin, isSent }) : [];
    });
  const file = content?.kind === 'real' ? content.path : target.path;
  if (isSent && holdsPrivateRecords(simulation, { ...target, path: file }))
    return [{ ...secret(simulation, { ...target, path: file }, 'a database'), isRecords: true }];
  // A file that the project lacks shows nothing, unless an earlier program may have made it.
  const isAbsent = content && simulation.readOnly && places.inProject(file) && disk.kindOf(target.path) === 'missing';
  const read = (): string | undefined => (isAbsent ? '' : content && disk.text(disk.realPath(target.path)));
  const isOwnKey = /key|token|secret/i.test(path.basename(file)) && isWithin(stateFolder(), file);
  const holds = isOwnKey ? "one of Countersign's keys" : secretsHeldBy(file.replace(/\*$/, ''), read);
  if (holds === undefined || (content && places.isScratch({ path: file }) && disk.kindOf(target.path) === 'missing'))
    return [];
  const text = read();
  const shown =
    text === undefined || (!only && !except)
      ? text
      : linesOf(text)
          .filter((line) => (only?.test(line) ?? true) && !except?.test(line))
          .join('\n');
  const isPickedOut = (only ?? except) !== undefined && !withContext && holds === 'environment secrets';
  const isHarmless =
    shown !== undefined &&
    (shown.trim() === '' || (isPickedOut && setsNoSecret(shown)) || hidesNothing(simulation, file, shown));
  return isHarmless ? [] : [secret(simulation, { ...target, path: file }, holds)];
}

/** Each line is as in the file's template, which anyone may read, or is as plain as `PORT=3000`. */
function hidesNothing({ disk, readOnly }: Simulation, file: string, shown: string): boolean {
  if (!readOnly || disk.hasChangesUnder(path.dirname(file)) || disk.wasEdited(file)) return false;
  const template = new Set(TEMPLATE_ENDINGS.flatMap((ending) => linesOf(disk.text(`${file}.${ending}`) ?? '')));
  return linesOf(shown).every((line) => template.has(line) || (PLAIN_SETTING.test(line) && setsNoSecret(line)));
}

function secretsUnder(simulation: Simulation, top: string, reading: FileSource): Secret[] {
  const { disk } = simulation;
  // What the action has put there may be a secret under any name.
  const found = disk
    .changesUnder(top)
    .filter((file) => disk.kindOf(file) === 'file' && !reading.skips?.(path.relative(top, file)))
    .flatMap((file) => secretFile(simulation, { path: file, form: 'exact' }, reading));
  const waiting = [''];
  let left = SEARCH.entries;
  for (const folder of waiting) {
    for (const { name, type } of disk.list(path.join(top, folder))) {
      const relative = path.join(folder, name);
      const file = path.join(top, relative);
      if (folder !== '' && --left < 0) return found;
      if (name === '.git' || looksRebuildable(name) || reading.skips?.(relative)) continue;
      if (secretsHeldBy(file) !== undefined || (reading.isSent && mayHoldRecords(file)))
        found.push(...secretFile(simulation, { path: file, form: 'exact' }, reading));
      else if (type === 'folder' && relative.split('/').length < SEARCH.depth) waiting.push(relative);
    }
  }
  return found;
}

function secret({ places }: Simulation, target: Target, holds: string): Secret {
  const name = target.place === undefined ? places.shown(target.path) : nameOf(target);
  return { what: `${name}, which holds ${holds}`, key: nameOf(target), path: target.path };
}
