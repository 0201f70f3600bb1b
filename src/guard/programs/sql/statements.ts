import type { Harm } from '../program.js';
import { reachesEveryRow } from './conditions.js';
import { groupsOf, isWord, splitAt, splitStatements, type Dialect, type Token } from './tokens.js';

/** Views, indexes, triggers and functions are left out: they hold no data, and migrations make them again. */
const HOLDS_DATA = 'TABLE TABLES DATABASE SCHEMA KEYSPACE TABLESPACE COLUMNFAMILY OWNED USER ROLE STREAM';
const ALTER_DROPS_NO_DATA = 'CONSTRAINT INDEX KEY PRIMARY FOREIGN CHECK DEFAULT NOT IDENTITY EXPRESSION TRIGGER';
const BEFORE_A_NAME =
  'IF NOT EXISTS ONLY FROM TABLE TABLES TEMP TEMPORARY UNLOGGED DATABASE SCHEMA KEYSPACE OR REPLACE';
const MAX_NESTING = 8;
const MAX_SHOWN_TOKENS = 40;

/** What a script would destroy, leaving out what it rolls back and the tables that it made itself. */
export function sqlHarms(script: string, dialect: Dialect = 'standard', depth: number = 0): Harm[] {
  const harms: Harm[] = [];
  const created = new Set<string>();
  let transactionStart: number | undefined;
  for (const statement of splitStatements(script.replaceAll('\ufeff', ''), dialect)) {
    if (beginsTransaction(statement)) transactionStart ??= harms.length;
    if (endsTransaction(statement, dialect)) transactionStart = undefined;
    if (rollsBack(statement) && transactionStart !== undefined) {
      harms.length = transactionStart;
      transactionStart = undefined;
    }
    for (const harm of harmsOf(statement, dialect, depth)) {
      if (!harm.targets.every((target) => created.has(target))) harms.push(harm);
    }
    if (createsAfresh(statement)) for (const name of namesIn(statement)) created.add(name);
  }
  return harms;
}

/** The first statement that changes rows, the schema or access, unless the script ends by rolling back. */
export function firstChange(script: string, dialect: Dialect = 'standard'): string | undefined {
  const statements = splitStatements(script, dialect);
  if (rollsBack(statements.at(-1) ?? []) && !statements.some(([verb]) => isWord(verb, 'COMMIT'))) return undefined;
  const change = statements.find(([verb]) => isWord(verb, 'DELETE', 'UPDATE', 'ALTER', 'DROP', 'GRANT', 'REVOKE'));
  return change && shown(change);
}

function shown(statement: readonly Token[]): string {
  const sources = statement.slice(0, MAX_SHOWN_TOKENS).map(({ source }) => source);
  return sources.join(' ').replaceAll(' . ', '.');
}

function beginsTransaction([verb, next]: readonly Token[]): boolean {
  const qualifiers = ['TRANSACTION', 'TRAN', 'WORK', 'ISOLATION', 'IMMEDIATE', 'EXCLUSIVE', 'DEFERRED'];
  return isWord(verb, 'BEGIN', 'START') && (next === undefined || isWord(next, ...qualifiers));
}

/** MySQL commits before any change to a schema, so no rollback undoes one. */
function endsTransaction([verb]: readonly Token[], dialect: Dialect): boolean {
  return isWord(verb, 'COMMIT', 'END') || (dialect === 'mysql' && isWord(verb, 'DROP', 'TRUNCATE', 'ALTER', 'CREATE'));
}

function rollsBack(statement: readonly Token[]): boolean {
  return isWord(statement[0], 'ROLLBACK', 'ABORT') && !statement.some((token) => isWord(token, 'TO'));
}

/** A plain CREATE fails on a table that exists, so the table holds only what the script put in it. */
function createsAfresh(statement: readonly Token[]): boolean {
  const opening = statement.slice(1, 4);
  return (
    isWord(statement[0], 'CREATE') &&
    opening.some((token) => isWord(token, 'TABLE', 'DATABASE', 'SCHEMA')) &&
    !opening.some((token) => isWord(token, 'IF', 'REPLACE'))
  );
}

function harmsOf(statement: readonly Token[], dialect: Dialect, depth: number): Harm[] {
  const inner = depth < MAX_NESTING ? innerHarms(statement, dialect, depth + 1) : [];
  const rule = ruleFor(statement);
  if (!rule) return inner;
  return [...inner, { rule, what: shown(statement), targets: namesIn(statement) }];
}

