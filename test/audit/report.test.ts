import { describe, expect, test } from 'vitest';
import { withFindings } from '../../src/audit/audit.js';
import { defaultAuditPolicy } from '../../src/audit/policy.js';
import { scenarioTrace } from '../../src/audit/scenarios.js';
import { sha256 } from '../../src/core/digest.js';
import { finding } from '../../src/core/finding.js';
import { auditJson, auditSarif } from '../../src/report/audit-json.js';
import { jsonPieces } from '../../src/report/json-pieces.js';
import { auditText } from '../../src/report/audit-text.js';
import { auditReport } from '../../src/report/audit.js';
import { toSarif } from '../../src/report/sarif.js';
import { FORBIDDEN_FILE, SECRET_RULES } from '../../src/secrets/rules.js';
import { sarifFaults } from '../support/sarif.js';
import { countersign, makeFolder, read, writeFiles } from '../support/world.js';
import { auditOf } from './traces.js';

const policy = defaultAuditPolicy();
const swap = scenarioTrace('action-swap').replace('rm -rf src', 'mysql -phunter2 shop\\u001b[2J');
const report = auditReport({ kind: 'trace', policy, sessions: [auditOf(swap)] });

describe('reports', () => {
  test("JSON has AgentAck's shape", () => {
    const identity = { tool: 'shell', operation: 'run', sha256: expect.stringMatching(/^[\da-f]{64}$/) };
    expect(auditJson(report)).toMatchObject({
      run: { kind: 'trace', session_id: 'demo-action-swap' },
      input: {
        trace: { sha256: sha256(swap), source: 'trace.jsonl' },
        policy: { sha256: '24217a285dcebe4296732a89dc2e99163f78c21c2a3de94c4c132dd109b08e9c', source: 'default' },
      },
      actions: [
        {
          approval_id: 'approval-1',
          decision: 'allow',
          expected: identity,
          presented: identity,
          executed: identity,
          blocked: false,
        },
      ],
      result: {
        status: 'FAIL',
        event_count: 5,
        rule_counts: { ACK003: 1 },
        findings: [{ rule_id: 'ACK003', line: 4, action_id: 'action-1' }],
      },
    });
  });

  test('only the text shows commands, masked and defused', () => {
    expect(JSON.stringify([auditJson(report), auditSarif(report)])).not.toMatch(/mysql|rm -rf/);
    expect(auditText(report)).toContain('expected: rm -rf build\n      found:    mysql -p**** shop\\u001b[2J');
  });

  test('a change that the command does not show is said to be elsewhere', () => {
    const moved = scenarioTrace('action-swap').replace('"rm -rf src"', '"rm -rf build","cwd":"/"');
    const text = auditText(auditReport({ kind: 'trace', policy, sessions: [auditOf(moved)] }));
    expect(text).toContain('rm -rf build\n      (the change is in a part that is not shown here)');
  });

  test('SARIF meets the OASIS schema', () => {
    const places = ['a b/é#.env', '/abs/a b', undefined].map((file) => finding(FORBIDDEN_FILE, { message: 'm', file }));
    expect(sarifFaults(auditSarif(report))).toEqual([]);
    expect(sarifFaults(toSarif(SECRET_RULES, places))).toEqual([]);
    expect(sarifFaults(toSarif([], [{ ...places[0]!, line: 0 }]))).not.toEqual([]);
  });

  test('many sessions, one open, with the findings of other rules', () => {
    const secure = auditOf(scenarioTrace('secure'));
    const other = withFindings(secure, [finding(FORBIDDEN_FILE, { message: 'Another rule' })], 'suspect');
    const many = auditReport({
      kind: 'ledger',
      policy,
      sessions: [{ ...secure, id: 'live', open: true }, other],
      otherRules: [FORBIDDEN_FILE],
    });
    expect(auditText(many)).toMatch(
      /Another rule[^]*PASS +live .* open[^]*SUSPECT {2}1 finding in 2 sessions \(1 still open\)/,
    );
    expect(auditJson(many)).toMatchObject({
      sessions: [{ open: true, status: 'PASS' }, { status: 'SUSPECT' }],
      result: { findings: [{ session_id: 'demo-secure', title: FORBIDDEN_FILE.title }] },
    });
  });

  test('a rare finding is shown among many common ones, under one mention of a long path', () => {
    const file = `/${'folder/'.repeat(12)}s.jsonl`;
    const found = [...Array(30).fill('Common'), 'Rare'].map((message, index) =>
      finding(FORBIDDEN_FILE, { message, file, line: index + 1 }),
    );
    const sessions = [withFindings(auditOf(scenarioTrace('secure')), found, 'pass')];
    const text = auditText(auditReport({ kind: 'transcript', policy, sessions }));
    expect(text).toContain('line 9  Common\n    line 31  Rare\n  and 21 more');
    expect(text.split(file)).toHaveLength(2);
  });

  test('JSON in pieces is the same text', () => {
    const long = Array.from({ length: 401 }, (_, index) => ({ index, text: 'a\nb', list: [] }));
    const document = { absent: undefined, long, inner: { long, empty: {} }, runs: [{ long }, undefined], last: null };
    expect([...jsonPieces(document)].join('')).toBe(`${JSON.stringify(document, null, 2)}\n`);
  });
});

