import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Effect, Language, Target } from '../../src/guard/inline/effects.js';
import { readProgram } from '../../src/guard/inline/index.js';
import { readInvocation } from '../../src/guard/inline/invocation.js';

const ENV: Record<string, string> = { HOME: '/home/me', OUT: 'out' };
const context = { argv: ['first', 'second'], env: (name: string) => ENV[name], cwd: '/p', home: '/home/me' };
const LANGUAGES: Language[] = ['python', 'javascript', 'perl', 'ruby', 'php'];

function place(target: Target | 'memory') {
  if (target === 'memory' || target.kind === 'scratch') return target === 'memory' ? target : 'scratch';
  const text =
    target.kind === 'path' ? target.path : target.kind === 'glob' ? target.pattern : `${target.prefix ?? ''}?`;
  return text.replace(/^\/p\//, '').replace(/^\/home\/me/, '~');
}

/** An effect as the case files write it. A read whose data goes nowhere is left out. */
function spell(effect: Effect): string[] {
  switch (effect.kind) {
    case 'delete':
      return [`${effect.recursive ? 'delete-tree' : 'delete'} ${place(effect.target)}`];
    case 'write':
      return [`${effect.mode} ${place(effect.target)}`];
    case 'move':
    case 'copy':
      return [`${effect.kind} ${place(effect.from)} ${place(effect.to)}`];
    case 'read':
      return effect.use === 'kept' ? [] : [`${effect.use} ${place(effect.target)}`];
    case 'variable':
      return [`${effect.use} $${effect.name ?? '*'}`];
    case 'shell':
      return [
        `shell${effect.use === 'printed' ? '' : `-${effect.use}`}${effect.cwd === '/p' ? '' : `@${effect.cwd}`} ${effect.command}`,
      ];
    case 'sql':
      return [`sql${effect.database ? `@${place(effect.database)}` : ''} ${effect.text.trim()}`];
    default:
      return [effect.kind];
  }
}

const effectsOf = (language: Language, source: string) => readProgram(language, source, context).flatMap(spell);

// A case is a program, then a line "==> effect | effect", or "==> nothing".
describe.each(LANGUAGES)('%s', (language) => {
  const text = fs.readFileSync(path.join(import.meta.dirname, `../data/inline/${language}.txt`), 'utf8');
  const cases = [...text.matchAll(/([^]*?)\n==> (.*)\n/g)].map(([, source = '', expected = '']) => [source, expected]);
  test.each(cases)('%j', (source, expected) => {
    expect(effectsOf(language, source).join(' | ') || 'nothing').toBe(expected);
    expect(effectsOf(language, `\ufeff\n${source}\n\n`.replaceAll('\n', '\r\n'))).toEqual(effectsOf(language, source));
  });

  test('no cut or splice of the cases makes it throw', () => {
    const piece = fc
      .tuple(fc.nat(text.length), fc.nat(120))
      .map(([start, length]) => text.slice(start, start + length));
    const property = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) =>
      Array.isArray(readProgram(language, pieces.join(''), context)),
    );
    fc.assert(property, { seed: 3, numRuns: 400 });
  });
});

test('a program that is only quoted has no effect, and hides nothing after it', () => {
  const inert = fc.array(
    fc.constantFrom('os.system("x")', "fs.rmSync('x')", '"', "'", '\\', '\n', '#', '/*', '`', '{', '(', '${'),
  );
  const property = fc.property(inert, (pieces) => {
    const quoted = JSON.stringify(pieces.join(''));
    expect(effectsOf('python', `print(${quoted})\nos.remove('a')`)).toEqual(['delete a']);
    expect(effectsOf('javascript', `console.log(${quoted})\nfs.rmSync('a')`)).toEqual(['delete a']);
  });
  fc.assert(property, { seed: 5 });
});

test.each([
  ['long', `${'x = 1\n'.repeat(100_000)}os.remove('a')`],
  ['deep', `os.remove(${'('.repeat(50_000)}`],
  ['explosive', `${'for a in [1,2,3,4,5,6,7,8]: '.repeat(12)}os.remove(a)`],
])('a %s program is unreadable, never harmless', (_, source) => {
  expect(effectsOf('python', source)).toContain('unreadable');
});

test.each([
  ['python3.12 -Ic CODE a', { source: 'CODE', argv: ['a'] }],
  ['python -W ignore -u tool.py -c x', { script: 'tool.py', argv: ['-c', 'x'] }],
  ['python -m json.tool -', { module: 'json.tool', runsStdin: false }],
  ['python - a', { source: 'STDIN', runsStdin: true, argv: ['a'] }],
  ['python --version', { runsStdin: false }],
  ['node', { source: 'STDIN', runsStdin: true }],
  ['node --input-type=module -r x --eval=CODE a', { source: 'CODE', argv: ['a'] }],
  ['node --check a.js', { runsStdin: false }],
  ['deno eval --ext=ts CODE', { source: 'CODE' }],
  ['deno run -A -', { runsStdin: true }],
  ['bun run tool.ts', { script: 'tool.ts' }],
  ['perl -0777 -pi.bak -e A -e B x y', { source: 'A\nB', editsInPlace: ['x', 'y'] }],
  ['perl -MFile::Path -lne print .env', { source: 'print', printsFiles: ['.env'], editsInPlace: [] }],
  ['ruby -rjson -i -pe CODE x', { source: 'CODE', editsInPlace: ['x'] }],
  ['php -r CODE', { language: 'php', source: 'CODE' }],
])('%s', (line, expected) => {
  const [program = '', ...args] = line.split(' ');
  expect(readInvocation(program, args, 'STDIN')).toMatchObject(expected);
});

test('node -p prints its last value, and other programs are not interpreters', () => {
  const printed = (code: string) => effectsOf('javascript', readInvocation('node', ['-p', code])!.source!);
  expect(printed('process.env.TOKEN')).toEqual(['printed $TOKEN']);
  expect(printed('process.env.TOKEN; 1')).toEqual([]);
  expect(readInvocation('pytest', ['-c', 'x'])).toBeUndefined();
});
