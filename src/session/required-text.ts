import { CountersignError } from '../core/errors.js';

const MAX_LENGTH = 4000;

/** Text that goes on record, without the space around it. `name` is what the error calls it. */
export function requiredText(name: string, text: string): string {
  if (text.trim() === '') throw new CountersignError('usage', `${name} must not be empty.`);
  if (text.length > MAX_LENGTH)
    throw new CountersignError('too-large', `${name} is longer than ${MAX_LENGTH} characters. Give a summary.`);
  return text.trim();
}
