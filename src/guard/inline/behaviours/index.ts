import type { Behaviour } from './call.js';
import { DATA_BEHAVIOURS } from './data.js';
import { FILE_BEHAVIOURS } from './files.js';
import { NETWORK_BEHAVIOURS, OUTPUT_BEHAVIOURS } from './output.js';
import { PATH_BEHAVIOURS } from './paths.js';
import { PROGRAM_BEHAVIOURS } from './programs.js';

/** A program that calls none of these, and does not touch the environment, has no effect. */
export const ACTIVE_BEHAVIOURS = {
  ...FILE_BEHAVIOURS,
  ...PROGRAM_BEHAVIOURS,
  ...NETWORK_BEHAVIOURS,
  variable: DATA_BEHAVIOURS.variable,
};

export const BEHAVIOURS = {
  ...PATH_BEHAVIOURS,
  ...DATA_BEHAVIOURS,
  ...OUTPUT_BEHAVIOURS,
  ...ACTIVE_BEHAVIOURS,
} satisfies Record<string, Behaviour>;

export type BehaviourName = keyof typeof BEHAVIOURS;
