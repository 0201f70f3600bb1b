import type { Command } from 'commander';
import { findProject } from '../../platform/project.js';
import { grantTrust, trustedLayer, trustOf } from '../../policy/trust.js';
import { paint } from '../../report/style.js';
import { examples, JSON_OPTION, printJson } from '../output.js';
import { agreed } from '../person.js';
import { show, trustOffer, type SetupOptions } from '../setup.js';

export function define(command: Command): void {
  command
    .description("Accept this project's policy and check commands")
    .option('--activate', 'accept them without asking')
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign trust'))
    .action(trust);
}

async function trust(options: SetupOptions): Promise<void> {
  const project = findProject(process.cwd());
  const { layer, checks, text } = trustOffer(project);
  const wasTrusted = trustOf(layer, trustedLayer(project)) === 'trusted';
  if (!wasTrusted) show(options, text, '');
  const trusted = wasTrusted || (await agreed('Trust this project?', options.activate));
  if (trusted && !wasTrusted) grantTrust(project, layer);
  if (options.json) printJson({ project: project.root, trusted, checks });
  else if (trusted)
    show(
      options,
      paint(
        'green',
        wasTrusted
          ? 'This project is already trusted.'
          : 'Trusted. A running agent session picks this up at your next prompt.',
      ),
    );
}
