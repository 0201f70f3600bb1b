import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { counted, listed } from '../../core/text.js';
import { ifPresent, listFolder } from '../../platform/files.js';
import { Git } from '../../platform/git.js';
import { decodeSaved } from '../../platform/input.js';
import type { Project } from '../../platform/project.js';
import { filesOnDisk, isNamedInPath } from '../../verify/checks/index.js';
import { roleOf } from '../../verify/tamper/paths.js';

const HANDOFF_FILE = 'HANDOFF.md';
const MAX_BYTES = 2 ** 20;
const MAX_PATHS = 500;

/** A line may name a file because it is gone, or is yet to be written. */
const ABOUT_AN_ABSENT_FILE =
  /\b(remov|delet|renam|mov|creat|replac)(e[ds]?|ing)\b|\b(todo|add|write|will|no longer)\b|\[ \]/i;
/** In backticks, as the target of a link, or bare with both a folder and an ending. */
const NAME = /`([^`\s]+)`|\]\(([^)\s]+)\)|(?<=^|\s)([\w.-]+\/[\w./-]*\.\w+)/g;
const PLAIN_PATH = /^[\p{L}\p{N}_.][\p{L}\p{N}_.\-/]*$/u;
const DATA_FILE = /\.(json|ya?ml|toml|lock)$/;

/** Where the project's HANDOFF.md is at odds with the project. Undefined if it has none. */
export function staleInHandoff(project: Project): string[] | undefined {
  const name = listFolder(project.root).find((each) => each.toLowerCase() === HANDOFF_FILE.toLowerCase());
  const file = path.join(project.root, name ?? HANDOFF_FILE);
  const stats = ifPresent(() => statSync(file));
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_BYTES) return [`${HANDOFF_FILE} is larger than 1 MB, so it was not compared. Shorten it.`];
  const lines = decodeSaved(readFileSync(file))
    .replace(/^```.*?^```/gms, '')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '');
  const git = project.inGit ? new Git(project.root) : undefined;
  return [git && commitFault(lines, git), git && branchFault(lines, git), pathsFault(lines, project.root, git)].flatMap(
    (fault) => (fault ? `${HANDOFF_FILE} ${fault}. Bring it up to date.` : []),
  );
}

/** What follows a label, as in "- **Branch:** main", in a table's row, or on the line under a heading. */
function valueOf(lines: readonly string[], label: string): string | undefined {
  const labelled = new RegExp(String.raw`^[\s#>*_|+-]*(?:${label})[\s*_]*(?:[:|=]|$)(.*)`, 'i');
  const index = lines.findIndex((line) => labelled.test(line));
  const values = [labelled.exec(lines[index] ?? '')?.[1], lines[index + 1]];
  return index < 0 ? undefined : values.map((value) => value?.replace(/[`*|]|^\s*- /g, ' ').trim()).find(Boolean);
}

function commitFault(lines: readonly string[], git: Git): string | undefined {
  const named = /\b[\da-f]{7,64}\b/i.exec(valueOf(lines, '(?:latest|last) commit') ?? '')?.[0];
  if (named === undefined) return undefined;
  const commit = git.commitOf(named);
  const head = git.commitOf('HEAD');
  if (!commit || !head) return `gives the latest commit as ${named}, which is not in this repository`;
  if (git.ask(['merge-base', '--is-ancestor', commit, head]) === undefined)
    return `gives the latest commit as ${named}, which is not on this branch (HEAD is ${head.slice(0, 7)})`;
  // The file cannot name the commit that holds it.
  const later = Number(
    git.text(['rev-list', '--count', `${commit}..${head}`, '--', '.', `:(exclude,icase)${HANDOFF_FILE}`]),
  );
  if (later === 0) return undefined;
  return `gives the latest commit as ${named}, but HEAD is ${head.slice(0, 7)}, ${counted(later, 'commit')} later`;
}

function branchFault(lines: readonly string[], git: Git): string | undefined {
  const named = valueOf(lines, '(?:current |working |active )?branch')
    ?.split(/\s/)[0]
    ?.replace(/[.,;]$/, '');
  const branch = git.ask(['branch', '--show-current']);
  if (named === undefined || named === branch) return undefined;
  return `gives the branch as ${named}, but ${branch ? `${branch} is checked out` : 'HEAD is detached'}`;
}

function pathsFault(lines: readonly string[], root: string, git: Git | undefined): string | undefined {
  const names = lines
    .filter((line) => !ABOUT_AN_ABSENT_FILE.test(line.replace(NAME, '')))
    .flatMap((line) => [...line.matchAll(NAME)])
    .map(([, quoted, linked, bare]) => (quoted ?? linked ?? bare ?? '').replace(/^\.\/|[#:].*$/g, ''));
  const absent = [...new Set(names)]
    .filter((name) => looksLikePath(name, root) && !existsSync(path.join(root, name)))
    .slice(0, MAX_PATHS);
  const files = absent.length > 0 ? filesOnDisk(root).paths() : [];
  const missing = absent.filter(
    (name) =>
      !files.some((file) => isNamedInPath(name.replace(/\/$/, ''), file)) &&
      !git?.commitOf(name) &&
      git?.ask(['check-ignore', '--', name]) === undefined,
  );
  return missing.length > 0 ? `names paths that do not exist: ${listed(missing, 10)}` : undefined;
}

/** `cart.total` and `and/or` are not. */
function looksLikePath(name: string, root: string): boolean {
  if (!PLAIN_PATH.test(name) || name.startsWith('..') || name.length > 255) return false;
  const [first = '', ...rest] = name.split('/');
  const hasKnownEnding = /\w\.\w+$/.test(name) && (roleOf(path.basename(name)) !== 'other' || DATA_FILE.test(name));
  return hasKnownEnding || name.endsWith('/') || (rest.length > 0 && existsSync(path.join(root, first)));
}
