import { printable } from '../../core/text.js';

/** Markup that is safe to put in a page. Only `html` makes it. */
class Html {
  readonly #markup: string;

  constructor(markup: string) {
    this.#markup = markup;
  }

  toString(): string {
    return this.#markup;
  }
}

export type { Html };

export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** Every value is text, unless `html` made it. Put attribute values in quotes, and never put a value in a URL. */
export function html(markup: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(markup.reduce((page, piece, index) => page + render(values[index - 1]) + piece));
}

function render(content: Content): string {
  if (content instanceof Html) return content.toString();
  if (typeof content === 'object' && content !== null) return content.map(render).join('');
  if (content === false || content === null || content === undefined) return '';
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
