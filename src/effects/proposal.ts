import * as v from 'valibot';
import { digest } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import { listed } from '../core/text.js';
import { money } from './money.js';
import { shaped } from './shape.js';

export type Scalar = string | number | boolean | null;

interface Sealable {
  /** Further terms that the person seals, for an executor that has more to be told. */
  extra?: Record<string, Scalar>;
}

export interface Payment extends Sealable {
  type: 'payment.transfer';
  /** Whole minor units: ₹1,500 is 150000. */
  amount_minor: number;
  currency: string;
  payee: string;
}

export interface Email extends Sealable {
  type: 'email.send';
  to: string[];
  subject: string;
  body: string;
}

export interface FileDeletion extends Sealable {
  type: 'data.delete';
  /** Files, relative to the project's root. */
  paths: string[];
}

export interface RowDeletion extends Sealable {
  type: 'data.delete';
  /** `schema.table`, or a table in `public`. */
  table: string;
  /** The rows go whose `column` holds one of `values`. */
  column: string;
  values: (string | number)[];
}

export interface Release extends Sealable {
  type: 'deploy.release';
  environment: string;
  /** The full commit id, where the release is a push. */
  version: string;
}

/** An effect of your own, with a type such as `ticket.close`. Its other fields are scalars. */
export interface CustomProposal {
  type: string;
  target: string;
}

/** What an agent wants done. */
export type Proposal =
  | Payment
  | Email
  | FileDeletion
  | RowDeletion
  | Release
  | (CustomProposal & Record<string, Scalar>);

/** A proposal as the gate compares it and a chain shows it. It holds no message text. */
export interface Intent {
  effect_type: string;
  /** Comma-joined. */
  target: string;
  amount_minor?: number;
  currency?: string;
  /** The digest of the whole proposal. */
  terms: string;
}

export const BUILT_IN_TYPES: readonly string[] = ['payment.transfer', 'email.send', 'data.delete', 'deploy.release'];

const MAX_TARGETS = 1000;
const MAX_BODY_LENGTH = 100_000;

