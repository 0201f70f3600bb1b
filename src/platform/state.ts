import { homedir } from 'node:os';
import path from 'node:path';
import { messageOf, systemCode } from '../core/errors.js';

/** Where Countersign keeps everything that it stores, outside any repository. */
export function stateFolder(): string {
  const { COUNTERSIGN_HOME, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (COUNTERSIGN_HOME) return path.resolve(COUNTERSIGN_HOME);
  if (process.platform === 'win32' && LOCALAPPDATA) return path.join(LOCALAPPDATA, 'countersign');
  // On macOS too: hosts that borrow a hook entry cannot start a launcher under `Application Support`, for its space.
  return path.join(XDG_STATE_HOME || path.join(homedir(), '.local/state'), 'countersign');
}

export function configHome(): string {
  return process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config');
}

export function userPolicyFile(): string {
  return path.join(configHome(), 'countersign/countersign.toml');
}

const CURES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'the disk quota is used up. Free some space',
  EFBIG: 'a file there has reached the size limit. Raise the limit',
  EROFS: 'it is on a read-only file system. Set COUNTERSIGN_HOME to a folder that you can write',
  EACCES: 'permission is denied. Make it writable, or set COUNTERSIGN_HOME to another folder',
  EPERM: 'permission is denied. Make it writable, or set COUNTERSIGN_HOME to another folder',
  ENOTDIR: 'a file is in the way. Move that file, or set COUNTERSIGN_HOME to another folder',
  EEXIST: 'a file is in the way. Move that file, or set COUNTERSIGN_HOME to another folder',
};

/** An error's message for a person. A failed write to the state folder gets its cause and cure in plain words. */
export function explainFailure(error: unknown): string {
  const cure = CURES[systemCode(error) ?? ''];
  // A failed write to an open file names no path.
  const { path: source, dest } = (error ?? {}) as { path?: string; dest?: string };
  const file = dest ?? source ?? stateFolder();
  const concernsState = file.startsWith(stateFolder()) || stateFolder().startsWith(file);
  return cure && concernsState ? `Cannot write to the state folder ${stateFolder()}: ${cure}.` : messageOf(error);
}
