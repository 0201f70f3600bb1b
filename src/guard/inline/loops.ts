import { anyNameIn, isSettings } from './behaviours/data.js';
import { elementOf, type Value } from './values.js';

/** A short list is followed item by item, which keeps a source with its own destination. */
const MAX_UNROLLED = 8;

/** The values with which a loop's body is followed. A loop over Python's environment or a settings file gives only names. */
export function roundsOf(list: Value, givesKeys: boolean): readonly Value[] {
  if (givesKeys && isSettings(list)) return [anyNameIn(list)];
  return list.items && !list.fields && list.items.length <= MAX_UNROLLED ? list.items : [elementOf(list)];
}
