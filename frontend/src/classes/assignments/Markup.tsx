import { createElement, useMemo, type ReactNode } from "react";

const TAGS = new Set(
  "p h4 ul ol li blockquote pre code em strong table thead tbody tr th td hr br".split(" "),
);

function drawn(node: Node, key: number): ReactNode {
  if (!(node instanceof Element))
    return node.parentElement?.matches("table, thead, tbody, tr") ? null : node.textContent;
  const inside = [...node.childNodes].map(drawn);
  const href = node.getAttribute("href") ?? "";
  if (node.localName === "a" && /^(https?:|mailto:|\/)/i.test(href))
    return createElement("a", { key, href, target: "_blank", rel: "noreferrer" }, ...inside);
  const start = node.getAttribute("start") ?? undefined;
  return createElement(
    TAGS.has(node.localName) ? node.localName : "span",
    { key, start },
    ...inside,
  );
}

/** An author's Markdown, as the server rendered it. Only known elements reach the page. */
export function Markup({ html }: { html: string }) {
  const content = useMemo(
    () => [...new DOMParser().parseFromString(html, "text/html").body.childNodes].map(drawn),
    [html],
  );
  return <div className="markup">{content}</div>;
}
