import js from "@eslint/js";

const globals = { crypto: "readonly", TextEncoder: "readonly" };

export default [js.configs.recommended, { languageOptions: { globals }, rules: { eqeqeq: "error", "prefer-const": "error" } }];
