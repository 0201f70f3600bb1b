const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };

/** A NUL ends a line, since lists of files are kept as lines. */
function unescape(text: string): string {
  return text.replace(/\\(x[\da-f]{1,2}|[0-7]{1,4}|.)/gi, (escape, code: string) => {
    if (!/^(x.|[0-7])/.test(code)) return ESCAPES[code] ?? escape;
    const number = code.startsWith('x') ? parseInt(code.slice(1), 16) : parseInt(code, 8);
    return number === 0 ? '\n' : String.fromCharCode(number);
  });
}

export function echoed(args: readonly string[]): string {
  const first = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = args.slice(0, first < 0 ? args.length : first).join('');
  const text = first < 0 ? '' : args.slice(first).join(' ');
  return (flags.includes('e') ? unescape(text) : text) + (flags.includes('n') ? '' : '\n');
}

/** The format is used again until the arguments run out. Widths are ignored. */
export function formatted([format = '', ...args]: readonly string[]): string {
  const template = unescape(format);
  let text = '';
  let next = 0;
  do {
    text += template.replace(/%[-+ #\d.]{0,12}([a-z%])/gi, (_, type: string) => {
      if (type === '%') return '%';
      const arg = args[next++] ?? '';
      return type === 'b' ? unescape(arg) : arg;
    });
  } while (next > 0 && next < args.length && text.length < 2 ** 24);
  return text;
}
