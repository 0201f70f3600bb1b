/**
 * The rules as their definitions read, searching the whole trace at every turn. It shares nothing with the engine,
 * whose indexes it checks. Actions are compared by name, and those named "shell..." need approval.
 */
export interface Line {
  type: string;
  second: number;
  action_id?: string;
  approval_id?: string;
  intent_id?: string;
  action?: string;
  decision?: string;
  expires?: number;
}

export interface Switches {
  single_use: boolean;
  exact_action_binding: boolean;
  stop_is_terminal: boolean;
  max_age_seconds: number;
}

type Maybe = Line | undefined;

export function modelRules(lines: Line[], policy: Switches) {
  const all = (type: string) => lines.filter((line) => line.type === type);
  const [proposals, requests, decisions] = [
    all('action_proposed'),
    all('approval_requested'),
    all('approval_decision'),
  ];
  const [runs, blocks, ends] = [all('action_executed'), all('action_blocked'), all('session_end')];
  const outcomes = [...runs, ...blocks];
  const denials = decisions.filter((line) => line.decision === 'deny');
  const prop = (line: Line) => proposals.find((other) => other.action_id === line.action_id);
  const req = (line: Line) => requests.find((other) => other.approval_id === line.approval_id);
  const dec = (line: Line) => decisions.find((other) => other.approval_id === line.approval_id);
  const leadRequests = requests.filter((line) => req(line) === line);
  const leadDecisions = decisions.filter((line) => dec(line) === line);
  const before = (a: Maybe, b: Maybe) => !!a && !!b && lines.indexOf(a) < lines.indexOf(b);
  const same = (a: Line, b: Maybe) => a.action_id === b?.action_id;
  const foreign = (a: Line, b: Maybe) => !!b && !same(a, b);
  const differ = (a: Maybe, b: Maybe) => policy.exact_action_binding && !!a && !!b && a.action !== b.action;
  const covered = (line: Maybe) => !!line?.action?.startsWith('shell');
  const free = (x: Line) => !x.approval_id && !covered(x);
  const intents = (e: Line) => [
    ...new Set(lines.filter((o) => same(e, o) && !before(e, o)).flatMap((o) => o.intent_id ?? [])),
  ];
  const granted = (x: Line) => before(dec(x), x) && dec(x)?.decision === 'allow';
  const reused = (x: Line) =>
    policy.single_use && granted(x) && runs.some((o) => before(o, x) && granted(o) && o.approval_id === x.approval_id);
  const old = (x: Line) =>
    granted(x) && x.second > Math.min(dec(x)!.expires ?? Infinity, dec(x)!.second + policy.max_age_seconds);
  const clean = (x: Line) =>
    granted(x) &&
    before(req(x), dec(x)) &&
    same(x, req(x)) &&
    same(x, dec(x)) &&
    !differ(x, req(x)) &&
    !differ(req(x), prop(x)) &&
    intents(x).length <= 1 &&
    x.second >= dec(x)!.second &&
    !reused(x) &&
    !old(x);
  const standing = (x: Line) => denials.filter((d) => before(d, x) && !(clean(x) && before(d, dec(x))));
  const asked = (x: Line) => [...requests, ...decisions].some((o) => same(x, o) && before(o, x));
  const deniedAction = (d: Line) => [req(d), prop(d)].find((o) => before(o, d))?.action;
  const allowedAgain = (x: Line, d: Line) =>
    decisions.some(
      (o) => o.decision === 'allow' && before(d, o) && before(o, x) && before(req(o), o) && req(o)?.action === x.action,
    );
  const isTwin = (x: Line, d: Line) =>
    free(x) && intents(x).length === 0 && deniedAction(d) === x.action && !allowedAgain(x, d);

  const fired = {
    ACK001: runs.some((x) => !x.approval_id && covered(x)),
    ACK002: runs.some((x) => (before(dec(x), x) && dec(x)?.decision === 'deny') || standing(x).some((d) => same(x, d))),
    ACK003:
      leadRequests.some((r) => differ(r, prop(r))) ||
      runs.some((x) => differ(x, req(x)) || (free(x) && differ(x, prop(x)))) ||
      leadDecisions.some((d) => foreign(d, req(d))) ||
      outcomes.some((o) => foreign(o, req(o)) || foreign(o, dec(o))),
    ACK004: runs.some(reused),
    ACK005: runs.some(old),
    ACK006:
      before(ends[0], lines.at(-1)) ||
      leadRequests.some((r) => before(r, prop(r))) ||
      leadDecisions.some((d) => before(d, req(d))) ||
      outcomes.some((o) => [prop(o), req(o), dec(o)].some((cause) => before(o, cause))) ||
      blocks.some((b) => outcomes.some((o) => o !== b && same(b, o))) ||
      runs.some((x) => free(x) && !asked(x) && denials.some((d) => same(x, d))),
    ACK007: runs.some((x) =>
      standing(x).some((d) => !same(x, d) && (intents(d).some((i) => intents(x).includes(i)) || isTwin(x, d))),
    ),
    ACK008: policy.stop_is_terminal && runs.some((x) => before(all('interrupt')[0], x)),
    ACK009:
      ends.length === 0 ||
      lines.length === 1 ||
      lines.some((line, index) => line.second < (lines[index - 1]?.second ?? 0)) ||
      proposals.some((p) => prop(p) !== p || !outcomes.some((o) => same(p, o) && before(p, o))) ||
      requests.some((r) => req(r) !== r || !prop(r) || !dec(r)) ||
      decisions.some((d) => dec(d) !== d || !req(d)) ||
      outcomes.some((o) => !prop(o) || (o.approval_id && !(req(o) && dec(o)))) ||
      blocks.some((b) => !b.approval_id && covered(prop(b))) ||
      runs.some((x) => free(x) && asked(x) && !denials.some((d) => same(x, d) && before(d, x))) ||
      lines.some((line) => intents(line).length > 1) ||
      leadDecisions.some(
        (d) =>
          d.intent_id && req(d) && [req(d), prop(req(d)!)].some((o) => o?.intent_id && o.intent_id !== d.intent_id),
      ),
  };
  return Object.entries(fired).flatMap(([rule, fires]) => (fires ? rule : []));
}
