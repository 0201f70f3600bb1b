import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseInstant } from '../../src/audit/trace/instant.js';
import { TraceParser } from '../../src/audit/trace/parser.js';
import { parseTrace, readTrace } from '../../src/audit/trace/read.js';
import { evaluateEvents, isCountersignError, Recorder, validateEvents } from '../../src/index.js';
import { jsonl, makeFolder } from '../support/world.js';
import { auditOf, event, lifecycle, SEARCH, SHELL } from './traces.js';

const proposal = (action: string) =>
  jsonl([event('action_proposed', { action_id: 'a', action: '@' })]).replace('"@"', () => action);
const withValue = (value: string) => proposal(`{"tool":"t","operation":"o","parameters":{"v":${value}}}`);
const digests = (trace: string) => parseTrace(trace, 't').events.map((read) => 'action' in read && read.action.sha256);

describe('action identity', () => {
  test("has AgentAck's digests", () => {
    const make = '{"tool":"Bash","operation":"exec","resource":"repo","parameters":{"argv":["make","é"],"n":1.0}}';
    expect(digests(proposal(JSON.stringify(SEARCH)) + proposal(make))).toEqual([
      '0ff8315842593aec693b9b72bd87b439e3641f56c67741cb64ea7f14222796b6',
      'e3eb2490ad345002e973ecf60f2d8e17a778ed996eee5c69d84ecc789e6397f9',
    ]);
  });

  test.each([
    ['100.0', '1e2', true],
    ['-0', '0', true],
    ['0.000015', '1.5E-5', true],
    ['"\\u00e9"', '"é"', true],
    ['{"a":1,"b":"\\\\"}', '{ "b" : "\\\\", "a" : 1 }', true],
    ['1', '1.0', false],
    ['-0.0', '0.0', false],
    ['9007199254740992', '9007199254740993', false],
    ['10000000000000000', '1e16', false],
    ['1.0', '{"canonical":"1.0"}', false],
    ['[]', '{}', false],
    ['{"__proto__":1.0}', '{"__proto__":2.0}', false],
  ])('%s and %s', (a, b, same) => {
    const [first, second] = digests(withValue(a) + withValue(b));
    expect(first === second).toBe(same);
  });
});

describe('times', () => {
  test.each([
    '2026-01-22T17:30:00+05:30',
    '2026-01-22 07:00-05',
    '20260122T120000Z',
    '2026-W04-4T12Z',
    ' 2026-01-22T12:00:00,0000009Z ',
  ])('%s', (text) => {
    expect(parseInstant(text)).toBe(BigInt(Date.UTC(2026, 0, 22, 12)) * 1000n);
  });

  test.each([
    '2026-01-01T12:00:00',
    '2026-01-01T12:00:00z',
    '2026-02-29T12:00:00Z',
    '2026-01-01T24:00:00Z',
    '2026-01-01T12:00:60Z',
    '2026-01-01T12:00+24:00',
    '0001-01-01T00:00+01',
    '2025-W53-1T12Z',
  ])('refuses %s', (text) => {
    expect(parseInstant(text)).toBeUndefined();
  });

  test('keeps microseconds in every year', () => {
    const dates = fc.date({
      min: new Date('0001-01-01T00:00:00Z'),
      max: new Date('9999-12-31T23:59:59Z'),
      noInvalidDate: true,
    });
    const property = fc.property(
      dates,
      (date) => parseInstant(date.toISOString().replace('Z', '001Z')) === BigInt(+date) * 1000n + 1n,
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('reading', () => {
  const trace = jsonl(lifecycle({ ...SHELL, resource: 'é😀' }));

  test('a byte-order mark, CRLF, blank lines and the size of the pieces change nothing', () => {
    const parser = new TraceParser('trace.jsonl');
    for (const byte of Buffer.from(`\ufeff${trace.replaceAll('\n', '\r\n \r\n').trimEnd()}`))
      parser.addBytes(Buffer.of(byte));
    expect(parser.finish().events).toEqual(
      parseTrace(trace, 'trace.jsonl').events.map((read) => ({ ...read, line: read.line * 2 - 1 })),
    );
  });

  test.each([
    [withValue('{"a":1,"\\u0061":2}'), 'the key "a" is repeated'],
    [withValue('"\\udfff1.0"'), 'a string holds an unpaired surrogate'],
    [withValue('1'.repeat(4301)), 'an integer has over 4300 digits'],
    [withValue('['.repeat(100_000) + ']'.repeat(100_000)), 'brackets are nested deeper than 64'],
    [withValue('hunter2'), "not valid JSON (Unexpected token 'h')."],
    ['[\r\n', 'not valid JSON. A trace has one whole event on each line'],
    [Buffer.of(0xff, 0x0a), 'not valid UTF-8'],
    [Buffer.alloc(17 * 2 ** 20, 'a'), 'the line is past the limit of 16 MB'],
  ])('names the line and the cause (%#)', (line, cause) => {
    expect(() => new TraceParser('t').addBytes(Buffer.concat([Buffer.from(trace), Buffer.from(line)]))).toThrow(
      `t, line 6: ${cause}`,
    );
  });

  test('damage is a verdict or a clear error, never a crash', () => {
    const junk = fc.constantFrom('', '"', '\\', '{', '[', '}', ':', '\n', 'null', '1.0', '\\ud800');
    const property = fc.property(fc.nat(trace.length), fc.nat(12), junk, (at, length, inserted) => {
      try {
        return auditOf(trace.slice(0, at) + inserted + trace.slice(at + length)).eventCount > 0;
      } catch (error) {
        return isCountersignError(error);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 2000 });
  });
});

describe('the library', () => {
  test.each([NaN, 1n, new Map([[1, 2]])])('refuses a value that JSON would lose (%#)', (value) => {
    expect(() => validateEvents(lifecycle({ ...SHELL, parameters: { value } }))).toThrow(
      'events, line 1: the event cannot be written',
    );
  });

  test('returns no parameters', () => {
    const audit = evaluateEvents(lifecycle().toSpliced(1, 2));
    expect(audit.verdict).toBe('incomplete');
    expect(JSON.stringify(audit)).not.toContain('make');
  });

  test('a recorder continues only an unfinished trace of its own session', async () => {
    const file = path.join(makeFolder(), 'trace.jsonl');
    fs.writeFileSync(file, jsonl(lifecycle().slice(0, 1)).trimEnd());
    expect(() => new Recorder({ file })).toThrow('another session');
    const recorder = new Recorder({ file, sessionId: 's', now: () => new Date('2026-01-01T12:00:01Z') });
    expect(() => recorder.request(' ', 'p', SHELL)).toThrow('action_id');
    recorder.request('a', 'p', SHELL);
    recorder.decide('a', 'p', 'allow');
    recorder.execute('a', SHELL, { approvalId: 'p' });
    recorder.end();
    expect(() => recorder.interrupt()).toThrow('has ended');
    expect(() => new Recorder({ file, sessionId: 's' })).toThrow('a finished trace');
    expect((await readTrace(file)).events).toHaveLength(5);
    expect(auditOf(fs.readFileSync(file, 'utf8')).verdict).toBe('pass');
  });
});
