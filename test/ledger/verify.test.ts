import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { append } from '../../src/ledger/append.js';
import { formatLine, origin } from '../../src/ledger/chain.js';
import { indexFile, ledgerFile } from '../../src/ledger/layout.js';
import { verifyLedger } from '../../src/ledger/verify.js';
import { record, recordAndSign } from '../../src/ledger/write.js';
import { findProject } from '../../src/platform/project.js';
import { countersign, makeFolder } from '../support/world.js';

function makeLedger() {
  const project = findProject(makeFolder());
  for (const session of ['one', 'two', 'one']) {
    for (const call of ['a', 'b', 'é'])
      record(project, session, { type: 'call', call, digest: 'd', tool: 'Bash', programs: ['ls'], decision: 'allow' });
    recordAndSign(project, session, { type: 'stop' });
  }
  return {
    project,
    file: ledgerFile(project, 'one'),
    rules: () => verifyLedger(project).findings.map(({ rule }) => rule),
  };
}

function editLines(file: string, change: (lines: string[]) => string[]) {
  const lines = change(fs.readFileSync(file, 'utf8').trimEnd().split('\n'));
  fs.writeFileSync(file, lines.map((line) => `${line}\n`).join(''));
}

/** What a forger who knows the format would do: make every hash right again. */
function rechain(file: string, lines: string[]) {
  let previous = origin(file);
  return lines.map((text) => {
    const { v: _v, seq: _seq, prev: _prev, hash: _hash, ...fields } = JSON.parse(text);
    const { line, position } = formatLine(previous, fields);
    previous = position;
    return line.trimEnd();
  });
}

test('an untouched ledger passes, and counts what is not yet signed', () => {
  const { project } = makeLedger();
  record(project, 'two', { type: 'prompt', typed: true });
  expect(verifyLedger(project)).toEqual({ verdict: 'pass', sessions: 2, records: 13, unsigned: 1, findings: [] });
});

test.each<[string, (lines: string[], file: string) => string[], string]>([
  ['an edited record', (lines) => lines.with(1, lines[1].replace('ls', 'rm')), 'ledger.edited'],
  ['a removed record', (lines) => lines.toSpliced(2, 1), 'ledger.broken-chain'],
  ['a removed first record', (lines) => lines.slice(1), 'ledger.broken-chain'],
  ['reordered records', ([a, b, ...rest]) => [b, a, ...rest], 'ledger.broken-chain'],
  ['a repeated record', (lines) => lines.toSpliced(2, 0, lines[1]), 'ledger.broken-chain'],
  ['a cut-off tail', (lines) => lines.slice(0, -1), 'ledger.cut-tail'],
  ['a tail cut back to an earlier signed head', (lines) => lines.slice(0, 4), 'ledger.cut-tail'],
  ['an emptied file', () => [], 'ledger.cut-tail'],
  [
    'an edit with every hash made again',
    (lines, file) => rechain(file, lines.with(1, lines[1].replace('ls', 'rm'))),
    'ledger.rewritten',
  ],
])('%s is found', (_, change, rule) => {
  const { project, file, rules } = makeLedger();
  editLines(file, (lines) => change(lines, file));
  expect(new Set(rules())).toEqual(new Set([rule]));
  expect(verifyLedger(project).verdict).toBe('fail');
});

