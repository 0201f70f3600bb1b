import { isDeepStrictEqual } from 'node:util';
import { isLink, planEdit, type FileEdit } from './file-edit.js';
import { isObject, JsonSettings } from './json-settings.js';

/** Settings of the shape `hooks.EVENT = [{ matcher, hooks: [HANDLER] }]`: for each event, Countersign's group. */
export type HookGroups = Record<string, { matcher?: string; hooks: [handler: object] }>;

/** One item for each event that has a timeout. */
export function perEvent<Item>(
  timeouts: Record<string, number>,
  itemFor: (event: string, seconds: number) => Item,
): Record<string, Item> {
  return Object.fromEntries(Object.entries(timeouts).map(([event, seconds]) => [event, itemFor(event, seconds)]));
}

/** Adds the groups after the user's own. One that is already right stays as it is, and where it is. */
export function addGroups(file: string, groups: HookGroups): FileEdit[] {
  return planEdit(file, (text) => {
    const settings = new JsonSettings(file, text);
    const stale = staleEvents(settings, groups);
    for (const event of stale) {
      removeOurs(settings, event);
      if (groups[event]) settings.set(['hooks', event, -1], groups[event]);
    }
    return stale.length === 0 ? text : settings.text;
  });
}

export function removeGroups(file: string): FileEdit[] {
  return planEdit(file, (text) => {
    const settings = new JsonSettings(file, text);
    const events = eventsWithOurs(settings);
    if (events.length === 0) return text;
    for (const event of events) removeOurs(settings, event);
    settings.prune(['hooks']);
    return settings.isEmpty && !isLink(file) ? undefined : settings.text;
  });
}

export function eventsWithOurs(settings: JsonSettings): string[] {
  const hooks = settings.get(['hooks']);
  return Object.entries(isObject(hooks) ? hooks : {})
    .filter(([, groups]) => Array.isArray(groups) && groups.some(holdsOurs))
    .map(([event]) => event);
}

/** The events for which the file does not hold exactly our group. */
export function staleEvents(settings: JsonSettings, groups: HookGroups): string[] {
  return [...new Set([...Object.keys(groups), ...eventsWithOurs(settings)])].filter((event) => {
    const present = settings.list(['hooks', event]).filter(holdsOurs);
    return !isDeepStrictEqual(plain(present), plain([groups[event]]));
  });
}

/** Parsed objects have no prototype, and optional fields may be undefined. */
function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

function removeOurs(settings: JsonSettings, event: string): void {
  if (!settings.list(['hooks', event]).some(holdsOurs)) return;
  settings.removeItems(['hooks', event], (group) => holdsOurs(group) && handlersOf(group).every(isOurs));
  // The person may have put a hook of their own into our group.
  for (const index of settings.list(['hooks', event]).keys())
    settings.removeItems(['hooks', event, index, 'hooks'], isOurs);
  settings.prune(['hooks', event]);
}

function handlersOf(group: unknown): unknown[] {
  return isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
}

function holdsOurs(group: unknown): boolean {
  return handlersOf(group).some(isOurs);
}

/** The launcher of any state folder, so that an install can be replaced after that folder has moved. */
export function isOurs(handler: unknown): boolean {
  if (!isObject(handler)) return false;
  const words = [
    handler.command ?? handler.bash ?? handler.powershell,
    ...(Array.isArray(handler.args) ? handler.args : []),
  ];
  return /[\\/]bin[\\/]countersign(\.cjs)?['"]? (--advisory )?hook /.test(words.join(' '));
}
