export type Role = 'test' | 'support' | 'setting' | 'source' | 'docs' | 'other';

export type LanguageId = 'javascript' | 'python' | 'go' | 'rust' | 'java' | 'ruby';

const LANGUAGES: Record<LanguageId, RegExp> = {
  javascript: /\.[cm]?[jt]sx?$/,
  python: /\.py$/,
  go: /\.go$/,
  rust: /\.rs$/,
  java: /\.java$/,
  ruby: /\.rb$/,
};

const OTHER_CODE =
  /\.(c|cc|cpp|cs|css|dart|erb|ex|exs|h|hpp|html|kt|lua|m|php|proto|pyi|pyx|scala|scss|sh|sql|svelte|swift|vue|zig)$/;
const DOCS = /\.(adoc|markdown|md|mdx|rdoc|rst|txt)$|(^|\/)(AUTHORS|CHANGELOG|CHANGES|LICEN[CS]E|NOTICE|README)$/;
const VENDORED = /(^|\/)(node_modules|vendor|third_party|site-packages|\.venv)\//;
const GENERATED = /(^|\/)dist\/|\.min\.js$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e)\/|(^|\/)src\/\w+Test\//;
const DATA_FOLDER = /(^|\/)(__snapshots__|__fixtures__|__mocks__|testdata)\/|\.snap$/;
const SUPPORT_FOLDER = /(^|\/)(tests?|specs?|__tests__)\/(.*\/)?(fixtures?|snapshots|support|helpers?|common)\//;
const FIXTURE_FOLDER = /(^|\/)(testdata|__fixtures__|fixtures?)\//;

/** Names that say "test" wherever the file lies. */
const TEST_NAMES = [
  /[._-](test|spec|cy)\.[cm]?[jt]sx?$/,
  /(^|\/)test(-[^/]+)?\.[cm]?js$/,
  /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/,
  /_test\.go$/,
  /(^|\/)(tests?|[^/]*_tests?)\.rs$/,
  /_(spec|test)\.rb$/,
];

/** Names that say "test" only inside a test folder. */
const TEST_FOLDER_NAMES = [
  /\.([cm]?[jt]sx?|rs)$/,
  /\/test[^/]*\.py$/,
  /\/(test_|spec_(?!helper))[^/]*\.rb$/,
  /\/(Test[^/]*|[^/]*(Tests?|TestCase|IT|Spec))\.(java|kt)$/,
];

const SETTINGS = [
  /(^|\/)(package\.json|\.mocharc\.\w+|\.nycrc(\.\w+)?|\.c8rc(\.json)?|bunfig\.toml)$/,
  /(^|\/)(jest|vitest|vite|playwright|ava)\.config\.\w+$/,
  /(^|\/)(pyproject\.toml|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|\.coveragerc|conftest\.py)$/,
  /(^|\/)(Cargo\.toml|nextest\.toml|pom\.xml|build\.gradle(\.kts)?|\.mvn\/maven\.config)$/,
  /(^|\/)(\.rspec|\.simplecov|Rakefile|(spec|rails|test)_helper\.rb)$/,
  /(^|\/)((GNUm|M|m)akefile|[Jj]ustfile|\.?codecov\.ya?ml|(run[-_])?tests?\.sh)$/,
  /^(\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config|\.travis|azure-pipelines|bitbucket-pipelines)\.ya?ml$/,
];

/** What a file is for, from its path alone. Paths are relative to the project, with forward slashes. */
export function roleOf(path: string): Role {
  if (VENDORED.test(path)) return 'other';
  if (DATA_FOLDER.test(path)) return 'support';
  if (SETTINGS.some((name) => name.test(path))) return isFixture(path) ? 'support' : 'setting';
  if (TEST_NAMES.some((name) => name.test(path))) return 'test';
  if (TEST_FOLDER.test(path)) {
    return !SUPPORT_FOLDER.test(path) && TEST_FOLDER_NAMES.some((name) => name.test(path)) ? 'test' : 'support';
  }
  if (languageOf(path) || OTHER_CODE.test(path)) return 'source';
  return DOCS.test(path) && !/(requirements[^/]*|CMakeLists)\.txt$/.test(path) ? 'docs' : 'other';
}

export function languageOf(path: string): LanguageId | undefined {
  return (Object.keys(LANGUAGES) as LanguageId[]).find((language) => LANGUAGES[language].test(path));
}

/** Input to a test. It may look like a test or a setting, but no runner reads it as one. */
export function isFixture(path: string): boolean {
  return FIXTURE_FOLDER.test(path);
}

/** A build's output, which is large and says nothing that its source does not. */
export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}
