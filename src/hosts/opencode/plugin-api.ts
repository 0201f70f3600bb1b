/** The part of OpenCode's plugin interface that `plugin.ts` uses. */

type Endpoint<Data = unknown> = (request: { path?: { id: string }; body?: object }) => Promise<{ data?: Data }>;

export interface Client {
  session: { get: Endpoint<{ parentID?: string }>; prompt: Endpoint; promptAsync: Endpoint };
  tui: { showToast: Endpoint };
}

export interface UserMessage {
  agent: string;
  model: { providerID: string; modelID: string; variant?: string };
  system?: string;
  format?: unknown;
}

export interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    info?: { id: string; role?: string; finish?: string; summary?: unknown };
    error?: { name?: string };
  };
}

interface ToolCall {
  sessionID: string;
  callID: string;
  tool: string;
}

/** An MCP tool's result has `content` and `isError`, and any other has `output` and `metadata`. */
interface ToolResult {
  output?: string;
  metadata?: { exit?: number | null };
  content?: object[];
  isError?: boolean;
}

interface PromptPart {
  text?: string;
  synthetic?: boolean;
  metadata?: { countersign?: boolean };
}

type Hook<Input, Output = void> = (input: Input, output: Output) => Promise<void>;

export interface Hooks {
  config?: Hook<{ mcp?: object }>;
  event?: Hook<{ event: BusEvent }>;
  dispose?: Hook<void>;
  'chat.message'?: Hook<{ sessionID: string }, { message: UserMessage; parts: PromptPart[] }>;
  'tool.execute.before'?: Hook<ToolCall, { args: unknown }>;
  'tool.execute.after'?: Hook<ToolCall & { args: unknown }, ToolResult | undefined>;
  'experimental.text.complete'?: Hook<{ sessionID: string }, { text: string }>;
}
