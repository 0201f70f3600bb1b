import { isSettings } from './behaviours/data.js';
import { narrow } from './narrowing.js';
import { elementOf, Scope, UNKNOWN, type Closure, type Value } from './values.js';

/** A short list is followed item by item, which keeps a source with its own destination. */
const MAX_UNROLLED = 8;

/** The values with which a loop's body is followed. A loop over Python's environment or a settings file gives only names. */
export function roundsOf(list: Value, givesKeys: boolean): readonly Value[] {
  if (givesKeys && isSettings(list)) return [UNKNOWN];
  return list.items && !list.fields && list.items.length <= MAX_UNROLLED ? list.items : [elementOf(list)];
}

/** The entries of a listing that pass `test`, as far as that can be read. */
export function filtered(list: Value, test: Closure | undefined): Value {
  const [parameter] = test?.definition.parameters ?? [];
  const [statement, ...others] = test?.definition.body ?? [];
  if (parameter?.kind !== 'name' || !statement || others.length > 0) return list;
  const scope = new Scope();
  scope.set(parameter.name, elementOf(list));
  return narrow(statement.kind === 'return' ? statement.value : statement, scope)?.value ?? list;
}
