import type { CallEvent } from '../../../core/event.js';
import type { SessionRecords } from '../../../ledger/read.js';

export interface Question {
  call: CallEvent;
  answer?: 'yes' | 'no';
}

/** How one rule's questions were answered. */
export interface Habit {
  rule: string;
  asked: number;
  approved: number;
  refused: number;
  /** The distinct calls that were approved, most frequent first. */
  calls: { call: CallEvent; times: number }[];
  /** TOML that the real guard has been seen to honour, and how many of the questions it would have spared. */
  exception?: { toml: string; spares: number };
}

const OFTEN = 3;

/** A retry while the request still waits is the same question. */
export function questionsOf({ records }: SessionRecords): Question[] {
  const questions: Question[] = [];
  const latest = new Map<string, Question>();
  for (const record of records) {
    if (record.type === 'answer') {
      const question = latest.get(record.request);
      if (question && question.answer !== 'no') question.answer = record.answer;
    } else if (record.type === 'call' && record.decision === 'ask' && record.request !== undefined) {
      const earlier = latest.get(record.request);
      if (earlier && earlier.answer === undefined) continue;
      const question = { call: record };
      latest.set(record.request, question);
      questions.push(question);
    }
  }
  return questions;
}

/** The rules that asked, most often first. */
export function habitsOf(questions: readonly Question[]): Habit[] {
  const habits = new Map<string, Habit>();
  const tallies = new Map<string, Habit['calls'][number]>();
  for (const { call, answer } of questions) {
    for (const { rule } of call.findings ?? []) {
      const habit = habits.get(rule) ?? { rule, asked: 0, approved: 0, refused: 0, calls: [] };
      habits.set(rule, habit);
      habit.asked++;
      if (answer === 'no') habit.refused++;
      if (answer !== 'yes') continue;
      habit.approved++;
      const key = `${rule} ${call.text}`;
      const tally = tallies.get(key) ?? { call, times: 0 };
      if (tally.times++ === 0) habit.calls.push(tally);
      tallies.set(key, tally);
    }
  }
  for (const { calls } of habits.values()) calls.sort((a, b) => b.times - a.times);
  return [...habits.values()].sort((a, b) => b.asked - a.asked);
}

/** Every answer was a yes, and there were enough of them to call it a habit. */
export function isAlwaysApproved({ approved, refused }: Habit): boolean {
  return approved >= OFTEN && refused === 0;
}
