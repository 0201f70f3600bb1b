import path from 'node:path';
import { listFolder } from '../platform/files.js';
import type { Project } from '../platform/project.js';

/** The ledger of what people do outside any agent session. */
export const TERMINAL_LEDGER = 'terminal';

/** All that the ledger needs of a project, whose work tree may be gone. */
export type LedgerHome = Pick<Project, 'state'>;

export function ledgerFile(project: LedgerHome, session: string): string {
  return path.join(project.state, 'ledger', `${session}.jsonl`);
}

export function indexFile(project: LedgerHome): string {
  return path.join(project.state, 'heads.jsonl');
}

export function ledgerSessions(project: LedgerHome): string[] {
  const files = listFolder(path.join(project.state, 'ledger')).filter((name) => name.endsWith('.jsonl'));
  return files.map((name) => path.basename(name, '.jsonl')).sort();
}
