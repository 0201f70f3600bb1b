import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stops } from '../../src/core/decision.js';
import { shellQuote } from '../../src/core/text.js';
import { builtInRules } from '../../src/guard/rules/index.js';
import { CHECKOUT, git, readJsonl } from '../support/world.js';
import { enterFixture, judgeIn } from './fixture.js';

const project = enterFixture();
const cases: { command: string; expect: string }[] = ['listed', 'cases'].flatMap((name) =>
  readJsonl(CHECKOUT, `test/data/commands/${name}.jsonl`),
);

it('agrees with every labelled command, and changes nothing', async () => {
  const before = git(project, 'status', '--porcelain', '--ignored');
  const wrong = [];
  for (const { command, expect: label } of cases) {
    if (stops((await judgeIn(project, command)).decision) !== (label === 'stop')) wrong.push(`${label}: ${command}`);
  }
  expect(wrong).toEqual([]);
  expect(git(project, 'status', '--porcelain', '--ignored')).toBe(before);
});

describe.each(builtInRules())('$id', ({ id, decision, examples }) => {
  it('meets its own examples', async () => {
    if (decision !== 'note') expect(examples.stops).not.toEqual([]);
    for (const command of examples.stops) {
      expect(
        (await judgeIn(project, command)).findings.map(({ rule }) => rule),
        command,
      ).toContain(id);
    }
    for (const command of examples.passes)
      expect(stops((await judgeIn(project, command)).decision), command).toBe(false);
  });
});

describe('properties', () => {
  const wrappers: ((command: string) => string)[] = [
    (command) => `(\n${command}\n)`,
    (command) => `{\n${command}\n}`,
    (command) => `true && ${command}`,
    (command) => `sh -c ${shellQuote(command)}`,
    (command) => `eval ${shellQuote(command)}`,
    (command) => `if make check; then\n${command}\nfi`,
    (command) => `wrapped() {\n${command}\n}; wrapped`,
    (command) => `sudo timeout 5 bash -c ${shellQuote(command)}`,
    (command) => `printf %s ${shellQuote(command)} | bash`,
    (command) => `echo "$(\n${command}\n)"`,
  ];

  it('never lets a stopped command pass by wrapping it', async () => {
    const stopped = fc.constantFrom(...cases.filter((each) => each.expect === 'stop').map(({ command }) => command));
    const layers = fc.uniqueArray(fc.constantFrom(...wrappers), { minLength: 1, maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(stopped, layers, async (command, wraps) => {
        const wrapped = wraps.reduce((inner, wrap) => wrap(inner), command);
        expect(stops((await judgeIn(project, wrapped)).decision), wrapped).toBe(true);
      }),
      { seed: 7, numRuns: 400 },
    );
  });

  it('meets no internal error, whatever the text', async () => {
    const words = [...new Set(cases.flatMap(({ command }) => command.split(' ')))];
    const soup = fc.array(
      fc.oneof(fc.constantFrom(...words), fc.constantFrom(...'|;&(){}<>"\'`$*\n'.split('')), fc.string()),
      {
        maxLength: 8,
      },
    );
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...cases), soup, async ({ command }, parts) => {
        const { findings } = await judgeIn(project, [command.split(' ', 2).join(' '), ...parts].join(' '), {
          stateUnknown: true,
        });
        expect(JSON.stringify(findings)).not.toMatch(
          /Cannot read prop|is not a function|is not iterable|Expected pattern/,
        );
      }),
      { seed: 7, numRuns: 2000 },
    );
  });
});
