/* What a path says about its place in a project. Paths are relative, normalised, and have forward slashes. */

const SAMPLE_FOLDER =
  /(^|\/)(node_modules|vendor|third_party|_*(fixture|example|template)s?_*|test[-_]?data|tests?\/data)\//;
const SUPPORTING_FOLDER = /(^|\/)(docs?|tests?)(\/|$)/;
const SIDE_FOLDER = /^(website|bench\w*|demos?|playground|samples?|scripts|tools|\.\w+)(\/|$)/;

/** Whether a file is a fixture, an example or a dependency, and so not the project's own. */
export function isSample(file: string): boolean {
  return SAMPLE_FOLDER.test(file);
}

/** Whether a folder holds another project's tests or documents. */
export function isSupporting(folder: string): boolean {
  return SUPPORTING_FOLDER.test(folder);
}

/** Whether a path belongs to the tools, demos or site that go with a project. */
export function isAside(place: string): boolean {
  return SIDE_FOLDER.test(place);
}

/** Whether `file` is `place` or lies under it. */
export function isUnder(place: string, file: string): boolean {
  return place === '.' ? !/^(\.\.(\/|$)|\/)/.test(file) : file === place || file.startsWith(`${place}/`);
}

/** Whether `name` is the path, its end, or a folder on it, as people shorten paths. */
export function isNamedInPath(name: string, file: string): boolean {
  return `/${file}/`.includes(`/${name}/`);
}
