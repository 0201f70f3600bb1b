import { sha256 } from '../core/digest.js';
import { finding, type Finding, type Rule } from '../core/finding.js';
import type { Git } from '../platform/git.js';
import { pathMatcher } from '../policy/globs.js';
import type { Sensitive } from '../policy/sensitive-schema.js';
import type { Candidate } from './candidates.js';
import type { Change } from './changes.js';
import { contentsOf, MEGABYTE, type Content } from './contents.js';
import { realCandidates, withoutOverlaps } from './credentials.js';
import { secretsHeldBy, setsNoSecret } from './files.js';
import { maskSecrets } from './mask.js';
import { CREDENTIAL_RULES, FORBIDDEN_FILE, OVERSIZED_FILE } from './rules.js';

export interface SecretFinding extends Finding {
  file: string;
  /** Names the rule, the file and the secret, but not the line. A waiver quotes it. */
  fingerprint: string;
  /** The commit that added it, in a scan of history. */
  commit?: string;
}

/** Judges one version of a file. The versions before it are read only if there is something to excuse. */
export class Inspector {
  readonly #git: Git;
  readonly #maxMegabytes: number;
  readonly #isListed: (file: string) => boolean;

  constructor(git: Git, sensitive: Sensitive) {
    this.#git = git;
    this.#maxMegabytes = sensitive.max_file_megabytes;
    this.#isListed = pathMatcher(sensitive.forbidden_files);
  }

  async inspect(change: Change, content: Content): Promise<SecretFinding[]> {
    const found = await this.#findings(change, content);
    if (found.length === 0 || change.before.length === 0) return found;
    const known = new Set<string>();
    for (const [{ file }, earlier] of contentsOf(this.#git, change.before)) {
      // Judged under today's name, so that a rename adds nothing, unless it is the name that is forbidden.
      const excusesName = this.#forbidden(file, earlier) !== undefined && setsNoSecret(addedLines(earlier, content));
      for (const { rule, fingerprint } of await this.#findings(change, earlier)) {
        if (rule !== FORBIDDEN_FILE.id || excusesName) known.add(fingerprint);
      }
    }
    return found.filter(({ fingerprint }) => !known.has(fingerprint));
  }

  async #findings(change: Change, content: Content): Promise<SecretFinding[]> {
    const found: SecretFinding[] = [];
    const forbidden = this.#forbidden(change.file, content);
    if (forbidden) found.push(secretFinding(FORBIDDEN_FILE, change, forbidden));
    if (content.size > this.#maxMegabytes * MEGABYTE && !this.#goesToLfs(change)) {
      const megabytes = Number((content.size / MEGABYTE).toPrecision(3));
      found.push(secretFinding(OVERSIZED_FILE, change, `${megabytes} MB, over the limit of ${this.#maxMegabytes} MB`));
    }
    return found.concat(await credentialFindings(change, content.text ?? ''));
  }

  #forbidden(file: string, { text }: Content): string | undefined {
    if (this.#isListed(file)) return 'A file that sensitive.forbidden_files lists';
    const secrets = secretsHeldBy(file, () => text);
    return secrets && `A file for ${secrets}`;
  }

  #goesToLfs({ file, blob }: Change): boolean {
    return blob === undefined && this.#git.ask(['check-attr', 'filter', '--', file])?.endsWith(': lfs') === true;
  }
}

export async function credentialFindings(
  place: Pick<Change, 'file' | 'commit'>,
  text: string,
): Promise<SecretFinding[]> {
  const found: SecretFinding[] = [];
  let line = 1;
  let lineEnd = text.indexOf('\n');
  for (const credential of await confirmed(text)) {
    for (; lineEnd !== -1 && lineEnd < credential.start; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    const secret = credential.value.replace(/\s/g, '');
    found.push({ ...secretFinding(CREDENTIAL_RULES[credential.kind], place, describe(credential), secret), line });
  }
  return found;
}

async function confirmed(text: string): Promise<Candidate[]> {
  const kept: Candidate[] = [];
  for (const candidate of realCandidates(text)) {
    if (candidate.kind === 'token' && candidate.provider.loose) {
      const { hasExactFormat } = await import('./secretlint.js');
      if (!(await hasExactFormat(candidate.provider.id, candidate.value))) continue;
    }
    kept.push(candidate);
  }
  return withoutOverlaps(kept);
}

function describe(credential: Candidate): string {
  switch (credential.kind) {
    case 'token':
      return `${credential.provider.title} ${maskSecrets(credential.value)}`;
    case 'url-password':
      return `A password in a URL for ${maskSecrets(credential.host)}`;
    case 'assignment':
      return `A secret assigned to ${maskSecrets(credential.name)}`;
    default:
      return CREDENTIAL_RULES[credential.kind].title;
  }
}

function secretFinding(
  rule: Rule,
  { file, commit }: Pick<Change, 'file' | 'commit'>,
  message: string,
  secret: string = '',
): SecretFinding {
  const fingerprint = sha256(JSON.stringify([rule.id, file, secret])).slice(0, 16);
  if (!commit) return { ...finding(rule, { message }), file, fingerprint };
  const remedy = `${rule.remedy} A later commit does not take it out of history: rewrite the one that added it.`;
  return {
    ...finding(rule, { message: `${message}, added in ${commit.slice(0, 10)}`, remedy }),
    file,
    fingerprint,
    commit,
  };
}

function addedLines(before: Content, after: Content): string {
  const known = new Set(before.text?.split(/\r?\n/));
  return (after.text?.split(/\r?\n/) ?? []).filter((line) => !known.has(line)).join('\n');
}
