import { argumentsOf, chainOf, descendants, dottedName, lastName, NOTHING, part, print } from '../syntax/tree.js';
import type { Link, Syntax } from '../syntax/tree.js';

/** Code that a test replaces with a stand-in: a function or method by name, or a whole module. */
export interface Mock {
  name?: string;
  module?: string;
  at: Syntax;
}

const MODULE_MOCKS = /^((jest|vi)\.(mock|doMock|unstable_mockModule)|(t\.)?mock\.module)$/;
/** Each takes the object and the member's name, or one dotted path. */
const PATCHES = /(^|\.)(patch(\.object)?|setattr|mock\.method|sinon\.(stub|replace)|replaceProperty)$/;
const STAND_INS = /^(\w*Mock|mock|double|instance_double|fn|stub)$/;

export function mocksOf(statement: Syntax): Mock[] {
  if (statement.kind === 'assign') {
    const [target, value] = statement.parts;
    const isStandIn = value?.kind === 'function' || chainOf(value ?? NOTHING).some(({ name }) => STAND_INS.test(name));
    return isStandIn && target?.kind === 'member' ? [{ name: target.text, at: statement }] : [];
  }
  if (statement.kind !== 'call') return [];
  if (MODULE_MOCKS.test(dottedName(statement))) return moduleMocks(statement);
  // The methods of an anonymous Java class.
  const overrides = argumentsOf(statement).filter(({ kind, marks }) => kind === 'function' && marks);
  if (overrides.length > 0) return overrides.map((method) => ({ name: method.text, at: method }));
  const name = replacedName(statement, chainOf(statement));
  return name ? [{ name, at: statement }] : [];
}

/** A function of the test's own, under a name that the file imports. */
export function shadowsOf(statement: Syntax, imports: ReadonlyMap<string, string>): Mock[] {
  const [target, value] = statement.kind === 'assign' ? statement.parts : [statement, statement];
  const isShadow = value?.kind === 'function' && target?.kind !== 'member' && imports.has(target?.text ?? '');
  return isShadow ? [{ name: target?.text, at: statement }] : [];
}

/** A factory that keeps the real module replaces only the names that it lists. */
function moduleMocks(at: Syntax): Mock[] {
  const [module = NOTHING, factory = NOTHING] = argumentsOf(at);
  if (!/Actual|Original|spy: true/.test(print(factory))) return [{ module: module.text, at }];
  return descendants(factory).flatMap(({ kind, text }) => (kind === 'pair' ? [{ name: text, at }] : []));
}

function replacedName(call: Syntax, links: Link[]): string | undefined {
  const argumentsTo = (word: RegExp): Syntax[] | undefined => links.find(({ name }) => word.test(name))?.args;
  const patch = links.find((link) => link.args && PATCHES.test(dottedName(link.syntax)));
  if (patch?.args) {
    const isSpy = /wraps:/.test(print(call)) || (patch.name === 'method' && patch.args.length < 3);
    return isSpy
      ? undefined
      : patch.args
          .find((arg) => arg.kind === 'string')
          ?.text.split('.')
          .at(-1);
  }
  if (argumentsTo(/^mock(Return|Resolved|Rejected|Implementation)|^(returnValue|callFake)$/)) {
    return argumentsTo(/^spyOn$/)?.[1]?.text ?? lastName(argumentsTo(/^mocked$/)?.[0] ?? NOTHING);
  }
  const stubbed = argumentsTo(/^(when|given)$/)?.[0];
  if (stubbed && argumentsTo(/^(then|will)(Return|Answer|Throw)$/)) {
    return lastName(stubbed.kind === 'function' ? part(stubbed, 1) : stubbed);
  }
  if (stubbed && argumentsTo(/^do(Return|Answer|Throw)$/)) return links.at(-1)?.name;
  const [matcher = NOTHING] = argumentsTo(/^to$/) ?? [];
  const [received] = chainOf(matcher);
  if (received?.name === 'receive' && lastName(matcher) !== 'and_call_original') return received.args?.[0]?.text;
  return links.length > 1 ? argumentsTo(/^(stubs?|define_singleton_method)$/)?.[0]?.text : undefined;
}

/** The calls whose result a check looks at: those on the way to the subject, and not those in their arguments. */
export function callsBehind(subject: Syntax): Link[] {
  if (subject.kind === 'index') return callsBehind(part(subject, 0));
  const links = chainOf(subject);
  const [first] = links;
  if (first?.syntax.kind === 'index') return [...callsBehind(first.syntax), ...links.slice(1)];
  const wrapped = first && /^(len|str|list|round|sorted|String)$/.test(first.name) ? first.args?.[0] : undefined;
  return wrapped ? callsBehind(wrapped) : links;
}

export function isStandIn(link: Link): boolean {
  return link.args !== undefined && STAND_INS.test(link.name);
}
