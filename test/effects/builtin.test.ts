import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commandRelease, fileDeletion, gitRelease, smtpEmail } from '../../src/effects/builtin.js';
import { parseMailUrl } from '../../src/effects/mail-server.js';
import { sealManifest, withId } from '../../src/effects/manifest.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { CHECKOUT, commit, git, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';
import { asha, makeDesk, startSmtp } from './support.js';

test('no witness imports code from an executor, nor an executor from a witness', () => {
  for (const [folder, other] of [
    ['witnesses', 'executors'],
    ['executors', 'witnesses'],
  ]) {
    const root = path.join(CHECKOUT, 'src/effects', folder!);
    for (const name of fs.readdirSync(root))
      expect(read(root, name).replace(/^import type .*/gm, '')).not.toContain(`/${other}/`);
  }
});

describe('email', () => {
  const EMAIL = {
    type: 'email.send',
    to: ['priya@example.com', 'ravi@example.com'],
    subject: 'Reçu ₹1500 — "paid"',
    body: `Namaste,\n.\nBcc: x@other.test\n${'long '.repeat(300)}\n`,
  };

  async function setUp({ alter, loses, password, from = 'Billing <bot@example.com>' } = {}) {
    const root = makeFolder('mail');
    const mailboxes = ['priya', 'ravi', 'nobody'].map((name) => ({
      recipients: `${name}@example.com`,
      maildir: path.join(root, name),
    }));
    for (const { maildir } of mailboxes) fs.mkdirSync(path.join(maildir, 'new'), { recursive: true });
    const smtp = await startSmtp(
      (address) => (loses ? undefined : mailboxes.find(({ recipients }) => recipients === address)?.maildir),
      { alter },
    );
    const effect = smtpEmail({ url: password ? smtp.url.replace(smtp.password, password) : smtp.url, from, mailboxes });
    const desk = makeDesk({
      effects: [{ ...effect, witness: { ...effect.witness, patience: 0 } }],
      allow: { 'email.send': ['*@example.com'] },
    });
    return { smtp, desk };
  }

  test('is sent once, is found in each mailbox, and leaves its text in no record', async () => {
    const { smtp, desk } = await setUp();
    const { id } = await desk.seal(EMAIL);
    expect(await desk.commit(id, { ...EMAIL, body: 'Other' })).toMatchObject({ rule: 'AT-MAIL-001' });
    const outcome = await desk.commit(id, EMAIL);
    expect(outcome).toMatchObject({ status: 'witnessed' });
    await desk.commit(id, EMAIL);
    expect(smtp.delivered).toEqual(EMAIL.to);
    const records = JSON.stringify([outcome, readRecords(findProject(desk.cwd), 'terminal')]);
    for (const secret of ['Namaste', 'Reçu', smtp.password]) expect(records).not.toContain(secret);
  });

  test.each([
    ['is accepted and lost', { loses: true }, EMAIL, 'mismatched'],
    ['is changed on the way', { alter: (text: string) => text.replace('Namaste', 'Goodbye') }, EMAIL, 'mismatched'],
    ['reaches only some', {}, { ...EMAIL, to: ['priya@example.com', 'nobody@example.com'] }, 'mismatched'],
    ['goes where no mailbox can be read', {}, { ...EMAIL, to: ['zoe@example.com'] }, 'unwitnessed'],
    ['is refused for its password', { password: 'not-the-password' }, EMAIL, 'pending'],
  ])('that %s is no success', async (_, options, email, status) => {
    const outcome = await (await setUp(options)).desk.carryOut(email);
    expect(outcome.status).toBe(status);
    expect(JSON.stringify(outcome)).not.toContain('not-the-password');
  });

  test('without its URL, the seal is not spent', async () => {
    const effects = [smtpEmail({ url: { env: 'NO_SUCH_URL' }, from: 'bot@example.com', mailboxes: [] })];
    const desk = makeDesk({ effects, allow: { 'email.send': ['*'] } });
    const { id } = await desk.seal(EMAIL);
    await expect(desk.commit(id, EMAIL)).rejects.toThrow('NO_SUCH_URL is not set');
    expect(await desk.revoke(id, 'Asha')).toEqual({ stopped: true });
  });

  test('is not handed to a slow server once the time is up', async () => {
    let greet, hungUp;
    const closed = new Promise((resolve) => (hungUp = resolve));
    const smtp = await startSmtp(() => undefined, { onConnect: (_, done) => (greet = done), onClose: () => hungUp() });
    const effects = [smtpEmail({ url: smtp.url, from: 'bot@example.com', mailboxes: [] })];
    const outcome = await makeDesk({ effects, allow: { 'email.send': ['*'] }, timeout: 2 }).carryOut(EMAIL);
    expect(outcome.reason).toContain('no answer');
    greet?.();
    await closed;
    expect(smtp.delivered).toEqual([]);
  });

  test.each(['12#34', '12/34', '12?34', '100%'])(
    'the bare password %s is refused, and not taken for a port',
    (password) => {
      expect(() => parseMailUrl(['smtp://bot', `${password}@mail.example.com`].join(':'), 'smtp')).toThrow(
        'percent-encoded',
      );
    },
  );

  test('a password leaves this machine only under TLS', () => {
    expect(parseMailUrl(['smtp://a', 'b%40@mail.example.com'].join(':'), 'smtp')).toMatchObject({
      mustUpgrade: true,
      port: 587,
      auth: { pass: 'b@' },
    });
  });
});

describe('deleting files', () => {
  function setUp() {
    const root = makeFolder();
    writeFiles(root, { 'exports/a b.csv': 'a', 'exports/-é.csv': 'b', 'exports/keep.csv': 'c', 'src/main.ts': 'code' });
    return {
      root,
      desk: makeDesk({ effects: [fileDeletion({ root })], allow: { 'data.delete': ['file:exports/**'] } }),
    };
  }
  const deletion = (...paths: string[]) => ({ type: 'data.delete', paths }) as const;

  test('removes those that were sealed', async () => {
    const { root, desk } = setUp();
    expect(await desk.carryOut(deletion('exports/a b.csv', 'exports/-é.csv'))).toMatchObject({ status: 'witnessed' });
    expect(fs.readdirSync(path.join(root, 'exports'))).toEqual(['keep.csv']);
  });

  test('refuses a term that it would ignore', async () => {
    await expect(setUp().desk.prepare({ ...deletion('exports/keep.csv'), extra: { dry_run: true } })).rejects.toThrow(
      'would ignore "extra"',
    );
  });

  test('keeps a file that changed after the seal', async () => {
    const { root, desk } = setUp();
    const { id } = await desk.seal(deletion('exports/keep.csv'));
    writeFiles(root, { 'exports/keep.csv': 'd' });
    expect(await desk.commit(id, deletion('exports/keep.csv'))).toMatchObject({ rule: 'CS-SEAL-004' });
    expect(read(root, 'exports/keep.csv')).toBe('d');
  });

  test('refuses what is off the list, missing, a folder or behind a link', async () => {
    const { root, desk } = setUp();
    fs.symlinkSync('../src', path.join(root, 'exports/link'));
    fs.mkdirSync(path.join(root, 'exports/folder'));
    const faults = {
      'src/main.ts': 'AT-DEL-001',
      'exports/none': 'no file',
      'exports/folder': 'not a plain file',
      'exports/link/main.ts': 'symbolic link',
    };
    for (const [file, message] of Object.entries(faults))
      await expect(desk.prepare(deletion(file))).rejects.toThrow(message);
  });
});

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
