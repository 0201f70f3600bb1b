import { LOOPBACK } from '../environment.js';
import type { Program, ProgramTable } from '../program.js';

const NPM_WITHDRAWALS = [
  'unpublish|deprecate',
  'owner|author add|rm|remove',
  'dist-tag|dist-tags add|rm|remove|set',
  'access set|grant|revoke|public|restricted',
  'team destroy|rm',
  'org rm',
];

/** What a script or target does may be out of the guard's sight, but these names say it. */
const DEPLOY_TASK = 'deploy|deploy:prod*|deploy-prod*|deploy_prod*|deploy:stag*|deploy-stag*|deploy:live|prod-deploy';

const RESET_TASK =
  'db:reset|db:migrate:reset|db:drop|db:wipe|db:nuke|db-reset|db-drop|db-wipe|reset-db|drop-db|resetdb|dropdb';

const npm: Program = {
  valued: '--prefix -w --workspace --filter -F -C --dir --cwd --registry --tag --otp --access',
  passes: [`--registry ${LOOPBACK}`],
  stops: {
    'publish.package': [
      'publish|pub',
      'recursive|multi|npm publish',
      'workspace * ... publish !add !remove',
      'workspaces ... publish',
    ],
    'publish.withdraw': [...NPM_WITHDRAWALS, 'tag add|rm|remove', 'npm tag add|remove'],
    'deploy.live': [`run|run-script ${DEPLOY_TASK}`, `${DEPLOY_TASK} !deploy`],
    'database.reset': [`run|run-script ${RESET_TASK}`, RESET_TASK],
    'system.accounts': ['token revoke', 'profile disable-2fa'],
    'secrets.print-stored': ['token create', 'config get *_authToken|*_password|*npmAuthToken'],
  },
};

const maven: Program = {
  singleDash: true,
  valued: '-f --file -pl --projects -P -s --settings',
  passes: ['-DdryRun', '-Dmaven.deploy.skip', '-DaltDeploymentRepository=*::file:*'],
  stops: {
    'publish.package': ['... deploy|deploy:deploy*|release:perform|release:prepare|nexus-staging:release|site-deploy'],
    'publish.image': ['... jib:build|docker:push|dockerfile:push'],
    'database.reset': ['... flyway:clean|flyway:undo|liquibase:dropAll|liquibase:rollback'],
  },
};

const gradle: Program = {
  valued: '-x --exclude-task -p --project-dir -P -D --task --tests',
  passes: ['-m'],
  stops: {
    'publish.package': [
      '... publish*|*:publish*|uploadArchives|artifactoryPublish|closeAndRelease*|jreleaserFullRelease !*ToMavenLocal',
    ],
    'publish.image': ['... jib|*:jib|dockerPush*'],
    'database.reset': ['... flywayClean|*:flywayClean|flywayUndo|dropAll|liquibaseDropAll'],
  },
};

const taskRunner: Program = {
  valued: '-C -f --file --directory --justfile --taskfile',
  passes: ['-n|--just-print|--dry|--list|--show|--summary'],
  stops: {
    'deploy.live': [`... ${DEPLOY_TASK}`],
    'database.reset': [`... ${RESET_TASK}`],
    'publish.package': ['... publish'],
    'infrastructure.destroy': ['... destroy|destroy-prod*|tf-destroy'],
  },
};

const publish: Program = { stops: { 'publish.package': ['publish'] } };
const upload: Program = { stops: { 'publish.package': ['upload'] } };
const dart: Program = { passes: ['-n'], stops: { 'publish.package': ['pub publish', 'packages pub publish'] } };
const extensions: Program = { stops: { 'publish.package': ['publish'], 'publish.withdraw': ['unpublish'] } };
const huggingFace: Program = {
  stops: {
    'publish.package': ['upload|upload-large-folder'],
    'publish.withdraw': ['repo|repos|repo-files ... delete'],
  },
};
const alwaysReleases: Program = {
  passes: ['-d|--preview|--noop|--release-version|--changelog|-v', 'changelog|generate-config', '--print*'],
  stops: { 'publish.release': [''] },
};

