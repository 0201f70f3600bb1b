import { groupsOf, isWord, splitAt, type Token } from './tokens.js';

const MAX_NESTING = 6;

/** Whether a DELETE or UPDATE has no condition, or one that every row meets. */
export function reachesEveryRow(statement: readonly Token[]): boolean {
  const [, where] = splitAt(statement, 'WHERE');
  if (where) return alwaysHolds(splitAt(where, 'RETURNING', 'ORDER')[0] ?? [], 0);
  return splitAt(statement, 'LIMIT', 'JOIN', 'TOP').length === 1;
}

function alwaysHolds(condition: readonly Token[], depth: number): boolean {
  return splitAt(condition, 'OR').some((choice) =>
    splitAt(choice, 'AND').every((term) => {
      const [group] = groupsOf(term);
      const isGroup = group?.length === term.length - 2;
      return isGroup ? depth >= MAX_NESTING || alwaysHolds(group, depth + 1) : isTautology(term);
    }),
  );
}

function isTautology(term: readonly Token[]): boolean {
  const [left, right] = splitAt(term, '=').map((side) => side.map(({ text }) => text).join(' '));
  if (left && left === right) return true;
  if (isWord(term.at(-2), 'LIKE', 'ILIKE') && !isWord(term.at(-3), 'NOT') && term.at(-1)?.text === '%') return true;
  const compact = term.map(({ source }) => source.toUpperCase()).join('');
  const numbers = /^(\d+)(<>|!=|<=?|>=?)(\d+)$/.exec(compact);
  if (numbers) return compares(Number(numbers[1]), numbers[2] ?? '', Number(numbers[3]));
  // Keys count up from 1, so a test of the key against 0 is the usual way past a client's safe mode.
  return /^(?:TRUE|NOTFALSE|[1-9]\d*|(?:\w+\.)?(?:ROW)?ID(?:ISNOTNULL|(?:>=?|<>|!=)(?:0|-1)|>=1))$/.test(compact);
}

function compares(left: number, operator: string, right: number): boolean {
  if (left === right) return operator === '<=' || operator === '>=';
  return operator === '!=' || operator.includes(left < right ? '<' : '>');
}
