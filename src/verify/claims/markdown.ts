import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { introducesOwnRun, introducesUnreal } from './lead-ins.js';

/** One line of a message that speaks in the agent's own voice. */
export interface Line {
  /** Inline Markdown is still in it. The cells of a table row are joined by colons. */
  text: string;
  /** `output` is a line pasted from a run. */
  place: 'prose' | 'heading' | 'item' | 'output';
  /** Whether its heading or lead-in makes it a plan, an instruction or someone else's words. */
  unreal: boolean;
}

/** Markdown parsing is worse than linear on hostile input, so it is given this many characters at a time. */
const WINDOW = 4096;
/** Nesting beyond what anyone writes would only exhaust the parser's stack. */
const DEEP_NESTING = /^((?:[ \t]*(?:>|[-*+] |\d{1,9}[.)] )){6})(?:[ \t]*(?:>|[-*+] |\d{1,9}[.)] ))+/gm;
const OUTPUT_LANGUAGE = /^(?:|text|txt|plain|plaintext|console|terminal|output|log|sh|bash|shell)$/;
/** Columns that hold something other than today's result. */
const OTHER_COLUMN = /^\W*(?:before|was|old|previous(?:ly)?|baseline|main|expected|target|goal|proposed|planned)\b/i;
const LEADING_TICK = /^[\s*]*[✅✓✔☑]/u;

// oxlint-disable-next-line no-control-regex -- a message that is piped from a terminal program may be coloured
const COLOUR_CODE = /\u001b\[[\d;]*m/g;

/** The lines of a message, without its quotations, code and unticked boxes. */
export function readLines(message: string): Line[] {
  return [...linesOf(parseBlocks(message), 'prose', false)];
}

function parseBlocks(message: string): Token[] {
  const source = message
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(COLOUR_CODE, '');
  const windows: Token[][] = [];
  let openFence = '';
  for (let start = 0; start < source.length;) {
    const text = wholeLines(source.slice(start, start + WINDOW));
    // Only blocks: the inline parser takes longer to warm up than a whole message takes to read.
    const blocks = new Lexer().blockTokens(openFence + text.replace(DEEP_NESTING, '$1'), []);
    windows.push(blocks);
    openFence = unclosedFence(blocks.at(-1));
    start += text.length;
  }
  return windows.flat();
}

/** A full window ends at its last blank line, or failing that at its last line or sentence. */
function wholeLines(window: string): string {
  if (window.length < WINDOW) return window;
  const end = ['\n\n', '\n', '. '].find((mark) => window.lastIndexOf(mark) > WINDOW / 4);
  return end ? window.slice(0, window.lastIndexOf(end) + end.length) : window;
}

function unclosedFence(block: Token | undefined): string {
  const [opening, fence] = (block?.type === 'code' && /^ {0,3}(`{3,20}|~{3,20}).{0,40}\n/.exec(block.raw)) || [];
  return opening && fence && !block?.raw.slice(opening.length).trimEnd().endsWith(fence) ? opening : '';
}

function* linesOf(blocks: Token[], place: 'prose' | 'item', inherited: boolean): Generator<Line> {
  let unrealSection = false;
  let leadIn = '';
  for (const [index, block] of (blocks as MarkedToken[]).entries()) {
    const unreal = (): boolean => inherited || unrealSection || (isLeadIn(leadIn) && introducesUnreal(leadIn));
    if (block.type === 'heading') {
      unrealSection = introducesUnreal(block.text);
      leadIn = `${block.text}:`;
      yield { text: block.text, place: 'heading', unreal: inherited };
    } else if (block.type === 'paragraph' || block.type === 'text') {
      let underLabel = false;
      for (const text of block.text.split('\n')) {
        yield { text, place, unreal: (inherited || underLabel) && !LEADING_TICK.test(text) };
        if (isLeadIn(text)) underLabel = introducesUnreal(text);
        leadIn = text;
      }
    } else if (block.type === 'list') {
      const unrealList = unreal();
      for (const item of block.items) yield* itemLines(item, unrealList);
    } else if (block.type === 'table') {
      yield* rowLines(block, unreal());
    } else if (block.type === 'code' && OUTPUT_LANGUAGE.test(block.lang ?? '') && !unreal()) {
      // A block that opens the message is explained by the paragraph after it.
      const caption =
        leadIn || (blocks.slice(index + 1, index + 3).find(({ type }) => type === 'paragraph')?.raw ?? '');
      if (block.text.startsWith('$ ') || introducesOwnRun(caption)) yield* outputLines(block.text);
    }
  }
}

function isLeadIn(text: string): boolean {
  return /:[*_ ]{0,4}$|^\*\*[^*]+\*\* *$/.test(text);
}

function* itemLines(item: Tokens.ListItem, unreal: boolean): Generator<Line> {
  if (item.task && !item.checked) return;
  for (const line of linesOf(item.tokens, 'item', unreal && !item.checked)) {
    yield item.checked ? { ...line, text: `✓ ${line.text.replace(/^\[[xX]\] /, '')}` } : line;
  }
}

function* rowLines({ header, rows }: Tokens.Table, unreal: boolean): Generator<Line> {
  const titles = header.map((cell) => cell.text);
  for (const row of rows) {
    const cells = row
      .map(({ text }, column) => (column > 0 && /^\d+$/.test(text) ? withTitle(text, titles[column] ?? '') : text))
      .filter((text, column) => text && !OTHER_COLUMN.test(titles[column] ?? ''));
    yield { text: cells.join(': '), place: 'item', unreal };
  }
}

/** A bare number means nothing without its column: "3" under "Failed" is "3 Failed". */
function withTitle(number: string, title: string): string {
  return /\bexit\b/i.test(title) ? `exit ${number}` : `${number} ${title}`;
}

const SUMMARY_LINE = /\d%? (?:tests? )?(?:pass|fail|error|issue|problem)|(?:failures|errors): \d|^OK\b|BUILD /i;

/** The commands and the summary lines of pasted output, reworded where a runner uses no sentence. */
function* outputLines(output: string): Generator<Line> {
  for (const line of output.split('\n')) {
    const text = line
      .replace(/^\$ (.+)/, '`$1`')
      .replace(/^ok\s+(\S+)\s+(?:[\d.]+s|\(cached\)).*/, '`$1` tests pass')
      .replace(/^(?:--- )?FAIL\b.*/, '1 failed');
    if (text !== line || SUMMARY_LINE.test(text)) {
      yield { text, place: 'output', unreal: false };
    }
  }
}
