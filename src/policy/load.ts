import path from 'node:path';
import * as v from 'valibot';
import { digest, sha256 } from '../core/digest.js';
import { attempt, CountersignError, messageOf } from '../core/errors.js';
import { isObject } from '../core/json.js';
import type { Project } from '../platform/project.js';
import { stateFolder, userPolicyFile } from '../platform/state.js';
import { readStored, writeStored } from '../platform/stored.js';
import { tightenEffects } from './effects-schema.js';
import { readPolicyFile } from './file.js';
import { parsePolicy, type PolicyLayer } from './parse.js';
import { CHANGE_TYPES, tightenProofs } from './proofs-schema.js';
import { PolicySchema, type Policy } from './schema.js';
import { tightenSensitive } from './sensitive-schema.js';
import { trustedLayer, trustOf, type Trust } from './trust.js';

export const POLICY_FILE = 'countersign.toml';

export interface LoadedPolicy {
  policy: Policy;
  trust: Trust;
  /** Faults in a policy file, for the person. */
  problems: string[];
}

const LAST_GOOD_VERSION = 1;
/** `policy lint` lists them all. */
const MAX_FAULTS_SHOWN = 5;

/** An entry of one of these tables is replaced whole, because the keys of one kind of entry are invalid in another. */
const TABLES_OF_KINDS = new Set(['verify_recipes', 'releases']);

/** Dropping an entry from one of these loosens the policy, which takes a person's trust. */
const TIGHTENING_LISTS = new Set(['rules', 'shared_branches', 'forbidden_files', 'mcp', ...CHANGE_TYPES]);

/**
 * The policy that hooks enforce. It never fails on a broken file, but keeps that file's last good version.
 * Until a person has accepted the project's file, that file can only tighten.
 */
export function enforcedPolicy(project: Project): LoadedPolicy {
  const problems: string[] = [];
  const user = lastGoodLayer(userPolicyFile(), problems);
  const own = lastGoodLayer(path.join(project.root, POLICY_FILE), problems);
  const accepted = trustedLayer(project);
  const trust = trustOf(own, accepted);
  const policy =
    trust === 'trusted' ? layered(user, own) : tightened(layered(user, stillWritten(accepted, own)), layered(own));
  return { policy, trust, problems };
}

/** The policy as written, for commands that a person or CI runs in a project on purpose. Throws on a broken file. */
export function writtenPolicy(project: Project): Policy {
  return layered(readLayer(userPolicyFile()), readLayer(path.join(project.root, POLICY_FILE)));
}

/** One process serves every project, so no project has a say. A broken file may hold a no, and counts as one. */
export function allowsResident(): boolean {
  return attempt(() => readLayer(userPolicyFile()).hook?.resident !== false) ?? false;
}

export function readLayer(file: string): PolicyLayer {
  return parseLayer(readPolicyFile(file) ?? '', file);
}

export function parseLayer(text: string, file: string): PolicyLayer {
  const parsed = parsePolicy(text);
  if ('layer' in parsed) return parsed.layer;
  const cause =
    'syntax' in parsed
      ? `line ${parsed.syntax.line}: ${parsed.syntax.message}`
      : parsed.faults
          .slice(0, MAX_FAULTS_SHOWN)
          .map(({ message }) => message)
          .join('; ');
  throw new CountersignError('bad-input', `${file}: ${cause}.`);
}

function lastGoodLayer(file: string, problems: string[]): PolicyLayer {
  const copy = path.join(stateFolder(), 'policies', `${sha256(file).slice(0, 24)}.json`);
  const lastGood = readStored<{ layer: PolicyLayer }>(copy, LAST_GOOD_VERSION)?.layer;
  let layer: PolicyLayer;
  try {
    layer = readLayer(file);
  } catch (error) {
    problems.push(
      `${messageOf(error)} Until that is fixed, ${lastGood ? 'its last good version applies' : 'the defaults apply'}.`,
    );
    return lastGood ?? {};
  }
  if (JSON.stringify(layer) !== JSON.stringify(lastGood ?? {})) writeStored(copy, LAST_GOOD_VERSION, { layer });
  return layer;
}

/** Later layers win. Tables merge, and lists add up. */
export function layered(...layers: PolicyLayer[]): Policy {
  return v.parse(PolicySchema, layers.reduce<unknown>(merge, {}));
}

function merge(under: unknown, over: unknown): unknown {
  if (Array.isArray(under) && Array.isArray(over)) return [...under, ...over];
  if (!isObject(under) || !isObject(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [
    key,
    TABLES_OF_KINDS.has(key) ? Object.assign({}, under[key], value) : merge(under[key], value),
  ]);
  return { ...under, ...Object.fromEntries(merged) };
}

function tightened(base: Policy, project: Policy): Policy {
  const known = new Set(base.rules.map((rule) => JSON.stringify(rule)));
  return {
    ...base,
    guard: { ...base.guard, shared_branches: [...base.guard.shared_branches, ...project.guard.shared_branches] },
    rules: [...base.rules, ...project.rules.filter((rule) => !known.has(JSON.stringify(rule)))],
    sensitive: tightenSensitive(base.sensitive, project.sensitive),
    effects: tightenEffects(base.effects, project.effects),
    ...tightenProofs(base, project),
  };
}

/** What a person accepted earlier, less the list entries that the file has since dropped, such as an exception. */
function stillWritten(accepted: unknown, written: unknown): PolicyLayer {
  const kept = Object.entries(isObject(accepted) ? accepted : {}).map(([key, value]) => {
    const now = isObject(written) ? written[key] : undefined;
    if (!Array.isArray(value)) return [key, isObject(value) ? stillWritten(value, now) : value];
    const present = new Set((Array.isArray(now) ? now : []).map(digest));
    return [key, value.filter((entry) => TIGHTENING_LISTS.has(key) || present.has(digest(entry)))];
  });
  return Object.fromEntries(kept) as PolicyLayer;
}
