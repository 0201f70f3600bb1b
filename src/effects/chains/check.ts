import type { KeyObject } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { isSame } from '../../audit/trace/json.js';
import { CountersignError, isCountersignError } from '../../core/errors.js';
import { ifPresent } from '../../platform/files.js';
import { findProject } from '../../platform/project.js';
import { policyFrom } from '../../policy/committed.js';
import { readJson } from '../shape.js';
import { distrust, isRevoked, readChain, type ChainDocument, type Trust } from './envelope.js';
import { readGolden } from './golden.js';
import { verifyKarmaSakshi, type KarmaSakshiDocuments } from './karmasakshi.js';
import { replayCases, type CaseResult } from './replay.js';
import type { Chain } from './schema.js';
import { carriesSealOf, inconsistency } from './sealing.js';

/** AgentTrust's exit codes, in the order in which they win. */
export const CHAIN_EXIT_CODES = { invalid: 4, denied: 1, unwitnessed: 2, regression: 3, pass: 0 } as const;

export type ChainStatus = keyof typeof CHAIN_EXIT_CODES;

export interface ChainJudgement {
  status: ChainStatus;
  reason: string;
}

export interface ChainTrust extends Trust {
  /** With these, an allowed effect must carry the seal of one of them. */
  approverKeys?: readonly KeyObject[];
  /** For a chain that carries no seal: what KarmaSakshi sealed and granted. */
  karmaSakshi?: KarmaSakshiDocuments;
}

export interface CheckOptions extends ChainTrust {
  /** An AgentEval golden file, all of whose cases must hold. */
  golden?: string;
  replayText?: string;
  /** The file of an AgentEval run report. */
  replayReport?: string;
  /** Any folder of the project whose policy the cases are run under. */
  cwd?: string;
  /** A revision whose policy is used, in place of the work tree's. */
  policyFrom?: string;
}

/** One that could not be read has no document. */
export type CheckedChain = ChainJudgement & { file: string; document?: ChainDocument };

export interface ChainReport {
  status: ChainStatus;
  exitCode: number;
  chains: CheckedChain[];
  cases: CaseResult[];
}

/** The CI gate, over chains and folders of them. An unreadable chain is a result; an unreadable golden file throws. */
export async function checkChains(paths: readonly string[], options: CheckOptions = {}): Promise<ChainReport> {
  const notAnId = options.revokedKeyIds?.find((id) => !/^[\da-f]{16}$/i.test(id));
  if (notAnId !== undefined)
    throw new CountersignError('usage', `"${notAnId}" would revoke nothing. A key's id is 16 hex digits.`);
  const chains = paths.flatMap(chainFiles).map((file) => checkFile(file, options));
  const cases = options.golden === undefined ? [] : await checkCases(options.golden, options);
  if (chains.length === 0 && cases.every(({ status }) => status === 'not-replayed'))
    throw new CountersignError(
      'usage',
      'There is nothing to check. Name a chain, a folder, or a golden file that can be replayed.',
    );
  const found = [...chains.map(({ status }) => status), cases.some(({ status }) => status === 'lost') && 'regression'];
  const status = (Object.keys(CHAIN_EXIT_CODES) as ChainStatus[]).find((one) => found.includes(one)) ?? 'pass';
  return { status, exitCode: CHAIN_EXIT_CODES[status], chains, cases };
}

function judgeChain(document: ChainDocument, trust: ChainTrust): ChainJudgement {
  const { chain } = document;
  const { decision, witness } = chain;
  const doubt = distrust(document, trust);
  if (doubt) return { status: 'invalid', reason: doubt };
  if (decision.outcome !== 'allow') {
    const outcome = `${decision.outcome === 'deny' ? 'Denied' : 'Unknown'}${decision.rule_id ? ` by ${decision.rule_id}` : ''}`;
    return { status: 'denied', reason: decision.reason ? `${outcome}: ${decision.reason}` : `${outcome}.` };
  }
  const unapproved = sealFault(chain, trust);
  if (unapproved) return unapproved;
  const mismatch = inconsistency(chain);
  if (mismatch) return { status: 'unwitnessed', reason: mismatch };
  const said = (verdict: string): string => (witness?.detail ? `${verdict}: ${witness.detail}` : `${verdict}.`);
  if (witness?.matched_expected) return { status: 'pass', reason: said('Witnessed') };
  return { status: 'unwitnessed', reason: said(witness?.matched_expected === false ? 'Mismatched' : 'Not witnessed') };
}

function sealFault(chain: Chain, trust: ChainTrust): ChainJudgement | undefined {
  const { approverKeys = [], karmaSakshi } = trust;
  const unrevoked = approverKeys.filter((key) => !isRevoked(key, trust));
  if (karmaSakshi) return karmaSakshiFault(chain, karmaSakshi, unrevoked);
  if (approverKeys.length === 0 || carriesSealOf(chain, unrevoked)) return undefined;
  return { status: 'invalid', reason: 'It carries no seal by a trusted approver.' };
}

function karmaSakshiFault(
  { event, effect_ref: effect }: Chain,
  documents: KarmaSakshiDocuments,
  publicKeys: readonly KeyObject[],
): ChainJudgement | undefined {
  const at = new Date(event.timestamp);
  const { manifest, manifestHash, untrusted, refused } = verifyKarmaSakshi(documents, { publicKeys, at });
  if (untrusted.length > 0) return { status: 'invalid', reason: untrusted.join(' ') };
  const { parameters } = manifest;
  const proposedAndSealed = [
    [effect?.manifest_hash, manifestHash],
    [effect?.effect_type, manifest.effect_type],
    [effect?.target_resource, manifest.target_resource],
    [event.payload.amount_minor, parameters.amount_minor_units],
    ...Object.entries(parameters).map(([name, value]) => [event.payload[name], value]),
  ];
  const stated = proposedAndSealed.filter((pair) => !pair.includes(undefined));
  if (stated.some(([proposed, sealed]) => !isSame(proposed, sealed)))
    return { status: 'unwitnessed', reason: 'Its effect is not the one in the manifest.' };
  return refused.length > 0 ? { status: 'denied', reason: refused.join(' ') } : undefined;
}

function chainFiles(given: string): string[] {
  if (!ifPresent(() => statSync(given))?.isDirectory()) return [given];
  const names = readdirSync(given, { recursive: true, encoding: 'utf8' }).filter((name) => /\.json$/i.test(name));
  if (names.length === 0)
    throw new CountersignError('bad-input', `${given} holds no .json file, so it proves nothing.`);
  return names.sort().map((name) => path.join(given, name));
}

function checkFile(file: string, trust: ChainTrust): CheckedChain {
  try {
    const document = readChain(file);
    return { file, document, ...judgeChain(document, trust) };
  } catch (error) {
    if (!isCountersignError(error)) throw error;
    return { file, status: 'invalid', reason: error.message };
  }
}

function checkCases(
  golden: string,
  { replayText, replayReport, cwd = process.cwd(), policyFrom: revision }: CheckOptions,
): Promise<CaseResult[]> {
  const cases = readGolden(golden);
  if (cases.length === 0) throw new CountersignError('bad-input', `${golden} holds no case, so it proves nothing.`);
  const project = findProject(cwd);
  const report = replayReport === undefined ? undefined : readJson(replayReport);
  return replayCases(cases, { text: replayText, report, project, policy: policyFrom(project, revision) });
}
