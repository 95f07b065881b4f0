// The API reference, drawn from the server's own OpenAPI document.

import { h } from "../dom.js";
import { request } from "../http.js";
import { urlOf } from "../paths.js";
import { setTitle } from "../router.js";

/** @import { Child } from "../dom.js" */

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {Schema[]} [allOf]
 * @property {string} [type]
 * @property {string} [format]
 * @property {string} [description]
 * @property {string[]} [enum]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema | boolean} [additionalProperties]
 * @typedef {{description?: string, content?: Record<string, {schema: Schema}>}} Body
 * @typedef {object} Operation
 * @property {string} operationId
 * @property {string[]} tags
 * @property {string} [summary]
 * @property {string} [description]
 * @property {{name: string, in: string, description?: string, schema: Schema}[]} [parameters]
 * @property {Body} [requestBody]
 * @property {Record<string, Body>} responses
 * @typedef {object} OpenApi
 * @property {{description: string}} info
 * @property {{name: string, description?: string}[]} tags
 * @property {Record<string, Record<string, Operation>>} paths
 * @property {{schemas: Record<string, Schema>}} components
 */

/** @type {import("../router.js").Page} */
export async function referencePage(signal) {
  /** @type {OpenApi} */
  const api = await request("GET", "/openapi.json", { signal });
  setTitle("API reference");
  const { schemas } = api.components;
  /** @type {Set<string>} the messages that are spelt out under their call */
  const inlined = new Set();
  const nav = h("nav", { "aria-label": "Contents" });
  const article = h("article", {}, h("h1", {}, "API reference"), introduction(api));

  /** @param {Schema} schema */
  const inline = (schema) => {
    inlined.add(nameOf(schema));
    return members(schemas[nameOf(schema)] ?? schema, schemas);
  };

  const calls = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
  );
  const services = api.tags.map((tag) => ({
    ...tag,
    own: calls.filter((call) => call.operation.tags.includes(tag.name)),
  }));
  // The largest service is the one that readers come for; in it, calls that do something come first.
  for (const { name, description, own } of services.sort((a, b) => b.own.length - a.own.length)) {
    nav.append(h("strong", {}, name));
    article.append(h("h2", {}, name), prose(description));
    const methods = ["post", "get", "delete"];
    for (const { path, method, operation } of own.sort(
      (a, b) => methods.indexOf(a.method) - methods.indexOf(b.method),
    )) {
      nav.append(h("a", { href: `#${operation.operationId}` }, operation.operationId));
      article.append(callSection(method, path, operation, inline));
    }
  }

  nav.append(h("strong", {}, "Messages"));
  // A message that is the type of a field is linked to, so it needs a section even if a call spells it out.
  const fields = Object.values(schemas).flatMap((schema) => Object.values(schema.properties ?? {}));
  const linked = new Set(fields.map((field) => nameOf(field.items ?? field)));
  const names = Object.keys(schemas).filter((name) => linked.has(name) || !inlined.has(name));
  const packages = [...new Set(names.map(packageOf))].sort((a, b) => rank(a) - rank(b));
  for (const id of packages) {
    nav.append(h("a", { href: `#${id}` }, id));
    article.append(h("h2", { id }, id));
    for (const name of names.filter((candidate) => packageOf(candidate) === id)) {
      const schema = schemas[name];
      article.append(
        h(
          "section",
          { class: "panel", id: name },
          h("h3", {}, shortName(name)),
          prose(schema.description),
          schema.properties ? members(schema, schemas) : "",
        ),
      );
    }
  }
  return h("div", "reference", nav, article);
}

/** @param {OpenApi} api */
function introduction({ info }) {
  const element = prose(info.description);
  element.append(
    h(
      "p",
      {},
      "These are the REST calls; gRPC has the same, with the same messages. For code generators there is ",
      h("a", { href: urlOf("/openapi.json"), target: "_blank" }, "openapi.json"),
      ". A whole game takes two calls:",
    ),
    h(
      "pre",
      {},
      `curl ${urlOf("/v1/sessions")} -d '{"config":{"connectFour":{}}}'\n\n` +
        `curl ${urlOf("/v1/sessions")}/$ID:act -H "authorization: Bearer $TOKEN" \\\n` +
        `  -d '{"action":{"connectFour":{"column":4}},"wait":true}'  # until FINISHED`,
    ),
  );
  return element;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Operation} operation
 * @param {(schema: Schema) => HTMLElement} inline
 */