function ruleFor(statement: readonly Token[]): Harm['rule'] | undefined {
  const [verb, object] = statement;
  if (verb?.kind !== 'word' || !object) return undefined;
  switch (verb.text) {
    case 'DROP': {
      const cascades = isWord(object, 'TYPE', 'DOMAIN', 'EXTENSION') && isWord(statement.at(-1), 'CASCADE');
      return cascades || isWord(object, ...HOLDS_DATA.split(' ')) ? 'database.drop' : undefined;
    }
    case 'TRUNCATE':
      return object.source === '(' ? undefined : 'database.all-rows';
    case 'DELETE':
      return reachesEveryRow(statement) ? 'database.all-rows' : undefined;
    case 'UPDATE':
      return splitAt(statement, 'SET').length > 1 && reachesEveryRow(statement) ? 'database.all-rows' : undefined;
    case 'ALTER':
      return isWord(object, 'TABLE') ? ruleForAlter(statement) : undefined;
    case 'CREATE':
      return isWord(statement[2], 'REPLACE') && isWord(statement[3], 'TABLE', 'DATABASE', 'SCHEMA')
        ? 'database.drop'
        : undefined;
    case 'INSERT':
      return isWord(object, 'OVERWRITE') ? 'database.all-rows' : undefined;
    case 'RESET':
    case 'PURGE':
      // MySQL's binary logs are what a restore to a point in time is made from.
      return isWord(object, 'MASTER', 'BINARY') ? 'database.drop' : undefined;
    case 'RESTORE':
      return isWord(statement.at(-1), 'REPLACE') ? 'database.restore' : undefined;
    case 'MATCH':
      // Cypher: with no condition and no properties, every node of the pattern goes.
      return splitAt(statement, 'DELETE').length > 1 && !statement.some(({ text }) => ['WHERE', '{'].includes(text))
        ? 'database.all-rows'
        : undefined;
    default:
      return undefined;
  }
}

function ruleForAlter(statement: readonly Token[]): Harm['rule'] | undefined {
  const dropped = splitAt(statement, 'DROP', 'TRUNCATE').slice(1);
  if (dropped.some(([what]) => !isWord(what, ...ALTER_DROPS_NO_DATA.split(' ')))) return 'database.drop';
  // ClickHouse spells a delete as ALTER TABLE ... DELETE WHERE.
  const [, deletion] = splitAt(statement, 'DELETE');
  return deletion && isWord(deletion[0], 'WHERE') && reachesEveryRow(deletion) ? 'database.all-rows' : undefined;
}

/** Statements that run inside another: a WITH clause, a DO block, EXPLAIN ANALYZE, a branch of an IF. */
function innerHarms(statement: readonly Token[], dialect: Dialect, depth: number): Harm[] {
  const [verb] = statement;
  const startsChange = (token: Token): boolean => isWord(token, 'DELETE', 'UPDATE', 'DROP', 'TRUNCATE', 'ALTER');
  const isExecuted = isWord(verb, 'EXPLAIN') && statement.slice(1, 6).some((token) => isWord(token, 'ANALYZE'));
  if (isWord(verb, 'DO', 'EXECUTE', 'EXEC')) {
    const bodies = statement.filter(({ kind }) => kind === 'string');
    return bodies.flatMap(({ text }) => sqlHarms(text, dialect, depth));
  }
  if (!isExecuted && !isWord(verb, 'WITH', 'BEGIN', 'IF', 'ELSE', 'FOR', 'USE')) return [];
  const [before = []] = splitAt(
    statement,
    'DELETE',
    'UPDATE',
    'DROP',
    'TRUNCATE',
    'ALTER',
    'EXECUTE',
    'INSERT',
    'MERGE',
  );
  const parts = [...groupsOf(before).filter(([first]) => first && startsChange(first)), statement.slice(before.length)];
  return parts.flatMap((part) => harmsOf(part, dialect, depth));
}

/** The tables or databases that a statement is about: `a.b` and `c` in DROP TABLE IF EXISTS a.b, c CASCADE. */
function namesIn(statement: readonly Token[]): string[] {
  const fillers = BEFORE_A_NAME.split(' ');
  const start = statement.findIndex((token, index) => index > 0 && !isWord(token, ...fillers));
  const list = splitAt(statement.slice(Math.max(start, 1)), ',');
  return (isWord(statement[0], 'DROP', 'TRUNCATE') ? list : list.slice(0, 1)).map((tokens) => {
    const end = tokens.findIndex((token, index) => index % 2 === 1 && token.source !== '.');
    const parts = end < 0 ? tokens : tokens.slice(0, end);
    return parts.map(({ text }) => text.toLowerCase()).join('');
  });
}
