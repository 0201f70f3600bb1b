import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { isWithin } from '../../platform/files.js';
import { setOf, wordsOf } from '../../shell/options.js';
import type { Target } from '../consequence.js';

const TEMP_FOLDERS = wordsOf('/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm');
const SYSTEM_CACHES = wordsOf('/var/cache /var/lib/apt/lists');
const HOME_CACHES =
  wordsOf(`.cache .npm .pnpm-store .yarn/cache .bun/install/cache .cargo/registry .cargo/git .m2/repository
  .gradle/caches .gradle/daemon .gradle/wrapper .m2/wrapper .ivy2/cache .nuget/packages .node-gyp go/pkg .local/share/pnpm/store Library/Caches Library/pnpm/store
  Library/Developer/Xcode/DerivedData`);

const SYSTEM_FOLDERS =
  setOf(`bin boot dev etc lib lib32 lib64 opt proc root run sbin srv sys usr var home mnt media data
  System Library Applications Users Volumes private`);
const PERSONAL_FOLDERS = setOf(
  'Desktop Documents Downloads Pictures Music Movies Videos Library .ssh .gnupg .aws .kube .config .local',
);

/** Where a path lies, as far as its name tells. */
export class Places {
  readonly home: string = homedir();
  readonly root: string;
  #tempFolders: string[] | undefined;

  constructor(root: string) {
    this.root = root;
  }

  get #temp(): string[] {
    return (this.#tempFolders ??= [...TEMP_FOLDERS, tmpdir()]);
  }

  /** In a temp folder or a cache. The project and the home folder are never scratch, wherever they are. */
  isScratch({ path: file, place }: Pick<Target, 'path' | 'place'>): boolean {
    const isLocal = place === undefined;
    if (
      isLocal &&
      (isWithin(file, this.root) ||
        (this.root !== this.home && this.root !== '/' && !this.#temp.includes(this.root) && isWithin(this.root, file)))
    )
      return false;
    if (isLocal && isWithin(file, this.home)) return false;
    if (isLocal && isWithin(this.home, file))
      return HOME_CACHES.some((cache) => isWithin(cache, file.slice(this.home.length + 1)));
    return (
      this.#temp.some((temp) => file !== temp && isWithin(temp, file)) ||
      SYSTEM_CACHES.some((cache) => isWithin(cache, file))
    );
  }

  /** A temp folder itself, or everything in it, which other programs are using. */
  isWholeTemp({ path: file, form }: Target): boolean {
    return this.#temp.includes(form === 'wildcard' ? file.replace(/\/\*$/, '') : file);
  }

  /** Part of the operating system, a service's data, or another user's. */
  isSystem(file: string): boolean {
    if (file === '/' || file.startsWith('/*')) return true;
    return SYSTEM_FOLDERS.has(file.split('/')[1] ?? '') && !isWithin(this.home, file) && !this.inProject(file);
  }

  /** The home folder or one of its standard folders. */
  isPersonal(file: string): boolean {
    const folder = file.replace(/\/\*$/, '');
    return folder === this.home || (path.dirname(folder) === this.home && PERSONAL_FOLDERS.has(path.basename(folder)));
  }

  inProject(file: string): boolean {
    return this.root !== '/' && isWithin(this.root, file);
  }

  /** The shortest name by which a person knows the path. */
  shown(file: string): string {
    if (file !== this.root && this.inProject(file)) return file.slice(this.root.length + 1);
    return isWithin(this.home, file) ? `~${file.slice(this.home.length)}` : file;
  }
}
