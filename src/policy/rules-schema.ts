import * as v from 'valibot';
import { Glob, globs, text, texts } from './fields.js';

const WILDCARD = /\*|^\.\.\.$/;

/** A program by name, and beside its flags, either no word or one that is more than a wildcard. */
function isNarrowCommand(pattern: string): boolean {
  const [program = '', ...args] = pattern.trim().split(/\s+/);
  const isSpelledOut = (arg: string): boolean => arg.split('|').every((choice) => /[\p{L}\p{N}]/u.test(choice));
  const words = args.filter((arg) => !arg.startsWith('-'));
  return program !== '' && !WILDCARD.test(program) && (words.length === 0 || words.some(isSpelledOut));
}

/** Names something below the project, the home folder or a top-level folder, in each of its choices. */
function isNarrowPath(glob: string): boolean {
  if (/[{(,|][*/.]*[,|)}]|(?:^|\/)\.\.(?:\/|$)/.test(glob)) return false;
  const named = glob.split('/').filter((part) => /[\p{L}\p{N}]/u.test(part.replace(/\[[^\]]*\]/g, '')));
  const systemParts = /^\/(?:home|Users)\//.test(glob) ? 2 : Number(glob.startsWith('/'));
  return named.length > systemParts;
}

function narrow(
  description: string,
  isNarrow: (entry: string) => boolean,
  cure: string,
  form: v.GenericSchema<string> = v.string(),
): v.OptionalSchema<v.GenericSchema<string[]>, []> {
  const entry = v.pipe(
    form,
    v.check(isNarrow, ({ input }) => `is too wide ("${input}"): ${cure}`),
  );
  return v.optional(v.pipe(v.array(entry), v.description(description)), []);
}

const Id = v.pipe(
  v.string(),
  v.regex(
    /^[A-Za-z0-9][\w./-]*$/,
    'must be one id of letters, digits, dots and dashes; `countersign rules` lists them',
  ),
);

const Examples = v.strictObject({
  stops: texts('Commands that must meet the rule. `countersign policy lint` tries them, and runs nothing.'),
  passes: texts('Commands that must not.'),
});

export const UserRuleSchema = v.strictObject({
  id: v.pipe(Id, v.description('A stable name for the rule.')),
  reason: text('Why the rule exists. The person and the agent both see it.'),
  remedy: v.optional(text('What the agent should do in its place.')),
  decision: v.optional(
    v.pipe(v.picklist(['note', 'ask', 'deny']), v.description('Advise the agent, ask a person, or refuse.')),
    'ask',
  ),
  commands: texts('Patterns of a program and its arguments, such as "kubectl apply --context prod".'),
  read: globs('Globs of files that must not be read.'),
  write: globs('Globs of files that must not be created, changed or deleted.'),
  delete: globs('Globs of files that must not be deleted.'),
  tools: texts('Patterns of MCP tools, as "server/tool".'),
  examples: v.optional(Examples, {}),
});

export const ExceptionSchema = v.pipe(
  v.strictObject({
    rule: v.pipe(Id, v.description('The id of the one rule to lift.')),
    reason: text('Why this is safe here.'),
    commands: narrow(
      'Whole commands, word for word, for which the rule is lifted.',
      isNarrowCommand,
      'name the program and its arguments, as in "docker volume rm test_*"',
    ),
    paths: narrow(
      'Globs of the files for which the rule is lifted.',
      isNarrowPath,
      'name a folder or a kind of file, without "..", as in "fixtures/generated/**"',
      Glob,
    ),
    tools: narrow(
      'MCP tools, as "server/tool", for which the rule is lifted.',
      (tool) => /^[^*/|]+\/[^*/|][^/|]*$/.test(tool),
      'name the server and the tool, as in "linear/delete_comment"',
    ),
    examples: v.optional(Examples, {}),
  }),
  v.check(
    ({ commands, paths, tools }) => commands.length + paths.length + tools.length > 0,
    'would lift the rule everywhere: add commands = ["..."], paths = ["..."] or tools = ["..."]',
  ),
);

export type UserRule = v.InferOutput<typeof UserRuleSchema>;
export type Exception = v.InferOutput<typeof ExceptionSchema>;
