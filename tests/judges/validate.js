// @ts-check
// Prints, as JSON, what Khronos's validator says of a blockout and what the schema says of a plan.
// Usage: node validate.js BLOCKOUT.glb PLAN.json SCHEMA.json

import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import validator from "gltf-validator";

/** @param {string} path @returns {object} */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

const [blockout, plan, schema] = process.argv.slice(2);
const report = await validator.validateBytes(new Uint8Array(readFileSync(blockout)), { maxIssues: 0 });
const conforms = new Ajv({ allErrors: true, allowUnionTypes: true }).compile(readJson(schema));
conforms(readJson(plan));

const WARNING = 1;
console.log(
  JSON.stringify({
    blockout: report.issues.messages.filter((/** @type {{severity: number}} */ issue) => issue.severity <= WARNING),
    triangles: report.info.totalTriangleCount,
    plan: conforms.errors ?? [],
  }),
);
