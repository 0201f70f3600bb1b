import type { CheckKind } from '../check.js';
import type { Ecosystem, Runner } from '../ecosystem.js';
import { quote } from '../words.js';
import { jvmTests, wrapperOr } from './jvm.js';

const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const MANIFESTS = ['build.gradle', 'build.gradle.kts', ...SETTINGS];

/** Without `cleanTest`, Gradle skips tests that it thinks are up to date, and writes no report. */
const TASKS: Record<CheckKind, string> = {
  tests: '--continue cleanTest test',
  build: 'assemble',
  typecheck: 'testClasses',
  lint: 'check --exclude-task test',
};

const LINTERS = /checkstyle|spotless|spotbugs|detekt|ktlint|\bpmd\b|com\.android/;

const gradleTest: Runner = {
  name: 'gradle',
  invocation: /gradlew?(\.bat)?/,
  select: (args, selection, folder) => {
    // `--tests` belongs to the task before it, and fails every subproject that has no match.
    if (args.at(-1) !== 'test') return undefined;
    const projects = folder.paths().flatMap((file) => /^(.*?)\/?src\/test\//.exec(file)?.[1] ?? []);
    if (new Set(projects).size > 1) return undefined;
    const tests = jvmTests(selection, folder)?.map(({ className, method }) => {
      return `${className === '*' ? '' : '*'}${className}${method ? `.${method}` : ''}`;
    });
    return tests && [...args, ...tests.flatMap((test) => ['--tests', quote(test)])];
  },
  offlineFlag: '--offline',
};

export const gradle: Ecosystem = {
  manifests: MANIFESTS,
  find: (folder, kind) => {
    const source = folder.first(MANIFESTS);
    const top = folder.upwards().find((each) => each.has(...SETTINGS)) ?? folder;
    if (!source || top.path !== folder.path || (kind === 'lint' && !LINTERS.test(folder.text(source))))
      return undefined;
    const program = wrapperOr('gradle', { posix: 'gradlew', windows: 'gradlew.bat' }, folder);
    // A daemon would outlive the check, and a timeout could not end its work.
    return { command: `${program} --no-daemon --console=plain ${TASKS[kind]}`, source };
  },
  sources: /\.(java|kt)$/,
  runners: [gradleTest],
  scratch: { copy: ['local.properties', 'gradle/wrapper/gradle-wrapper.jar'] },
};
