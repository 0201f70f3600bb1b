/* Countersign's entries in a JSON file of the shape `hooks.EVENT = [ITEM]`, which five of the hosts use. */
import { digest } from '../../core/digest.js';
import type { Project } from '../../platform/project.js';
import { handlersIn, isOurs } from '../entry.js';
import type { Host, Installation, Scope } from '../host.js';
import { BYTE_ORDER_MARK, isLink, leftAlone, planEdit, type FileEdit } from './file-edit.js';
import { examineSettings, reinstallCure } from './inspection.js';
import { JsonSettings } from './json-settings.js';

export interface HookFile {
  host: Pick<Host, 'id' | 'name'>;
  path(this: void, project: Project, scope: Scope): string;
  /** The events to hook, each with its timeout in seconds. */
  timeouts: Record<string, number>;
  /** Countersign's item in an event's list. */
  itemFor(event: string, seconds: number, scope: Scope): object;
  /** The `version` that the file must state, if any. */
  version?: number;
  /** What the host's parser accepts beyond plain JSON. With anything else, it drops the whole file. */
  accepts?: { comments?: boolean; byteOrderMark?: boolean };
  /** What else would make it drop the file, as words that follow "a file that". */
  flawIn?(settings: JsonSettings): string | undefined;
}

/** Seconds for a hook that may run checks. It is above the largest inline budget that a policy may set. */
export const TIME_FOR_CHECKS = 600;

export function installerOf(hooks: HookFile): Pick<Host, 'id' | 'name' | 'hookFile' | 'install' | 'uninstall'> {
  return {
    ...hooks.host,
    hookFile: hooks.path,
    install: (project, scope) => addHooks(hooks, hooks.path(project, scope), scopeAt(hooks, project, scope)),
    uninstall: (project, scope) => removeHooks(hooks, hooks.path(project, scope)),
  };
}

/** Notes the user's and the project's file, if they hold our entries. Returns those that do. */
export function examineHookFiles(found: Installation, hooks: HookFile, project: Project): Map<Scope, JsonSettings> {
  const holding = new Map<Scope, JsonSettings>();
  for (const scope of new Set<Scope>(['user', scopeAt(hooks, project, 'project')])) {
    examineSettings(found, hooks.path(project, scope), (settings) => {
      if (examineHooks(found, hooks, settings, scope)) holding.set(scope, settings);
    });
  }
  return holding;
}

/** Whether the file holds our entries. If so it is noted, with anything that is wrong with it. */
export function examineHooks(
  found: Installation,
  hooks: HookFile,
  settings: JsonSettings,
  scope: Scope,
  cure: string = reinstallCure(hooks.host.id, scope),
): boolean {
  const { file, text } = settings;
  // Other hooks count too, since they can change what ours see.
  found.configuration[file] = settings.get(['hooks']);
  if (eventsWithOurs(settings).length === 0) return false;
  found.files.push(file);
  const flaw = flawIn(hooks, settings);
  if (flaw) found.faults.push(`No hook in ${file} runs, because ${flaw}. Fix that.`);
  if (text !== readableText(hooks, settings))
    found.faults.push(`${hooks.host.name} cannot read ${file}, because it starts with a byte-order mark. ${cure}`);
  if (staleEvents(settings, itemsFor(hooks, scope)).length > 0 || lacksVersion(hooks, settings))
    found.faults.push(`The hooks in ${file} are incomplete or out of date. ${cure}`);
  return true;
}

export function eventsWithOurs(settings: JsonSettings): string[] {
  return settings.keys(['hooks']).filter((event) => {
    const items = settings.get(['hooks', event]);
    return Array.isArray(items) && items.some(holdsOurs);
  });
}

/** Adds our items after the user's own. One that is already right stays as it is, and where it is. */
function addHooks(hooks: HookFile, file: string, scope: Scope): FileEdit[] {
  return planEdit(file, (text) => {
    const settings = new JsonSettings(file, text ?? '');
    const items = itemsFor(hooks, scope);
    if (lacksVersion(hooks, settings)) settings.add(['version'], hooks.version);
    for (const event of staleEvents(settings, items)) {
      removeOurs(settings, event);
      if (items.has(event)) settings.append(['hooks', event], items.get(event));
    }
    const flaw = flawIn(hooks, settings);
    if (flaw) throw leftAlone(file, flaw);
    return readableText(hooks, settings);
  });
}

function removeHooks(hooks: HookFile, file: string): FileEdit[] {
  return planEdit(file, (text) => {
    const settings = new JsonSettings(file, text ?? '');
    const events = eventsWithOurs(settings);
    if (events.length === 0) return text;
    for (const event of events) removeOurs(settings, event);
    // A file that must state its version must have `hooks` too.
    if (hooks.version === undefined) settings.prune(['hooks']);
    return holdsNothing(hooks, settings) && !isLink(file) ? undefined : settings.text;
  });
}

function removeOurs(settings: JsonSettings, event: string): void {
  const places = settings.list(['hooks', event]).flatMap((item, index) => {
    const handlers = handlersIn(item);
    if (handlers.length > 0 && handlers.every(isOurs)) return [[index]];
    // The person may have put a hook of their own into our group.
    return handlers.flatMap((handler, place) => (isOurs(handler) ? [[index, 'hooks', place]] : []));
  });
  // From the end, so that the indexes stay good.
  for (const place of places.toReversed()) settings.remove(['hooks', event, ...place]);
  if (places.length > 0) settings.prune(['hooks', event]);
}

/** In the home folder, the project's file may be the user's. */
function scopeAt(hooks: HookFile, project: Project, scope: Scope): Scope {
  return hooks.path(project, scope) === hooks.path(project, 'user') ? 'user' : scope;
}

function itemsFor(hooks: HookFile, scope: Scope): Map<string, object> {
  const timeouts = Object.entries(hooks.timeouts);
  return new Map(timeouts.map(([event, seconds]) => [event, hooks.itemFor(event, seconds, scope)]));
}

/** The events for which the file does not hold exactly our item. */
function staleEvents(settings: JsonSettings, items: Map<string, object>): string[] {
  return [...new Set([...items.keys(), ...eventsWithOurs(settings)])].filter(
    (event) => digest(settings.list(['hooks', event]).filter(holdsOurs)) !== digest([items.get(event)]),
  );
}

function holdsOurs(item: unknown): boolean {
  return handlersIn(item).some(isOurs);
}

function holdsNothing({ version }: HookFile, settings: JsonSettings): boolean {
  const frame = version === undefined ? [] : ['version', 'hooks'];
  const hasOtherKeys = settings.keys([]).some((key) => !frame.includes(key));
  return !hasOtherKeys && settings.keys(['hooks']).length === 0 && !settings.hasComments;
}

function lacksVersion({ version }: HookFile, settings: JsonSettings): boolean {
  return version !== undefined && settings.get(['version']) === undefined;
}

/** Why the host would drop the file, for a cause that only the person can remove. */
function flawIn(hooks: HookFile, settings: JsonSettings): string | undefined {
  const flaw = !hooks.accepts?.comments && settings.hasComments ? 'has comments' : hooks.flawIn?.(settings);
  return flaw && `${hooks.host.name} ignores a file that ${flaw}`;
}

function readableText({ accepts }: HookFile, { text }: JsonSettings): string {
  return text.startsWith(BYTE_ORDER_MARK) && !accepts?.byteOrderMark ? text.slice(1) : text;
}
