import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { grammarNotices } from './grammars.js';

/** Bundling copies other people's code, and their licences ask that the notices travel with it. */
export function writeNotices(bundledFiles: string[]): void {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const packages = [...folders].sort().map((folder) => [folder.replace(/^.*node_modules\//, ''), noticeIn(folder)]);
  const notices = [...packages, ...grammarNotices()].map(([name, text = '']) => `== ${name}\n\n${text.trim()}\n`);
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join('\n'));
}

/** A package's licence files, or else the licence at the end of its README. */
function noticeIn(folder: string): string {
  const textsOf = (names: RegExp): string[] =>
    readdirSync(folder)
      .filter((name) => names.test(name))
      .map((name) => readFileSync(path.join(folder, name), 'utf8').trim());
  const notice = textsOf(/^(licen[cs]e|notice)/i).join('\n\n') || textsOf(/^readme/i)[0]?.split(/^#+ licen[cs]e$/im)[1];
  if (!notice) throw new Error(`${folder} is bundled, but has no licence text to put in the notices.`);
  return notice;
}
