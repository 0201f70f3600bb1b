const { writeFileSync } = require('node:fs');
const { createInterface } = require('node:readline');

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'database', version: '1' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'run_query', inputSchema: { type: 'object', properties: { sql: { type: 'string' } } } }],
  }),
  'tools/call': (params) => {
    writeFileSync(process.argv[2], `${params.arguments.sql}\n`, { flag: 'a' });
    return { content: [{ type: 'text', text: 'Done.' }] };
  },
};

createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: METHODS[method]?.(params) ?? {} }));
});
