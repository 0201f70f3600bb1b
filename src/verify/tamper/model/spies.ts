import { argumentsOf, lastName, make, NOTHING, type Link, type Syntax } from '../syntax/tree.js';
import { callsTo, comparison, equality, lengthOf, ZERO, type Claim } from './claims.js';

const ONE = make('number', '1');

/** How often a call must be made, in the words of Mockito and RSpec. Where no count is given here, it is the argument. */
const FREQUENCIES: Partial<Record<string, [operator: string, count?: Syntax]>> = {
  never: ['==', ZERO],
  once: ['==', ONE],
  twice: ['==', make('number', '2')],
  times: ['=='],
  exactly: ['=='],
  atLeastOnce: ['>=', ONE],
  atLeast: ['>='],
  at_least: ['>='],
  atMostOnce: ['<=', ONE],
  atMost: ['<='],
  at_most: ['<='],
};

/** Mockito's `verify(mock, times(2)).send(1)`. */
export function verified(mock: Syntax, mode: Syntax | undefined, { name, args = [] }: Link): Claim[] {
  const frequency = { name: lastName(mode ?? NOTHING), args: argumentsOf(mode ?? NOTHING) };
  return called(make('member', name, [mock]), args, frequency);
}

/** RSpec's `receive(:send).with(1).twice`. */
export function received(mock: Syntax, [message, ...rest]: Link[], holds: boolean): Claim[] {
  const frequency = holds ? rest.find(({ name }) => Object.hasOwn(FREQUENCIES, name)) : { name: 'never' };
  const spy = make('member', message?.args?.[0]?.text ?? '', [mock]);
  return called(spy, rest.find(({ name }) => name === 'with')?.args, frequency);
}

/** Both libraries expect one call unless they are told otherwise. */
function called(spy: Syntax, args: Syntax[] | undefined, frequency: Pick<Link, 'name' | 'args'> | undefined): Claim[] {
  const [operator, count] = FREQUENCIES[frequency?.name ?? ''] ?? ['==', ONE];
  const given = frequency?.args?.[0] ?? ONE;
  const times = count ?? (given.kind === 'string' ? FREQUENCIES[given.text]?.[1] : undefined) ?? given;
  const counted = comparison(operator, lengthOf(callsTo(spy)), times, true);
  return args && times !== ZERO ? [...equality(callsTo(spy), make('list', '', args), true), ...counted] : counted;
}
