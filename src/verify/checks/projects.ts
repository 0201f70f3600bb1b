import type { CheckKind } from './check.js';
import type { Ecosystem, Found } from './ecosystem.js';
import { ECOSYSTEMS } from './ecosystems/index.js';
import type { Folder } from './folder.js';
import { isAside, isSupporting } from './layout.js';

export interface ProjectCommand {
  folder: Folder;
  ecosystem: Ecosystem;
  found: Found;
}

/** The folders that may have a command of one kind. A manifest is read only when its folder is asked about. */
export class Projects {
  readonly #root: Folder;
  readonly #kind: CheckKind;
  readonly #tool: string | undefined;
  readonly #folders: Map<string, Folder>;
  readonly #commands = new Map<string, ProjectCommand[]>();

  constructor(root: Folder, kind: CheckKind, preferredTool?: string) {
    const folders = [root, ...root.projects(ECOSYSTEMS.flatMap((ecosystem) => ecosystem.manifests))];
    this.#root = root;
    this.#kind = kind;
    this.#tool = preferredTool;
    this.#folders = new Map(folders.map((folder) => [folder.path, folder]));
  }

  /** The commands of the nearest project around each file, and of the projects that depend on those. */
  affectedBy(files: readonly string[]): ProjectCommand[] {
    const around = files.map((file) => {
      const above = this.#root.at(file).upwards();
      return above.filter((folder) => this.#folders.has(folder.path));
    });
    const owners = around.map((folders) => folders.find((folder) => this.#commandsIn(folder).length > 0));
    const dependents = ECOSYSTEMS.flatMap((ecosystem) => {
      const changed = around.flatMap((folders) => folders.find((folder) => folder.has(...ecosystem.manifests)) ?? []);
      return ecosystem.dependents?.(changed, this.#root) ?? [];
    });
    const commands = [...owners, ...dependents].flatMap((folder) => (folder ? this.#commandsIn(folder) : []));
    // A file in no project but the root, such as a shared lock file, can affect any of them.
    const isShared = around.some((folders, index) => folders.length === 1 && !owners[index]);
    return [...new Set([...commands, ...(isShared || commands.length === 0 ? this.#whole() : [])])];
  }

  /** A project's command stands for those of its own ecosystem below it, and a Makefile's for all. */
  #whole(): ProjectCommand[] {
    const outermost = [...this.#folders.values()].flatMap((folder) => {
      const above = folder.upwards().slice(1);
      const covering = above.flatMap((each) => this.#commandsIn(each)).map(({ ecosystem }) => ecosystem);
      const isCovered = (ecosystem: Ecosystem): boolean => {
        if (ecosystem.fallback) return covering.length > 0;
        return covering.some((other) => other.fallback || (other === ecosystem && !other.excludesNested));
      };
      const isOpen = ECOSYSTEMS.some(
        (each) => !isCovered(each) && (above.length === 0 || folder.has(...each.manifests)),
      );
      return isOpen ? this.#commandsIn(folder).filter(({ ecosystem }) => !isCovered(ecosystem)) : [];
    });
    // These have manifests of their own, but are not what "the tests" or "the build" of the whole means.
    const main = outermost.filter(({ folder }) => !isAside(folder.path) && !isSupporting(folder.path));
    return main.length > 0 || ECOSYSTEMS.some(({ manifests }) => this.#root.has(...manifests)) ? main : outermost;
  }

  #commandsIn(folder: Folder): ProjectCommand[] {
    if (!this.#folders.has(folder.path)) return [];
    const ask = (fallback: boolean): ProjectCommand[] =>
      ECOSYSTEMS.flatMap((ecosystem) => {
        const found = fallback === Boolean(ecosystem.fallback) && ecosystem.find(folder, this.#kind, this.#tool);
        return found ? { folder, ecosystem, found } : [];
      });
    let commands = this.#commands.get(folder.path);
    if (!commands) {
      commands = ask(false);
      // A command that was guessed from test files alone gives way to a Makefile.
      const isDeclared = commands.some(({ ecosystem }) => folder.has(...ecosystem.manifests));
      const fallback = isDeclared ? [] : ask(true);
      if (fallback.length > 0) commands = fallback;
      this.#commands.set(folder.path, commands);
    }
    return commands;
  }
}
