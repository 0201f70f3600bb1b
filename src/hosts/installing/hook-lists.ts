import { isDeepStrictEqual } from 'node:util';
import { isLink, planEdit, type FileEdit } from './file-edit.js';
import { isOurs } from './hook-groups.js';
import { isObject, JsonSettings } from './json-settings.js';

/** Adds Countersign's entry for each event to a file of the shape `{ version: 1, hooks: { EVENT: [ENTRY] } }`. */
export function addEntries(file: string, wanted: Record<string, object>): FileEdit[] {
  return planEdit(file, (text) => {
    const settings = new JsonSettings(file, text);
    if (settings.get(['version']) === undefined) settings.set(['version'], 1);
    for (const [event, entry] of Object.entries(wanted)) {
      const entries = settings.list(['hooks', event]);
      // Parsed objects have no prototype.
      const ours = entries.filter(isOurs).map((found) => Object.assign({}, found));
      if (isDeepStrictEqual(ours, [entry])) continue;
      settings.removeItems(['hooks', event], isOurs);
      settings.set(['hooks', event, -1], entry);
    }
    return settings.text;
  });
}

export function removeEntries(file: string): FileEdit[] {
  return planEdit(file, (text) => {
    const settings = new JsonSettings(file, text);
    const hooks = settings.get(['hooks']);
    const events = Object.entries(isObject(hooks) ? hooks : {}).flatMap(([event, entries]) =>
      Array.isArray(entries) && entries.some(isOurs) ? event : [],
    );
    if (events.length === 0) return text;
    for (const event of events) {
      settings.removeItems(['hooks', event], isOurs);
      settings.prune(['hooks', event]);
    }
    const { version: _, hooks: left, ...others } = settings.get([]) as { version?: number; hooks: object };
    return Object.keys({ ...left, ...others }).length > 0 || isLink(file) ? settings.text : undefined;
  });
}
