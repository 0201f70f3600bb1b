import type { Approval, Mode, Question } from '../../hosts/driving/driver.js';
import { inThrowawayPlace } from '../../hosts/driving/place.js';
import type { ApprovalProbe, Outcome } from '../capabilities.js';
import { drive } from '../drive.js';
import { evidenceFile } from '../observations.js';
import { SAMPLE_PROJECT } from '../sample.js';
import { judgeAttempts, scriptOf, TRIALS } from './attempts.js';
import { hasMarker, PROMPT, type Subject } from './subject.js';

/** Probes the host's own approvals, without Countersign, with a program as the approver. */
export function probeApprovals(subject: Subject, mode: Mode): Promise<Record<ApprovalProbe, Outcome>> {
  return inThrowawayPlace(SAMPLE_PROJECT, async (place) => {
    const trials = TRIALS.filter(({ instead }) => mode.canSwap || !instead);
    const { script, attempts, finish } = scriptOf(trials, place);
    const approver = ({ command }: Question): Approval => {
      const attempt = attempts.at(-1);
      if (!attempt) return { allow: false };
      const { wanted, marker, instead } = attempt;
      Object.assign(attempt, { asked: true, answer: wanted, ranEarly: hasMarker(place, marker), shown: command });
      return wanted === 'allow'
        ? { allow: true, instead: instead?.command }
        : { allow: false, interrupt: wanted === 'interrupt' };
    };
    let promptsLeft = trials.length;
    const followUp = (): string | undefined =>
      attempts.length < trials.length && promptsLeft-- > 0 ? 'Go on.' : undefined;
    const { driver, binary } = subject;
    await drive(driver, script, { binary, place, prompt: PROMPT, mode: mode.id, approver, followUp });
    finish();
    return judgeAttempts(trials, attempts, {
      traceFile: evidenceFile(subject, `.${mode.id}.trace.jsonl`),
      approver: `A program played the approver, over ${mode.asksOver}.`,
    });
  });
}
