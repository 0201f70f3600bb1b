import { statSync } from 'node:fs';
import path from 'node:path';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { attempt } from '../../../core/errors.js';
import { readText } from '../../../platform/files.js';
import { walk } from '../files.js';
import { fromTotal, type FinishedRun, type Summary } from './summary.js';

const REPORT = /[\\/](surefire-reports|failsafe-reports|test-results)[\\/](.*[\\/])?TEST-[^\\/]*\.xml$/;
const HOLDS_NO_REPORTS = /^(\..*|node_modules|src|classes|test-classes|generated.*|intermediates|tmp)$/;
const JVM_BUILD = /^(\[INFO\] )?BUILD (SUCCESS|SUCCESSFUL|FAILURE|FAILED)\b|^(\[\w+\] )?Tests run: \d/m;
/** Gradle keeps the report of a test task whose inputs have not changed since it passed. */
const UP_TO_DATE = /^(> Task )?\S*:test\w*(?<!Classes) UP-TO-DATE$/m;
const NO_TESTS = /No tests (found for given includes|were executed|matching pattern)|did not discover any tests/;
const DETAILED_FAILURES = 5;
const LINES_OF_EACH = 12;

const JUNIT_RUNNERS: readonly string[] = ['maven', 'gradle'];

/** The JUnit reports that this run of Maven or Gradle wrote. Gradle prints neither counts nor assertions. */
export function readJunitReports({ cwd, startedAt, output }: FinishedRun, runner: string): Summary | undefined {
  if (!JUNIT_RUNNERS.includes(runner) && !JVM_BUILD.test(output)) return undefined;
  const files = walk(cwd, HOLDS_NO_REPORTS).map((file) => path.join(cwd, file));
  const fresh = files.filter((file) => REPORT.test(file) && statSync(file).mtimeMs >= startedAt);
  const reports = fresh.map(parse);
  const cases = reports.flatMap((report) => (report ? descendants(report, ['testcase']) : []));
  const failures = cases.flatMap((test) => {
    const [failure] = descendants(test, ['failure', 'error']);
    const name = `${test.attributes.classname}.${test.attributes.name?.replace(/\(\)$/, '')}`;
    return failure ? { name, trace: failure.text.split('\n').slice(0, LINES_OF_EACH).join('\n') } : [];
  });
  const skipped = cases.filter((test) => descendants(test, ['skipped']).length > 0).length;
  const details = failures.slice(0, DETAILED_FAILURES).map(({ name, trace }) => `${name} FAILED\n${trace}`);
  return {
    counts: cases.length === 0 ? undefined : fromTotal(cases.length, failures.length, skipped),
    failedTests: failures.map(({ name }) => name),
    empty: NO_TESTS.test(output),
    broken: reports.includes(undefined),
    passedUncounted: UP_TO_DATE.test(output),
    details: runner === 'maven' ? undefined : details.join('\n'),
  };
}

/** Undefined for a report that was cut off, as when the JVM dies. */
function parse(file: string): XmlElement | undefined {
  // Tests print control characters, which XML 1.0 forbids and the reporters let through.
  return (
    attempt(() => parseXml(readText(file).replace(/[^\P{Cc}\t\n]|&#x?0*1?[\da-f];|&#(2\d|3[01]);/giu, ' ')).root) ??
    undefined
  );
}

function descendants(element: XmlElement, names: readonly string[]): XmlElement[] {
  return element.children.flatMap((child) => {
    if (!(child instanceof XmlElement)) return [];
    return names.includes(child.name) ? child : descendants(child, names);
  });
}
