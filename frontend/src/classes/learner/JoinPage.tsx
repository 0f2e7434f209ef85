import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, body } from "../../api/client";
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

  return (
    <Form className="page narrow stack" submits={join}>
      <h1>Join a class</h1>
      <p className="muted">You get your own copy of the class's network. There is no sign-up.</p>
      <CodeField label="Class code" value={code} onChange={setCode} />
      <Field
        label="Your name"
        help="If the class has a roster, type your name as it stands there, your email address or your student id."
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
      <ErrorNotice error={join.error} />
      <BusyButton type="submit" className="primary large" busy={join.isPending}>
        Join the class
      </BusyButton>
      <p className="muted small">
        The class's staff see your name and scores, and can look at your sandbox. You are told when
        they do.
      </p>
      <p className="muted small">
        Joined before, on another device? <Link href="/seat">Get back to your seat</Link>.
      </p>
    </Form>
  );
}
