// The imports that real parsers see, for accuracy_javascript.py to compare with.
//
//   node oracle.mjs FOLDER < paths.json
//
// FOLDER holds the node_modules with the parsers. Prints {path: [[line, specifier, typeOnly], ...]}, with null for
// a file that does not parse.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, resolve } from "node:path";
import { json } from "node:stream/consumers";

const load = createRequire(resolve(process.argv[2], "index.js"));
const ts = load("typescript");
const flow = load("hermes-parser");
const vue = load("@vue/compiler-sfc");
const svelte = load("svelte/compiler");
const astro = load("@astrojs/compiler/sync");

const SCRIPT_TYPE = /^(module|(text|application)\/(javascript|typescript|partytown))?$/;

const countLines = (text) => text.split("\n").length - 1;
const allTypes = (entries, isType) => entries?.length > 0 && entries.every(isType);

function* descend(root, childrenOf) {
  const stack = [root];
  while (stack.length) {
    const node = stack.pop();
    yield node;
    for (const child of childrenOf(node)) stack.push(child);
  }
}

const objectsIn = (node) =>
  Object.entries(node).flatMap(([key, value]) => (key !== "parent" && value && typeof value === "object" ? [value] : []));

function typescriptChildren(node) {
  const children = [];
  ts.forEachChild(node, (child) => void children.push(child));
  return children;
}

function typescriptImport(node) {
  const named = (list) => allTypes(list?.elements, (entry) => entry.isTypeOnly);
  if (ts.isImportDeclaration(node)) {
    const clause = node.importClause;
    return [node.moduleSpecifier, clause && (clause.isTypeOnly || (!clause.name && named(clause.namedBindings)))];
  }
  if (ts.isExportDeclaration(node)) return [node.moduleSpecifier, node.isTypeOnly || named(node.exportClause)];
  if (ts.isImportEqualsDeclaration(node)) return [node.moduleReference.expression, node.isTypeOnly];
  if (ts.isImportTypeNode(node)) return [node.argument.literal, true];
  if (ts.isCallExpression(node)) {
    const callee = node.expression;
    if (callee.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(callee) && callee.text === "require")) {
      return [node.arguments[0], false];
    }
  }
  return [];
}

function withTypescript(text, name) {
  const file = ts.createSourceFile(name, text, ts.ScriptTarget.Latest);
  if (file.parseDiagnostics.length) throw new SyntaxError(name);
  const found = [];
  for (const node of descend(file, typescriptChildren)) {
    const [literal, typeOnly] = typescriptImport(node);
    if (literal && ts.isStringLiteralLike(literal) && literal.text) {
      // Not TypeScript's own line numbers, which also count U+2028.
      found.push([countLines(text.slice(0, node.getStart(file))) + 1, literal.text, Boolean(typeOnly)]);
    }
  }
  return found;
}

function withFlow(text) {
  const isType = (node) => /^type/.test(node.importKind ?? node.exportKind ?? "");
  const found = [];
  for (const node of descend(flow.parse(text, { flow: "all" }), objectsIn)) {
    const required = node.type === "CallExpression" && node.callee.name === "require";
    const literal = required ? node.arguments[0] : node.type && node.source;
    const specifier = literal?.quasis?.length === 1 ? literal.quasis[0].value.cooked : literal?.value;
    if (specifier && typeof specifier === "string") {
      found.push([node.loc.start.line, specifier, isType(node) || allTypes(node.specifiers, isType)]);
    }
  }
  return found;
}

// Each of these gives [code, lines above it, language] for every script.
const SCRIPTS = {
  ".vue"(text) {
    const { descriptor, errors } = vue.parse(text, { sourceMap: false });
    if (errors.length) throw errors[0];
    return [descriptor.script, descriptor.scriptSetup]
      .filter(Boolean)
      .map((block) => [block.content, block.loc.start.line - 1, block.lang ?? "js"]);
  },
  ".svelte"(text) {
    const root = svelte.parse(text, { modern: true });
    const spans = [root.module?.content, root.instance?.content];
    for (const node of descend(root.fragment, objectsIn)) {
      if (node.type !== "RegularElement" || node.name !== "script") continue;
      const type = node.attributes.find(({ name }) => name === "type")?.value[0]?.data ?? "";
      if (SCRIPT_TYPE.test(type)) spans.push(node.fragment.nodes[0]);
    }
    return spans.filter(Boolean).map(({ start, end }) => [text.slice(start, end), countLines(text.slice(0, start)), "ts"]);
  },
  ".astro"(text) {
    const bodies = [];
    for (const node of descend(astro.parse(text).ast, (parent) => parent.children ?? [])) {
      if (node.type === "frontmatter") bodies.unshift(node.value);
      if (node.type !== "element" || node.name !== "script" || !node.children.length) continue;
      const type = node.attributes.find(({ name }) => name === "type")?.value ?? "";
      if (SCRIPT_TYPE.test(type)) bodies.unshift(node.children[0].value);
    }
    // The compiler's positions are approximate, so each body is looked up in the text.
    let offset = 0;
    return bodies.map((body) => {
      offset = text.indexOf(body, offset);
      if (offset < 0) throw new SyntaxError("the compiler rewrote a script");
      return [body, countLines(text.slice(0, offset)), "ts"];
    });
  },
};

function importsOf(path) {
  const text = readFileSync(path, "utf8").replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const scripts = SCRIPTS[extname(path)];
  if (scripts) {
    return scripts(text).flatMap(([code, above, language]) =>
      withTypescript(code, `script.${language}`).map(([line, ...rest]) => [line + above, ...rest]),
    );
  }
  if (/\.[cm]?tsx?$/.test(path)) return withTypescript(text, path);
  if (path.endsWith(".flow") || text.includes("@flow")) return withFlow(text);
  try {
    return withTypescript(text, path);
  } catch {
    return withFlow(text);
  }
}

const answers = {};
for (const path of await json(process.stdin)) {
  try {
    answers[path] = importsOf(path);
  } catch {
    answers[path] = null;
  }
}
process.stdout.write(JSON.stringify(answers));
