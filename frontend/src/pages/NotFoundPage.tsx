import { Link } from "wouter";
import { StatePage } from "../ui/States";

export function NotFoundPage() {
  return (
    <StatePage icon="search" title="No page at this address">
      <p className="muted">The link may be mistyped or cut short.</p>
      <Link href="/" className="button primary">
        Go to the front page
      </Link>
    </StatePage>
  );
}
