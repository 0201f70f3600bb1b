import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import type { Loss } from '../../src/core/loss.js';
import { listSnapshots, restoreSnapshot, saveForUndo, type SaveOptions } from '../../src/guard/undo/index.js';
import { findProject } from '../../src/platform/project.js';
import { skipSeconds } from '../support/clock.js';
import {
  addWorkTree,
  commit,
  countersign,
  git,
  makeFolder,
  makeRepository,
  read,
  writeFiles,
} from '../support/world.js';

const limits = { max_megabytes: 200, keep_days: 14 };
const file = (root: string, name = ''): Loss => ({ kind: 'file', path: path.join(root, name) });
const ref = (repository: string, name: string): Loss => {
  return { kind: 'ref', repository, ref: name, commit: git(repository, 'rev-parse', `${name}^{commit}`) };
};
const attempt = (root: string, losses: Loss[], options: Partial<SaveOptions> = {}) =>
  saveForUndo(findProject(root), losses, { action: 'destroy', limits, ...options });
const undo = (id: string) => restoreSnapshot(id, limits);
const blobs = (root: string) => fs.readdirSync(path.join(findProject(root).state, 'undo/blobs'));

function save(root: string, losses: Loss[], options?: Partial<SaveOptions>) {
  const outcome = attempt(root, losses, options);
  if (outcome.saved !== 'whole') throw new Error(outcome.sentence);
  return outcome.id;
}

function prune(root: string) {
  git(root, 'reflog', 'expire', '--expire=now', '--all');
  git(root, 'gc', '-q', '--prune=now');
}

/** Everything under `place` that a restore must bring back. */
function picture(place: string | Buffer): unknown {
  const status = fs.lstatSync(place);
  if (status.isSymbolicLink()) return `-> ${fs.readlinkSync(place)}`;
  if (status.isFile()) return `${status.mode} ${fs.readFileSync(place, 'hex')}`;
  const inside = (name: string) => picture(Buffer.concat([Buffer.from(place), Buffer.from(`/${name}`, 'latin1')]));
  return [
    status.mode,
    fs
      .readdirSync(place, 'latin1')
      .sort()
      .map((name) => [name, inside(name)]),
  ];
}

