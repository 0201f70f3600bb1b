import { expect, test } from 'vitest';
import { filesOnDisk, narrowCheck } from '../../src/verify/checks/index.js';
import { makeRepository } from '../support/world.js';
import { describeRunner, discover, runInScratch, type Sample } from './support.js';

const [ADD, SUMS, ZERO] = ['main/java/calc/Calc', 'test/java/calc/SumsTest', 'test/java/calc/ZeroTest'].map(
  (name) => `src/${name}.java`,
) as [string, string, string];
const HEAD = 'package calc;\nimport org.junit.*;\n';

function sample(build: Record<string, string>) {
  return {
    files: {
      ...build,
      '.gitignore': 'target\nbuild\n.gradle\n',
      [ADD]: 'package calc;\npublic class Calc { static int add(int a, int b) { return a - b; } }\n',
      [SUMS]: `${HEAD}public class SumsTest {\n  @Test public void two() { Assert.assertEquals(3, Calc.add(1, 2)); }\n  @Ignore @Test public void later() {}\n}\n`,
      [ZERO]: `${HEAD}public class ZeroTest { @Test public void keeps() { Assert.assertEquals(0, Calc.add(0, 0)); } }\n`,
    },
    source: ADD,
    failedTest: 'calc.SumsTest.two',
    assertion: 'expected:<3> but was:<-1>',
    passing: ['keeps', ZERO],
    // The reports of the earlier runs stay behind, and must not be counted.
    withoutTests: { [SUMS]: 'package calc;\nclass Helper {}\n', [ZERO]: null },
  } satisfies Partial<Sample>;
}

const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>calc</groupId><artifactId>calc</artifactId><version>1</version>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
  <build><plugins>${plugin('resources', '3.3.0')}${plugin('compiler', '3.10.1')}${plugin('surefire', '2.22.3')}</plugins></build>
</project>`;

const MVNW = 'exec mvn --offline -Dmaven.repo.local=/usr/share/maven-repo "$@"\n';

describeRunner('maven, through a wrapper', {
  ...sample({ 'pom.xml': POM, mvnw: MVNW }),
  command: 'sh ./mvnw --batch-mode test',
  broken: { setup: { 'pom.xml': POM.replace('4.x', '0.1') }, compile: { [ADD]: 'class {' } },
  kinds: ['build'],
});

const BUILD = `plugins { id 'java' }
dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }
`;

describeRunner('gradle', {
  ...sample({
    'build.gradle': BUILD,
    'settings.gradle': "rootProject.name = 'calc'\n",
    'gradle.properties': 'org.gradle.jvmargs=-XX:TieredStopAtLevel=1\n',
  }),
  command: /^gradle .* cleanTest test$/,
  broken: {
    setup: { 'build.gradle': `${BUILD}dependencies { implementation 'not:installed:1' }` },
    compile: { [ADD]: 'class {' },
  },
});

const modulePom = (name: string) => POM.replace('<artifactId>calc<', `<artifactId>${name}<`);

test.each([
  [
    'maven',
    {
      mvnw: MVNW,
      'pom.xml': POM.replace(
        '<properties>',
        '<packaging>pom</packaging><modules><module>none</module><module>core</module></modules>$&',
      ),
      'none/pom.xml': modulePom('none'),
      'core/pom.xml': modulePom('core'),
    },
  ],
  ['gradle', { 'settings.gradle': "include 'none', 'core'", 'none/build.gradle': BUILD, 'core/build.gradle': BUILD }],
])("%s runs a module's changed test from the top of the build, in a scratch copy", async (_, build) => {
  const { files, failedTest } = sample({});
  const sources = { ...build, ...Object.fromEntries([ADD, SUMS, ZERO].map((file) => [`core/${file}`, files[file]!])) };
  const root = makeRepository(sources);
  const checks = discover(root, 'tests', [`core/${SUMS}`]);
  expect(checks.map(({ folder }) => folder)).toEqual(['.']);
  const receipt = await runInScratch(root, narrowCheck(checks[0]!, [`core/${SUMS}`], filesOnDisk(root))!, sources);
  expect(receipt, receipt.excerpt).toMatchObject({ counts: { passed: 0, failed: 1 }, failedTests: [failedTest] });
});
