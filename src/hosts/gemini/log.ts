export interface Part {
  text?: string;
  thought?: boolean;
  functionResponse?: { id?: string; response?: { output?: string; error?: string } };
}

export interface LoggedCall {
  id?: string;
  name?: string;
  args?: Record<string, unknown>;
  result?: Part[];
}

/** The fields of a session log's row that Countersign reads. A row is written again whenever its message changes. */
export interface Row {
  id?: string;
  sessionId?: string;
  type?: string;
  timestamp?: string;
  content?: string | Part[];
  toolCalls?: LoggedCall[];
}

export function partsOf(content: string | Part[] | undefined): Part[] {
  if (typeof content === 'string') return [{ text: content }];
  return Array.isArray(content) ? content.filter(Boolean) : [];
}

export function textOf({ content }: Row): string {
  return partsOf(content)
    .map(({ text, thought }) => (thought ? '' : text))
    .join('');
}