describe('files', () => {
  test('a database comes back with the journal that it had, and without a newer one', () => {
    const root = makeFolder();
    writeFiles(root, { 'a.db': 'old rows', 'a.db-wal': 'recent rows', 'b.db': 'rows' });
    const before = picture(root);
    const id = save(root, [file(root, 'a.db'), file(root, 'b.db')]);
    writeFiles(root, { 'a.db': 'dropped', 'a.db-wal': null, 'b.db-wal': 'dropped' });
    const after = picture(root);
    const { files, replaced } = undo(id);
    expect(picture(root)).toEqual(before);
    expect(files.map((name) => path.basename(name)).sort()).toEqual(['a.db', 'a.db-wal', 'b.db']);
    undo(replaced!);
    expect(picture(root)).toEqual(after);
  });

  test('any tree comes back exactly, and undoing the undo brings back what it replaced', () => {
    const name = fc.constantFrom('a', 'b', 'a b', '-rf', 'é', '日本', 'new\nline', '*', '.hidden', 'x'.repeat(255));
    const { folder } = fc.letrec((tie) => ({
      folder: fc.record({
        children: fc.dictionary(name, tie('node'), { maxKeys: 4 }),
        mode: fc.constantFrom(0o755, 0o700),
      }),
      node: fc.oneof(
        { maxDepth: 2 },
        fc.record({ bytes: fc.uint8Array(), mode: fc.constantFrom(0o644, 0o600, 0o755, 0o444) }),
        fc.record({ link: fc.constantFrom('a', '..', 'nowhere') }),
        tie('folder'),
      ),
    }));
    type Node = { link?: string; bytes?: Uint8Array; children?: Record<string, Node>; mode: number };
    const build = (place: string, node: Node) => {
      if (node.link) return fs.symlinkSync(node.link, place);
      if (node.bytes) fs.writeFileSync(place, node.bytes);
      else fs.mkdirSync(place);
      for (const [child, inner] of Object.entries(node.children ?? {})) build(path.join(place, child), inner);
      fs.chmodSync(place, node.mode);
    };
    const leaves = (place: string): [string, unknown][] =>
      fs.lstatSync(place).isDirectory()
        ? fs.readdirSync(place).flatMap((child) => leaves(path.join(place, child)))
        : [[place, picture(place)]];
    const property = fc.property(folder, folder, (older, newer) => {
      const root = makeFolder();
      const tree = path.join(root, 'tree');
      build(tree, older as Node);
      const [before, olderLeaves] = [picture(tree), leaves(tree)];
      const id = save(root, [file(tree)]);
      fs.rmSync(tree, { recursive: true });
      expect(undo(id).failed).toEqual([]);
      expect(picture(tree)).toEqual(before);

      fs.rmSync(tree, { recursive: true });
      build(tree, newer as Node);
      const newerLeaves = leaves(tree);
      const { replaced } = undo(id);
      expect(leaves(tree)).toEqual(expect.arrayContaining(olderLeaves));
      if (replaced) undo(replaced);
      expect(leaves(tree)).toEqual(expect.arrayContaining(newerLeaves));
      expect(fs.readdirSync(root)).toEqual(['tree']);
    });
    fc.assert(property, { seed: 7, numRuns: 30 });
  });

  test.runIf(process.platform === 'linux')('names that are not UTF-8, and read-only folders, survive', () => {
    const root = makeFolder();
    writeFiles(root, { 'data/locked/a': 'a' });
    fs.writeFileSync(Buffer.from(`${root}/data/caf\xe9`, 'latin1'), 'old name');
    fs.chmodSync(`${root}/data/locked`, 0o555);
    const before = picture(root);
    const id = save(root, [file(root, 'data')]);
    fs.chmodSync(`${root}/data/locked`, 0o755);
    writeFiles(root, { data: null });
    undo(id);
    expect(picture(root)).toEqual(before);
    fs.chmodSync(`${root}/data/locked`, 0o755);
  });

  test('saving twice gives one private snapshot, and leaves the repository untouched', () => {
    const root = makeRepository();
    commit(root, { a: '1' });
    writeFiles(root, { notes: 'mine' });
    const losses = [file(root, 'notes'), ref(root, 'refs/heads/main')];
    const before = picture(root);
    const id = save(root, losses);
    const stored = blobs(root);
    expect(attempt(root, losses).sentence).toBe(`Undo will be possible: countersign undo ${id}`);
    expect(blobs(root)).toEqual(stored);
    expect(picture(root)).toEqual(before);
    expect(fs.statSync(path.join(findProject(root).state, 'undo/blobs', stored[0]!)).mode & 0o77).toBe(0);
    expect(undo(id)).toMatchObject({ files: [], git: [], failed: [], replaced: undefined });
  });

  test('nothing is written through a link that has appeared', () => {
    const [root, elsewhere] = [makeFolder(), makeFolder()];
    writeFiles(root, { 'notes/a': 'mine' });
    writeFiles(elsewhere, { a: 'theirs' });
    const [ofFile, ofFolder] = [save(root, [file(root, 'notes/a')]), save(root, [file(root, 'notes')])];
    writeFiles(root, { notes: null });
    fs.symlinkSync(elsewhere, `${root}/notes`);
    expect(() => undo(ofFile)).toThrow(/is now a symbolic link/);
    undo(ofFolder);
    expect([read(root, 'notes/a'), read(elsewhere, 'a')]).toEqual(['mine', 'theirs']);
  });

  test('newer work that cannot be saved, or a damaged copy, stops the restore before any change', () => {
    const root = makeFolder();
    writeFiles(root, { a: 'old', b: 'old b' });
    const id = save(root, [file(root, 'a'), file(root, 'b')]);
    writeFiles(root, { a: null, b: Buffer.alloc(2 ** 21) });
    const before = picture(root);
    expect(() => restoreSnapshot(id, { ...limits, max_megabytes: 1 })).toThrow(/size cap/);
    fs.writeFileSync(path.join(findProject(root).state, 'undo/blobs', blobs(root)[0]!), 'damaged');
    expect(() => undo(id)).toThrow(/damaged/);
    expect(picture(root)).toEqual(before);
  });
});

