import { counted } from '../../core/text.js';
import { localTime, timeZone } from '../time.js';
import type { Digest } from './digest/index.js';
import { page } from './page.js';
import { html } from './template.js';
import { verdictView, type Standing } from './verdict.js';
import { claimsView, tamperingView } from './views/claims.js';
import { leasesView, proofsView } from './views/duties.js';
import { habitsView, sessionsView, trendView } from './views/project.js';
import { auditView, effectsView, ledgerView } from './views/record.js';
import { timelineView } from './views/timeline.js';

/** In the order of the page. One with nothing to show is left out. */
const VIEWS = [
  timelineView,
  claimsView,
  tamperingView,
  proofsView,
  leasesView,
  effectsView,
  auditView,
  trendView,
  habitsView,
  sessionsView,
  ledgerView,
];

/** The page of a project, or of one of its sessions. */
export function ledgerPage(digest: Digest, standing: Standing): string {
  const { project, session, sessions, ledger } = digest;
  const scope = session === undefined ? counted(sessions.length, 'session') : `Session ${session}`;
  const isBroken = ledger.verdict === 'fail';
  const views = [...new Set(isBroken ? [ledgerView, ...VIEWS] : VIEWS)].map((view) => view(digest));
  return page({
    title: project,
    subtitle: `${scope} · as of ${localTime(new Date().toISOString())}, ${timeZone()}`,
    body: [verdictView(standing), html`<div class="${isBroken && 'unverified'}">${views}</div>`],
  });
}
