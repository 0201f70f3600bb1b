import { CountersignError, succeeds } from '../core/errors.js';

export interface MailServer {
  host: string;
  port: number;
  secure: boolean;
  /** Without TLS from the start, a password leaves this machine only after STARTTLS. */
  mustUpgrade: boolean;
  auth: { user: string; pass: string } | undefined;
  path: string;
}

const PORTS: Record<string, number> = { 'smtp:': 587, 'smtps:': 465, 'imap:': 143, 'imaps:': 993 };

export function parseMailUrl(text: string, scheme: 'smtp' | 'imap'): MailServer {
  const url = URL.parse(text);
  const usualPort = url?.protocol.startsWith(scheme) ? PORTS[url.protocol] : undefined;
  // A bare / ? or # in a password ends the address early, and the user's name would be taken for the host.
  if (
    !url ||
    !usualPort ||
    /[?#]/.test(text) ||
    url.pathname.includes('@') ||
    !succeeds(() => decodeURIComponent(text))
  )
    throw new CountersignError(
      'bad-input',
      `The ${scheme.toUpperCase()} URL needs the scheme ${scheme} or ${scheme}s, no ?options, and any password or mailbox percent-encoded.`,
    );
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const secure = url.protocol === `${scheme}s:`;
  const auth = url.username
    ? { user: decodeURIComponent(url.username), pass: decodeURIComponent(url.password) }
    : undefined;
  const mustUpgrade = !secure && auth !== undefined && !['localhost', '127.0.0.1', '::1'].includes(host);
  return {
    host,
    port: Number(url.port) || usualPort,
    secure,
    mustUpgrade,
    auth,
    path: decodeURIComponent(url.pathname.slice(1)),
  };
}
