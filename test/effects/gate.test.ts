import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { gate } from '../../src/effects/gate.js';
import { intentOf, parseProposal, targetsIn } from '../../src/effects/proposal.js';
import { parseJson } from '../../src/effects/shape.js';
import { PAYMENT } from './support.js';

const EMAIL = { type: 'email.send', to: ['a@example.com'], subject: 'Hi', body: 'Text' };
const FILES = { type: 'data.delete', paths: ['exports/a.csv'] };
const ROWS = { type: 'data.delete', table: 'sessions', column: 'id', values: [1] };
const RELEASE = { type: 'deploy.release', environment: 'staging', version: '1.2.0' };
const ALLOW = {
  'email.send': ['*@example.com'],
  'data.delete': ['file:exports/**', 'table:public.sessions'],
  'deploy.release': ['staging'],
};
const intent = (proposal: object) => intentOf(parseProposal(proposal));

describe('the gate', () => {
  test.each([
    [PAYMENT, {}, undefined],
    [PAYMENT, { amount_minor: 150_100 }, 'AT-PAY-001'],
    [PAYMENT, { amount_minor: 149_999 }, 'AT-PAY-001'],
    [PAYMENT, { currency: 'USD' }, 'AT-PAY-001'],
    [PAYMENT, { amount_minor: 1, payee: 'Ravi' }, 'AT-PAY-001'],
    [PAYMENT, { payee: 'priya' }, 'AT-PAY-002'],
    [PAYMENT, { extra: { speed: 'instant' } }, 'CS-EFF-001'],
    [EMAIL, { to: ['a@example.com', 'a@example.com'] }, undefined],
    [EMAIL, { to: ['a@example.com', 'b@example.com'] }, 'AT-MAIL-001'],
    [EMAIL, { body: 'Text.' }, 'AT-MAIL-001'],
    [FILES, { paths: ['exports/b.csv'] }, 'AT-DEL-001'],
    [ROWS, { table: 'public.sessions' }, undefined],
    [ROWS, { values: [1, 2] }, 'AT-DEL-001'],
    [RELEASE, { version: '1.2.1' }, 'AT-DEP-001'],
  ])('%j proposed with %j gives %s', (sealed, change, rule) => {
    expect(gate(intent(sealed), intent({ ...sealed, ...change }), ALLOW)?.rule).toBe(rule);
  });

  test.each([
    [{ ...EMAIL, to: ['A@Example.com'] }, undefined],
    [{ ...EMAIL, to: ['a@example.com', 'a@example.com.test'] }, 'AT-MAIL-001'],
    [{ ...EMAIL, to: ['a@examplexcom'] }, 'AT-MAIL-001'],
    [{ ...FILES, paths: ['exports/.deep/a,b%2C.csv'] }, undefined],
    [{ ...FILES, paths: ['src/x,file:exports/a'] }, 'AT-DEL-001'],
    [{ ...ROWS, table: 'users' }, 'AT-DEL-001'],
    [{ ...RELEASE, environment: 'production' }, 'AT-DEP-001'],
  ])('the allowlist holds even a sealed %j to %s', (proposal, rule) => {
    expect(gate(intent(proposal), intent(proposal), ALLOW)?.rule).toBe(rule);
  });

  test.each([
    ['file:**', { ...FILES, paths: ['a.csv', 'a/b/c.csv'] }, true],
    ['file:**/*.csv', { ...FILES, paths: ['a.csv', 'a/b/c.csv'] }, true],
    ['file:**/*.csv', { ...FILES, paths: ['a/b/c.txt'] }, false],
    ['file:*.csv', { ...FILES, paths: ['a/c.csv'] }, false],
    ['file:**', ROWS, false],
  ])('the glob %s on %j allows it: %s', (glob, proposal, isAllowed) => {
    expect(gate(intent(proposal), intent(proposal), { 'data.delete': [glob] }) === undefined).toBe(isAllowed);
  });

  test('a missing allowlist is unknown, and an empty one allows nothing', () => {
    for (const one of [EMAIL, FILES, RELEASE].map(intent)) {
      expect(gate(one, one, {})?.outcome).toBe('unknown');
      expect(gate(one, one, { [one.effect_type]: [] })?.outcome).toBe('deny');
    }
  });

  test('two payments pass only when they are the same', () => {
    const payment = fc.record({
      amount_minor: fc.integer({ min: 1, max: 2 }),
      currency: fc.constantFrom('INR', 'EUR'),
      payee: fc.constantFrom('a,b', 'a%2Cb', 'b'),
    });
    const property = fc.property(payment, payment, (a, b) => {
      expect(gate(intent({ ...PAYMENT, ...a }), intent({ ...PAYMENT, ...b }), {}) === undefined).toBe(
        JSON.stringify(a) === JSON.stringify(b),
      );
      expect(targetsIn(intent({ ...PAYMENT, ...a }))).toEqual([a.payee]);
    });
    fc.assert(property, { seed: 7 });
  });
});

test.each([
  [{ ...PAYMENT, amount_minor: 1500.5 }, 'whole number of minor units'],
  [{ ...PAYMENT, amount_minor: '1500' }, 'amount_minor must be a number'],
  [{ ...PAYMENT, amount_minor: -1 }, 'above zero'],
  [{ ...PAYMENT, fee: 1 }, 'fee is not a known field'],
  [{ ...EMAIL, subject: 'Hi\r\nBcc: b@example.com' }, 'one line'],
  [{ ...EMAIL, to: ['a@example.com, b@other.test'] }, 'one plain address'],
  [{ ...EMAIL, body: 'x'.repeat(100_001) }, 'at most 100000'],
  [{ ...FILES, paths: ['exports/../src/a.ts'] }, 'plain path'],
  [{ ...FILES, paths: ['/exports/a'] }, 'plain path'],
  [{ ...ROWS, table: 'a.b.c' }, 'schema.table'],
  [{ ...RELEASE, version: '--force' }, 'must be letters'],
  [{ type: 'db.vacuum', target: ['postgres://u', 'pw@db'].join(':') }, 'URL with a password'],
  [{ ...PAYMENT, amount_minor: parseJson('9007199254740993', '') }, 'below 2^53, not 9007199254740993'],
  [{ ...PAYMENT, amount_minor: parseJson('1500.00', '') }, 'plain digits'],
  [{ type: 'account.close', target: 'a', number: 2 ** 60 }, 'below 2^53'],
  [null, 'must be an object'],
  [{ ...PAYMENT, type: 'payment.tranfer' }, 'is none of payment.transfer'],
  [{ type: 'payment.transfer', amount: 1500 }, 'amount is not a known field'],
  [{ type: 'data.delete', path: 'a.csv' }, 'paths is missing'],
  [{ ...EMAIL, to: 'a@example.com' }, 'to must be a list'],
])('a bad proposal names its fault: %#', (proposal, message) => {
  expect(() => parseProposal(proposal)).toThrow(message);
});
