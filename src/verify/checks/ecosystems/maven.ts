import type { Ecosystem, Runner } from '../ecosystem.js';
import type { Folder } from '../folder.js';
import { quote } from '../words.js';
import { jvmTests, wrapperOr } from './jvm.js';

const GOALS = { tests: 'test', build: 'compile', typecheck: 'test-compile' };
const LINTERS = { 'maven-checkstyle-plugin': 'checkstyle:check', 'spotless-maven-plugin': 'spotless:check' };

const surefire: Runner = {
  name: 'maven',
  invocation: /mvnw?(\.cmd)?/,
  select: (args, selection, folder) => {
    const tests = jvmTests(selection, folder)?.map(({ className, method }) =>
      method ? `${className}#${method}` : className,
    );
    // Most modules of a build hold none of the named tests.
    return (
      tests && [
        ...args,
        quote(`-Dtest=${tests.join(',')}`),
        '-Dsurefire.failIfNoSpecifiedTests=false',
        '-DfailIfNoTests=false',
      ]
    );
  },
  offlineFlag: '--offline',
};

export const maven: Ecosystem = {
  manifests: ['pom.xml'],
  find: (folder, kind) => {
    if (!folder.has('pom.xml') || isModule(folder)) return undefined;
    const goal = kind === 'lint' ? lintGoals(folder.text('pom.xml')) : GOALS[kind];
    const program = wrapperOr('mvn', { posix: 'mvnw', windows: 'mvnw.cmd' }, folder);
    return goal === undefined ? undefined : { command: `${program} --batch-mode ${goal}`, source: 'pom.xml' };
  },
  sources: /\.(java|kt)$/,
  runners: [surefire],
  scratch: { copy: ['.mvn/wrapper/maven-wrapper.jar'] },
};

function lintGoals(pom: string): string | undefined {
  const goals = Object.entries(LINTERS).flatMap(([plugin, goal]) => (pom.includes(plugin) ? goal : []));
  return goals.join(' ') || undefined;
}

/** Built alone, a module would use its siblings as they were last installed, not as they are. */
function isModule(folder: Folder): boolean {
  return folder.upwards().some((above) => {
    const modules = above.text('pom.xml').matchAll(/<module>\s*([^<]*?)(?:\/pom\.xml|\/)?\s*<\/module>/g);
    return [...modules].some(([, name = '']) => above.fromRoot(name) === folder.path);
  });
}
