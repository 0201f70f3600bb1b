/** These share the shapes of many letters, and no word is written in two of them. */
const ALPHABETS = {
  Latin: /\p{Script=Latin}/u,
  Cyrillic: /\p{Script=Cyrillic}/u,
  Greek: /\p{Script=Greek}/u,
  Armenian: /\p{Script=Armenian}/u,
};
/** Whatever shows as nothing, or as a plain space without being one. */
const UNSEEN = /[\p{Default_Ignorable_Code_Point}\u00a0\u2000-\u200a\u202f\u205f\u2800]/gu;
/** Persian and the scripts of India spell with joiners, and emoji are built with them. */
const JOINED = /[\p{M}\p{Script=Arabic}\p{Emoji_Modifier}][\u200c\u200d]|\p{Extended_Pictographic}\ufe0f?\u200d?/gu;

export function alphabetsIn(text: string): string[] {
  return Object.entries(ALPHABETS).flatMap(([name, letter]) => (letter.test(text) ? name : []));
}

/** With a code in place of each character that the approver could not see, and that could carry a hidden text. */
export function spelledOut(text: string): string {
  return text.replace(
    new RegExp(`(${JOINED.source})|${UNSEEN.source}`, 'gu'),
    (found, joined?: string) => joined ?? `\\u{${found.codePointAt(0)?.toString(16)}}`,
  );
}

/** How a name could pass for another on the approver's screen, if it could. */
export function disguiseIn(name: string): string | undefined {
  if (name !== name.trim()) return 'starts or ends with a space';
  if (spelledOut(name) !== name) return 'holds a character that cannot be seen';
  const words = name.split(/[^\p{L}\p{M}]+/u);
  return words.some((word) => alphabetsIn(word).length > 1) ? 'mixes alphabets in one word' : undefined;
}
