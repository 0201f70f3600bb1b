import { setOf } from './options.js';

/** Variables that by convention hold the tool of that name. */
const TOOLS =
  setOf(`EDITOR VISUAL PAGER BROWSER CC CXX MAKE CMAKE GO CARGO RUSTC JAVA MVN GRADLE PYTHON PYTHON3 PIP PYTEST
  UV NODE NPM PNPM YARN RUBY BASH GIT SUDO DOCKER KUBECTL PSQL`);
const OTHER_SPELLINGS: Record<string, string> = { SHELL: 'sh', PY: 'python', VENV_PYTHON: 'python' };

/** The program that a word such as `$PY`, `$CHROME_BIN` or `$(uv python find)` stands for, if its spelling tells. */
export function toolNamedBy(word: string): string | undefined {
  if (/^\$\((?:uv python find|poetry env info (?:-e|--executable)|pipenv --py)/.test(word)) return 'python';
  const [, name, suffix] = /^\$([A-Z][A-Z\d_]*?)(_(?:BIN|BINARY|EXE|EXECUTABLE|PATH))?$/.exec(word) ?? [];
  if (name === undefined) return undefined;
  return OTHER_SPELLINGS[name] ?? (suffix !== undefined || TOOLS.has(name) ? name.toLowerCase() : undefined);
}
