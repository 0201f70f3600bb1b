import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { digest, sha256 } from '../core/digest.js';
import type { Event } from '../core/event.js';
import { compareTimes } from '../core/text.js';
import { record } from '../ledger/write.js';
import { listFolder, makePrivateFolder } from '../platform/files.js';
import { withLock } from '../platform/lock.js';
import type { Project } from '../platform/project.js';
import type { Snapshot } from '../platform/snapshot.js';
import { readStored, writeStored } from '../platform/stored.js';
import { enforcedPolicy, type LoadedPolicy } from '../policy/load.js';

/** What is fixed when a session starts, so that nothing the agent does afterwards can loosen it. */
export interface SessionFacts extends LoadedPolicy {
  host: string;
  /** The host's id. */
  id: string;
  startedAt: string;
  /** Absent outside git, and when Countersign joined the session in mid-turn. */
  baseline?: Snapshot;
}

export interface Session extends SessionFacts {
  project: Project;
  /** Names the session's ledger and folder. */
  key: string;
  /** For the session's working state. Its format version is that of the facts. */
  folder: string;
  record(event: Event): void;
}

export interface SessionName {
  host: string;
  id: string;
}

const VERSION = 1;

function sessionsFolder(project: Project): string {
  return path.join(project.state, 'sessions');
}

/** The id comes from a payload, so only a plain one may name a file. */
function keyOf({ host, id }: SessionName): string {
  return `${host}-${/^[a-z\d][a-z\d_-]{0,63}$/.test(id) ? id : sha256(id).slice(0, 32)}`;
}

function factsFile(project: Project, key: string): string {
  return path.join(sessionsFolder(project), key, 'session.json');
}

function sessionOf(project: Project, key: string, facts: SessionFacts): Session {
  const folder = path.join(sessionsFolder(project), key);
  return { ...facts, project, key, folder, record: (event) => record(project, key, event) };
}

export function findSession(project: Project, key: string): Session | undefined {
  const facts = readStored<SessionFacts>(factsFile(project, key), VERSION);
  return facts && sessionOf(project, key, facts);
}

export function sessionNamed(project: Project, name: SessionName): Session | undefined {
  return findSession(project, keyOf(name));
}

/** Newest first. */
export function findSessions(project: Project): Session[] {
  const sessions = listFolder(sessionsFolder(project)).flatMap((key) => findSession(project, key) ?? []);
  return sessions.sort((a, b) => compareTimes(b.startedAt, a.startedAt));
}

/** The named session, begun now if this is its first event. `baseline` is called only then. */
export function openSession(project: Project, name: SessionName, baseline?: () => Snapshot | undefined): Session {
  const key = keyOf(name);
  const existing = findSession(project, key);
  if (existing) return existing;
  const startedAt = new Date().toISOString();
  const facts = { host: name.host, id: name.id, startedAt, ...enforcedPolicy(project), baseline: baseline?.() };
  const session = sessionOf(project, key, facts);
  // Parallel first calls race to begin the session, and one wins.
  return withSessionLock(session, () => {
    const winner = findSession(project, key);
    if (winner) return winner;
    recordStart(session, false);
    writeStored(factsFile(project, key), VERSION, facts);
    return session;
  });
}

export function hasSession(project: Project, name: SessionName): boolean {
  return existsSync(factsFile(project, keyOf(name)));
}

export function updateSession(session: Session, changes: Partial<SessionFacts>): Session {
  const { project, key } = session;
  const facts = withSessionLock(session, () => {
    const updated = { ...readStored<SessionFacts>(factsFile(project, key), VERSION), ...changes } as SessionFacts;
    writeStored(factsFile(project, key), VERSION, updated);
    return updated;
  });
  return sessionOf(project, key, facts);
}

export function recordStart(session: Session, resumed: boolean): void {
  const { host, id, policy, baseline } = session;
  session.record({ type: 'start', host, session: id, resumed, policy: digest(policy), baseline: baseline?.digest });
}

/** For short changes to files in the session's folder. It cannot be nested. */
function withSessionLock<T>(session: Session, work: () => T): T {
  return withLock(path.join(session.folder, 'lock'), work);
}

/** True the first time that it is called with `topic` in this session: for things that a person is told once. */
export function isFirstTime(session: Session, topic: string): boolean {
  const marker = path.join(makePrivateFolder(path.join(session.folder, 'told')), sha256(topic).slice(0, 16));
  if (existsSync(marker)) return false;
  writeFileSync(marker, '');
  return true;
}
