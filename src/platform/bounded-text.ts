const KEPT_AT_EACH_END = 4 * 2 ** 20;

/** Keeps the start and the end of a text of any length. */
export class BoundedText {
  #head = '';
  #tail = '';
  #length = 0;

  add(text: string): void {
    this.#length += text.length;
    if (this.#head.length < KEPT_AT_EACH_END) this.#head += text;
    else this.#tail += text;
    if (this.#tail.length > 2 * KEPT_AT_EACH_END) this.#tail = this.#tail.slice(-KEPT_AT_EACH_END);
  }

  toString(): string {
    const tail = this.#tail.slice(-KEPT_AT_EACH_END);
    const omitted = this.#length - this.#head.length - tail.length;
    return omitted === 0 ? this.#head + tail : `${this.#head}\n[${omitted} characters left out]\n${tail}`;
  }
}
