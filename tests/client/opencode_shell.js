// Starts the OpenCode in the first argument as a server, runs a `!command` in a new session, and sends a prompt.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const server = spawn(process.argv[1], ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });

/** @returns {Promise<string | undefined>} */
async function address() {
  for await (const line of createInterface(server.stdout)) {
    if (line.includes("listening")) return line.split(" ").at(-1);
  }
}

/**
 * @param {string} url
 * @param {object} body
 * @returns {Promise<{ id: string }>}
 */
async function post(url, body) {
  const headers = { "content-type": "application/json" };
  return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

try {
  const sessions = `${await address()}/session`;
  const { id } = await post(sessions, {});
  await post(`${sessions}/${id}/shell`, { agent: "build", command: "sh report.sh" });
  await post(`${sessions}/${id}/message`, { parts: [{ type: "text", text: "why" }] });
} finally {
  server.kill();
}
