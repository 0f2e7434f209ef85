/** What to offer at the cursor, from the graph's schema. */
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { quoted, type Schema } from "./values";

const KEYWORDS =
  "MATCH,OPTIONAL MATCH,WHERE,WITH,RETURN,DISTINCT,ORDER BY,DESC,SKIP,LIMIT,UNWIND,CALL,YIELD," +
  "UNION,CASE,CREATE,MERGE,SET,REMOVE,DELETE,DETACH DELETE,EXPLAIN,PROFILE,STARTS WITH,CONTAINS";
const FUNCTIONS =
  "count,sum,avg,min,max,collect,size,labels,type,keys,properties,nodes,relationships,length," +
  "coalesce,range,indegree,outdegree,shortestPath,toInteger,toString";
const ALGORITHMS = {
  SPpaths: "{sourceNode, targetNode, weightProp} YIELD path, pathWeight",
  SSpaths: "{sourceNode, maxLen} YIELD path",
  pageRank: "label, type YIELD node, score",
  betweenness: "{} YIELD node, score",
  HarmonicCentrality: "{} YIELD node, score",
  WCC: "{} YIELD node, componentId",
  labelPropagation: "{} YIELD node, communityId",
  BFS: "node, depth, type YIELD nodes, edges",
  MSF: "{weightAttribute} YIELD edges, nodes",
  maxFlow: "{sourceNodes, targetNodes, relationshipTypes, capacityProperty} YIELD maxFlow",
};

const named = (type: string, entries: { name: string }[]): Completion[] =>
  [...new Set(entries.map(({ name }) => name))].map((label) => ({
    label,
    type,
    apply: quoted(label),
  }));

/** `before` is the query up to the word that is being typed. */
export function optionsAfter(before: string, schema: Schema | undefined): Completion[] {
  const { labels = [], relationships = [] } = schema ?? {};
  if (/\balgo\.$/.test(before))
    return Object.entries(ALGORITHMS).map(([label, detail]) => ({
      label,
      detail,
      type: "function",
    }));
  if (/\[\s*\w*\s*:(\w+\|)*$/.test(before)) return named("class", relationships);
  if (/:$/.test(before) && !/\{[^}]*$/.test(before)) return named("class", labels);
  const variable = /([A-Za-z_]\w*)\.$/.exec(before)?.[1];
  if (variable) {
    const bound = new RegExp(`[([]\\s*${variable}\\s*:\\s*(\\w+)`).exec(before)?.[1];
    const all = [...labels, ...relationships];
    const own = all.filter(({ name }) => name === bound);
    return named(
      "property",
      (own.length ? own : all).flatMap(({ properties }) => properties),
    );
  }
  return [
    ...KEYWORDS.split(",").map((label) => ({ label, type: "keyword" })),
    ...FUNCTIONS.split(",").map((label) => ({ label, type: "function" })),
  ];
}

export function complete(
  context: CompletionContext,
  schema: Schema | undefined,
): CompletionResult | null {
  const word = context.matchBefore(/\w*/)!;
  const before = context.state.sliceDoc(0, word.from);
  const inText = /['"]/.test(before.replace(/'[^']*'|"[^"]*"/g, ""));
  // One letter is most often a variable, and Enter after it must start a new line.
  const wanted = context.explicit || word.text.length > 1 || /[:.|]$/.test(before);
  if (inText || !wanted) return null;
  return { from: word.from, options: optionsAfter(before, schema), validFor: /^\w+$/ };
}
