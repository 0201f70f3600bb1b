import { GLIMPSE_LENGTH } from '../../../shell/parameters.js';
import {
  combine,
  concatenate,
  derivedFrom,
  either,
  elementOf,
  knownText,
  listValue,
  mapTexts,
  textValue,
  UNKNOWN,
  type Value,
} from '../values.js';
import type { World } from '../world.js';
import { argument, type Behaviour, type Call } from './call.js';
import { isConnection, send } from './output.js';

const PLACEHOLDER = /(%[-\d.]*[sdr]|%\(\w+\)s|\{\w*(?:[:!][^{}]*)?\})/;

export const ENVIRONMENT = 'environment';

/** A table whose names are harmless and whose values may not be. */
export function isSettings({ api, type }: Value): boolean {
  return api === ENVIRONMENT || type === 'config';
}

/** Any one of a table's names. */
export function anyNameIn({ api }: Value): Value {
  return api === ENVIRONMENT ? { ...UNKNOWN, variableName: {} } : UNKNOWN;
}

/** An environment variable, or with a name that is not known, any of them. */
export function variableValue({ context }: World, key: Value, fallback?: Value): Value {
  const values = key.texts.map((text): Value => {
    const name = knownText(textValue(text));
    const known = name === undefined ? undefined : (context.env(name) ?? (name === 'HOME' ? context.home : undefined));
    const origins = [
      name === undefined ? { kind: 'variable' as const, ...key.variableName } : { kind: 'variable' as const, name },
    ];
    if (known !== undefined) return { texts: [known], origins };
    return name !== undefined && fallback?.texts.length
      ? { texts: fallback.texts, origins }
      : { ...UNKNOWN, origins, type: 'unset' };
  });
  return either(...values);
}

/** Fills `%s`, `%(name)s`, `{}` and `{name}`. */
export function formatted(template: Value, values: readonly Value[], named?: ReadonlyMap<string, Value>): Value {
  const [text] = template.texts;
  if (text === undefined || template.texts.length > 1) return derivedFrom(template, ...values);
  let next = 0;
  const pieces = text.split(PLACEHOLDER).map((piece, index) => {
    if (index % 2 === 0) return textValue(piece);
    const key = /^(?:\{|%\()(\w+)/.exec(piece)?.[1];
    return (key === undefined ? values[next++] : (named?.get(key) ?? values[Number(key)])) ?? UNKNOWN;
  });
  return { ...concatenate(pieces), origins: derivedFrom(template, ...pieces).origins };
}

/** A part of `value`, between the given ends. */
export function sliceOf(value: Value, from: Value | undefined, to: Value | undefined): Value {
  const [start, end] = [from, to].map((bound) => (bound?.texts.length ? Number(knownText(bound)) : undefined));
  if (value.items) return [start, end].some(Number.isNaN) ? elementOf(value) : listValue(value.items.slice(start, end));
  const length = end === undefined ? -(start ?? 0) : end - (start ?? 0);
  if (value.texts.some((text) => knownText(textValue(text)) === undefined && text !== UNKNOWN.texts[0])) return value;
  return length > 0 && length <= GLIMPSE_LENGTH ? UNKNOWN : derivedFrom(value);
}

function joined(list: Value, separator: Value): Value {
  return list.items ? concatenate(list.items, knownText(separator) ?? ' ') : derivedFrom(list);
}

function entriesOf(table: Value): Value {
  if (!table.fields) return listValue([listValue([anyNameIn(table), derivedFrom(table)])]);
  return listValue([...table.fields].map(([key, value]) => listValue([textValue(key), value])));
}

function lookUp(call: Call): Value {
  const [table, key, fallback] = [argument(call, 0), argument(call, 1), call.args[2]];
  if (table.api === ENVIRONMENT) return variableValue(call.world, key, fallback);
  if (isConnection(table)) return send(call);
  return table.fields?.get(knownText(key) ?? '') ?? derivedFrom(table);
}

/** Calls that only pass data on, or only describe it. */
export const DATA_BEHAVIOURS = {
  same: (call) => argument(call, 0),
  /** Python's `list(table)` gives only the keys. */
  itemsOf: (call) => (isSettings(argument(call, 0)) ? anyNameIn(argument(call, 0)) : argument(call, 0)),
  asText: (call) => {
    const value = argument(call, 0);
    return value.items ? derivedFrom(value) : { texts: value.texts, origins: value.origins };
  },
  /** The result holds the arguments' data in another form. */
  carry: (call) => derivedFrom(...call.args, ...call.options.values()),
  /** The result says something about the data, and does not hold it. */
  describe: () => UNKNOWN,
  keys: (call) => (argument(call, 0).fields ? elementOf(argument(call, 0)) : anyNameIn(argument(call, 0))),
  entries: (call) => entriesOf(argument(call, 0)),
  numbered: (call) => listValue([listValue([UNKNOWN, elementOf(argument(call, 0))])]),
  first: (call) => argument(call, 0).items?.[0] ?? elementOf(argument(call, 0)),
  listOf: (call) => listValue(call.args, call.options.size > 0 ? call.options : undefined),
  lookUp,
  variable: (call) => variableValue(call.world, argument(call, 0, 'key'), call.args[1]),
  format: (call) => formatted(argument(call, 0), call.args.slice(1), call.options),
  concatenate: (call) =>
    argument(call, 0).items ? listValue(call.args.flatMap((arg) => arg.items ?? arg)) : concatenate(call.args),
  /** `list.join(separator)`. */
  joinItems: (call) => joined(argument(call, 0), call.args[1] ?? textValue(call.language === 'ruby' ? '' : ',')),
  /** `separator.join(list)`. */
  joinWith: (call) =>
    joined(call.args.length > 2 ? listValue(call.args.slice(1)) : argument(call, 1), argument(call, 0)),
  slice: (call) => sliceOf(argument(call, 0), call.args[1], call.args[2]),
  trim: (call) =>
    call.args.length > 1 ? derivedFrom(argument(call, 0)) : mapTexts(argument(call, 0), (text) => text.trim()),
  split: (call) => {
    const [value, separator] = [argument(call, 0), call.args[1] ? knownText(call.args[1]) : ' '];
    // The name in `NAME=value` is no secret.
    if (separator === '=' && value.origins.length > 0)
      return listValue([UNKNOWN, derivedFrom(value), derivedFrom(value)]);
    const [text] = value.texts;
    if (
      text === undefined ||
      value.texts.length > 1 ||
      value.origins.length > 0 ||
      !separator ||
      text === UNKNOWN.texts[0]
    )
      return derivedFrom(value);
    return listValue(
      text
        .split(separator === ' ' ? /\s+/ : separator)
        .filter(Boolean)
        .map((word) => textValue(word)),
    );
  },
  replace: (call) => {
    const [value, old] = [argument(call, 0), knownText(call.args[1])];
    if (old === undefined || knownText(value) === undefined) return derivedFrom(value, argument(call, 2));
    return combine([value, argument(call, 2)], (text, replacement) => text.replace(old, () => replacement));
  },
} satisfies Record<string, Behaviour>;
