// As much of OpenCode's plugin interface, and of its runtime, as plugin.js uses.

export interface Context {
  directory: string;
  client: {
    tui: { showToast(toast: { body: { message: string; variant: "info" } }): Promise<unknown> };
    session: {
      get(request: OfSession): Promise<{ data?: { title: string } }>;
      messages(request: OfSession & { query: { limit: number } }): Promise<{ data?: Message[] }>;
      update(request: OfSession & { body: { title: string } }): Promise<unknown>;
    };
  };
}

interface OfSession {
  path: { id: string };
}

export interface Part {
  id: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  callID?: string;
  /** A tool's part has one. */
  state?: { input?: object; metadata?: object };
}

interface Call {
  tool: string;
  sessionID: string;
  callID: string;
}

interface Result {
  output?: string;
  content?: { type: string; text?: string }[];
  structuredContent?: unknown;
}

interface Message {
  info: { role: "user" | "assistant"; sessionID: string };
  parts: Part[];
}

export interface Hooks {
  "tool.execute.before"(call: Call, input: { args: unknown }): Promise<void>;
  "tool.execute.after"(call: Call & { args: unknown }, result?: Result): Promise<void>;
  "chat.message"(chat: { sessionID: string }, message: { parts: Part[] }): Promise<void>;
  "experimental.chat.messages.transform"(chat: object, history: { messages: Message[] }): Promise<void>;
  "experimental.chat.system.transform"(chat: { sessionID?: string }, prompt: { system: string[] }): Promise<void>;
  event(news: { event: { type: string; properties: object } }): Promise<void>;
}

/** What cc-redact answers. mod.rs is the other end. */
export interface Answer {
  deny?: string;
  value?: Result & Record<number, string>;
  note?: string;
  line?: string;
}

/** An object, and its field that may hold a text. */
export type Slot = [owner: any, field: string | number];

declare global {
  /** `install` puts these two before the source. */
  const PROGRAM: string;
  const FAILED: string;

  const Buffer: { from(text: string): Uint8Array };
  const Bun: {
    spawn(
      command: string[],
      options: { cwd: string; stdin: Uint8Array; stderr: "ignore"; timeout: number },
    ): { stdout: object; exited: Promise<number> };
    readableStreamToText(stream: object): Promise<string>;
  };
}
