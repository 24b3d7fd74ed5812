// For the plain JavaScript outside this folder: the starter bot and the Colyseus baseline.
import js from "@eslint/js";

const globals = { console: "readonly", process: "readonly", URL: "readonly" };

export default [js.configs.recommended, { languageOptions: { globals } }];
