import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { formatMoment } from "../lib/format";

export function NavLink({ href, className = "", children }: NavLinkProps) {
  const [location] = useLocation();
  return (
    <Link
      href={href}
      className={`button quiet ${className}`}
      aria-current={location === href ? "page" : undefined}
    >
      {children}
    </Link>
  );
}

interface NavLinkProps {
  href: string;
  className?: string;
  children: ReactNode;
}

export function Tabs({ label, tabs }: { label: string; tabs: [href: string, title: string][] }) {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(([href, title]) => (
        <NavLink key={href} href={href}>
          {title}
        </NavLink>
      ))}
    </nav>
  );
}

export function Panel({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="panel card stack" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export const Moment = ({ at }: { at: string }) => <time dateTime={at}>{formatMoment(at)}</time>;
