import { recentRows } from '../logs/log-rows.js';

/** A row of an agent transcript. These hold no times, no call ids and no results. */
interface Row {
  role?: string;
  message?: { content?: { type?: string; text?: string }[] };
}

/** The agent's words, if the transcript ends with them. Anything earlier belongs to another turn. */
export function lastMessage(transcript: string): string {
  const row = recentRows<Row>(transcript, ['"role"']).at(-1);
  const blocks = row?.role === 'assistant' && Array.isArray(row.message?.content) ? row.message.content : [];
  return blocks.flatMap(({ type, text = '' }) => (type === 'text' ? text : [])).join('\n');
}
