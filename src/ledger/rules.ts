import type { Rule } from '../core/finding.js';

const RESTORE =
  'Do not rely on this session. Restore its file from a backup or an export, and find out what changed it.';

function rule(name: string, title: string, reason: string, rest: Partial<Rule> = {}): Rule {
  return { id: `ledger.${name}`, title, reason, severity: 'critical', remedy: RESTORE, ...rest };
}

export const LEDGER_RULES = {
  edited: rule('edited', 'A record was edited', 'The line no longer matches the hash that was written with it.'),
  malformed: rule(
    'malformed',
    'A record is malformed',
    'Its hash holds, but a field is missing or has the wrong type, so Countersign did not write it.',
  ),
  broken: rule(
    'broken-chain',
    'Records were removed, replaced or reordered',
    'Each record names the one before it, and this one names another.',
  ),
  rewritten: rule(
    'rewritten',
    'A session was rewritten',
    'Its chain is whole, but it is not the chain whose head was signed.',
  ),
  cut: rule('cut-tail', 'The end of a session was cut off', 'A later record was signed than the file now holds.'),
  deleted: rule(
    'deleted-session',
    'A session was deleted',
    'It has a signed head, and no signed note that it was pruned.',
  ),
  forged: rule(
    'bad-signature',
    'A head has no valid signature',
    'The index was changed, or was signed with another key.',
    {
      remedy: 'If the ledger comes from another machine, give its public key with --key. Otherwise do not rely on it.',
    },
  ),
  unsigned: rule(
    'unsigned-stop',
    'A stop has no signed head',
    'The hook was killed while signing, or the end of the index was cut off.',
    {
      severity: 'medium',
      remedy: 'The next stop in that session signs it. Until then, a missing tail cannot be ruled out.',
    },
  ),
} satisfies Record<string, Rule>;
