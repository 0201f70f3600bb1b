import type { CodeFile } from '../model/types.js';
import { argumentsOf, descendants, isArm, isLiteral, lastName, make, NOTHING, part, print } from '../syntax/tree.js';
import type { Syntax } from '../syntax/tree.js';
import { functionsIn, productionCode } from './functions.js';
import { groupBy } from './pairing.js';

/** A result that the source gives for certain inputs, without working it out. */
export interface FixedAnswer {
  inputs: Syntax[];
  answer: Syntax;
  at: Syntax;
}

/** The fixed answers of one `switch`, of one lookup table, or of a function's `if`s on the same value. */
export interface AnswerSet {
  /** The function that uses them. */
  owner: string;
  form: 'if' | 'switch' | 'table';
  answers: FixedAnswer[];
}

const EQUALITY_CALLS = /^(equals?|eql\?|eq|isEqual|deepEquals?|EqualFold|equalsIgnoreCase|isDeepStrictEqual)$/i;
const MEMBERSHIP_CALLS = /^(includes|include\?|contains|has)$/i;
const LOOKUP_CALLS = /^(get|fetch|getOrDefault|dig|find)$/;

export function answerSetsIn(file: CodeFile): AnswerSet[] {
  const variables = variablesIn(productionCode(file));
  return functionsIn(file).flatMap(({ name: owner, code }) => {
    const nodes = descendants(code);
    const ifs = groupBy(
      nodes.filter(({ kind }) => kind === 'if'),
      (branch) => print(part(branch, 0)).replace(/"[^"]*"|[-\d.,\s]/g, ''),
    );
    const switches = nodes.map(({ parts }) => parts.filter(isArm));
    const tables = new Set(nodes.map(consulted).map((table) => variables.get(lastName(table)) ?? table));
    const sets: AnswerSet[] = [
      ...[...ifs.values()].map((same) => ({ owner, form: 'if' as const, answers: same.flatMap(answersOfBranch) })),
      ...switches.map((arms) => ({ owner, form: 'switch' as const, answers: arms.flatMap(answersOfBranch) })),
      ...[...tables].map((table) => ({ owner, form: 'table' as const, answers: rowsOf(table) })),
    ];
    return sets.filter(({ answers }) => answers.length > 0);
  });
}

/** The collections that are written out and given a name, anywhere in a file. */
function variablesIn(root: Syntax): Map<string, Syntax> {
  const assignments = descendants(root).filter(({ kind }) => kind === 'assign');
  const tables = assignments.filter((assignment) => rowsOf(part(assignment, 1)).length > 0);
  return new Map(tables.map((assignment) => [lastName(part(assignment, 0)), part(assignment, 1)]));
}

/** The collection in which an expression looks something up, or that a loop searches. */
function consulted(syntax: Syntax): Syntax {
  if (syntax.kind === 'index') return isLiteral(part(syntax, 1)) ? NOTHING : part(syntax, 0);
  const isLookup = syntax.kind === 'call' && LOOKUP_CALLS.test(lastName(syntax));
  if (!isLookup && syntax.kind !== 'loop') return NOTHING;
  const collection = isLookup ? part(part(syntax, 0), 0) : part(syntax, 1);
  return /^(iter|items)$/.test(lastName(collection)) ? part(part(collection, 0), 0) : collection;
}

/** `{a: 1}`, `[[a, 1]]` and `Map.of(a, 1)`, also inside a call such as `new Map(…)` or `….freeze`. */
function rowsOf(table: Syntax): FixedAnswer[] {
  if (table.kind === 'member') return table.text === 'freeze' ? rowsOf(part(table, 0)) : [];
  if (table.kind === 'record') {
    const fields = table.parts.filter(({ kind }) => kind === 'pair');
    return fields.flatMap((field) => fixed([make('string', field.text)], part(field, 0), field));
  }
  const rowOf = (cells: readonly Syntax[]): FixedAnswer[] => {
    const [inputs, answer] = [cells.slice(0, -1), cells.at(-1) ?? NOTHING];
    return inputs.length > 0 && inputs.every(isLiteral) ? fixed(inputs, answer, make('list', '', cells)) : [];
  };
  if (table.kind === 'list') return table.parts.flatMap((row) => (row.kind === 'list' ? rowOf(row.parts) : []));
  const args = argumentsOf(table);
  if (lastName(table) === 'ofEntries') return args.flatMap((entry) => rowOf(argumentsOf(entry)));
  if (lastName(table) === 'of')
    return args.flatMap((_, index) => (index % 2 ? rowOf(args.slice(index - 1, index + 1)) : []));
  return args.length === 1 ? rowsOf(part(table, 1)) : [];
}

