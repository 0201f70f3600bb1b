import { isOneOf, lexicon, mentions } from './lexicon.js';
import type { Setting } from './setting.js';
import type { Statement } from './statement.js';

/** The host must end where the match does, so that `localhost.example.com` and `localhost@example.com` are not taken. */
const LOOPBACK =
  /(?:^|[\s'"])(https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d{1,5})?|(?:localhost|127\.0\.0\.1):\d{1,5})(\/[^\s'"]*)?(?=$|[\s'"])/;
const ANSWERING = lexicon('returns responds answers replies gives serves responding returning serving');
const RUNNING = lexicon('running up live listening reachable');
const STOPPING = lexicon('stopped killed shut terminated');
const SERVERS = lexicon('server it process app service');
/** A request with headers, a body or a placeholder cannot be repeated from its address alone. */
const UNREPEATABLE = /\s(?:-[HdFub]|--(?:header|data\S*|json|form|user|cookie))\b|\/:\w|[{<$]/;

export function readHttp({ text, clause, later }: Setting): Statement[] {
  const { words } = clause;
  if (words.some((word) => STOPPING.has(word.text) && word.mood === 'fact') && mentions(words, SERVERS)) {
    return [{ withdraws: 'http' }];
  }
  const request = words.find(({ raw, text: form }) => form !== '<quote>' && LOOPBACK.test(raw));
  const [, origin, path = ''] = LOOPBACK.exec(request?.raw ?? '') ?? [];
  if (!request || !origin || UNREPEATABLE.test(request.raw)) return [];
  const value = later[0]?.joints.includes(':') ? later[0].words : [];
  const said = [...words, ...value];
  const isQualified = later[0]?.words[0]?.mood === 'unreal' && later[0].joints.length === 1;
  if (isQualified || said.some((word) => word.mood !== 'fact' || isOneOf(word, 'for without was'))) return [];
  const verb = words.findIndex((word) => ANSWERING.has(word.text));
  const answer = verb < 0 ? value.slice(0, 2) : words.slice(verb + 1, verb + 5);
  const status = answer.find((word) => /^[1-5]\d\d(?: [A-Za-z ]+)?$/.test(word.raw));
  const isUp = mentions(words, RUNNING) && words.some((word) => word.text === 'is' || word.text === 'now');
  if (verb < 0 && !status && !isUp) return [];
  const url = `${origin.startsWith('http') ? '' : 'http://'}${origin}${path}`;
  const method =
    /\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/.exec(words.map(({ raw }) => raw).join(' '))?.[0] ?? 'GET';
  return URL.canParse(url)
    ? [{ claim: { kind: 'http', text, url, method, ...(status && { status: Number.parseInt(status.raw) }) } }]
    : [];
}