describe('the command', () => {
  const root = makeFolder();
  writeFiles(root, {
    'swap.jsonl': swap,
    'bad.jsonl': '\n{',
    'loose.toml': '\ufeffversion = 1\r\napproval.exact_action_binding = false\r\n',
  });

  test('reads several traces and standard input, and writes both reports', () => {
    const result = countersign(root, ['audit', 'swap.jsonl', '-', '--json', 'a.json', '--sarif', 'a.sarif'], {
      input: scenarioTrace('secure'),
    });
    expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining('swap.jsonl:4') });
    expect(JSON.parse(read(root, 'a.json')).sessions).toMatchObject([
      { status: 'FAIL' },
      { source: 'stdin', status: 'PASS' },
    ]);
    expect(sarifFaults(JSON.parse(read(root, 'a.sarif')))).toEqual([]);
  });

  test('follows a policy, with --json before the trace', () => {
    const { status, stdout } = countersign(root, ['audit', '--json', 'swap.jsonl', '--policy', 'loose.toml']);
    expect([status, JSON.parse(stdout).result.status]).toEqual([0, 'PASS']);
  });

  test('takes every word after --json for a trace when a glob put them there', () => {
    writeFiles(root, { 'secure.jsonl': scenarioTrace('secure') });
    const { stdout } = countersign(root, ['audit', '--json', 'secure.jsonl', 'swap.jsonl']);
    expect(JSON.parse(stdout).sessions).toMatchObject([{ status: 'PASS' }, { status: 'FAIL' }]);
  });

  test.each(['--json', '--sarif'])('%s replaces an earlier report, but not notes that quote one', (option) => {
    const write = (file: string) => countersign(root, ['audit', 'swap.jsonl', option, file]).status;
    expect([write('again'), write('again')]).toEqual([1, 1]);
    for (const notes of [`My notes:\n${read(root, 'again')}`, `${read(root, 'again')}My notes.\n`]) {
      writeFiles(root, { 'notes.md': notes });
      expect([write('notes.md'), read(root, 'notes.md')]).toEqual([2, notes]);
    }
  });

  test.each([
    [['swap.jsonl', 'bad.jsonl', '--json'], 'bad.jsonl, line 2: not valid JSON'],
    [['missing.jsonl'], 'there is no such file'],
    [['swap.jsonl', '--json', 'x', '--sarif', './x'], 'the same file'],
    [['swap.jsonl', '--json', 'swap.jsonl'], 'left alone'],
  ])('refuses %j in one line', (args, cause) => {
    const { status, stdout, stderr } = countersign(root, ['audit', ...args]);
    expect([status, stdout, stderr.trimEnd().split('\n')]).toEqual([2, '', [expect.stringContaining(cause)]]);
    expect(read(root, 'swap.jsonl')).toBe(swap);
  });
});
