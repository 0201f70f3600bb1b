import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parseAuditPolicy } from '../../src/audit/policy.js';
import { lintPolicy } from '../../src/guard/user-rules/lint/index.js';
import { findProject } from '../../src/platform/project.js';
import { makeAgent } from '../support/agent.js';
import { commandLinesIn, unknownWords } from '../support/commands.js';
import { blocksIn, makeExampleProject, PAGES, tokensOf } from '../support/docs.js';
import { useBasicPath } from '../support/path.js';
import { CHECKOUT, countersign, read, writeFiles } from '../support/world.js';

/** These touch nothing but the throwaway project and home. `guard` only reads the command that it is given. */
const HARMLESS =
  /^(guard|claims|rules|explain|policy|secrets|tamper|verify|attest|preflight|audit|report|log|undo|lease|init|trust|doctor)$/;
/** An id, a variable or a file that only the reader has. */
const NEEDS_THE_READERS = /3f9a|\$|^[A-Z]+$|^evidence\/$|^last$/;

let root: string;
beforeAll(async () => {
  useBasicPath();
  root = makeExampleProject();
  countersign(root, ['demo', 'action-swap', '--write', 'trace.jsonl']);
  await leaveSession();
});

/** A session in the ledger and one in Claude Code's transcripts, for the examples that read those. */
async function leaveSession() {
  const agent = makeAgent(root);
  await agent.send('SessionStart', { source: 'startup' });
  await (await agent.bash('ls')).finish();
  await agent.send('SessionEnd');
  const prompt = { type: 'user', sessionId: 'past', cwd: root, timestamp: new Date(), message: { content: 'Hello' } };
  writeFiles(process.env.HOME!, { '.claude/projects/shop/past.jsonl': `${JSON.stringify(prompt)}\n` });
}

/** As GitHub makes them. */
function anchorsOf(page: string) {
  return tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(page: string) {
  return [...tokensOf(page, 'link'), ...tokensOf(page, 'image')]
    .filter(({ href }) => !/^[a-z]+:/.test(href))
    .map(({ href }) => {
      const [file, anchor] = href.split('#');
      return { href, anchor, file: file ? path.posix.join(path.posix.dirname(page), file) : page };
    });
}

test.each(PAGES)('%s: links resolve', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !fs.existsSync(path.join(CHECKOUT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken.map(({ href }) => href)).toEqual([]);
});

// The rules' page is made from their examples, which are tested as text to classify.
test.each(PAGES.filter((page) => page !== 'docs/rules.md'))('%s: commands and flags are real', (page) => {
  const lines = [...tokensOf(page, 'code'), ...tokensOf(page, 'codespan')].flatMap(({ text }) => commandLinesIn(text));
  expect(lines.filter((args) => unknownWords(args).length > 0)).toEqual([]);
});

test.each(['docs/architecture.md', 'docs/extending.md'])("%s: this repository's paths exist", (page) => {
  const paths = tokensOf(page, 'codespan').filter(({ text }) => /^(src|test|scripts|bench|\.ci)\/[\w./-]*$/.test(text));
  expect(paths.map(({ text }) => text).filter((file) => !fs.existsSync(path.join(CHECKOUT, file)))).toEqual([]);
});

test('the README links every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => page !== 'README.md' && !linked.includes(page))).toEqual([]);
});

test('the architecture page has every folder', () => {
  const page = read(CHECKOUT, 'docs/architecture.md');
  expect(fs.readdirSync(path.join(CHECKOUT, 'src')).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test.each(blocksIn('toml'))('$name: the policy lints', async ({ page, text }) => {
  if (page === 'docs/audit.md') expect(parseAuditPolicy(text).require_for).not.toEqual([]);
  else expect(await lintPolicy(text, findProject(root))).toEqual([]);
});

const runnable = blocksIn('sh', 'console')
  .filter(({ page }) => page !== 'docs/rules.md')
  .flatMap(({ text }) => commandLinesIn(text))
  .filter((args) => HARMLESS.test(args[0] ?? '') && !args.some((word) => NEEDS_THE_READERS.test(word)));

test.each([...new Map(runnable.map((args) => [args.join(' '), args]))])('countersign %s runs', (_, args) => {
  const { status, stdout, stderr } = countersign(root, args);
  expect([0, 1, 3, 4], stderr).toContain(status);
  expect(stdout).not.toBe('');
});
