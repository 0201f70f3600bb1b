import { languageOf, type LanguageId } from '../paths.js';
import { go } from './go.js';
import { java } from './java.js';
import { javascript } from './javascript.js';
import type { Language } from './language.js';
import { python } from './python.js';
import { ruby } from './ruby.js';
import { rust } from './rust.js';

const LANGUAGES: Record<LanguageId, Language> = { javascript, python, go, rust, java, ruby };

export function languageFor(path: string): Language | undefined {
  const id = languageOf(path);
  return id && LANGUAGES[id];
}
