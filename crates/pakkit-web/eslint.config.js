import js from "@eslint/js";
import globals from "globals";

const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  {
    files: ["page/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...MARKUP_SINKS.map((property) => ({ property, message: "Names and contents must stay text." })),
      ],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
];
