// The two panes. `cargo test --test panes` runs this in a throw-away project that has one open finding.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Client } from "./client.js";

const VALUE = "Tq4mZx8VbN2cRk7WyH5d";

for (const [args, file, expected] of [
  ["API_KEY", ".env", `API_KEY=${VALUE}\n`],
  ["db.password @secrets.yaml", "secrets.yaml", `db:\n  password: ${VALUE}\n`],
  [`"my token" 'a b=c/secrets.toml'`, "a b=c/secrets.toml", `"my token" = "${VALUE}"\n`],
  [`'"a=b".my key' -x y/secrets.yml`, "-x y/secrets.yml", `a=b:\n  my key: ${VALUE}\n`],
  ["//npm.example/:_authToken .npmrc", ".npmrc", `//npm.example/:_authToken=${VALUE}\n`],
  ["token prod.tfvars", "prod.tfvars", `token = "${VALUE}"\n`],
]) {
  test(`/env-set ${args}`, async () => {
    const client = new Client();
    await client.type("env-set", args);
    assert.ok(client.panes.has("env-set"));

    await client.submit(VALUE);

    assert.ok(!client.panes.has("env-set"), await client.lines("env-set"));
    assert.equal(readFileSync(file, "utf8"), expected);
    assert.ok(!client.recorded.join().includes(VALUE));
  });
}

test("a failure keeps the pane open with the reason, for another try", async () => {
  writeFileSync("secrets.json", '{"port": 1}');
  const client = new Client();
  await client.type("env-set", "port secrets.json");

  await client.submit(VALUE);

  const shown = await client.lines("env-set");
  assert.ok(client.panes.has("env-set") && !shown.includes(VALUE));
  assert.match(shown, /^port in secrets.json\nNot saved: .*holds a number/);
  await client.submit("2");
  assert.deepEqual([client.panes.size, readFileSync("secrets.json", "utf8")], [0, '{"port": 2}']);

  await client.type("env-set", "port secrets.json --string");
  assert.doesNotMatch(await client.lines("env-set"), /Not saved/);
  await client.submit("x");
  assert.equal(readFileSync("secrets.json", "utf8"), '{"port": "x"}');
});

test("a value on the command's line opens no pane and isn't recorded", async () => {
  const client = new Client();
  for (const args of ["", `KEY=${VALUE}`, `KEY = ${VALUE}`, `KEY =${VALUE}`]) {
    assert.match(await client.type("env-set", args), /^Usage/);
  }
  assert.ok(client.panes.size === 0 && !client.recorded.join().includes(VALUE));
});

test("the env-sync pane follows the findings and the switch", async () => {
  const client = new Client();
  await client.type("env-sync", "pane");
  assert.deepEqual([[...client.panes], client.variables], [["env-sync"], { CC_REDACT_PANE: "1" }]);
  assert.equal(await client.lines("env-sync"), "env-sync, mode note: 1 missing\nPAY_URL (pay.js:1)");

  writeFileSync(".env.example", "PAY_URL=\n");
  await client.send("turn.complete", {});
  assert.equal(client.redraws, 1);
  assert.equal(await client.lines("env-sync"), "env-sync, mode note: nothing missing");

  await client.type("env-sync", "off");
  assert.deepEqual([client.redraws, await client.lines("env-sync")], [2, "env-sync is off"]);

  await client.type("env-sync", "pane");
  assert.deepEqual([client.panes.size, client.variables], [0, { CC_REDACT_PANE: undefined }]);
});
