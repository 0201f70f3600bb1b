import type { RuleId } from '../rules/index.js';
import type { Effect } from './effects.js';
import { plainText, type Node, type NodeOf } from './tree.js';
import type { Value } from './values.js';

/** Calls of database libraries that reach a whole table, by how their spelling ends. `()` is a call with no filter. */
const WHOLESALE_CALLS: [ending: RegExp, rule: RuleId][] = [
  // Django and SQLAlchemy.
  [/\.(?:objects(?:\.all\(\))?|query(?:\(…\))?)\.delete\(\)$/, 'database.all-rows'],
  [/\.drop_all\(…?\)$/, 'database.drop'],
  // MongoDB, Mongoose and Prisma.
  [/\.(?:delete_many|deleteMany)\(\)$/, 'database.all-rows'],
  [/\.(?:drop_collection|dropCollection|dropAllTables|dropTable|dropTableIfExists)\(…?\)$/, 'database.drop'],
  // Active Record and Eloquent, on a model.
  [/^[A-Z][\w.]*(?:\.(?:all|unscoped|query)\(\))?\.(?:delete_all|destroy_all|truncate)\(\)$/, 'database.all-rows'],
];

const CLOUD_DELETION = /^(?:batch_)?(?:delete|terminate|purge|deregister|schedule_key_deletion)(?!_?(?:message|tags))/i;
const AWS_COMMAND = /^@aws-sdk\/client-[\w-]+\.(\w+)Command$/;

/** A program that holds none of these makes none of the calls above. */
export const MENTIONS_SERVICE = /delete|destroy_all|drop[_A-Z]|truncate|@aws-sdk/;

/** The harm that a call does to a database or in a cloud. `subject` is its receiver, or else what is called. */
export function serviceHarm(call: NodeOf<'call'>, subject: Value, hasMemoryDatabase: boolean): Effect | undefined {
  const method = call.callee.kind === 'member' ? plainText(call.callee.key) : undefined;
  const isClient = subject.origins.some(({ kind }) => kind === 'cloud');
  const api = method === undefined ? subject.api : `${subject.api}.${method}`;
  const verb = isClient ? method : AWS_COMMAND.exec(api ?? '')?.[1];
  if (CLOUD_DELETION.test(verb ?? '')) return { kind: 'harm', rule: 'cloud.delete', what: spelling(call) };
  if (hasMemoryDatabase || !MENTIONS_SERVICE.test(method ?? '')) return undefined;
  const what = spelling(call);
  const rule = WHOLESALE_CALLS.find(([ending]) => ending.test(what))?.[1];
  return rule && { kind: 'harm', rule, what };
}

/** A chain of calls with its arguments left out, as they may hold a secret. */
function spelling(node: Node): string {
  if (node.kind === 'name') return node.name;
  if (node.kind === 'member') return `${spelling(node.object)}.${plainText(node.key) ?? '?'}`;
  if (node.kind !== 'call') return '?';
  const isBare = node.args.every((arg) => arg.kind === 'list' && arg.items.length === 0);
  return `${spelling(node.callee)}(${isBare ? '' : '…'})`;
}