describe('limits', () => {
  test('what does not fit is left out, and the outcome says why', () => {
    const root = makeFolder();
    writeFiles(root, { 'd/big': Buffer.alloc(2 ** 21), 'd/small': 'small' });
    const tight = { limits: { ...limits, max_megabytes: 1 } };
    expect(attempt(root, [file(root, 'd/big')], tight)).toMatchObject({ saved: 'nothing', reason: 'size-cap' });
    expect(attempt(root, [file(root, 'd')], { deadline: 1 })).toMatchObject({ saved: 'nothing', reason: 'deadline' });
    expect(attempt(root, [file(process.env.TEST_ROOT!)])).toMatchObject({ saved: 'nothing', reason: 'state-folder' });
    const outcome = attempt(root, [file(root, 'd')], tight);
    expect(outcome).toMatchObject({ saved: 'part', reason: 'size-cap' });
    writeFiles(root, { d: null });
    expect(countersign(root, ['undo', (outcome as { id: string }).id]).status).toBe(3);
    expect(fs.readdirSync(`${root}/d`)).toEqual(['small']);
  });

  test.runIf(process.platform === 'linux')('a full disk is named, and leaves no half-written copy', () => {
    const root = makeFolder();
    writeFiles(root, { a: 'a' });
    vi.spyOn(fs, 'writeFileSync').mockImplementation(() => fs.writeSync(fs.openSync('/dev/full', 'w'), 'x'));
    syncBuiltinESMExports();
    const outcome = attempt(root, [file(root, 'a')]);
    vi.restoreAllMocks();
    syncBuiltinESMExports();
    expect(outcome).toMatchObject({ saved: 'nothing', reason: 'disk-full' });
    expect(blobs(root)).toEqual([]);
  });

  test('expired work is swept, in every project, but shared content stays', () => {
    const [root, other] = [makeFolder(), makeFolder()];
    writeFiles(root, { shared: 'shared', brief: 'brief' });
    writeFiles(other, { a: 'a' });
    const lasting = save(root, [file(root, 'shared')]);
    const brief = save(root, [file(root, 'shared'), file(root, 'brief')], { limits: { ...limits, keep_days: 1 } });
    skipSeconds(2 * 86_400);
    fs.rmSync(findProject(other).state, { recursive: true, force: true });
    save(other, [file(other, 'a')]);
    fs.rmSync(findProject(other).state, { recursive: true });
    expect(() => undo(brief)).toThrow(/may have expired/);
    expect(blobs(root)).toHaveLength(2);
    writeFiles(root, { shared: null });
    undo(lasting);
    expect(read(root, 'shared')).toBe('shared');
  });

  test('over the total cap, the oldest snapshots go, and shared content counts once', () => {
    const root = makeFolder();
    const ids = Array.from({ length: 13 }, (_, index) => {
      writeFiles(root, { big: Buffer.alloc(10 * 2 ** 20 - 10, Math.min(index, 10)), small: String(index) });
      return save(root, [file(root, 'big'), file(root, 'small')], { limits: { ...limits, max_megabytes: 10 } });
    });
    const kept = listSnapshots().filter(({ project }) => project === root);
    expect(kept.map(({ id }) => id).sort()).toEqual(ids.slice(1).sort());
  });
});

