import path from 'node:path';
import { ruleById } from './rules/index.js';
import type { Simulation } from './world/simulation.js';

/** Looks for secrets in what the action's commits would include and its pushes would send. */
export async function scanCommits(simulation: Simulation): Promise<void> {
  const { scanForSecrets } = await import('../secrets/scan.js');
  for (const { repository, target, actor, leavesOut } of simulation.scans) {
    const { findings, unread } = await scanForSecrets(repository.git, target, simulation.context.policy.sensitive);
    const counts = ({ file }: { file: string }): boolean => !leavesOut?.(path.join(repository.root, file));
    simulation.actor = actor;
    for (const { file, line, message, fingerprint } of findings.filter(counts)) {
      simulation.report({
        rule: ruleById('secrets.commit'),
        message: `${line === undefined ? file : `${file}:${line}`}: ${message} (fingerprint ${fingerprint})`,
        subjects: [`secret:${path.join(repository.root, file)}`],
        losses: [],
      });
    }
    for (const { file, cause } of unread.filter(counts))
      simulation.record({ kind: 'unreadable', reason: `${file} could not be scanned for secrets (${cause})` });
  }
}