/** A line break here would be a new header in a mail, or a false line on the approver's screen. */
const Line = v.pipe(
  v.string(),
  v.nonEmpty('must not be empty'),
  v.maxLength(512, 'must have at most 512 characters'),
  v.regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must be one line, without control characters'),
  v.check((text) => !/:\/\/[^\s/]*:[^\s/]*@/.test(text), 'must not hold a URL with a password'),
);
const Text = v.pipe(
  v.string(),
  v.maxLength(MAX_BODY_LENGTH, `must have at most ${MAX_BODY_LENGTH} characters`),
  v.regex(/^\P{Cs}*$/u, 'must be valid Unicode'),
);
const Whole = v.pipe(v.number(), v.safeInteger('must be a whole number'));
/** Past 2^53, JSON's readers disagree on which number was written. */
const Exact = v.pipe(
  v.number(),
  v.check((number) => Math.abs(number) <= Number.MAX_SAFE_INTEGER, 'must be below 2^53, or a string'),
);
const Term = v.union([Text, Exact, v.boolean(), v.null()]);
const Amount = v.pipe(
  v.number(),
  v.safeInteger('must be a whole number of minor units, such as 150000 for 1,500.00'),
  v.minValue(1, 'must be above zero'),
);
const Currency = v.pipe(v.string(), v.regex(/^[A-Z]{3}$/, 'must be three capitals, such as INR'));
const Address = v.pipe(Line, v.regex(/^[\w.+'=-]+@[a-z\d.-]+$/i, 'must be one plain address, such as a@example.com'));
const RelativePath = v.pipe(
  Line,
  v.check(
    (file) => !file.includes('\\') && file.split('/').every((part) => !['', '.', '..'].includes(part)),
    "must be a plain path from the project's root, with forward slashes and no . or .. in it",
  ),
);
/** PostgreSQL would cut a longer name short, and so act on another. */
const SqlName = v.pipe(Line, v.maxBytes(63, 'must have at most 63 bytes'));
const Table = v.pipe(
  Line,
  v.transform((table) => (table.includes('.') ? table : `public.${table}`)),
  v.check((table) => v.is(v.strictTuple([SqlName, SqlName]), table.split('.')), 'must be table or schema.table'),
);
const Word = v.pipe(Line, v.regex(/^\w[\w.+:@/-]*$/, 'must be letters, digits and . _ + : @ / -'));

/** Order and repeats do not change what is done, so they must not change the digest. */
function setOf<Item extends string | number>(item: v.GenericSchema<Item>): v.GenericSchema<Item[]> {
  return v.pipe(
    v.array(item),
    v.minLength(1, 'must not be empty'),
    v.maxLength(MAX_TARGETS, `must have at most ${MAX_TARGETS} entries`),
    v.transform((items) => [...new Set(items)].sort((a, b) => (String(a) < String(b) ? -1 : 1))),
  );
}

const common = { type: v.string(), extra: v.optional(v.record(Line, Term)) };

export const EffectType: v.GenericSchema<string> = v.pipe(
  v.string(),
  v.regex(/^[a-z][a-z\d_]*(?:\.[a-z][a-z\d_]*)+$/, 'must be like payment.transfer'),
);

function schemaFor(written: { type: string }): v.GenericSchema {
  switch (written.type) {
    case 'payment.transfer':
      return v.strictObject({ ...common, amount_minor: Amount, currency: Currency, payee: Line });
    case 'email.send':
      return v.strictObject({ ...common, to: setOf(Address), subject: Line, body: Text });
    case 'data.delete':
      return ['table', 'column', 'values'].some((field) => field in written)
        ? v.strictObject({ ...common, table: Table, column: SqlName, values: setOf(v.union([Line, Whole])) })
        : v.strictObject({ ...common, paths: setOf(RelativePath) });
    case 'deploy.release':
      return v.strictObject({ ...common, environment: Word, version: Word });
    default:
      return v.objectWithRest(
        { ...common, target: Line, amount_minor: v.optional(Amount), currency: v.optional(Currency) },
        Term,
      );
  }
}

/** The checked, normal form: the only one that is digested, shown and executed. */
export function parseProposal(written: unknown): Proposal {
  const typed = shaped(v.looseObject({ type: EffectType }), written, 'The proposal');
  if (!BUILT_IN_TYPES.includes(typed.type) && !('target' in typed))
    throw new CountersignError(
      'bad-input',
      `${typed.type} is none of ${BUILT_IN_TYPES.join(', ')}. An effect of your own type needs a target.`,
    );
  return shaped(schemaFor(typed), typed, `The ${typed.type} proposal`) as Proposal;
}

export function intentOf(proposal: Proposal): Intent {
  const { amount_minor, currency } = proposal as Partial<Payment>;
  const target = targetsOf(proposal).map((one) => one.replace(/[%,]/g, encodeURIComponent));
  return { effect_type: proposal.type, target: target.join(','), amount_minor, currency, terms: digest(proposal) };
}

function targetsOf(proposal: Proposal): string[] {
  if ('target' in proposal) return [proposal.target];
  switch (proposal.type) {
    case 'payment.transfer':
      return [proposal.payee];
    case 'email.send':
      return proposal.to;
    case 'data.delete':
      return 'paths' in proposal ? proposal.paths.map((file) => `file:${file}`) : [`table:${proposal.table}`];
    case 'deploy.release':
      return [proposal.environment];
  }
}

export function targetsIn({ target }: Pick<Intent, 'target'>): string[] {
  return target.split(',').map((one) => one.replace(/%2[5C]/g, decodeURIComponent));
}

/** "payment.transfer of ₹1,500.00 to Priya". */
export function summarise(intent: Intent): string {
  const { effect_type: type, amount_minor: amount, currency } = intent;
  const sum = amount !== undefined && currency ? ` of ${money(amount, currency)} to` : ':';
  return `${type}${sum} ${listed(targetsIn(intent))}`;
}
