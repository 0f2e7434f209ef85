import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { SignOnLink } from "../../account/SignOnLink";
import { api, body } from "../../api/client";
import { hasCode } from "../../api/problem";
import { queryClient } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { ensureVisitor } from "../../api/visitor";
import { useLinkCode, useTitle } from "../../lib/hooks";
import { BusyButton } from "../../ui/BusyButton";
import { Field, Form } from "../../ui/Form";
import { ErrorNotice, Notice } from "../../ui/States";
import { CodeField } from "../SeatCode";
import { learnerQuery, leaveSeat, useEnter } from "./seats";

type Joined = Schemas["Joined"];

// A class's code has eight characters, and a personal one twelve.
const PERSONAL_CODE = /^[a-z\d]{12}$/i;

const isSameName = (one: string, other: string) =>
  one.trim().localeCompare(other, undefined, { sensitivity: "base" }) === 0;

export default function JoinPage() {
  useTitle("Join a class");
  const linked = useLinkCode();
  return <JoinForm key={linked} linked={linked} />;
}

function JoinForm({ linked }: { linked: string }) {
  const [code, setCode] = useState(linked);
  const [name, setName] = useState("");
  // On a shared computer, the browser may still hold the seat of whoever sat here before.
  const [held, setHeld] = useState<Joined>();
  const enter = useEnter();
  const [, navigate] = useLocation();

  function go(seat: Joined) {
    queryClient.setQueryData(learnerQuery(seat.id).queryKey, { name: seat.display_name });
    enter(seat, { replace: true });
  }

  const join = useMutation({
    mutationFn: async (leaving: Joined | void) => {
      await ensureVisitor();
      if (leaving) await leaveSeat(leaving.id);
      setHeld(undefined);
      const call = api.POST("/api/v1/classes/join", { body: { code, display_name: name } });
      return { seat: await body(call), isNew: (await call).response.status === 201 };
    },
    onSuccess: ({ seat, isNew }) =>
      isNew || isSameName(name, seat.display_name) ? go(seat) : setHeld(seat),
  });

  function submit() {
    const bare = code.replace(/[\s-]/g, "");
    if (PERSONAL_CODE.test(bare)) navigate(`/seat#${bare}`, { replace: true });
    else join.mutate();
  }

  return (
    <Form className="page narrow stack" submits={{ ...join, mutate: submit }}>
      <h1>Join a class</h1>
      <p className="muted">You get your own copy of the class's network. There is no sign-up.</p>
      <p className="muted">
        Have a personal code, or joined before on another device?{" "}
        <Link href="/seat">Go to your seat</Link>, so that your scores stay together.
      </p>
      <CodeField label="Class code" value={code} onChange={setCode} />
      <Field
        label="Your name"
        help="Your full name, as your instructor knows it."
        required
        maxLength={254}
        autoComplete="name"
        value={name}
        onChange={setName}
      />
      {held && (
        <Notice tone="warn" title={`This browser has the seat of ${held.display_name}`}>
          <p>If that is someone else, their work stays, and their seat code leads back to it.</p>
          <div className="row">
            <button type="button" className="button compact" onClick={() => go(held)}>
              That is me
            </button>
            <BusyButton className="compact" busy={join.isPending} onClick={() => join.mutate(held)}>
              Take a seat of my own
            </BusyButton>
          </div>
        </Notice>
      )}
      {hasCode(join.error, "not_on_roster") ? (
        <Notice tone="bad" title="This class needs your personal code">
          <p>{join.error?.message}</p>
          <Link href="/seat">Type my personal code</Link>
        </Notice>
      ) : (
        <ErrorNotice error={join.error} />
      )}
      {hasCode(join.error, "sign_on_required") && <SignOnLink next={`/join#${code}`} />}
      <BusyButton type="submit" className="primary large" busy={join.isPending}>
        Join the class
      </BusyButton>
      <p className="muted small">
        The class's staff see your name and scores, and can look at your sandbox. You are told when
        they do.
      </p>
    </Form>
  );
}
