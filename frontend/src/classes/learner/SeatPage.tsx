import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, body } from "../../api/client";
import { ApiError, hasCode } from "../../api/problem";
import { accountQuery, forgetVisitor, meQuery, queryClient } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { ensureVisitor } from "../../api/visitor";
import { useLinkCode, useTitle } from "../../lib/hooks";
import { ActionButton } from "../../ui/Actions";
import { BusyButton } from "../../ui/BusyButton";
import { Form } from "../../ui/Form";
import { ErrorNotice, Notice } from "../../ui/States";
import { spaced } from "../codes";
import { CodeField } from "../SeatCode";
import { learnerQuery, useEnter } from "./seats";

export default function SeatPage() {
  useTitle("Go to your seat");
  const linked = useLinkCode();
  return <SeatForm key={linked} linked={linked} />;
}

function SeatForm({ linked }: { linked: string }) {
  const [code, setCode] = useState(spaced(linked));
  const enter = useEnter();
  const recover = useMutation({
    mutationFn: async (other_seat: Schemas["SeatCode"]["other_seat"]) => {
      await ensureVisitor();
      return body(api.POST("/api/v1/seats/recover", { body: { code, other_seat } }));
    },
    // Going back must not show the code to the next person at this computer.
    onSuccess: (seated) => {
      queryClient.removeQueries({ queryKey: learnerQuery(seated.id).queryKey });
      enter(seated, { replace: true });
    },
  });
  const { error } = recover;
  const typed =
    error instanceof ApiError && hasCode(error, "other_seat")
      ? (error.problem as { name: string }).name
      : undefined;

  return (
    <Form
      className="page narrow stack"
      submits={{ ...recover, mutate: () => recover.mutate("ask") }}
    >
      <h1>Go to your seat</h1>
      <p className="muted">Any work and scores are as you left them.</p>
      <CodeField
        label="Seat code"
        help="Your personal code from your instructor, or the one under My seat on a device that you joined with."
        value={code}
        onChange={setCode}
      />
      <WhoseAccount />
      {typed === undefined ? (
        <ErrorNotice error={error} />
      ) : (
        <Notice tone="warn" title={`This browser has joined the class as ${typed}`}>
          <p>If that was you, its work and scores come with you. If not, they stay as they are.</p>
          <div className="row">
            <button
              type="button"
              className="button compact"
              onClick={() => recover.mutate("merge")}
            >
              That was me
            </button>
            <button
              type="button"
              className="button compact"
              onClick={() => recover.mutate("leave")}
            >
              That was someone else
            </button>
          </div>
        </Notice>
      )}
      <BusyButton type="submit" className="primary large" busy={recover.isPending}>
        Go to my seat
      </BusyButton>
      <p className="muted small">
        New to the class? <Link href="/join">Join with its code</Link>.
      </p>
    </Form>
  );
}

/** Whoever used a shared computer before may have stayed signed in. */
function WhoseAccount() {
  const signedIn = useQuery(meQuery).data?.signed_in === true;
  const account = useQuery({ ...accountQuery, enabled: signedIn }).data;
  async function signOut() {
    await body(api.DELETE("/api/v1/sessions/current"));
    // Who this is comes first, or the account would be asked for again.
    await queryClient.resetQueries({ queryKey: meQuery.queryKey });
    setTimeout(() => void forgetVisitor());
  }
  if (!signedIn) return null;
  return (
    <Notice title={`This browser is signed in${account ? ` as ${account.email}` : ""}`}>
      <p>The seat will be kept in that account.</p>
      <ActionButton className="compact" act={signOut}>
        That is not me: sign out
      </ActionButton>
    </Notice>
  );
}
