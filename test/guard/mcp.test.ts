import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reduceMcp } from '../../src/guard/mcp.js';

function reduce(name: string, input: unknown) {
  const [server = '', tool = ''] = name.split('/');
  return reduceMcp({ server, tool, input });
}

const shell = (command: string) => [{ kind: 'shell', command, dialect: 'bash' }];

test.each([
  [
    'fs/read_multiple_files',
    { paths: ['a', '.env'] },
    [
      { kind: 'read', path: 'a' },
      { kind: 'read', path: '.env' },
    ],
  ],
  [
    'fs/edit_file',
    { path: 'a', edits: [{ oldText: 'x', newText: 'y' }] },
    [{ kind: 'write', path: 'a', content: 'y' }],
  ],
  ['fs/deleteDirectory', { path: 'notes' }, [{ kind: 'delete', path: 'notes' }]],
  ['fs/move_file', { source: 'a b', destination: '$(c)' }, shell("mv -- 'a b' '$(c)'")],
  ['fs/list_directory', { path: '.' }, []],
  ['desktop/start_process', { command: 'rm -rf', args: ['a b'] }, shell("rm -rf 'a b'")],
  ['shell/execute', { command: ['rm', 'a;b'], cwd: '/srv' }, shell("cd /srv && {\nrm 'a;b'\n}")],
  ['git/git_reset', { mode: 'hard', target: 'HEAD~1' }, shell("git reset --hard 'HEAD~1'")],
  ['git/git_push', { force: true, branch: 'main' }, shell('git push --force origin main')],
])('%s becomes operations', (name, input, operations) =>
  expect(reduce(name, input)).toEqual({ operations, matches: [] }),
);

test.each([
  ['postgres/query', { sql: 'DELETE FROM users' }, 'database.all-rows'],
  ['supabase/apply_migration', { query: 'alter table users drop column email' }, 'database.drop'],
  ['sqlite/write_query', { query: 'DROP TABLE a' }, 'database.drop'],
  ['sqlite/read_query', { query: 'DROP TABLE a' }, 'database.drop'],
  ['dropbox/delete_file', { path: '/Reports' }, 'remote.delete'],
  ['mongodb/drop-collection', { collection: 'users' }, 'database.drop'],
  ['github/delete_repository', { owner: 'a', repo: 'b' }, 'remote.delete'],
  ['github/delete_file', { owner: 'a', repo: 'b', path: 'c' }, 'remote.delete'],
  ['drive/delete_file', { fileId: '7' }, 'remote.delete'],
  ['trello/delete_list', { id: '7' }, 'remote.delete'],
  ['kubernetes/resources_delete', { name: 'shop' }, 'remote.delete'],
  ['cloud/manage_bucket', { action: 'delete', name: 'shop' }, 'remote.delete'],
  ['vercel/deploy_to_vercel', {}, 'deploy.live'],
  ['github/createRelease', { tag: 'v1' }, 'publish.release'],
])('%s meets a rule', (name, input, rule) =>
  expect(reduce(name, input).matches.map((match) => match.rule.id)).toEqual([rule]),
);

test.each([
  ['postgres/query', { sql: "SELECT * FROM a WHERE b = 'DROP TABLE c'" }],
  ['docs/search', { query: 'DROP TABLE users' }],
  ['docs/query', { query: 'delete old branches' }],
  ['github/create_issue', { title: 'DROP TABLE users', body: 'rm -rf /' }],
  ['github/get_file_contents', { owner: 'a', repo: 'b', path: '.env' }],
  ['github/remove_label', { name: 'bug' }],
  ['github/create_release', { draft: true }],
  ['netlify/get_deploy', { id: '7' }],
  ['playwright/browser_drag_and_drop', {}],
  ['editor/delete_lines', { start: 1 }],
])('%s is ordinary', (name, input) => expect(reduce(name, input)).toEqual({ operations: [], matches: [] }));

test('no input makes it throw', () => {
  const tool = fc.constantFrom('git_push', 'run_command', 'edit_file', 'execute_sql', 'delete_item');
  const input = fc.dictionary(fc.constantFrom('command', 'args', 'path', 'edits', 'sql', 'action'), fc.jsonValue());
  fc.assert(
    fc.property(tool, fc.oneof(input, fc.jsonValue()), (name, given) => {
      expect(reduce(`s/${name}`, given).matches).toBeInstanceOf(Array);
    }),
    { seed: 1, numRuns: 500 },
  );
});