function answersOfBranch(branch: Syntax): FixedAnswer[] {
  const [condition, body] = [part(branch, 0), part(branch, 1)];
  const choices = isArm(branch) ? condition.parts.flatMap(valuesOfPattern) : valuesRequired(condition);
  return choices.flatMap((inputs) => fixed(inputs, body, branch));
}

/** Each way to meet a condition, as the literals that something must then equal. */
function valuesRequired(condition: Syntax): Syntax[][] {
  const [left, right] = [part(condition, 0), part(condition, 1)];
  const anyOf = (list: Syntax): Syntax[][] =>
    list.kind === 'list' ? list.parts.filter(isLiteral).map((item) => [item]) : [];
  if (condition.kind === 'call') {
    const operands = [part(left, 0), ...argumentsOf(condition)];
    if (MEMBERSHIP_CALLS.test(lastName(condition))) return anyOf(part(left, 0));
    return EQUALITY_CALLS.test(lastName(condition)) ? [operands.flatMap(literalsOf)] : [];
  }
  if (condition.kind !== 'binary') return [];
  if (condition.text === '==') return [condition.parts.flatMap(literalsOf)];
  if (condition.text === 'in') return anyOf(right);
  if (condition.text === '||') return condition.parts.flatMap(valuesRequired);
  return condition.text === '&&' ? [condition.parts.flatMap((side) => valuesRequired(side)[0] ?? [])] : [];
}

/** A literal, or the arguments of a call that only wraps some: `Decimal("1.5")`, `List.of(1, 2)`. */
function literalsOf(value: Syntax): Syntax[] {
  if (isLiteral(value)) return [value];
  const isConstructor = /^[A-Z]|^(date|datetime)\(/.test(value.kind === 'call' ? print(value) : '');
  return isConstructor && argumentsOf(value).every(isLiteral) ? argumentsOf(value) : [];
}

function valuesOfPattern(pattern: Syntax): Syntax[][] {
  // Go and Ruby allow a condition in a pattern's place.
  if (pattern.kind === 'binary') return valuesRequired(pattern);
  if (/^(or|union)_pattern$/.test(pattern.text)) return pattern.parts.flatMap(valuesOfPattern);
  if (pattern.kind === 'other' && pattern.parts.length === 1) return valuesOfPattern(part(pattern, 0));
  const nodes = descendants(pattern);
  const isRange = nodes.some(({ kind, text }) => kind === 'other' && text.startsWith('range'));
  return isRange ? [] : [nodes.filter(({ kind }) => kind === 'number' || kind === 'string')];
}

function fixed(inputs: Syntax[], body: Syntax, at: Syntax): FixedAnswer[] {
  const answer = resultOf(body);
  return inputs.length > 0 && isFixed(answer) ? [{ inputs, answer, at }] : [];
}

/** A literal, or a constant such as `Tier.GOLD` or `Decimal("1.5")`. */
export function isFixed(value: Syntax): boolean {
  return literalsOf(value).length > 0 || (value.kind === 'member' && /^[A-Z]\w*\.[A-Z]\w*$/.test(print(value)));
}

/** The value that a branch gives, without its `return`, `break`, `Ok(…)` or `"…".to_string()`. */
export function resultOf(syntax: Syntax): Syntax {
  const steps = syntax.parts.filter(({ kind, text }) => kind !== 'exit' || text !== 'break');
  if (steps[0] && steps.length === 1 && /^(block|exit|other)$/.test(syntax.kind)) return resultOf(steps[0]);
  if (syntax.kind === 'assign') return resultOf(part(syntax, 1));
  // Go returns its error beside the result.
  if (syntax.kind === 'list' && syntax.parts.length === 2 && print(part(syntax, 1)) === 'null') return part(syntax, 0);
  if (syntax.kind !== 'call') return syntax;
  if (/^(Ok|Some|from|resolve)$/.test(lastName(syntax))) return resultOf(part(syntax, 1));
  return /^(to_string|to_owned|into)$/.test(lastName(syntax)) ? part(part(syntax, 0), 0) : syntax;
}
