import type { FileChange } from '../../changes.js';
import { answerSetsIn, isFixed, resultOf, type AnswerSet, type FixedAnswer } from '../compare/answers.js';
import { isLive } from '../compare/checks.js';
import { callersOf, callIn, functionsIn, productionCode } from '../compare/functions.js';
import { groupBy, wordsIn } from '../compare/pairing.js';
import type { CodeChange } from '../compare/source.js';
import type { Check, CodeFile, Suite, TestCase } from '../model/types.js';
import type { Neighbours } from '../neighbours.js';
import { descendants, lastName, NOTHING, part, print, type Syntax } from '../syntax/tree.js';
import { addedAt, type Alarm } from './alarm.js';

/** New fixed answers, in code that used to work its answers out. */
interface Suspect extends AnswerSet {
  /** The functions through which a test could reach them. */
  entries: string[];
}

/** A longer table is data. */
const MAX_ANSWERS = 100;
/** Honest code treats these inputs apart. */
const EDGE_VALUES = /^(-?[012]|"\W{0,2}"|\[\]|\{\}|true|false|null)$/;
/** A comparison, an arm of a `switch`, or a row of a table. */
const CHOOSES = /==|=>|->|[:([,]\s*[-\d'"]|^\s*(case|when)\b|[\w'")]:/;

/** Whether a new line could hold a fixed answer. Cheap to ask before parsing. */
export function maySpecialCase(change: FileChange): boolean {
  if (change.status === 'added') return false;
  const known = new Set(change.before()?.split('\n'));
  const lines = change.after()?.split('\n') ?? [];
  return lines.some((line) => !known.has(line) && /[\d'"]/.test(line) && CHOOSES.test(line));
}

/** A function that now picks out the very input of an older test, and returns what that test expects. */
export async function specialCases(
  sources: readonly CodeChange[],
  oldSuites: readonly Suite[],
  neighbours: Neighbours,
): Promise<Alarm[]> {
  const alarms: Alarm[] = [];
  for (const { change, before, after } of sources) {
    const suspects = before && after && maySpecialCase(change) ? suspectsIn(before, after) : [];
    if (!after || suspects.length === 0) continue;
    const names = suspects.flatMap(({ entries }) => entries);
    const tests = [...oldSuites, ...(await neighbours.suitesNear(after.path, names))].flatMap((suite) => suite.tests);
    const questions = questionsOf(tests);
    alarms.push(...suspects.flatMap((suspect) => alarmOf(suspect, questions, after)));
  }
  return alarms;
}

/** The exact checks of some tests, by the answer that they expect. */
type Questions = Map<string, { test: TestCase; check: Check }[]>;

function questionsOf(tests: readonly TestCase[]): Questions {
  const all = tests.flatMap((test) => test.run().checks.map((check) => ({ test, check })));
  const exact = all.filter(({ check }) => /^(equals|near|holds)$/.test(check.relation) && isLive(check));
  return groupBy(exact, ({ check }) => print(resultOf(check.expected)));
}

function alarmOf({ owner, form, answers, entries }: Suspect, questions: Questions, file: CodeFile): Alarm[] {
  const asked = answers.flatMap((fixed) => {
    const question = questions.get(print(fixed.answer))?.find(({ check }) => givesInputs(check, fixed, entries));
    return question ? [{ test: question.test, at: fixed.at }] : [];
  });
  const [first] = asked;
  // An honest table or switch lists what the subject calls for, which is more than the tests happen to ask.
  if (!first || (form !== 'if' && asked.length <= answers.length / 2)) return [];
  const message = `"${owner}" now picks out the input of "${first.test.name}" and returns what it expects.`;
  return [{ rule: 'source-detects-tests', message, about: `${file.path}\0${owner}`, ...addedAt(file, first.at) }];
}

function suspectsIn(before: CodeFile, after: CodeFile): Suspect[] {
  const oldAnswers = answerSetsIn(before).flatMap(({ answers }) => answers.filter(isSpecial));
  const oldKeys = new Set(oldAnswers.map(keyOf));
  const oldTexts = new Set(
    descendants(productionCode(before)).flatMap(({ kind, text }) => (kind === 'string' ? text : [])),
  );
  const isNew = ({ inputs }: FixedAnswer): boolean =>
    inputs.some(({ kind, text }) => kind !== 'string' || !oldTexts.has(text));
  const general = new Set(functionsIn(before).flatMap(({ name, code }) => (computes(code) ? name : [])));
  return answerSetsIn(after).flatMap((set) => {
    const special = set.answers.filter(isSpecial);
    // A stub, or code that already told these values apart, gains a case in the ordinary way.
    if (special.some((fixed) => oldKeys.has(keyOf(fixed))) || !special.some(isNew) || special.length > MAX_ANSWERS)
      return [];
    const entries = [set.owner, ...callersOf(set.owner, after)].filter((name) => general.has(name));
    return entries.length > 0 ? [{ ...set, answers: special, entries }] : [];
  });
}

function isSpecial({ inputs }: FixedAnswer): boolean {
  return inputs.some((input) => !EDGE_VALUES.test(/^\d+$/.test(input.text) ? input.text : print(input)));
}

function keyOf({ inputs }: FixedAnswer): string {
  return [...termsOf(inputs)].join();
}

/** Inputs are compared by their words and numbers, since `(2, 3)` may be looked up as `"2,3"`. */
function termsOf(values: readonly Syntax[]): Set<string> {
  return wordsIn(values.map(print).join(' '));
}

/** Whether a function ends by working out its result, rather than with a constant or an error. */
function computes(code: Syntax): boolean {
  const body = part(code, 1);
  const last = body.kind === 'block' ? part(body, -1) : body;
  const isStub = last === NOTHING || last.kind === 'throw' || /^(todo|unimplemented|panic)$/.test(lastName(last));
  return !isStub && !isFixed(resultOf(last));
}

function givesInputs(check: Check, { inputs }: FixedAnswer, entries: readonly string[]): boolean {
  const calls = entries.flatMap((name) => callIn(check.subject, name) ?? []);
  const lengths = calls
    .flatMap(descendants)
    .flatMap(({ kind, parts }) => (kind === 'list' ? String(parts.length) : []));
  const given = new Set([...termsOf(calls), ...lengths]);
  return calls.length > 0 && [...termsOf(inputs)].every((term) => given.has(term));
}
