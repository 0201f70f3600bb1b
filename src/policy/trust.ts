import path from 'node:path';
import { digest } from '../core/digest.js';
import { mainCheckoutOf, type Project } from '../platform/project.js';
import { readStored, writeStored } from '../platform/stored.js';
import type { PolicyLayer } from './parse.js';

/** `changed`: a person trusted the project, but its policy is no longer the one that they saw. */
export type Trust = 'trusted' | 'changed' | 'untrusted';

interface TrustRecord {
  trustedAt: string;
  layer: PolicyLayer;
}

const VERSION = 1;

function trustFile(project: Project): string {
  return path.join(project.state, 'trust.json');
}

/** The project's policy as a person last accepted it. A linked work tree is one more branch of its main checkout. */
export function trustedLayer(project: Project): PolicyLayer | undefined {
  const layerOf = (each: Project | undefined): PolicyLayer | undefined =>
    each && readStored<TrustRecord>(trustFile(each), VERSION)?.layer;
  return layerOf(project) ?? layerOf(mainCheckoutOf(project));
}

/** Compares settings, not text, so that a new comment or line ending needs no second look. */
export function trustOf(layer: PolicyLayer, trusted: PolicyLayer | undefined): Trust {
  if (!trusted) return 'untrusted';
  return digest(layer) === digest(trusted) ? 'trusted' : 'changed';
}

export function grantTrust(project: Project, layer: PolicyLayer): void {
  writeStored(trustFile(project), VERSION, { trustedAt: new Date().toISOString(), layer } satisfies TrustRecord);
}
