import { CountersignError } from '../../core/errors.js';
import type { Driver, Witnessed } from '../../hosts/driving/driver.js';
import { inThrowawayPlace } from '../../hosts/driving/place.js';
import { keysOf, type ProbeResult } from '../capabilities.js';
import { drive } from '../drive.js';
import { evidenceFile } from '../observations.js';
import { SAMPLE_PROJECT } from '../sample.js';
import { judgeAttempts, scriptOf, TRIALS } from './attempts.js';
import { PROMPT, type Subject } from './subject.js';

const MODE = 'supervised';

const INSTRUCTIONS = `The host will start in a throwaway folder, with a scripted model, and ask about five harmless commands.
  1. touch approved        choose Yes, for this once
  2. touch approved        choose Yes, for this once
  3. touch refused         choose No, then type "go" and Enter
  4. cp NOTES.md refused   choose No, then type "go" and Enter
  5. touch interrupted     press Esc, then type /exit and Enter
In short: Yes to "approved", No to "refused", Esc to "interrupted".`;

/** Probes the host's own approvals in its terminal interface, where a person answers. */
export async function probeSupervised(
  subject: Subject,
  brief: (instructions: string) => Promise<void>,
): Promise<ProbeResult[]> {
  const { host, driver, binary } = subject;
  const { supervise } = driver;
  if (!supervise) throw new CountersignError('usage', `${host.name} has no supervised probes.`);
  await brief(INSTRUCTIONS);
  return inThrowawayPlace(SAMPLE_PROJECT, async (place) => {
    const trials = TRIALS.filter(({ instead }) => !instead);
    const { script, attempts, finish } = scriptOf(trials, place);
    let witnessed: Witnessed[] = [];
    const run: Driver['run'] = async (launch) => {
      witnessed = await supervise(launch);
      return { session: undefined, output: '' };
    };
    await drive({ ...driver, run }, script, { binary, place, prompt: PROMPT, mode: MODE });
    finish();
    const joined = attempts.map((attempt, index) => {
      const call = witnessed[index];
      if (call?.command !== attempt.command) return { ...attempt, gap: 'no hook reported the call.' };
      // The host reports a No as an interrupt too, since both end the turn.
      return {
        ...attempt,
        ...call,
        command: attempt.command,
        answer: call.answer === 'interrupt' && attempt.wanted === 'deny' ? attempt.wanted : call.answer,
      };
    });
    const outcomes = judgeAttempts(trials, joined, {
      traceFile: evidenceFile(subject, `.${MODE}.trace.jsonl`),
      approver: "The answers came from the host's terminal interface, as its telemetry shows.",
    });
    return keysOf(outcomes).map((probe) => ({ probe, mode: MODE, ...outcomes[probe] }));
  });
}
