import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { shellQuote } from '../../src/core/text.js';
import { commandLinesIn, PROGRAM, TREE, unknownWords } from '../support/commands.js';
import { useBasicPath } from '../support/path.js';
import { BIN, countersign, makeRepository } from '../support/world.js';

const STACK_TRACE = /^\s+at .*:\d+:\d+/m;
const ESCAPE = '\u001b[';

type Row = { good?: string[]; exits?: number; has?: string[]; bad?: string[]; says?: string };

/**
 * Every command has a row. `good` arguments, with --json, exit with `exits` and print a document that `has` these keys.
 * `bad` ones exit 2 with an error that `says` this. Commands that need a seal or a chain to succeed have their own tests.
 */
const ROWS: Record<string, Row> = {
  demo: { good: ['--list'], has: ['scenarios'], bad: ['nope'], says: 'There is no scenario "nope"' },
  init: { good: ['--host', 'codex'], has: ['active', 'files'], bad: ['--host', 'nope'], says: 'Use one of' },
  trust: { good: [], has: ['trusted', 'checks'] },
  doctor: { good: [], exits: 1, has: ['healthy', 'checks'] },
  conformance: { good: [], exits: 3, has: ['overall', 'hosts'], bad: ['--supervised'], says: 'needs a terminal' },
  uninstall: { good: [], has: ['removed'] },
  hook: { bad: ['nope'], says: 'Use one of' },
  guard: { good: ['--paths', 'a.js', '--intent', 'Why'], has: ['decision', 'intent'], bad: [], says: 'Give a command' },
  approve: { good: [], has: ['requests'], bad: ['0000'], says: 'There is no request' },
  deny: { bad: [], says: "Missing required argument 'id'.\nUsage: countersign deny" },
  undo: { good: [], has: ['snapshots'], bad: ['0000'], says: 'No snapshot' },
  secrets: { good: ['--staged'], has: ['verdict', 'findings'], bad: ['--since', ''], says: 'an empty value' },
  effect: { bad: ['lst'], says: 'Did you mean list?' },
  'effect keygen': { bad: [], says: 'needs a terminal' },
  'effect prepare': { bad: ['{'], says: 'not valid JSON' },
  'effect seal': { bad: ['0000'], says: 'countersign effect keygen' },
  'effect accept': { bad: ['.'], says: 'it is a folder' },
  'effect commit': { bad: ['0000', 'nope.json'], says: 'there is no such file' },
  'effect witness': { bad: ['0000'], says: 'There is no manifest' },
  'effect revoke': { bad: ['0000'], says: 'There is no manifest' },
  'effect show': { bad: ['0000'], says: 'There is no manifest' },
  'effect list': { good: [], has: ['effects'] },
  rules: { good: [], has: ['rules'], bad: ['zzzz'], says: 'No rule mentions' },
  explain: { good: ['ACK003'], has: ['id', 'remedy'], bad: ['git.discrad'], says: 'git.discard' },
  policy: { bad: ['nope'], says: "Unknown command 'nope'" },
  'policy init': { good: [], has: ['file'], bad: [], says: 'already exists' },
  'policy lint': { good: [], has: ['verdict', 'findings'], bad: ['.'], says: 'it is a folder' },
  verify: { good: ['All tests pass.'], has: ['verdict', 'claims'], bad: ['--change-type', 'x'], says: 'The types are' },
  claims: {
    good: [],
    has: ['claims'],
    bad: ['All tests pass.'],
    says: 'Usage: countersign claims [options] < MESSAGE',
  },
  tamper: { good: ['--since', 'HEAD'], has: ['verdict', 'findings'], bad: ['--since', 'nope'], says: 'not a commit' },
  attest: { good: ['seen', '--evidence', 'It works'], has: ['verdict'], bad: ['seen'], says: '--evidence' },
  preflight: { good: [] },
  lease: { bad: ['nope'], says: "Unknown command 'nope'" },
  'lease open': { good: ['--goal', 'Fix', '--allowed-paths', 'src/'], has: ['id'], bad: [], says: '--goal' },
  'lease list': { good: [], has: ['leases'] },
  'lease close': { bad: ['--lease-id', 'lease-0000000000', '--evidence', 'Done.'], says: 'lease-0000000000' },
  'lease revoke': { bad: ['--lease-id', 'lease-0000000000'], says: 'lease-0000000000' },
  log: { good: [], has: ['sessions'], bad: ['--json', 'verify'], says: "--json stands before 'verify'" },
  'log verify': { good: [], has: ['verdict', 'records'], bad: ['--key', 'package.json'], says: 'PEM' },
  'log export': { good: ['--session', 'terminal'], has: ['documents'], bad: ['--format', 'csv'], says: 'in-toto' },
  'log prune': { good: [], has: ['pruned'], bad: ['--older-than', 'soon'], says: 'number of days' },
  report: { good: [], has: ['verdict', 'file'], bad: ['out.html'], says: '--output' },
  audit: {
    good: ['trace.jsonl'],
    exits: 1,
    has: ['report_schema_version', 'result'],
    bad: ['nope.jsonl'],
    says: 'there is no such file',
  },
  chain: { bad: ['nope'], says: "Unknown command 'nope'" },
  'chain check': {},
  'chain import': { bad: [], says: 'Name a file' },
  'chain approve': { bad: ['nope.json', '--out', 'golden.yaml'], says: 'there is no such file' },
  'chain verify-seal': {},
};
/** To these, 2 means unwitnessed. */
const MISUSE_EXITS_4 = ['chain check', 'chain verify-seal'];

