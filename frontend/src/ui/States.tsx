import type { ReactNode } from "react";
import { Link } from "wouter";
import { explain } from "../api/problem";
import { useTitle } from "../lib/hooks";
import { Icon, type IconName } from "./Icon";

export function Loading({ children }: { children: ReactNode }) {
  return (
    <p className="loading" role="status">
      <Icon name="spinner" />
      {children}
    </p>
  );
}

const TONE_ICONS = { plain: "info", good: "check", warn: "alert", bad: "alert" } as const;

interface NoticeProps {
  tone?: keyof typeof TONE_ICONS;
  icon?: IconName;
  title?: string;
  children?: ReactNode;
}

export function Notice({ tone = "plain", icon, title, children }: NoticeProps) {
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={icon ?? TONE_ICONS[tone]} />
      <div>
        {title && <strong>{title}</strong>}
        {children}
      </div>
    </div>
  );
}

/** A refusal or failure, next to what caused it. */
export function ErrorNotice({ error, retry }: { error: Error | null; retry?: () => unknown }) {
  if (!error) return null;
  const { title, detail, link } = explain(error);
  return (
    <Notice tone="bad" title={title}>
      <p>{detail}</p>
      {link && <Link href={link.href}>{link.label}</Link>}
      {retry && (
        <button type="button" className="button compact" onClick={() => retry()}>
          Try again
        </button>
      )}
    </Notice>
  );
}

/** A page that has one thing to say. */
export function StatePage(props: { icon: IconName; title: string; children: ReactNode }) {
  useTitle(props.title);
  return (
    <div className="state">
      <Icon name={props.icon} />
      <h1>{props.title}</h1>
      {props.children}
    </div>
  );
}

export function ErrorPage({ error, retry }: { error: Error; retry: () => unknown }) {
  const { title, detail, link } = explain(error);
  return (
    <StatePage icon="alert" title={title ?? "This page could not load"}>
      <p className="muted" role="alert">
        {detail}
      </p>
      <button className="button primary" onClick={() => retry()}>
        Try again
      </button>
      {link && <Link href={link.href}>{link.label}</Link>}
    </StatePage>
  );
}
