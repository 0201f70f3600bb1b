/** " Did you mean X?" for the known name that is nearest to a misspelt one, or nothing if none is near. */
export function didYouMean(given: string, known: readonly string[]): string {
  const wanted = given.toLowerCase();
  const allowed = Math.max(2, Math.floor(wanted.length / 4));
  const [nearest] = known
    .filter((name) => Math.abs(name.length - wanted.length) <= allowed)
    .map((name) => ({ name, edits: editDistance(wanted, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= allowed && edits < name.length)
    .sort((a, b) => a.edits - b.edits);
  const name = nearest?.name ?? known.find((candidate) => wanted.length > 3 && candidate.includes(wanted));
  return name ? ` Did you mean ${name}?` : '';
}

function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let row = 0; row < from.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < to.length; column++) {
      const replace = above[column]! + Number(from[row] !== to[column]);
      current.push(Math.min(replace, above[column + 1]! + 1, current[column]! + 1));
    }
    above = current;
  }
  return above[to.length]!;
}
