import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { runConfined } from '../../../platform/sandbox.js';
import type { ScratchCopy } from '../ecosystem.js';
import { environmentFor } from '../environment.js';

export const VIRTUAL_ENVIRONMENTS: readonly string[] = ['.venv', 'venv', 'env'];

const POETRY_TIMEOUT_MS = 30_000;

/**
 * An editable install points at the real tree, through a path or through setuptools' finder. Putting the copy first
 * is not enough, since a module that the copy lacks would still be found, so this points both at the copy. Python
 * imports `sitecustomize` after it has read them.
 */
const SITE_CUSTOMIZE = `import os, sys

def moved(entry):
    real = os.path.realpath(entry) + os.sep
    root, copy = (os.environ[name] + os.sep for name in ("COUNTERSIGN_REAL_ROOT", "COUNTERSIGN_SCRATCH_ROOT"))
    stays = [copy] + [os.path.realpath(prefix) + os.sep for prefix in (sys.prefix, sys.base_prefix)]
    if not os.path.isabs(entry) or not real.startswith(root):
        return entry
    if any(real.startswith(folder) and not root.startswith(folder) for folder in stays):
        return entry
    return os.path.normpath(copy + real[len(root):])

here = os.path.dirname(__file__)
sys.path[:] = [moved(entry) for entry in sys.path if entry != here]
for name, finder in list(sys.modules.items()):
    if name.startswith("__editable__"):
        finder.MAPPING = {key: moved(entry) for key, entry in getattr(finder, "MAPPING", {}).items()}
        finder.NAMESPACES = {key: list(map(moved, entries)) for key, entries in getattr(finder, "NAMESPACES", {}).items()}

# The installation may have a sitecustomize of its own, which this one hides.
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = this
`;

/** Variables with which Python uses the real tree's environment, as it is, and the copy's code. */
export async function redirectImports(copy: ScratchCopy): Promise<Record<string, string>> {
  const { check, root, scratchRoot } = copy;
  const startup = mkdtempSync(path.join(scratchRoot, '.countersign-'));
  writeFileSync(path.join(startup, 'sitecustomize.py'), SITE_CUSTOMIZE);
  // With a src layout the package may be installed as a copy, which is the real tree's code as well.
  const sources = path.join(scratchRoot, check.folder, 'src');
  const isSrcLayout = existsSync(sources) && !existsSync(path.join(sources, '__init__.py'));
  const searched = [startup, isSrcLayout && sources, process.env.PYTHONPATH];
  return {
    PYTHONPATH: searched.filter(Boolean).join(path.delimiter),
    COUNTERSIGN_REAL_ROOT: root,
    COUNTERSIGN_SCRATCH_ROOT: scratchRoot,
    UV_NO_SYNC: '1',
    UV_OFFLINE: '1',
    // A recipe's `pip install -e .` would point the real environment at the copy.
    PIP_DRY_RUN: '1',
    ...(await poetryEnvironment(copy)),
  };
}

/** Poetry finds a project's environment by the project's path, and would make an empty one for the copy. */
async function poetryEnvironment({ check, root, sandbox }: ScratchCopy): Promise<Record<string, string>> {
  if (!/\bpoetry run\b/.test(`${check.command} ${check.script}`)) return {};
  const options = { cwd: path.join(root, check.folder), env: environmentFor(check), timeoutMs: POETRY_TIMEOUT_MS };
  const { output } = await runConfined('poetry env info --path', options, sandbox);
  const found = output.split(/\r?\n/).find((line) => path.isAbsolute(line) && existsSync(line));
  return found === undefined ? { POETRY_VIRTUALENVS_CREATE: 'false' } : { VIRTUAL_ENV: found };
}
