import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["ext/packaging/page/*.js"],
    languageOptions: {
      globals: {
        ...globals.browser,
        ...globals.worker,
        SAMPLE_CSV: "readonly",
        WORKER_SCRIPT: "readonly",
      },
    },
  },
];
