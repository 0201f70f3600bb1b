import path from 'node:path';
import type { CheckKind } from '../check.js';
import type { Ecosystem, Runner } from '../ecosystem.js';
import type { Folder } from '../folder.js';
import { quote } from '../words.js';

const COMMANDS: Record<CheckKind, string> = {
  tests: 'cargo test --workspace --no-fail-fast',
  build: 'cargo build --workspace',
  typecheck: 'cargo check --workspace --all-targets',
  lint: 'cargo clippy --workspace --all-targets',
};

const WORKSPACE = /^\[workspace[\].]/m;
const TEST_PATH = /^\w+(::\w+)*$/;

const cargoTest: Runner = {
  name: 'cargo',
  invocation: /cargo test/,
  select: (args, { paths, names }, folder) => {
    if (args.includes('--')) return undefined;
    const crates = new Map(folder.projects(['Cargo.toml']).map((crate) => [folder.to(crate.path), crateName(crate)]));
    const packages = [
      ...paths.map((each) => crates.get(each)),
      ...names.map((name) => [...crates.values()].find((crate) => crate === name)),
    ];
    if (packages.every(Boolean)) {
      return [...args.filter((arg) => arg !== '--workspace'), ...packages.map((name) => quote(`--package=${name}`))];
    }
    // Of files, only an integration test is a target that Cargo can run alone.
    const targets = paths.map((each) => /(?:^|\/)tests\/([\w-]+)\.rs$/.exec(each)?.[1]);
    if (!targets.every(Boolean) || !names.every((name) => TEST_PATH.test(name))) return undefined;
    return [...args, ...targets.map((target) => `--test=${target}`), ...(names.length > 0 ? ['--', ...names] : [])];
  },
};

export const cargo: Ecosystem = {
  manifests: ['Cargo.toml'],
  find: (folder, kind) => {
    return folder.has('Cargo.toml') && !isMember(folder)
      ? { command: COMMANDS[kind], source: 'Cargo.toml' }
      : undefined;
  },
  sources: /\.rs$/,
  runners: [cargoTest],
  scratch: {
    link: ['vendor'],
    copy: ['Cargo.lock', '.cargo/config.toml'],
    // Cargo tells builds apart by relative paths and file times, so a shared target folder would mix the two trees.
    prepare: ({ scratchRoot }) => ({ CARGO_NET_OFFLINE: 'true', CARGO_TARGET_DIR: path.join(scratchRoot, 'target') }),
  },
};

/** A member is checked with its whole workspace, since Cargo rebuilds only what a change affects. */
function isMember(crate: Folder): boolean {
  const workspace = crate.upwards().find((folder) => WORKSPACE.test(folder.text('Cargo.toml')));
  if (!workspace || workspace.path === crate.path) return false;
  const excluded = /^exclude *= *\[([^\]]*)\]/m.exec(workspace.text('Cargo.toml'))?.[1] ?? '';
  return !excluded.includes(`"${workspace.to(crate.path)}"`);
}

function crateName(crate: Folder): string | undefined {
  return /^\[package\]\n(?:(?!\[).*\n)*?name *= *"(.+?)"/m.exec(crate.text('Cargo.toml'))?.[1];
}
