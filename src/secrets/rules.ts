import type { Rule } from '../core/finding.js';
import type { Candidate } from './candidates.js';

const CREDENTIAL = {
  reason: 'Anyone who can read the repository or its history can use a committed credential.',
  remedy: 'Read it from the environment or a secret store. If it was ever pushed, revoke it.',
  standards: ['CWE-798'],
};

export const CREDENTIAL_RULES: Record<Candidate['kind'], Rule> = {
  token: { id: 'secrets.provider-token', title: "A provider's token", severity: 'critical', ...CREDENTIAL },
  'private-key': { id: 'secrets.private-key', title: 'A private key', severity: 'critical', ...CREDENTIAL },
  'url-password': { id: 'secrets.connection-string', title: 'A password in a URL', severity: 'high', ...CREDENTIAL },
  authorization: { id: 'secrets.authorization', title: 'An Authorization header', severity: 'high', ...CREDENTIAL },
  assignment: { id: 'secrets.generic', title: "A random value under a secret's name", severity: 'high', ...CREDENTIAL },
};

export const FORBIDDEN_FILE: Rule = {
  id: 'secrets.forbidden-file',
  title: 'A file that must not be committed',
  severity: 'high',
  reason: 'Files such as .env and private keys exist to hold secrets, whatever those look like.',
  remedy: 'Add it to .gitignore, and if git already tracks it, run `git rm --cached` on it.',
  standards: ['CWE-538'],
};

export const OVERSIZED_FILE: Rule = {
  id: 'secrets.oversized-file',
  title: 'A file too large to commit',
  severity: 'medium',
  reason: 'A large file is often a dump, a log or a build, and it stays in every clone for good.',
  remedy: 'Add it to .gitignore, store it with Git LFS, or raise sensitive.max_file_megabytes.',
};

export const SECRET_RULES: Rule[] = [...Object.values(CREDENTIAL_RULES), FORBIDDEN_FILE, OVERSIZED_FILE];
