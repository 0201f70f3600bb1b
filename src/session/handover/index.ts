import path from 'node:path';
import { readRequest } from '../../approvals/requests.js';
import { digest } from '../../core/digest.js';
import { oneLine, printable } from '../../core/text.js';
import { readRecords } from '../../ledger/read.js';
import { explainFailure } from '../../platform/state.js';
import { readStored, writeStored } from '../../platform/stored.js';
import type { Origin, Reply, StartEvent } from '../events.js';
import { listLeases, readLease, statusOf, viewOf } from '../leases/store.js';
import type { Session } from '../session.js';
import { repositoryState, unfinishedIn } from './repository.js';
import { isRemarkable, lastTally, tallyInWords, tallyOf } from './tally.js';
import { describeBranch, describeHeld, describeUncommitted, describeUnfinished, describeUnproven } from './wording.js';

const MAX_OF_A_KIND = 3;
const MAX_LINE_LENGTH = 350;
const SHOWN_VERSION = 1;

/** What the last summary told. */
interface Shown {
  unattended: string[];
  /** A digest of the unproven claims and open leases. */
  standing: string;
}

/** What an agent should know before it starts. A branch and uncommitted work alone are ordinary, and get silence. */
export function briefingToAgent(session: Session, { command, source }: StartEvent): Reply {
  return orTellWhyNot('briefing', () => {
    const { project, key } = session;
    const leases = listLeases(project).filter((lease) => statusOf(lease) === 'open');
    const unproven = (source === 'new' && lastTally(project, key)?.unproven.filter(isRemarkable)) || [];
    if (leases.length === 0 && unproven.length === 0 && !unfinishedIn(project)) return {};
    const repository = repositoryState(project);
    const lines = [
      ...(repository
        ? [`Branch: ${describeBranch(repository)}. Uncommitted: ${describeUncommitted(repository)}.`]
        : []),
      ...(repository?.unfinished ? [`Unfinished: ${describeUnfinished(repository)}.`] : []),
      ...leases.slice(-MAX_OF_A_KIND).map((lease) => `Set aside for a subagent: ${describeHeld(viewOf(lease))}.`),
      ...unproven.slice(-MAX_OF_A_KIND).map((claim) => `Left unproven last time: ${describeUnproven(claim)}`),
    ];
    const head = `Countersign: the state of this project (in full: ${command} preflight).`;
    return { toAgent: printable([head, ...lines.map((line) => `- ${oneLine(line, MAX_LINE_LENGTH)}`)].join('\n')) };
  });
}

/** One line on the session so far, when there is news in it. That a claim was proven is none, nor is a person's own answer. */
export function summaryToPerson(session: Session, { command }: Origin): Reply {
  return orTellWhyNot('summary', () => {
    const { project, key, folder } = session;
    const tally = tallyOf(readRecords(project, key));
    const leases = tally.leases.filter((id) => !readLease(project, id)?.ended);
    const doubts = [...new Set(tally.unproven.filter(isRemarkable).map(({ kind }) => kind))];
    const now: Shown = { unattended: tally.unattended, standing: digest([doubts, leases]) };
    const file = path.join(folder, 'summary.json');
    const shown = readStored<Shown>(file, SHOWN_VERSION) ?? { unattended: [], standing: digest([[], []]) };
    const told = new Set(shown.unattended);
    if (now.standing === shown.standing && now.unattended.every((stop) => told.has(stop))) return {};
    writeStored(file, SHOWN_VERSION, now);
    const waiting = tally.unanswered.filter((id) => readRequest(id)?.status === 'waiting');
    const open = [...waiting.map((id) => `request ${id}`), ...leases];
    const words = tallyInWords(tally, open) || 'nothing is open any more';
    return { toPerson: `Countersign, this session: ${words}. Details: ${command} log` };
  });
}

/** Neither may keep a session from starting or ending. */
function orTellWhyNot(what: string, compose: () => Reply): Reply {
  try {
    return compose();
  } catch (error) {
    return { toPerson: `Countersign: the session's ${what} could not be made. ${explainFailure(error)}` };
  }
}
