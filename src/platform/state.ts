import { homedir } from 'node:os';
import path from 'node:path';

/** Where Countersign keeps everything that it stores, outside any repository. */
export function stateFolder(): string {
  const { COUNTERSIGN_HOME, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (COUNTERSIGN_HOME) return path.resolve(COUNTERSIGN_HOME);
  if (process.platform === 'win32' && LOCALAPPDATA) return path.join(LOCALAPPDATA, 'countersign');
  if (process.platform === 'darwin') return path.join(homedir(), 'Library/Application Support/countersign');
  return path.join(XDG_STATE_HOME || path.join(homedir(), '.local/state'), 'countersign');
}

export function userPolicyFile(): string {
  return path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'countersign/countersign.toml');
}
