import { sha256 } from '../../src/core/digest.js';

export function fakeToken() {
  return ['ghp', Buffer.from(sha256('pull request'), 'hex').toString('base64').replace(/\W/g, '').slice(0, 36)].join(
    '_',
  );
}
