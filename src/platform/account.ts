import { userInfo } from 'node:os';
import { attempt } from '../core/errors.js';

export function accountName(): string {
  // A container may run under an id that has no account.
  return attempt(() => userInfo().username) ?? `uid ${process.getuid?.()}`;
}
