import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { SignedIn } from "../account/SignedIn";
import { hasCode } from "../api/problem";
import { accountQuery } from "../api/queries";
import { humanize } from "../lib/format";
import { useTitle } from "../lib/hooks";
import { NotFoundPage } from "../pages/NotFoundPage";
import { Tabs } from "../ui/Page";
import { Notice, StatePage } from "../ui/States";
import { Accounts } from "./Accounts";
import { Audit } from "./Audit";
import { Blocks } from "./Blocks";
import { LoadTests } from "./load/LoadTests";
import { Lms } from "./Lms";
import { Overview } from "./Overview";
import { Quotas } from "./Quotas";
import { Sandboxes } from "./Sandboxes";

const SECTIONS = new Map([
  ["", Overview],
  ["accounts", Accounts],
  ["sandboxes", Sandboxes],
  ["quotas", Quotas],
  ["blocks", Blocks],
  ["lms", Lms],
  ["load-tests", LoadTests],
  ["audit", Audit],
]);

const titleOf = (section: string) =>
  section === "lms" ? "LMS" : humanize(section.replace("-", " ") || "overview");

export default function AdminPage({ section = "" }: { section?: string }) {
  useTitle(`Admin: ${titleOf(section)}`);
  const Section = SECTIONS.get(section);
  const { error, data: found } = useQuery({ ...accountQuery, enabled: false });
  // It is held, since asking again clears the error for a moment.
  const [down, setDown] = useState(false);
  if (down !== (!found && (down || hasCode(error, "accounts_down")))) setDown(!down);
  if (!Section) return <NotFoundPage />;
  if (down && Section === Overview) {
    return (
      <div className="page wide stack">
        <h1>Admin</h1>
        <Notice tone="bad" title="Accounts are unavailable">
          <p>Only this overview works until MongoDB answers. Reload the page then.</p>
        </Notice>
        <Overview />
      </div>
    );
  }
  return (
    <SignedIn>
      {({ role }) =>
        role === "admin" ? (
          <div className="page wide stack">
            <h1>Admin</h1>
            <Tabs
              label="Admin"
              tabs={[...SECTIONS.keys()].map((key) => [`/admin${key && "/"}${key}`, titleOf(key)])}
            />
            <Section />
          </div>
        ) : (
          <StatePage icon="stop" title="This page is for admins">
            <Link href="/account">Go to your account</Link>
          </StatePage>
        )
      }
    </SignedIn>
  );
}
