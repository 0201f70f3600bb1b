import path from 'node:path';
import { listFolder } from '../platform/files.js';
import type { Project } from '../platform/project.js';
import type { Position } from './chain.js';

/** The ledger of what people do outside any agent session. */
export const TERMINAL_LEDGER = 'terminal';

/** A line of the index: this session had reached this record. A pruned session's last line says so. */
export interface Head {
  session: string;
  head: Position;
  pruned?: true;
  key: string;
  signature: string;
}

/** Also covers the index line before it, so that no line can be dropped from the middle of the index. */
export function signedText({ session, head, pruned }: Pick<Head, 'session' | 'head' | 'pruned'>, prev: string): string {
  return JSON.stringify(['countersign ledger head', session, head.seq, head.hash, pruned === true, prev]);
}

export function ledgerFile(project: Project, session: string): string {
  return path.join(project.state, 'ledger', `${session}.jsonl`);
}

export function indexFile(project: Project): string {
  return path.join(project.state, 'heads.jsonl');
}

export function ledgerSessions(project: Project): string[] {
  const files = listFolder(path.join(project.state, 'ledger')).filter((name) => name.endsWith('.jsonl'));
  return files.map((name) => path.basename(name, '.jsonl')).sort();
}
