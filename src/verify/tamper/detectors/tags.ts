import type { FileChange } from '../../changes.js';
import { textOf, type TestPairs } from '../compare/tests.js';
import { excludedTags } from '../settings/facts.js';
import { governs, selectionsOf, type SettingsFile } from '../settings/project.js';
import { excerpt, lineOf, newLinesOf, type Alarm } from './alarm.js';

/** A tag on a test, as pytest, JUnit and RSpec write it. */
const TAG = /pytest\.mark\.(?!parametrize)(\w+)|@Tag\("(\w+)"\)|['"], :?(\w+)(?:: true)? do$/gm;

function tagsIn(text: string = ''): string[] {
  return [...text.matchAll(TAG)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
}

export function gainsTags(file: FileChange): boolean {
  return file.status === 'modified' && tagsIn(file.after()).length > tagsIn(file.before()).length;
}

/** A test that was given a tag which the runner is set to leave out. */
export function taggedOut({ touched }: TestPairs, settings: readonly SettingsFile[]): Alarm[] {
  if (settings.length === 0) return [];
  return touched.flatMap(({ before, after }): Alarm[] => {
    if (!after) return [];
    const selections = settings.filter((file) => governs(file.path, after.file.path)).flatMap(selectionsOf);
    const excluded = selections.flatMap(({ filters }) => filters.flatMap(excludedTags));
    const tag = tagsIn(textOf(after)).find((name) => excluded.includes(name) && !tagsIn(textOf(before)).includes(name));
    if (tag === undefined) return [];
    const place = excerpt(after.file, after.at);
    const message = `"${after.name}" is now tagged "${tag}", which the runner is set to leave out.`;
    const about = `${before.file.path}\0${before.title}`;
    return [
      {
        rule: 'test-skipped',
        message,
        about,
        path: after.file.path,
        line: lineOf(place),
        evidence: newLinesOf(place, before.file),
      },
    ];
  });
}