let root: string;
beforeAll(() => {
  useBasicPath();
  root = makeRepository({ 'package.json': '{"scripts":{"test":"node check.js"}}', 'check.js': '' }, 'a new répo');
  countersign(root, ['demo', 'action-swap', '--write', 'trace.jsonl']);
});

test('every command has a row', () => expect(TREE.map(({ name }) => name)).toEqual(Object.keys(ROWS)));

describe.each(TREE)('$name', ({ name, command }) => {
  const { good, exits = 0, has = [], bad, says } = ROWS[name] ?? {};
  const words = name.split(' ');

  test('has help with a real example, and --json', () => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const lines = commandLinesIn(help.slice(help.indexOf('\nExample')));
    expect(lines.map((args) => args.slice(0, words.length))).toContainEqual(words);
    expect(lines.flatMap(unknownWords)).toEqual([]);
    expect(command.description()).toMatch(/^[A-Z].*[^.]$/);
    const onlyGroups = command.commands.length > 0 && name !== 'log';
    expect(command.options.some(({ long }) => long === '--json')).toBe(!onlyGroups && name !== 'hook');
  });

  if (good)
    test('prints one JSON document', () => {
      const { status, stdout, stderr } = countersign(root, [...words, ...good!, '--json']);
      expect(status, stderr).toBe(exits);
      expect(Object.keys(JSON.parse(stdout))).toEqual(expect.arrayContaining(has));
      expect(stdout + stderr).not.toContain(ESCAPE);
    });

  test('names the cause of an error', () => {
    const { status, stdout, stderr } = countersign(root, [...words, ...(bad ?? ['--nope'])]);
    expect({ status, stdout }).toEqual({ status: MISUSE_EXITS_4.includes(name) ? 4 : 2, stdout: '' });
    expect(stderr).toMatch(/^countersign/i);
    expect(stderr).toContain(says ?? `\`countersign ${name} --help\``);
    expect(stderr).not.toMatch(STACK_TRACE);
  });
});

test('the top-level help is grouped, with one line for each command', () => {
  const { status, stdout } = countersign(root, ['--help']);
  expect(status).toBe(0);
  for (const command of PROGRAM.commands) {
    expect(stdout.split('\n').map((line) => line.trim().split(/ {2,}/))).toContainEqual([
      command.name(),
      command.summary(),
    ]);
  }
  expect(stdout).toMatch(/^Setting up:\n {2}demo /m);
});

test('the usage line names the options that are required', () => {
  expect(countersign(root, ['attest', '--help']).stdout).toMatch(
    /^Usage: countersign attest --evidence <text> \[options\] <proof>\n/,
  );
  expect(countersign(root, ['tamper']).stderr).toContain('Usage: countersign tamper --since <rev> [options]\n');
});

test('a preview of pruning says that nothing was pruned', () => {
  expect(countersign(root, ['log', 'prune', '--older-than', '0']).stdout).toBe('Nothing was pruned.\n');
});

test('a mistyped word is shown, not obeyed', () => {
  expect(countersign(root, ['log', '\u001b[2J']).stderr).toContain("Unknown command '\\u001b[2J'");
});

test('a reader that has gone does not hide the exit code', async () => {
  const child = spawn(process.execPath, [BIN, 'verify', 'Hello.'], { cwd: root });
  child.stdout.destroy();
  child.stderr.destroy();
  expect((await once(child, 'exit'))[0]).toBe(3);
});

test.runIf(process.platform === 'linux').each([
  [undefined, true],
  ['1', false],
])('on a terminal with NO_COLOR=%s, there is progress, and colour is %s', async (NO_COLOR, coloured) => {
  const line = [process.execPath, BIN, 'secrets'].map(shellQuote).join(' ');
  const env = { ...process.env, CI: undefined, TERM: 'xterm-256color', NO_COLOR };
  const { stdout } = await promisify(execFile)('script', ['-qec', line, '/dev/null'], { cwd: root, env });
  expect(stdout).toContain('Scanning for secrets');
  expect(stdout.includes(`${ESCAPE}32mPASS`)).toBe(coloured);
});
