import { expandHereDoc, expandText } from './expand.js';
import type { Shell, Site } from './machine.js';
import type { Flow } from './scope.js';
import type { Redirection } from './syntax.js';

/** Opens the files, runs `body` with its input and output in place, and then hands each file its text. */
export function redirected(
  shell: Shell,
  redirects: readonly Redirection[],
  site: Site,
  body: (site: Site) => Flow,
): Flow {
  if (redirects.length === 0) return body(site);
  const frame = { ...site.frame };
  const files: { write(text: string): void; text: string }[] = [];
  let socket: string | undefined;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      frame.stdin = expandHereDoc(shell, redirect, site);
      continue;
    }
    if (!redirect.target) continue;
    const { operator, descriptor } = redirect;
    const target = expandText(shell, redirect.target, site);
    const isOutput = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1);
    if (target.startsWith('/dev/tcp/')) socket = target;
    const substitution = redirect.target.parts?.[0];
    if (operator === '<<<') frame.stdin = `${target}\n`;
    else if (operator === '<' || operator === '<>') frame.stdin = shell.machine.read(target, site);
    else if (operator === '<&' || (operator === '>&' && /^(\d+-?|-)$/.test(target))) {
      if (operator === '>&' && isOutput && target !== '1') frame.out = (text) => shell.machine.show(text);
      // `0>&1` reads from whatever the output goes to, which is how a shell is handed to a socket.
      if (descriptor?.type === 'FileDescriptor' && descriptor.value === 0 && socket)
        frame.stdin = shell.machine.read(socket, site);
    } else {
      const write =
        substitution?.type === 'ProcessSubstitution'
          ? (stdin: string): void =>
              site.frame.out(shell.capture(substitution.script, { ...site, frame: { ...site.frame, stdin } }))
          : shell.machine.open(target, operator.endsWith('>>') ? 'append' : 'replace', site);
      const file = { write, text: '' };
      files.push(file);
      if (isOutput) frame.out = (text) => void (file.text += text);
    }
  }
  const flow = body({ scope: site.scope, frame });
  for (const file of files) file.write(file.text);
  return flow;
}
