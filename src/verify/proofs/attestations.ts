import path from 'node:path';
import { digest } from '../../core/digest.js';
import type { Attestation } from '../../core/event.js';
import type { Project } from '../../platform/project.js';
import { readStored, writeStored } from '../../platform/stored.js';

const VERSION = 1;

/** A person's and an agent's are kept apart, so that neither replaces the other. */
function fileOf(project: Project, proof: string, person: boolean): string {
  return path.join(project.state, 'attestations', `${digest([proof, person]).slice(0, 32)}.json`);
}

export function saveAttestation(project: Project, attestation: Attestation): void {
  writeStored(fileOf(project, attestation.proof, attestation.person), VERSION, attestation);
}

/** The latest by a person, then the latest by an agent. */
export function attestationsOf(project: Project, proof: string): Attestation[] {
  return [true, false].flatMap((person) => readStored<Attestation>(fileOf(project, proof, person), VERSION) ?? []);
}

export function attesterOf({ person, by }: Pick<Attestation, 'person' | 'by'>): string {
  return person ? `${by} (a person)` : `an agent (${by})`;
}
