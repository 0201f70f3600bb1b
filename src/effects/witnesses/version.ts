import { CountersignError, messageOf } from '../../core/errors.js';
import type { Witness } from '../effect.js';
import type { Release } from '../proposal.js';

export interface VersionEndpoint {
  url: string;
  /** Where the answer is JSON. Dots lead into it. */
  field?: string;
}

const TIMEOUT_MS = 10_000;

export function versionWitness(endpoint: VersionEndpoint): Witness<Release> {
  return {
    name: 'deploy.version',
    patience: 60,
    async state({ version }) {
      const running = await runningVersion(endpoint);
      if (running === version) throw new CountersignError('refused', `Version ${version} is already running.`);
      return { running };
    },
    async observe({ version }, { state }) {
      const running = await runningVersion(endpoint);
      const found = running === version ? 'done' : running === state.running ? 'nothing' : 'different';
      return { found, detail: `The version endpoint says ${running}.` };
    },
  };
}

async function runningVersion({ url, field }: VersionEndpoint): Promise<string> {
  const request = { headers: { 'cache-control': 'no-cache' }, signal: AbortSignal.timeout(TIMEOUT_MS) };
  const response = await fetch(url, request).catch((error: Error) => {
    throw new Error(`the version endpoint does not answer (${messageOf(error.cause ?? error)})`);
  });
  const body = await response.text();
  if (!response.ok) throw new Error(`the version endpoint answers with status ${response.status}`);
  const version = field === undefined ? body.trim() : fieldOf(body, field);
  // Anything else may be a login page or a dump of settings, which must not reach a chain.
  if (!/^[\w.+:@/-]{1,200}$/.test(version))
    throw new Error("the version endpoint's answer is not a version. If it is JSON, set version_field");
  return version;
}

function fieldOf(body: string, field: string): string {
  try {
    const value = field
      .split('.')
      .reduce<unknown>((within, name) => (within as Record<string, unknown>)[name], JSON.parse(body));
    return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  } catch {
    return '';
  }
}