/** Package managers, build tools and release tools. */
export const REGISTRIES: ProgramTable = {
  // JavaScript
  npm,
  pnpm: npm,
  // Only in pnpm is `deploy` a command of its own, which copies a package to a folder.
  yarn: {
    ...npm,
    stops: { ...npm.stops, 'deploy.live': [DEPLOY_TASK, `run ${DEPLOY_TASK}`] },
    ignoresDryRun: 'publish',
  },
  bun: npm,
  sentry: { stops: { 'publish.withdraw': ['releases ... delete'] } },
  deno: publish,
  jsr: publish,
  lerna: { stops: { 'publish.package': ['publish'], 'publish.release': ['version !--no-push !--no-git-tag-version'] } },
  changeset: publish,
  changesets: publish,
  beachball: publish,
  rush: { stops: { 'publish.package': ['publish -p|--publish'] } },
  nx: {
    passes: ['-d'],
    stops: {
      'publish.release': ['release !version|changelog|plan|plan:check !--skip-publish'],
      'deploy.live': ['deploy', 'run *:deploy|*:deploy:*', '-t|--target|--targets deploy'],
    },
  },
  np: alwaysReleases,
  'release-it': alwaysReleases,
  'semantic-release': alwaysReleases,
  auto: { passes: ['-d'], stops: { 'publish.release': ['shipit|release|latest|canary|next'] } },
  'release-please': { stops: { 'publish.release': ['github-release'] } },
  vsce: extensions,
  ovsx: extensions,
  'chrome-webstore-upload': { stops: { 'publish.package': ['publish', '--auto-publish'] } },
  'web-ext': { stops: { 'publish.package': ['sign'] } },
  'electron-builder': { stops: { 'publish.release': ['-p|--publish always|onTag*'] } },
  'electron-forge': publish,

  // Python
  twine: { passes: [`--repository-url ${LOOPBACK}`], ...upload },
  poetry: publish,
  uv: publish,
  flit: publish,
  hatch: publish,
  pdm: publish,
  rye: publish,
  maturin: { stops: { 'publish.package': ['publish|upload'] } },
  'setup.py': { stops: { 'publish.package': ['... upload|register'] } },
  anaconda: { stops: { 'publish.package': ['upload'], 'publish.withdraw': ['remove'] } },

  // Other languages
  cargo: {
    valued: '-p --package --manifest-path --registry -Z --config',
    passes: ['publish -n', 'yank --undo'],
    stops: {
      'publish.package': ['publish', '+* publish', 'workspaces|ws publish', 'release|smart-release -x|--execute'],
      'publish.withdraw': ['yank', 'owner -a|--add|-r|--remove'],
      'database.reset': ['sqlx database|db drop|reset', 'sqlx migrate revert'],
    },
  },
  'release-plz': { stops: { 'publish.package': ['release'] } },
  'wasm-pack': publish,
  gem: { stops: { 'publish.package': ['push'], 'publish.withdraw': ['yank', 'owner -a|--add|-r|--remove'] } },
  mvn: maven,
  mvnw: maven,
  gradle,
  gradlew: gradle,
  sbt: {
    stops: {
      'publish.package': ['... publish|+publish|*/publish|publishSigned|+publishSigned|ci-release|sonatype*Release'],
    },
  },
  lein: { stops: { 'publish.package': ['deploy|release'] } },
  jreleaser: { stops: { 'publish.release': ['release|full-release|publish|deploy|upload'] } },
  dotnet: {
    stops: {
      'publish.package': ['nuget push'],
      'publish.withdraw': ['nuget delete'],
      'database.reset': ['ef database drop', 'ef database update 0'],
      'secrets.print-stored': ['user-secrets list'],
    },
  },
  nuget: { singleDash: true, stops: { 'publish.package': ['push'], 'publish.withdraw': ['delete'] } },
  choco: { stops: { 'publish.package': ['push'] } },
  goreleaser: {
    passes: ['--snapshot|--skip-publish', '--skip *publish*'],
    stops: { 'publish.release': ['release|publish|continue', '!*'] },
  },
  dart,
  flutter: dart,
  pod: {
    stops: { 'publish.package': ['trunk|repo push'], 'publish.withdraw': ['trunk delete|deprecate|remove-owner'] },
  },
  swift: { stops: { 'publish.package': ['package-registry publish'] } },
  gleam: publish,
  pio: { stops: { 'publish.package': ['pkg publish'], 'publish.withdraw': ['pkg unpublish'] } },
  rebar3: { stops: { 'publish.package': ['hex publish'] } },
  cabal: upload,
  stack: upload,
  conan: { stops: { 'publish.package': ['upload'], 'publish.withdraw': ['remove -r|--remote'] } },
  luarocks: upload,
  opam: publish,
  buf: { stops: { 'publish.package': ['push'] } },
  'ansible-galaxy': { stops: { 'publish.package': ['collection publish'] } },
  snapcraft: { stops: { 'publish.package': ['upload|push|release|promote'] } },
  dput: { passes: ['-s|--simulate'], stops: { 'publish.package': ['*'] } },
  'huggingface-cli': huggingFace,
  hf: huggingFace,
  kaggle: { stops: { 'publish.package': ['datasets|models create|version'] } },

  // App stores
  eas: { stops: { 'publish.release': ['submit|update|deploy|update:republish', 'build --auto-submit'] } },
  expo: publish,
  xcrun: { stops: { 'publish.release': ['altool --upload-app|--upload-package'] } },
  fastlane: {
    stops: {
      'publish.release': ['... deliver|supply|pilot|release|beta|deploy|upload_to_*'],
      'cloud.delete': ['match nuke'],
    },
  },

  // Task runners
  make: taskRunner,
  just: taskRunner,
  turbo: taskRunner,
  task: taskRunner,
  'go-task': taskRunner,
  mage: taskRunner,
  invoke: taskRunner,
};