test('any one changed byte fails', () => {
  const { project, file } = makeLedger();
  fc.assert(
    fc.property(
      fc.constantFrom(file, indexFile(project)),
      fc.nat(),
      fc.integer({ min: 1, max: 255 }),
      (target, at, flip) => {
        const original = fs.readFileSync(target);
        const changed = Buffer.from(original);
        changed[at % (changed.length - 1)] ^= flip;
        fs.writeFileSync(target, changed);
        const { verdict } = verifyLedger(project);
        fs.writeFileSync(target, original);
        return verdict === 'fail';
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('a deleted session is found, also when its head is taken out of the index', () => {
  const { project, rules } = makeLedger();
  fs.rmSync(ledgerFile(project, 'two'));
  expect(rules()).toEqual(['ledger.deleted-session']);
  editLines(indexFile(project), (lines) => rechain(indexFile(project), lines.toSpliced(1, 1)));
  expect(rules()).toContain('ledger.bad-signature');
});

test.each<[string, (index: string) => unknown]>([
  ['its head taken out', (index) => editLines(index, (lines) => rechain(index, lines.toSpliced(1, 1)))],
  [
    'a forged note that it was pruned',
    (index) => append(index, () => ({ session: 'two', head: { seq: 4, hash: '' }, pruned: true, signature: 'AA==' })),
  ],
  ['a line that is no head', (index) => append(index, () => ({ signature: 'AA==', head: null }))],
])('later stops do not vouch for an index with a session deleted and %s', (_, forge) => {
  const { project, rules } = makeLedger();
  fs.rmSync(ledgerFile(project, 'two'));
  forge(indexFile(project));
  for (let stops = 0; stops < 3; stops++) {
    expect(rules()).toContain('ledger.bad-signature');
    recordAndSign(project, 'one', { type: 'stop' });
  }
});

test.each([
  { type: 'call', call: 'c' },
  { type: 'prompt', typed: 'yes' },
  { type: 'prompt', typed: true, at: 'soon' },
  { type: 'prompt', typed: true, v: 0 },
  { type: 'other' },
  {},
])('a malformed record with a sound hash fails, signed or not: %j', (fields) => {
  const { project, file, rules } = makeLedger();
  append(file, () => fields);
  expect(rules()).toEqual(['ledger.malformed']);
  recordAndSign(project, 'one', { type: 'stop' });
  expect([verifyLedger(project).verdict, rules()]).toEqual(['fail', ['ledger.malformed']]);
});

test('a later format asks for an upgrade, but an edit that claims one is an edit', () => {
  const { file, rules } = makeLedger();
  editLines(file, (lines) => lines.with(1, lines[1].replace('"v":1', '"v":2')));
  expect(rules()).toEqual(['ledger.edited']);
  append(file, () => ({ v: 2 }));
  expect(rules).toThrow('Upgrade Countersign');
});

test('an interrupt whose head is missing is never a pass', () => {
  const { project, rules } = makeLedger();
  record(project, 'one', { type: 'interrupt' });
  expect(rules()).toEqual(['ledger.unsigned-stop']);
});

test("one session's file cannot stand in for another's", () => {
  const { project, file, rules } = makeLedger();
  fs.copyFileSync(file, ledgerFile(project, 'two'));
  expect(rules()).toContain('ledger.broken-chain');
});

test('a deleted index, or another key, is never a pass', () => {
  const { project } = makeLedger();
  expect(verifyLedger(project, { publicKey: generateKeyPairSync('ed25519').publicKey }).verdict).toBe('fail');
  fs.rmSync(indexFile(project));
  expect(verifyLedger(project).verdict).toBe('incomplete');
});

test('the command names the line and exits 1', () => {
  const { project, file } = makeLedger();
  expect(countersign(project.root, ['log', 'verify']).status).toBe(0);
  editLines(file, (lines) => lines.with(1, lines[1].replace('ls', 'rm')));
  const { status, stdout } = countersign(project.root, ['log', 'verify', '--json']);
  expect([status, JSON.parse(stdout).findings]).toMatchObject([1, [{ file, line: 2 }]]);
});

test('pruning removes old sessions without looking like tampering, and never a damaged one', () => {
  const { project, file } = makeLedger();
  const prune = (...flags: string[]) => countersign(project.root, ['log', 'prune', '--older-than', '30', ...flags]);
  const original = fs.readFileSync(file);
  editLines(file, (lines) => lines.slice(1));
  fs.utimesSync(file, 1, 1);
  expect(prune('--activate').stderr).toContain('does not verify');
  fs.writeFileSync(file, original);
  fs.utimesSync(file, 1, 1);
  prune();
  expect(fs.existsSync(file)).toBe(true);
  prune('--activate');
  expect(fs.existsSync(file)).toBe(false);
  expect(verifyLedger(project)).toMatchObject({ verdict: 'pass', sessions: 1 });
});
