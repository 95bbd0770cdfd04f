// The part of Claude Code's function hook API that the mod uses.

/** A content block of a message. A tool result holds a string or further blocks. */
export type Block = { type: string; tool_use_id?: string; text?: string; content?: string | Block[] };
export type Row = { door: string; agentId?: string; message: { content: Block[] } };

export type Finished = { exitCode: number; stdout: string; stderr: string };
export type RunOptions = { cwd: string; env: Record<string, string>; stdin: string; timeoutMs: number };
export type Shown = { text?: string; isTextDisplayOnly?: true; exitCode?: number };
export type Drawing = { readonly drawing: unique symbol };
export type Breakdown = {
  totalTokens: number;
  maxTokens: number;
  categories: { name: string; tokens: number }[];
  memoryFiles: { path: string }[];
};

/** What a command hook reads, and what it answers. */
export type HookEvent = {
  hook_event_name: string;
  tool_use_id?: string;
  [field: string]: unknown;
};
export type HookAnswer = {
  /** Standard error, after exit code 2. */
  refusal?: string;
  systemMessage?: string;
  hookSpecificOutput?: {
    permissionDecision?: "allow" | "ask" | "deny";
    permissionDecisionReason?: string;
    additionalContext?: string;
    updatedInput?: object;
    updatedToolOutput?: unknown;
  };
};
/** The same answer from a mod. */
export type Decided = {
  allow?: true;
  ask?: string;
  deny?: string;
  block?: string;
  additionalContext?: string[];
  updatedInput?: object;
  updatedToolOutput?: unknown;
};

type Elements = {
  Box(props: { flexDirection: "column"; children: Drawing[] }): Drawing;
  Text(props: { children: string; dimColor?: boolean; bold?: boolean }): Drawing;
  Input(props: {
    key: string;
    label: string;
    submitLabel: string;
    autoFocus: true;
    onSubmit(value: string): void;
  }): Drawing;
};

/** `$`, through which a hook reaches everything outside the mod. */
export type Engine = {
  command: { register(spec: { name: string; description: string; argumentHint: string }): Promise<unknown> };
  env: { set(name: string, value: string | undefined): Promise<unknown> };
  fs: { read(path: string): Promise<string>; exists(path: string): Promise<boolean> };
  plugin: { root: string };
  process: {
    run(argv: string[], options: RunOptions): Promise<Finished>;
    hookEnv(): Promise<Record<string, string>>;
  };
  session: {
    append(row: { message: { type: "user"; content: Block[] }; agentId?: string }): Promise<unknown>;
    cwd(): Promise<string>;
    id(): Promise<string>;
    root(): Promise<string>;
    surfaces(): Promise<string[]>;
    usage(options: { breakdown: "summary" }): Promise<{ context: { breakdown: Breakdown } }>;
    version(): Promise<{ version: string }>;
  };
  settings: { read(): Promise<{ hooks?: { UserPromptSubmit?: { hooks: object[] }[] } }> };
  ui: {
    close(pane: { id: string }): Promise<void>;
    invalidate(event: "ui.render"): void;
    log(text: string): void;
    open(pane: { id: string; title: string; focus?: true; closeOnEscape?: true; rows?: number }): Promise<unknown>;
    panes(): Promise<{ id: string }[]>;
    resolve(site: object): Elements;
    status(text: string | undefined): void;
  };
};

/** For each event, its input and its result. */
type Events = {
  "classic.PostToolUse": [HookEvent, Decided];
  "classic.PostToolUseFailure": [HookEvent, Decided];
  "classic.PreToolUse": [{ tool: string; tool_use_id: string }, Decided];
  "classic.Stop": [HookEvent, Decided];
  "classic.UserPromptSubmit": [HookEvent, Decided];
  "command.run": [{ command: string; args: string }, Shown];
  "prompt.*": [{ mention: string; path: string }, { type?: null; deny?: string; context?: string[] }];
  "prompt.attachment": [{ type: string }, { text: string | null }];
  "prompt.compose": [object, { sections: { text: string; scope: "shared" | "session" }[] }];
  "prompt.submit": [{ text: string; command?: object }, object];
  "session.append": [Row, object];
  "session.start": [{ isInteractive?: boolean }, object];
  "skill.prompt": [object, { text: string }];
  "tool.call": [{ file_path: string; old_string: string; new_string: string }, { deny?: string }];
  "tool.check": [{ tool: string; input: object; tool_use_id?: string }, { decision: "allow" | "ask" | "deny"; reason?: string }];
  "tool.describe": [object, { description: string }];
  "turn.complete": [object, object];
  "ui.close": [{ id: string }, void];
  "ui.render": [object, Drawing];
};

type Hook<Name extends keyof Events, Extra = unknown> = (
  $: Engine,
  e: Events[Name][0],
  next: ((e: Events[Name][0]) => Promise<Events[Name][1]>) & Extra,
) => Events[Name][1] | Promise<Events[Name][1]>;

type Registration<Name extends keyof Events> = { catch(handler: Hook<Name, { called: boolean }>): void };

export type On = {
  <Name extends keyof Events>(event: Name, hook: Hook<Name>): Registration<Name>;
  <Name extends keyof Events>(event: Name, matcher: object, hook: Hook<Name>): Registration<Name>;
};
