import type { Command } from 'commander';
import { tour } from '../demo/tour.js';
import { examples } from '../output.js';

export function define(command: Command): void {
  command
    .description('See Countersign at work on a throwaway repository')
    .addHelpText('after', examples('countersign demo'))
    .action(tour);
}