describe('git', () => {
  test('branches, an annotated tag and stashes survive a prune', () => {
    const root = makeRepository();
    git(root, 'switch', '-qc', 'spike');
    const tip = commit(root, { spike: 'idea' });
    git(root, 'branch', 'twin');
    git(root, 'tag', '-am', 'Release', 'v1');
    git(root, 'switch', '-q', 'main');
    const stashes = ['first', 'second'].map((name): Loss => {
      writeFiles(root, { [name]: name });
      git(root, 'stash', '-um', name);
      return { kind: 'stash', repository: root, commit: git(root, 'rev-parse', 'stash'), message: `On main: ${name}` };
    });
    const state = () => [git(root, 'for-each-ref'), git(root, 'stash', 'list')];
    const before = state();
    const refs = ['refs/heads/spike', 'refs/heads/twin', 'refs/tags/v1'].map((name) => ref(root, name));
    const id = save(root, [...refs, ...stashes.reverse()]);
    git(root, 'branch', '-D', 'spike', 'twin');
    git(root, 'tag', '-d', 'v1');
    git(root, 'stash', 'clear');
    prune(root);
    expect(() => git(root, 'cat-file', '-e', tip)).toThrow();
    expect(undo(id).failed).toEqual([]);
    expect(undo(id).git).toEqual([]);
    expect(state()).toEqual(before);
    git(root, 'fsck', '--full');
  });

  test('reset --hard HEAD~2 is undone whole: commits, staged version and edits', () => {
    const root = makeRepository({ a: '0' });
    commit(root, { a: '1' });
    const tip = commit(root, { b: '2' });
    writeFiles(root, { a: 'staged' });
    git(root, 'add', 'a');
    writeFiles(root, { a: 'edited' });
    const staged: Loss = { kind: 'staged', repository: root, path: `${root}/a`, blob: git(root, 'rev-parse', ':a') };
    const id = save(root, [ref(root, 'refs/heads/main'), staged, file(root, 'a')]);
    git(root, 'reset', '--hard', 'HEAD~2');
    prune(root);
    expect(undo(id).failed).toEqual([]);
    expect([git(root, 'rev-parse', 'HEAD'), git(root, 'show', ':a'), read(root, 'a')]).toEqual([
      tip,
      'staged',
      'edited',
    ]);
    expect(git(root, 'status', '--short')).toBe('MM a');
  });

  test.each([
    ['a new commit', (root: string) => void commit(root, { c: 'newer' })],
    ['an uncommitted file in the way', (root: string) => writeFiles(root, { b: 'newer' })],
    ['an ignored file in the way', (root: string) => writeFiles(root, { b: 'newer', '.git/info/exclude': 'b' })],
  ])('a checked-out branch with %s stays, and the commits go on a new branch', (_, work) => {
    const root = makeRepository();
    const tip = commit(root, { b: 'lost' });
    const id = save(root, [ref(root, 'refs/heads/main')]);
    git(root, 'reset', '--hard', 'HEAD~');
    work(root);
    const state = () => [
      git(root, 'rev-parse', 'HEAD'),
      git(root, 'status', '--short'),
      fs.existsSync(`${root}/b`) && read(root, 'b'),
    ];
    const before = state();
    undo(id);
    expect(state()).toEqual(before);
    expect(git(root, 'rev-parse', `undo-${id}/main`)).toBe(tip);
  });

  test('a branch whose name was used again is saved before it moves', () => {
    const root = makeRepository();
    const branchWith = (text: string) => {
      git(root, 'switch', '-qC', 'spike', 'main');
      const tip = commit(root, { text });
      git(root, 'switch', '-q', 'main');
      return tip;
    };
    const older = branchWith('older');
    const id = save(root, [ref(root, 'refs/heads/spike')]);
    const newer = branchWith('newer');
    const { replaced } = undo(id);
    expect(git(root, 'rev-parse', 'spike')).toBe(older);
    prune(root);
    undo(replaced!);
    expect(git(root, 'rev-parse', 'spike')).toBe(newer);
  });

  test('commits on top of a branch that was deleted later come back', () => {
    const root = makeRepository();
    git(root, 'switch', '-qc', 'base');
    commit(root, { base: 'base' });
    git(root, 'switch', '-qc', 'top');
    commit(root, { top: 'top' });
    git(root, 'switch', '-q', 'main');
    const [top] = ['top', 'base'].map((name) => {
      const id = save(root, [ref(root, `refs/heads/${name}`)]);
      git(root, 'branch', '-D', name);
      return id;
    });
    prune(root);
    undo(top!);
    expect(git(root, 'show', 'top:base')).toBe('base');
  });

  test('the detached commits of a removed work tree land on a branch', () => {
    const root = makeRepository();
    const linked = addWorkTree(root, '--detach');
    const tip = commit(linked, { a: 'a' });
    const id = save(root, [ref(linked, 'HEAD')]);
    git(root, 'worktree', 'remove', linked);
    prune(root);
    undo(id);
    expect(git(root, 'rev-parse', `undo-${id}/detached`)).toBe(tip);
  });

  test('a .git replaces the one made since, without mixing the two', () => {
    const root = makeRepository();
    prune(root);
    const before = picture(`${root}/.git`);
    const id = save(root, [file(root, '.git')]);
    writeFiles(root, { '.git': null });
    git(root, 'init', '-q');
    const newer = commit(root, {}, 'Afresh');
    const { replaced } = undo(id);
    expect(picture(`${root}/.git`)).toEqual(before);
    undo(replaced!);
    expect(git(root, 'log', '--format=%H')).toBe(newer);
  });
});

test('the command finds and restores a deleted project from another folder', () => {
  const [root, elsewhere] = [makeRepository(), makeFolder()];
  writeFiles(root, { notes: 'mine' });
  const before = picture(root);
  const id = save(root, [file(root), ref(root, 'refs/heads/main')], { action: 'rm -rf \u001b[2J' });
  fs.rmSync(root, { recursive: true });
  expect(JSON.parse(countersign(elsewhere, ['undo', '--json']).stdout).snapshots[0].id).toBe(id);
  const listing = countersign(elsewhere, ['undo']).stdout;
  expect(listing).toContain('rm -rf \\u001b[2J');
  expect(listing).toMatch(/^\w+ {2}\d{4}-\d\d-\d\d \d\d:\d\d:\d\d in /);
  expect(countersign(elsewhere, ['undo', 'nothing'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No snapshot'),
  });
  expect(countersign(elsewhere, ['undo', id.slice(0, 6)]).status).toBe(0);
  expect(picture(root)).toEqual(before);
});
