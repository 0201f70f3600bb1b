import { styleText } from 'node:util';
import type { Decision } from '../core/decision.js';
import { printable } from '../core/text.js';
import type { Verdict } from '../core/verdict.js';

type Format = Parameters<typeof styleText>[0];

/** Text for standard output: defused, then coloured unless that is a pipe or NO_COLOR is set. */
export function paint(format: Format, text: string): string {
  const wanted = process.stdout.isTTY && process.stdout.hasColors();
  return wanted ? styleText(format, printable(text)) : printable(text);
}

const OUTCOME_COLOURS: Record<Verdict | Decision, Format> = {
  pass: 'green',
  allow: 'green',
  note: 'cyan',
  incomplete: 'yellow',
  ask: 'yellow',
  suspect: 'magenta',
  fail: 'red',
  deny: 'red',
};

export function paintOutcome(outcome: Verdict | Decision, text: string = outcome.toUpperCase()): string {
  return paint(OUTCOME_COLOURS[outcome], text);
}

/** What a verdict says of a claim. */
export const VERDICT_WORDS: Record<Verdict, string> = {
  pass: 'proven',
  fail: 'false',
  suspect: 'suspect',
  incomplete: 'unproven',
};
