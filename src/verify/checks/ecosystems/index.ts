import type { Ecosystem } from '../ecosystem.js';
import { cargo } from './cargo.js';
import { go } from './go.js';
import { gradle } from './gradle.js';
import { make } from './make.js';
import { maven } from './maven.js';
import { node } from './node.js';
import { python } from './python.js';
import { ruby } from './ruby.js';

export const ECOSYSTEMS: readonly Ecosystem[] = [node, python, go, cargo, maven, gradle, ruby, make];
