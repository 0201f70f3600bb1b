import type { Command } from 'commander';
import { examples } from '../output.js';
import { define as defineApprove } from './chain-approve.js';
import { defineCheck, defineVerifySeal } from './chain-check.js';
import { define as defineImport } from './chain-import.js';

export function define(command: Command): void {
  command
    .description('Check evidence chains in CI, import them, and turn failures into regression cases')
    .addHelpText('after', examples('countersign chain check evidence/ --public-key ledger.pub --golden golden.yaml'));
  defineCheck(command.command('check'));
  defineImport(command.command('import'));
  defineApprove(command.command('approve'));
  defineVerifySeal(command.command('verify-seal'));
}
