// A stand-in for the client's screen. The mod that it loads is the installed one, which runs the real program.

import { spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import process from "node:process";

/** @import { RunOptions } from "../client.js" */
/** @typedef {{ children?: string | Drawn[], label?: string, onSubmit?(value: string): void }} Drawn */
/** @typedef {{ name: string, matcher: object, hook: Function }} Registered */

const source = readFileSync(`${homedir()}/.claude/skills/cc-redact/hooks/register.js`, "utf8");
const { register } = await import(`data:text/javascript,${encodeURIComponent(source)}`);

export class Client extends EventEmitter {
  /** @type {Registered[]} */
  hooks = [];
  /** @type {Set<string>} */
  panes = new Set();
  /** @type {Record<string, string | undefined>} */
  variables = {};
  /** @type {string[]} all that the conversation would record */
  recorded = [];
  redraws = 0;

  engine = {
    env: { set: (/** @type {string} */ name, /** @type {string} */ value) => (this.variables[name] = value) },
    plugin: { root: "mod" },
    process: { run },
    session: { id: () => "one", cwd: process.cwd, root: process.cwd, surfaces: () => ["terminal"] },
    ui: {
      open: (/** @type {{ id: string }} */ { id }) => this.panes.add(id),
      close: (/** @type {{ id: string }} */ { id }) => (this.panes.delete(id), this.emit("changed")),
      invalidate: () => (this.redraws++, this.emit("changed")),
      log() {},
      panes: () => [...this.panes].map((id) => ({ id })),
      resolve: () => ({ Box: Object, Input: Object, Text: Object }),
    },
  };

  constructor() {
    super();
    register((/** @type {string} */ name, /** @type {[Function] | [object, Function]} */ ...rest) => {
      const [matcher, hook] = rest.length === 1 ? [{}, rest[0]] : rest;
      this.hooks.push({ name, matcher, hook });
      return { catch() {} };
    });
  }

  /**
   * Passes an event through the hooks that match it.
   * @param {string} name
   * @param {Record<string, unknown>} event
   * @returns {Promise<any>}
   */
  async send(name, event, from = 0) {
    const fits = (/** @type {Registered} */ one) =>
      one.name === name && Object.entries(one.matcher).every(([field, value]) => event[field] === value);
    const index = this.hooks.findIndex((one, at) => at >= from && fits(one));
    if (index < 0) return void this.recorded.push(JSON.stringify(event));
    const next = (/** @type {typeof event} */ passed) => this.send(name, passed, index + 1);
    return this.hooks[index].hook(this.engine, event, next);
  }

  /**
   * @param {string} command
   * @param {string} args
   * @returns {Promise<string>} what the person is told
   */
  async type(command, args) {
    return (await this.send("command.run", { command, args })).text;
  }

  /**
   * @param {string} id
   * @returns {Promise<Drawn[]>}
   */
  async draw(id) {
    return (await this.send("ui.render", { component: "Pane", requestId: id })).children;
  }

  /** @param {string} id */
  async lines(id) {
    return (await this.draw(id)).map((row) => row.label ?? row.children).join("\n");
  }

  /**
   * Submits the pane's field, and waits until the pane closes or is to be drawn again.
   * @param {string} value
   */
  async submit(value) {
    const [field] = await this.draw("env-set");
    await Promise.all([once(this, "changed"), field.onSubmit?.(value)]);
  }
}

/**
 * @param {string[]} argv
 * @param {RunOptions} options
 */
async function run([program, ...args], { cwd, env, stdin }) {
  const done = spawnSync(program, args, { cwd, env: { ...process.env, ...env }, input: stdin, encoding: "utf8" });
  return { exitCode: done.status, stdout: done.stdout, stderr: done.stderr };
}
