// A bundle of its own: its parsers are slow to load, and most changes touch no settings.
import type { Data } from './data.js';
import { readData } from './formats.js';
import { readSettings } from './keys.js';
import type { SettingsFile } from './project.js';
import { entriesOf } from './scripts.js';

/** The settings files among `paths` that exist in one version of the project. */
export async function readSettingsFiles(
  paths: readonly string[],
  read: (path: string) => string | undefined,
  readCode: (path: string, text: string) => Promise<Data>,
): Promise<SettingsFile[]> {
  const files: SettingsFile[] = [];
  for (const file of paths) {
    const text = read(file);
    if (text === undefined) continue;
    const data = (await readCode(file, text)) ?? readData(file, text);
    files.push({
      path: file,
      text,
      isMalformed: data === undefined,
      runners: readSettings(file, data),
      entries: entriesOf(file, text, data, read),
    });
  }
  return files;
}
