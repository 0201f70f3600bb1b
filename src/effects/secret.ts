import { CountersignError } from '../core/errors.js';

/** A URL, or the environment variable that holds it. That is read only on use, so a process needs only what it uses. */
export type Secret = string | { env: string };

export function reveal(secret: Secret): string {
  if (typeof secret === 'string') return secret;
  const value = process.env[secret.env]?.trim();
  if (!value)
    throw new CountersignError('bad-input', `The environment variable ${secret.env} is not set. Put the URL in it.`);
  return value;
}