function callSection(method, path, { operationId, summary, description, parameters, requestBody, responses }, inline) {
  const section = h(
    "section",
    { class: "panel", id: operationId },
    h("h3", {}, operationId),
    h("p", "route", h("span", "tag lit", method.toUpperCase()), h("code", {}, path)),
    prose([summary, description].join("\n\n")),
  );
  if (parameters) {
    const rows = parameters.map((p) => member(p.name, [...typeOf(p.schema), `, in ${p.in}`], p.description));
    section.append(h("h4", {}, "Parameters"), h("dl", "members", ...rows));
  }
  const body = requestBody?.content?.["application/json"];
  if (body) section.append(h("h4", {}, "Body"), inline(body.schema));
  for (const [code, response] of Object.entries(responses)) {
    if (!response.content) section.append(h("h4", {}, `Response ${code}`), prose(response.description));
    for (const [type, { schema }] of Object.entries(response.content ?? {})) {
      if (code === "default") section.append(h("p", "muted", "An error is a ", ...typeOf(schema), "."));
      else
        section.append(
          h("h4", {}, type === "application/json" ? "Response" : `Response as ${type}`),
          schema.type === "string" ? prose(schema.description) : inline(schema),
        );
    }
  }
  return section;
}

/**
 * @param {Schema} schema
 * @param {Record<string, Schema>} schemas
 */
function members(schema, schemas) {
  const rows = Object.entries(schema.properties ?? {}).map(([name, field]) =>
    member(name, typeOf(field), field.description ?? schemas[nameOf(field)]?.description),
  );
  return rows.length ? h("dl", "members", ...rows) : h("p", "muted", "No fields.");
}

/**
 * @param {string} name
 * @param {Child[]} type
 * @param {string | undefined} description
 */
const member = (name, type, description) =>
  h("div", {}, h("dt", {}, h("code", {}, name), h("small", {}, ...type)), h("dd", {}, prose(description)));

/** @type {(schema: Schema) => Child[]} */
function typeOf(schema) {
  const name = nameOf(schema);
  if (name) return [h("a", { href: `#${name}` }, shortName(name))];
  if (schema.items) return ["list of ", ...typeOf(schema.items)];
  if (typeof schema.additionalProperties === "object") return ["map to ", ...typeOf(schema.additionalProperties)];
  return [schema.format === "date-time" ? "time" : schema.type];
}

/** @param {Schema} schema */
const nameOf = (schema) => (schema.$ref ?? schema.allOf?.[0].$ref)?.split("/").at(-1) ?? "";

/** @param {string} name such as "parlor.v1.Session.Status" */
const packageOf = (name) => name.replace(/\.[A-Z].*/, "");

/** @param {string} name */
const shortName = (name) => name.slice(packageOf(name).length + 1);

/** @param {string} id a package: the API's own comes first, then the games', then Google's */
const rank = (id) => (id === "parlor.v1" ? 0 : id.startsWith("parlor.") ? 1 : 2);

/**
 * A comment from a .proto file: paragraphs, lists and `code`.
 * @param {string} [comment]
 */
function prose(comment = "") {
  /** @param {string} text */
  const spans = (text) => text.split("`").map((part, i) => (i % 2 ? h("code", {}, part) : part));
  const blocks = comment.split(/\n\s*\n/).flatMap((block) => {
    const [paragraph, ...items] = block.split(/^ *- /m);
    const list = items.map((item) => h("li", {}, ...spans(item.replace(/^([A-Z_0-9]+):/, "`$1`"))));
    return [paragraph.trim() !== "" && h("p", {}, ...spans(paragraph)), list.length > 0 && h("ul", {}, ...list)];
  });
  return h("div", "prose", ...blocks);
}
