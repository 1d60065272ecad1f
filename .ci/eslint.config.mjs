// Holds the pages to what Safari on iOS 15.4 has. Biome does all other linting.

import css from "@eslint/css";
import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";

const scripts = ["pages/**/*.js"];

export default [
  {
    ...es.configs["flat/restrict-to-es2022"],
    files: scripts,
    settings: { "es-x": { aggressive: true } },
    rules: {
      ...es.configs["flat/restrict-to-es2022"].rules,
      // Arrays have these too, and the plugin cannot tell one from an iterator or a set.
      ...Object.fromEntries(
        Object.keys(es.rules)
          .filter((name) => name.startsWith("no-iterator-prototype"))
          .map((name) => [`es-x/${name}`, "off"]),
      ),
      "es-x/no-array-prototype-findlast-findlastindex": "off",
      "es-x/no-regexp-lookbehind-assertions": "error",
      "es-x/no-class-static-block": "error",
    },
  },
  {
    files: scripts,
    plugins: { compat },
    rules: {
      "compat/compat": "error",
      // The plugin misses static methods.
      "no-restricted-properties": [
        "error",
        { object: "AbortSignal", property: "timeout" },
        { object: "AbortSignal", property: "any" },
      ],
    },
    // awake.js, encoder.js and help.js look for these before they use them.
    settings: {
      browsers: ["ios_saf 15.4"],
      polyfills: ["navigator.wakeLock", "VideoEncoder", "VideoFrame", "document.fullscreenEnabled"],
    },
  },
  {
    // The dashboard's own styles are for the computer, which has a newer browser.
    files: ["pages/{common,camera,player,room}/*.css"],
    plugins: { css },
    language: "css/css",
    rules: {
      "css/use-baseline": [
        "error",
        // Each of those allowed is in 15.4, or does no harm where it is not.
        {
          available: 2021,
          allowProperties: ["accent-color", "color-scheme", "outline"],
          allowPropertyValues: { "overflow-wrap": ["anywhere"] },
          allowSelectors: ["backdrop", "focus-visible"],
          allowUnits: ["dvh"],
        },
      ],
    },
  },
];
