// What the pipeline's JSON Schema allows at a place in the text. The text need not be valid YAML.
const KEY = /^( *(?:- +)*)("[^"]*"|'[^']*'|[^\s#"'[{].*?):(?: +|$)/;
const FLOW_TOKEN = /"(?:[^"\\]|\\.)*"?|'[^']*'?|(?<!\S)#.*|:(?: +|$)|[[\]{},]|[^[\]{},:"'#]+|./g;

/** The keys that lead to the end of `before`, and the unfinished word there. */
function placeAt(before) {
  const lines = before.split("\n");
  const line = lines.pop();
  const [head, indent, ownKey] = KEY.exec(line) ?? /^( *(?:- +)*)/.exec(line);
  const path = ownKey ? [ownKey] : [];
  let column = indent.length;
  for (const above of lines.reverse()) {
    const [, aboveIndent, key] = KEY.exec(above) ?? [];
    if (!key || aboveIndent.length >= column) continue;
    path.unshift(key);
    column = aboveIndent.length;
  }
  // Each open bracket holds the key whose value is being written in it, if any.
  const open = [];
  let word = "";
  for (const [token] of line.slice(head.length).matchAll(FLOW_TOKEN)) {
    if ("[{".includes(token)) open.push({ isList: token === "[" });
    else if ("]}".includes(token)) open.pop();
    else if (token === "," && open.length) open.at(-1).key = undefined;
    else if (/^:( |$)/.test(token) && token !== ":" && open.length) open.at(-1).key = word.trim();
    else {
      word += token;
      continue;
    }
    word = "";
  }
  const isValue = open.length ? Boolean(open.at(-1).key || open.at(-1).isList) : Boolean(ownKey);
  return { path: [...path, ...open.flatMap(({ key }) => key ?? [])], word: word.trimStart(), isValue };
}

/** A schema and all that it may stand for. A list stands for its members. */
function readings(schema, root, found = new Set()) {
  if (typeof schema !== "object" || found.has(schema)) return found;
  found.add(schema);
  const target = schema.$ref && root.definitions[schema.$ref.split("/").at(-1)];
  const { allOf = [], anyOf = [], then, else: otherwise, items } = schema;
  for (const part of [target, ...allOf, ...anyOf, then, otherwise, items]) readings(part, root, found);
  return found;
}

/** The word before the caret, and each `[completion, description]` for it. */
export function completionsAt(before, root) {
  const { path, word, isValue } = placeAt(before);
  let schemas = [root];
  for (const key of path) {
    const inner = schemas.map((schema) => schema.properties?.[key] ?? schema.additionalProperties);
    schemas = inner.flatMap((schema) => [...readings(schema, root)]);
  }
  const choices = schemas.flatMap((schema) => {
    if (!isValue) return Object.entries(schema.properties ?? {}).map(([key, about]) => [`${key}: `, about.description]);
    const words = schema.type === "boolean" ? ["true", "false"] : (schema.enum ?? [schema.const]);
    return words.filter(Boolean).map((value) => [value, schema.description]);
  });
  const fitting = choices.filter(([text]) => text.toLowerCase().startsWith(word.toLowerCase()));
  return { word, choices: [...new Map(fitting.reverse())].sort(([a], [b]) => a.localeCompare(b)) };
}
