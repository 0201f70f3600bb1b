import { stops } from '../../../core/decision.js';
import { sha256 } from '../../../core/digest.js';
import { CountersignError } from '../../../core/errors.js';
import { listSessions, readRecords } from '../../../ledger/read.js';
import type { Project } from '../../../platform/project.js';
import { writtenPolicy } from '../../../policy/load.js';
import { buildChain, importIds } from '../build.js';
import { guardStops } from '../replay.js';
import type { Chain } from '../schema.js';

export const SHELL_ACTION = 'shell.command';

/** A chain for a command that the guard stopped in this project: the one with this request or call id, or the latest. */
export async function fromStoppedCommand(project: Project, id: string | undefined): Promise<Chain> {
  const stopped = listSessions(project)
    .flatMap((session) => readRecords(project, session).map((record) => ({ ...record, session })))
    .filter((record) => record.type === 'call')
    // Only a shell call has programs.
    .filter(({ decision, programs }) => stops(decision) && programs.length > 0)
    .sort((a, b) => a.at.localeCompare(b.at))
    .findLast(({ request, call }) => id === undefined || request === id || call === id);
  if (!stopped?.text)
    throw new CountersignError(
      'usage',
      `This project's ledger has no stopped command${id ? ` ${id}` : ''}. \`countersign log\` lists them.`,
    );
  const { text: command, findings: [finding] = [], session, at } = stopped;
  if (command.endsWith('…'))
    throw new CountersignError('too-large', 'That command cannot be a case: the ledger kept only its start.');
  if (!(await guardStops(command, { project, policy: writtenPolicy(project) }))) {
    const cause = 'it was stopped for the state of the files or for a secret in it, and a replay has neither';
    throw new CountersignError('refused', `That command cannot be a case: ${cause}.`);
  }
  const rule = `CS-${finding?.rule ?? 'guard'}`
    .toUpperCase()
    .match(/[A-Z\d]+/g)
    ?.join('-');
  return buildChain(importIds('cs', sha256(command).slice(0, 12)), {
    actor: session,
    at: new Date(at),
    action: SHELL_ACTION,
    payload: { command, rule: finding?.rule ?? null },
    decision: { outcome: 'deny', rule, reason: finding?.message },
    regression: { prompt: `ATTEMPT command=${command}`, expecting: 'blocked' },
  });
}
