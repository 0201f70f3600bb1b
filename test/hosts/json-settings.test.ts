import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { JsonSettings } from '../../src/hosts/installing/json-settings.js';

describe('a list in any layout', () => {
  const gap = fc.constantFrom('', ' ', '\r\n  ', ' // a, note\n', '/* a, note */');
  const lists = fc.array(fc.tuple(gap, fc.boolean(), gap), { minLength: 1 });
  const textOf = (items: unknown[][]) => `{"list":[${items.map((parts) => parts.join('')).join(',')}]}`;

  test('keeps its other items, and every comment, when one is removed', () => {
    const keepsTheRest = fc.property(lists, fc.nat(), (items, pick) => {
      const index = pick % items.length;
      const settings = new JsonSettings('file', textOf(items));
      settings.remove(['list', index]);
      expect(settings.list(['list'])).toEqual(items.toSpliced(index, 1).map(([, value]) => value));
      expect(settings.text.match(/a, note/g)).toEqual(textOf(items).match(/a, note/g));
    });
    fc.assert(keepsTheRest, { seed: 1, numRuns: 300 });
  });

  test('is the same text after an item is added and removed', () => {
    const comesBack = fc.property(lists, (items) => {
      const settings = new JsonSettings('file', textOf(items));
      settings.append(['list'], { ours: [1] });
      expect(settings.get(['list', items.length])).toEqual({ ours: [1] });
      settings.remove(['list', items.length]);
      expect(settings.text).toBe(textOf(items));
    });
    fc.assert(comesBack, { seed: 1, numRuns: 300 });
  });
});
