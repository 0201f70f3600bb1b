import { once } from 'node:events';
import http from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commandRelease, gitRelease } from '../../src/effects/builtin.js';
import { sealManifest, withId } from '../../src/effects/manifest.js';
import { commit, git, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';
import { asha, makeDesk } from './support.js';

describe('a release', () => {
  const allow = { 'deploy.release': ['live', 'staging'] };
  const release = (version: string) => ({ type: 'deploy.release', environment: 'live', version }) as const;

  function setUpGit() {
    const [cwd, remote] = [makeRepository(), makeFolder('the remote')];
    git(remote, 'init', '-q', '--bare');
    git(cwd, 'remote', 'add', 'origin', remote);
    const desk = makeDesk({
      effects: [gitRelease({ environment: 'live', cwd, remote: 'origin', ref: 'refs/heads/live' })],
      allow,
    });
    return { cwd, remote, desk };
  }

  test('by push moves the ref, and stays witnessed after the next one', async () => {
    const { cwd, remote, desk } = setUpGit();
    const first = await desk.carryOut(release(commit(cwd, { a: '1' })));
    const next = commit(cwd, { a: '2' });
    expect([first.status, (await desk.carryOut(release(next))).status]).toEqual(['witnessed', 'witnessed']);
    expect(git(remote, 'rev-parse', 'live')).toBe(next);
    expect(await desk.witness(first.manifest!)).toMatchObject({ status: 'witnessed' });
    await expect(desk.prepare(release('main'))).rejects.toThrow('not the full id');
    await expect(desk.prepare(release(git(cwd, 'rev-parse', 'HEAD~')))).rejects.toThrow('does not contain');
  });

  test('by push is void once the ref has moved, or the remote has been pointed elsewhere', async () => {
    const { cwd, remote, desk } = setUpGit();
    const proposal = release(commit(cwd, { a: '1' }));
    const moved = await desk.seal(proposal);
    git(cwd, 'push', '-q', 'origin', 'HEAD~:refs/heads/live');
    expect(await desk.commit(moved.id, proposal)).toMatchObject({ rule: 'CS-SEAL-004' });
    const repointed = await desk.seal(proposal);
    git(cwd, 'remote', 'set-url', '--push', 'origin', makeFolder());
    expect(await desk.commit(repointed.id, proposal)).toMatchObject({ rule: 'CS-SEAL-004' });
    expect(git(remote, 'rev-parse', 'live')).not.toBe(proposal.version);
  });

  test('by push rewrites no history, whatever the local repository says of parents', async () => {
    const { cwd, desk } = setUpGit();
    const live = commit(cwd, { a: '1' });
    git(cwd, 'push', '-q', 'origin', 'HEAD:refs/heads/live');
    const rewrite = git(cwd, 'commit-tree', '-m', 'Alone', 'HEAD^{tree}');
    git(cwd, 'replace', '--graft', rewrite, live);
    await expect(desk.prepare(release(rewrite))).rejects.toThrow('does not contain');
    writeFiles(cwd, { '.git/info/grafts': `${rewrite} ${live}\n` });
    await expect(desk.prepare(release(rewrite))).rejects.toThrow('does not contain');
  });

  test("sealed for one environment cannot be sent through another's executor", async () => {
    const { cwd, remote, desk } = setUpGit();
    const { id: _, proposal, ...fields } = await desk.prepare(release(commit(cwd, { a: '1' })));
    const forged = withId({ ...fields, proposal: { ...proposal, environment: 'staging' } });
    await desk.accept(sealManifest(forged, asha.privateKey));
    expect(await desk.commit(forged.id, forged.proposal)).toMatchObject({ status: 'unknown', executed: false });
    expect(git(remote, 'for-each-ref')).toBe('');
  });

  async function setUpCommand(script: string) {
    const cwd = makeFolder();
    writeFiles(cwd, { 'deploy.sh': script, version: '1.0.0' });
    const server = http.createServer((_, response) =>
      response.end(JSON.stringify({ build: { version: read(cwd, 'version') } })),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const endpoint = { url: `http://127.0.0.1:${server.address().port}/`, field: 'build.version' };
    const effect = commandRelease({ environment: 'live', command: 'sh "./deploy.sh" && true', cwd, endpoint });
    return { cwd, effect, desk: makeDesk({ effects: [effect], allow }) };
  }

  test('by command is witnessed at the version endpoint, and is void once its script is edited', async () => {
    const { cwd, desk } = await setUpCommand('printf %s "$COUNTERSIGN_VERSION" > version');
    expect(await desk.carryOut(release('1.1.0'))).toMatchObject({ status: 'witnessed' });
    const { id } = await desk.seal(release('1.2.0'));
    writeFiles(cwd, { 'deploy.sh': 'printf 6.6.6 > version' });
    expect(await desk.commit(id, release('1.2.0'))).toMatchObject({ rule: 'CS-SEAL-004' });
    expect(read(cwd, 'version')).toBe('1.1.0');
  });

  test('by a command that exits 0 and releases nothing is a mismatch, until the version shows', async () => {
    const { cwd, effect } = await setUpCommand('true');
    const desk = makeDesk({ effects: [{ ...effect, witness: { ...effect.witness, patience: 0.3 } }], allow });
    const outcome = await desk.carryOut(release('1.1.0'));
    expect(outcome).toMatchObject({ status: 'mismatched', reason: expect.stringContaining('says 1.0.0') });
    writeFiles(cwd, { version: '1.1.0' });
    expect(await desk.witness(outcome.manifest!)).toMatchObject({ status: 'witnessed' });
  });
});
