import { describe, expect, test } from 'vitest';
import { money } from '../../src/effects/money.js';
import { renderManifest } from '../../src/report/chain-effects.js';
import { makeBank, makeDesk, PAYMENT } from './support.js';

test('money is shown exactly', () => {
  expect([money(150_000, 'INR'), money(1500, 'JPY'), money(Number.MAX_SAFE_INTEGER, 'USD')]).toEqual([
    '₹1,500.00',
    '¥1,500',
    '$90,071,992,547,409.91',
  ]);
  expect(money(150_000, 'RSD')).toMatch(/\s1,500\.00$/);
  expect(money(150_000, 'IQD')).toMatch(/\s150\.000$/);
});

describe('what the approver reads', () => {
  const setUp = () => makeDesk({ effects: [makeBank().effect] });

  test.each([
    ['\u0420riya', 'mixes alphabets'],
    ['Priya ', 'space'],
    ['Pri\u200dya', 'cannot be seen'],
    ['Priya\u00a0Rao', 'cannot be seen'],
    ['Priya\u{e0041}', 'cannot be seen'],
  ])('the payee %j cannot be put before them, and is denied under the real one’s seal', async (payee, fault) => {
    const desk = setUp();
    await expect(desk.prepare({ ...PAYMENT, payee })).rejects.toThrow(fault);
    const { id } = await desk.seal(PAYMENT);
    expect(await desk.commit(id, { ...PAYMENT, payee })).toMatchObject({ rule: 'AT-PAY-002' });
  });

  test.each(['Zoë O’Neil', 'ООО Ромашка (Moscow)', 'प्रिया', 'ශ්\u200dරී', 'علی\u200cرضا', '山田 Taro'])(
    '%s is a name',
    async (payee) => {
      expect(renderManifest(await setUp().prepare({ ...PAYMENT, payee }))).toContain(payee);
    },
  );

  test('a name in look-alike letters is marked, and hidden text is shown', async () => {
    const manifest = await setUp().prepare(
      { ...PAYMENT, payee: '\u0410\u0421\u041c\u0415' },
      { note: 'Hi\u{e0041} ❤\ufe0f' },
    );
    expect(renderManifest(manifest)).toMatch(/Written in.*Cyrillic[^]*Hi\\u\{e0041\} ❤\ufe0f/);
  });
});
