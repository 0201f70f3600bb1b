import { isKnown } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import { GLIMPSE_LENGTH } from '../../shell/parameters.js';
import { readFile, writeFile } from '../world/files.js';
import type { Simulation, Source } from '../world/simulation.js';
import { runAwk } from './awk.js';
import { inputOf, print, variablesIn, type Handler, type Handlers } from './handler.js';
import { cutLine, translation } from './line-changes.js';
import { runSed } from './sed.js';

/** A filter that ends by describing its data, and so shows no value. */
const JQ_DESCRIBES = /(?:^|\|)\s*(?:keys(?:_unsorted)?(?:\[\])?|length|type|empty|has\(.*\))\s*$/;

/** Programs that print their input, or something made from it. */
export const FILTERS: Handlers = {
  'cat bat batcat less more': (simulation, call) =>
    call.frame.out(inputOf(simulation, call, new Options(call.args).operands)),
  'head tail': (simulation, call) => {
    const valued = '-n -c --lines --bytes';
    const length = Number(new Options(call.args, valued).value('-c --bytes')?.replace(/^[+-].*/, 'all'));
    if (length <= GLIMPSE_LENGTH) print(simulation, call);
    else selectsLines(valued)(simulation, call);
  },
  'tac shuf': selectsLines('-n -o --output'),
  sort: selectsLines('-o -k -t -S -T --output --key'),
  uniq: (simulation, call) =>
    (new Options(call.args).has('-c --count') ? showsInput : selectsLines('-f -s -w'))(simulation, call),
  'nl rev fold fmt column expand unexpand paste join comm pr strings xxd od hexdump hd base32 iconv zcat bzcat xzcat json.tool diff colordiff sdiff look pygmentize highlight glow mdcat ccat lolcat':
    showsInput,
  base64: (simulation, call) => {
    const options = new Options(call.args, '-w -b -i -o --wrap');
    const input = inputOf(simulation, call, [...options.operands, ...options.values('-i')]);
    if (options.has('-d -D --decode') && isKnown(input)) call.frame.out(Buffer.from(input, 'base64').toString());
    else print(simulation, call, { origins: simulation.holes.origins(input) });
  },
  tr: (simulation, call) => {
    const { holes } = simulation;
    const input = call.frame.stdin ?? '';
    const translate = translation(new Options(call.args));
    print(simulation, call, {
      origins: holes.origins(input),
      values: () => translate && holes.changeLines(input, translate),
    });
  },
  // In BSD style, `e` adds each process's environment.
  ps: (simulation, call) =>
    print(simulation, call, { origins: /^[auxw]*e[auxw]*$/.test(call.args[0] ?? '') ? [{ kind: 'environment' }] : [] }),
  envsubst: (simulation, call) => {
    const input = call.frame.stdin ?? '';
    print(simulation, call, { origins: [...simulation.holes.origins(input), ...variablesIn(input, /\$\{?(\w+)/g)] });
  },
  cut: (simulation, call) => {
    const options = new Options(call.args, '-d -f -c -b --delimiter --fields --characters --bytes');
    const onlyNames = /^[=:]$/.test(options.value('-d --delimiter') ?? '') && options.value('-f --fields') === '1';
    const isGlimpse = Number(/^1?-(\d+)$/.exec(options.value('-c -b') ?? '')?.[1]) <= GLIMPSE_LENGTH;
    const input = inputOf(simulation, call, options.operands);
    print(simulation, call, {
      origins: passedOn(simulation, input, onlyNames || isGlimpse),
      values: () => simulation.holes.changeLines(input, (line) => cutLine(line, options)),
    });
  },
  'sed gsed': runSed,
  'awk gawk mawk': runAwk,
  'jq yq gojq': runJq,
};

function showsInput(simulation: Simulation, call: Call): void {
  const options = new Options(call.args, call.program.endsWith('diff') ? '-x --exclude -U' : '-o --output');
  const input = inputOf(simulation, call, options.operands, { recursive: options.has('-r') });
  print(simulation, call, { origins: passedOn(simulation, input, options.has('-q --brief')) });
}

function selectsLines(valued: string): Handler {
  return (simulation, call) => {
    const { holes } = simulation;
    const input = inputOf(simulation, call, new Options(call.args, valued).operands);
    print(simulation, call, {
      origins: holes.origins(input),
      values: (reach) => holes.lines(input, reach),
      tracked: holes.isTrackedList(input),
    });
  };
}

/** Output with the values taken out carries no secret. */
function passedOn({ holes }: Simulation, input: string, hidesValues: boolean): Source[] {
  return hidesValues ? [] : holes.origins(input);
}

function runJq(simulation: Simulation, call: Call): void {
  // These flags take a name and a value.
  const args = call.args.filter(
    (_, index) => ![1, 2].some((back) => isListed('--arg --argjson --slurpfile --rawfile', call.args[index - back])),
  );
  const loaded = call.args.filter((_, index) => isListed('--slurpfile --rawfile', call.args[index - 2]));
  const options = new Options(args, '--indent -f -o -p');
  const [filter = '', ...files] = options.operands.slice(/^(?:e|eval)$/.test(options.operands[0] ?? '') ? 1 : 0);
  if (options.has('-i --inplace --in-place'))
    return files.forEach((file) => writeFile(simulation, file, call, 'edit', filter));
  const origins = passedOn(
    simulation,
    inputOf(simulation, call, files) + loaded.map((file) => readFile(simulation, file, call)).join(''),
    JQ_DESCRIBES.test(filter),
  );
  print(simulation, call, {
    origins: /^(?:env|\$ENV)$/.test(filter)
      ? [{ kind: 'environment' }]
      : [...origins, ...variablesIn(filter, /(?:^env|\$ENV)\.(\w+)/g)],
  });
}
