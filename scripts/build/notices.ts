import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** Bundling copies other people's code, and their licences ask that the notices travel with it. */
export function writeNotices(bundledFiles: string[]): void {
  const packages = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [...packages].sort().map((folder) => {
    const licences = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
    const texts = licences.map((name) => readFileSync(path.join(folder, name), 'utf8').trim());
    return [`== ${folder.replace(/^.*node_modules\//, '')}`, ...texts].join('\n\n');
  });
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${notices.join('\n\n')}\n`);
}
