import type { CheckKind } from '../check.js';
import type { Ecosystem, Found } from '../ecosystem.js';
import type { Folder } from '../folder.js';
import { isSupporting } from '../layout.js';
import { isStub, isUnfit } from './unfit.js';

const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

const TARGETS: Record<CheckKind, readonly string[]> = {
  tests: ['test', 'tests', 'check'],
  build: ['build', 'all'],
  typecheck: ['typecheck', 'type-check'],
  lint: ['lint'],
};

/** Targets, a colon that is not part of an assignment, prerequisites, and the lines of the recipe. */
const RULE = /^([^\s:=#][^\n:=#]*)::?(?![:=])([^\n;]*);?(.*(?:\n+[\t#].*)*)/gm;

export const make: Ecosystem = {
  manifests: MAKEFILES,
  fallback: true,
  // A Makefile among tests or documents makes fixtures or pages, and one below another is that one's to start.
  find: (folder, kind) => {
    const isPart = folder.upwards().some((above) => above.path !== folder.path && findTarget(above, kind));
    return isPart || isSupporting(folder.path) ? undefined : findTarget(folder, kind);
  },
};

function findTarget(folder: Folder, kind: CheckKind): Found | undefined {
  const source = folder.first(MAKEFILES);
  if (!source) return undefined;
  const rules = [...folder.text(source).replaceAll('\\\n', ' ').matchAll(RULE)];
  for (const target of TARGETS[kind]) {
    const { recipe, needsMore } = recipeOf(target, rules);
    if ((isStub(recipe) && !needsMore) || isUnfit(recipe, kind)) continue;
    return { command: `make ${target}`, source, script: recipe };
  }
  return undefined;
}

/** The lines that a target and its prerequisites run. `needsMore` says that it has any prerequisite. */
function recipeOf(target: string, rules: readonly RegExpMatchArray[]): { recipe: string; needsMore: boolean } {
  const wanted = new Set([target]);
  const lines: string[] = [];
  for (const name of wanted) {
    for (const [, targets = '', prerequisites = '', recipe = ''] of rules) {
      if (!targets.split(/\s+/).includes(name)) continue;
      for (const each of prerequisites.replace(/#.*/, '').match(/\S+/g) ?? []) wanted.add(each);
      lines.unshift(...recipe.split('\n').map(asShell));
    }
  }
  return { recipe: lines.filter(Boolean).join(' && '), needsMore: wanted.size > 1 };
}

/** A line of a recipe without Make's marks. `-` has Make ignore its failure. */
function asShell(line: string): string {
  const [, marks = '', command = ''] = /^([\s@+-]*)(?:#.*|(.*))/.exec(line) ?? [];
  return marks.includes('-') ? `(${command.trim()} || true)` : command.trim();
}
