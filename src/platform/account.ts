import { userInfo } from 'node:os';

export function accountName(): string {
  // A container may run under an id that has no account.
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}
