import path from 'node:path';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { checkYamlDepth } from '../../../platform/yaml.js';
import type { Data } from './data.js';

/** Undefined if the file is malformed: its runner then fails by itself, so nothing is hidden. */
export function readData(file: string, text: string): Data {
  const name = path.posix.basename(file);
  try {
    if (/\.ya?ml$/.test(name)) return dataOfYaml(file, text);
    if (name.endsWith('.toml')) return parseToml(text) as Data;
    if (name.endsWith('.xml')) return dataOfXml(parseXml(text).root);
    if (/\.jsonc?$|^\.(nyc|c8)rc$/.test(name)) return parseJson(text) as Data;
    if (/\.(ini|cfg)$|^\.coveragerc$/.test(name)) return dataOfIni(text);
    return name.startsWith('build.gradle') ? dataOfGradle(text) : text;
  } catch {
    return undefined;
  }
}

function dataOfYaml(file: string, text: string): Data {
  checkYamlDepth(text, file);
  return parseYaml(text, { merge: true, logLevel: 'error', uniqueKeys: false }) as Data;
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
    .replace(/^[ \t]*[#;].*$/gm, '')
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
