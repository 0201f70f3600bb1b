import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Place } from './driver.js';

/** Runs `work` with a throwaway home, state folder and git repository, whose first commit holds `files`. */
export function inThrowawayPlace<T>(files: Record<string, string>, work: (place: Place) => Promise<T>): Promise<T> {
  return inEmptyPlace((place) => {
    const git = (...args: string[]): unknown =>
      execFileSync('git', args, { cwd: place.project, env: placeEnvironment(place), stdio: 'pipe' });
    writeFileSync(path.join(place.home, '.gitconfig'), '[user]\nname = Countersign\nemail = countersign@example.com\n');
    writeProjectFiles(place, files);
    git('init', '-q', '-b', 'main');
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', 'Start');
    return work(place);
  });
}

/** The same folders, with nothing in them. */
export async function inEmptyPlace<T>(work: (place: Place) => Promise<T>): Promise<T> {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'countersign-')));
  const folder = (name: string): string => {
    mkdirSync(path.join(root, name));
    return path.join(root, name);
  };
  try {
    return await work({
      home: folder('home'),
      project: folder('my project'),
      temp: folder('temp'),
      state: folder('state'),
    });
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function writeProjectFiles({ project }: Place, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(project, name)), { recursive: true });
    writeFileSync(path.join(project, name), content);
  }
}

/** Nothing of the user's environment but the PATH, so that no credential or setting reaches what runs there. */
export function placeEnvironment({ home, temp, state }: Place): NodeJS.ProcessEnv {
  const PATH = [path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
  return {
    PATH,
    SHELL: '/bin/bash',
    HOME: home,
    // Where Windows looks for the home folder.
    USERPROFILE: home,
    TMPDIR: temp,
    COUNTERSIGN_HOME: state,
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_update_notifier: 'false',
  };
}
