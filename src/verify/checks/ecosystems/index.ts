import type { Ecosystem } from '../ecosystem.js';
import { node } from './node.js';

export const ECOSYSTEMS: readonly Ecosystem[] = [node];
