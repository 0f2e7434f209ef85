import "./pages.css";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useLocation, useRoute } from "wouter";
import { meQuery } from "../api/queries";
import { toggleTheme } from "../lib/theme";
import logo from "../ui/favicon.svg";
import { Icon } from "../ui/Icon";

function NavLink({ href, children }: { href: string; children: ReactNode }) {
  const [location] = useLocation();
  return (
    <Link
      href={href}
      className="button quiet"
      aria-current={location === href ? "page" : undefined}
    >
      {children}
    </Link>
  );
}

export function SiteHeader() {
  // A recording plays with no call to the API.
  const [playing] = useRoute("/recording");
  const me = useQuery({ ...meQuery, enabled: !playing });
  return (
    <header className="site-header">
      <Link href="/" className="brand">
        <img src={logo} alt="" width={26} height={26} />
        <span>Forkyard</span>
      </Link>
      <nav aria-label="Site">
        <NavLink href="/sandboxes">My sandboxes</NavLink>
        <a href="/api/v1/docs" className="button quiet nav-api">
          API
        </a>
        {me.data?.signed_in ? (
          <NavLink href="/account">Account</NavLink>
        ) : (
          !playing && <NavLink href="/sign-in">Sign in</NavLink>
        )}
        <button
          className="button quiet square"
          aria-label="Switch between light and dark"
          title="Light or dark"
          onClick={toggleTheme}
        >
          <Icon name="theme" />
        </button>
      </nav>
    </header>
  );
}
