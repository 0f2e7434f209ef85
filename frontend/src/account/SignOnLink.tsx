import { useQuery } from "@tanstack/react-query";
import { meQuery } from "../api/queries";

/** Leads to the site's sign-on provider, if it has one, and then to `next`. */
export function SignOnLink({ next }: { next?: string }) {
  const name = useQuery(meQuery).data?.sign_on;
  if (!name) return null;
  return (
    <a className="button large" href={`/sso/login?${new URLSearchParams(next ? { next } : {})}`}>
      Sign in with {name}
    </a>
  );
}
