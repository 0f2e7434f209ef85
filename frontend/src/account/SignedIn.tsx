import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { isGone } from "../api/problem";
import { accountQuery, meQuery } from "../api/queries";
import type { Account } from "../api/types";
import { ErrorPage, Loading } from "../ui/States";
import { withNext } from "./next";

/** A page for people with an account. Others sign in, and come back. */
export function SignedIn({ children }: { children: (account: Account) => ReactNode }) {
  const me = useQuery(meQuery);
  const account = useQuery({ ...accountQuery, enabled: me.data?.signed_in === true });
  if (me.data?.signed_in === false || isGone(account.error))
    return <Redirect replace href={withNext("/sign-in", location.pathname + location.hash)} />;
  // An open page outlasts a moment's outage: its own requests say what fails.
  if (account.data) return children(account.data);
  if (me.error) return <ErrorPage error={me.error} retry={me.refetch} />;
  if (account.error) return <ErrorPage error={account.error} retry={account.refetch} />;
  return <Loading>Finding your account…</Loading>;
}
