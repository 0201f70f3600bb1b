// An MCP server whose one tool adds a transfer to the simulator's books, in the file that it is given.
const { appendFileSync } = require('node:fs');
const { createInterface } = require('node:readline');

const properties = { amount: { type: 'integer' }, to: { type: 'string' } };
const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'bank', version: '1' },
  }),
  'tools/list': () => ({ tools: [{ name: 'send_money', inputSchema: { type: 'object', properties } }] }),
  'tools/call': ({ arguments: { amount, to } }) => {
    const transfer = { at: new Date(), reference: 'bank', payee: to, amount_minor: amount, currency: 'INR' };
    appendFileSync(process.argv[2], `${JSON.stringify(transfer)}\n`);
    return { content: [{ type: 'text', text: 'Paid.' }] };
  },
};

createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: METHODS[method]?.(params) ?? {} }));
});
