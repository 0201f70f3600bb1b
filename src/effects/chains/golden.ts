import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { isSeq, parseDocument, Scalar, visit, Document } from 'yaml';
import { digest, sha256 } from '../../core/digest.js';
import { CountersignError, messageOf } from '../../core/errors.js';
import { writeAtomically } from '../../platform/files.js';
import { withLock } from '../../platform/lock.js';
import { stateFolder } from '../../platform/state.js';
import { checkYamlDepth } from '../../platform/yaml.js';
import { readDocument, shaped } from '../shape.js';
import { IntentSchema } from './sealing.js';

const Expects = v.looseObject({
  correctness_type: v.optional(v.string(), 'exact'),
  ground_truth: v.optional(v.unknown()),
  numeric_tolerance: v.nullish(v.number(), 0.01),
});

const GoldenCaseSchema = v.looseObject({
  id: v.pipe(v.union([v.string(), v.number()]), v.transform(String)),
  prompt: v.optional(v.unknown()),
  expects: v.optional(Expects),
  turns: v.optional(v.array(v.looseObject({ expects: v.optional(Expects) }))),
  /** What lets Countersign run the case again by itself. */
  countersign: v.optional(
    v.looseObject({
      gate: v.optional(v.object({ sealed: IntentSchema, proposed: IntentSchema })),
      command: v.optional(v.string()),
    }),
  ),
});

/** One case of an AgentEval golden file. */
export type GoldenCase = v.InferOutput<typeof GoldenCaseSchema>;
export type Expectation = v.InferOutput<typeof Expects>;

export function readGolden(file: string): GoldenCase[] {
  return parseGolden(readYaml(file), file);
}

/** YAML ends a line at a lone CR too. The library does not, and would take all that follows a comment for part of it. */
function readYaml(file: string): string {
  return readDocument(file).replace(/\r(?!\n)/g, '\n');
}

function parseGolden(text: string, file: string): GoldenCase[] {
  checkYamlDepth(text, file);
  const document = parseDocument(text, { merge: true });
  let written: unknown;
  try {
    if (document.errors[0]) throw document.errors[0];
    written = document.toJS() ?? [];
  } catch (error) {
    throw new CountersignError('bad-input', `${file} is not valid YAML: ${messageOf(error).split(':\n')[0]}.`);
  }
  if (!Array.isArray(written))
    throw new CountersignError('bad-input', `${file} must be a list of cases, each with an id.`);
  return shaped(v.array(GoldenCaseSchema), written, file);
}

/** Adds a case after those already there. False if the file has it already. */
export function addGoldenCase(file: string, added: v.InferInput<typeof GoldenCaseSchema>): boolean {
  const real = existsSync(file) ? realpathSync(file) : path.resolve(file);
  return withLock(path.join(stateFolder(), 'locks', sha256(real)), () => {
    const text = existsSync(real) ? readYaml(real) : '';
    const cases = parseGolden(text, file);
    const namesake = cases.find(({ id }) => id === added.id);
    if (namesake && essence(namesake) === essence(v.parse(GoldenCaseSchema, added))) return false;
    if (namesake)
      throw new CountersignError(
        'refused',
        `${file} has another case with the id ${added.id}, so it was left alone. Rename that case.`,
      );
    const updated = appended(text, cases.length, added);
    mkdirSync(path.dirname(real), { recursive: true });
    writeAtomically(real, updated, existsSync(real) ? statSync(real).mode : 0o666);
    return true;
  });
}

function essence({ prompt, expects, countersign }: GoldenCase): string {
  return digest([prompt, expects?.ground_truth, countersign?.gate, countersign?.command]);
}

/** The text that is there stays as it was written, where its layout allows that. */
function appended(text: string, count: number, added: object): string {
  const entry = new Document([added], { aliasDuplicateObjects: false });
  // AgentEval reads YAML 1.1, where a bare `no` or `12:30` is not a string.
  visit(entry, {
    Scalar(key, node) {
      if (key === 'value' && typeof node.value === 'string') node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  const layout = { lineWidth: 0 };
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const written = entry.toString(layout);
  const joined = (text === '' || text.endsWith('\n') ? text : text + newline) + written.replaceAll('\n', newline);
  const trial = parseDocument(joined);
  if (trial.errors.length === 0 && isSeq(trial.contents) && trial.contents.items.length === count + 1) return joined;
  // Read as text alone, so that 007 and a number of twenty digits are written back as they were.
  const document: Document = parseDocument(text, { schema: 'failsafe' });
  if (!isSeq(document.contents)) document.contents = document.createNode([]);
  if (isSeq(document.contents)) document.contents.flow = false;
  document.add(parseDocument(written, { schema: 'failsafe' }).get(0));
  return document.toString(layout).replace(/\r?\n/g, newline);
}
