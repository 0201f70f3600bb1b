import path from 'node:path';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { languageFor } from '../languages/index.js';
import { ruby } from '../languages/ruby.js';
import { Scope } from '../model/scope.js';
import type { Forest } from '../syntax/parser.js';
import { argumentsOf, descendants, dottedName, lastName, part, type Syntax } from '../syntax/tree.js';

/** A settings file of any format, as plain data. */
export type Data = string | number | boolean | null | undefined | Data[] | { [key: string]: Data };

/** Undefined if the file is malformed: its runner then fails by itself, so nothing is hidden. */
export async function readData(file: string, text: string, forest: Forest): Promise<Data> {
  const name = path.posix.basename(file);
  const language = languageFor(name) ?? (/^(Rakefile|\.simplecov)$/.test(name) ? ruby : undefined);
  if (language) return dataOfCode((await forest.parserFor(language.grammar(name), language.shapes))(text));
  const yaml = /\.ya?ml$/.test(name) ? await import('./yaml.js') : undefined;
  try {
    if (yaml) return yaml.parseYaml(text) as Data;
    if (name.endsWith('.toml')) return parseToml(text) as Data;
    if (name.endsWith('.xml')) return dataOfXml(parseXml(text).root);
    if (/\.jsonc?$|^\.(nyc|c8)rc$/.test(name)) return parseJson(text) as Data;
    if (/\.(ini|cfg)$|^\.coveragerc$/.test(name)) return dataOfIni(text);
    return name.startsWith('build.gradle') ? dataOfGradle(text) : text;
  } catch {
    return undefined;
  }
}

export function fieldsOf(data: Data): Record<string, Data> {
  return typeof data === 'object' && data !== null && !Array.isArray(data) ? data : {};
}

export function itemsOf(data: Data): Data[] {
  return Array.isArray(data) ? data : data === undefined || data === null ? [] : [data];
}

export function stringsOf(data: Data): string[] {
  return itemsOf(data).filter((item) => typeof item === 'string');
}

/** Every dotted key, with all the values given for it. Positions in lists are left out. */
export function flatten(data: Data, key: string = '', into: Map<string, string[]> = new Map()): Map<string, string[]> {
  if (Array.isArray(data)) for (const item of data) flatten(item, key, into);
  else if (typeof data === 'object' && data !== null) {
    for (const [name, value] of Object.entries(data)) flatten(value, key ? `${key}.${name}` : name, into);
  } else if (data !== undefined && data !== null) into.set(key, [...(into.get(key) ?? []), String(data)]);
  return into;
}

/** Stands for a value that only running the code would give. */
export const UNKNOWN = '\0';

/** Settings written as code: every assignment and every call, under its name. */
function dataOfCode(root: Syntax): Data {
  const scope = new Scope();
  const valueOf = (syntax: Syntax): Data => {
    if (syntax.kind === 'pair') return { [syntax.text]: valueOf(part(syntax, 0)) };
    if (['string', 'number', 'constant'].includes(syntax.kind)) return syntax.text;
    if (syntax.kind === 'index') return syntax.parts.slice(1).map(valueOf);
    if (syntax.kind === 'call') return argumentsOf(syntax).map(valueOf);
    return ['list', 'record', 'function', 'block', 'exit'].includes(syntax.kind) || syntax.text === 'update'
      ? syntax.parts.map(valueOf)
      : UNKNOWN;
  };
  const statements = descendants(root).flatMap((syntax): Data[] => {
    if (syntax.kind === 'call') return [{ [dottedName(syntax)]: valueOf(scope.resolve(syntax)) }];
    if (syntax.kind === 'block')
      return syntax.parts.filter(({ kind }) => kind === 'record').map((record) => valueOf(scope.resolve(record)));
    if (syntax.kind !== 'assign') return [];
    const value = scope.resolve(part(syntax, 1));
    scope.bind(part(syntax, 0), value);
    return [{ [lastName(part(syntax, 0))]: valueOf(value) }];
  });
  return statements;
}

/** A Maven plugin's settings go under its name. */
function dataOfXml(element: XmlElement | null): Data {
  const children = element?.children.filter((child) => child instanceof XmlElement) ?? [];
  if (children.length === 0) return element?.text.trim();
  const fields = children.map((child) => ({ [child.name]: dataOfXml(child) }));
  const label = children.find(({ name }) => name === 'artifactId' || name === 'counter')?.text.trim();
  return label ? { [label]: fields } : fields;
}

function dataOfIni(text: string): Data {
  const sections = text
    .replace(/^\s*[#;].*$/gm, '')
    .split(/^\[(.+)\]\s*$/m)
    .slice(1);
  const data: Record<string, Data> = {};
  for (let index = 0; index < sections.length; index += 2) {
    // A value goes on over indented lines.
    const entries = [...(sections[index + 1] ?? '').matchAll(/^([\w.-]+)[ \t]*[=:](.*(?:\n+[ \t].*)*)/gm)];
    data[sections[index] ?? ''] = Object.fromEntries(entries.map(([, key, value]) => [key, value?.trim()]));
  }
  return data;
}

/** Groovy and Kotlin build scripts, read as nested blocks of `name value` lines. */
function dataOfGradle(text: string): Data {
  const tokens = text.match(/\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w.]+|[{}\n;]/g) ?? [];
  const blocks: string[] = [];
  const entries: Data[] = [];
  let words: string[] = [];
  for (const token of [...tokens.filter((candidate) => !candidate.startsWith('/')), '\n']) {
    if (!/^[{}\n;]$/.test(token)) {
      words.push(token.replace(/^["']|["']$/g, ''));
      continue;
    }
    if (token === '{') blocks.push(words.join('.'));
    else if (words[0]) entries.push({ [[...blocks, words[0]].join('.')]: words.length > 1 ? words.slice(1) : '' });
    if (token === '}') blocks.pop();
    words = [];
  }
  return entries;
}
