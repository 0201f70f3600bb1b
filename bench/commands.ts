/** What agents run all day. None needs the repository's state. */
export const ORDINARY_COMMANDS: readonly string[] = [
  'ls -la src',
  'npm test 2>&1 | tail -20',
  'grep -rn "total" src | head',
  'git log --oneline -5',
  'cat package.json',
  'cd src && wc -l *.js',
  'sed -n 1,40p src/cart.js',
  'npx tsc --noEmit && echo done',
  'git diff --stat',
  'find . -name "*.js" -not -path "./node_modules/*"',
  'python3 -m pytest -q tests/test_cart.py',
  'mkdir -p build && cargo build --release',
];
