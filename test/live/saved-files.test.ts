import { expect, test } from 'vitest';
import { hostById } from '../../src/hosts/registry.js';
import { findProject } from '../../src/platform/project.js';
import { read, writeFiles } from '../support/world.js';
import { makeWorkshop } from './workshop.js';

const SAVED_WITH = {
  'a byte-order mark': (text: string) => `\ufeff${text}`,
  'a comment': (text: string) => text.replace('{', '{ // Mine.\n'),
  'CRLF and blank lines': (text: string) => text.replaceAll('\n', '\r\n\r\n'),
};

const cases = ['claude-code', 'codex', 'gemini', 'copilot'].flatMap((id) =>
  Object.entries(SAVED_WITH).map(([how, save]) => ({ id, how, save })),
);

test.each(cases)('on $id with $how, the hooks are called whole only if the host runs them', async ({ id, save }) => {
  const host = hostById(id);
  const { project, run, records, json } = makeWorkshop(id, await host.driver!());
  const file = host.hookFile(findProject(project), 'project');
  writeFiles('/', { [file]: save(read('/', file)) });
  await run([{ shell: 'touch marker' }]);
  const hooksRan = records().some(({ type }) => type === 'call');
  expect(json('conformance', '--host', id).hosts[0].capabilities.lifecycle_adapter.status).toBe(
    hooksRan ? 'proven' : 'failed',
  );
});
