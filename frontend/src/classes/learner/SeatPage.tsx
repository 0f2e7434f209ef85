import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, body } from "../../api/client";
import { ensureVisitor } from "../../api/visitor";
import { useLinkCode, useTitle } from "../../lib/hooks";
import { BusyButton } from "../../ui/BusyButton";
import { Form } from "../../ui/Form";
import { ErrorNotice } from "../../ui/States";
import { spaced } from "../codes";
import { CodeField } from "../SeatCode";
import { useEnter } from "./seats";

export default function SeatPage() {
  useTitle("Get back to your seat");
  const linked = useLinkCode();
  return <SeatForm key={linked} linked={linked} />;
}

function SeatForm({ linked }: { linked: string }) {
  const [code, setCode] = useState(spaced(linked));
  const enter = useEnter();
  const recover = useMutation({
    mutationFn: async () => {
      await ensureVisitor();
      return body(api.POST("/api/v1/seats/recover", { body: { code } }));
    },
    // Going back must not show the code to the next person at this computer.
    onSuccess: (seated) => enter(seated, { replace: true }),
  });

  return (
    <Form className="page narrow stack" submits={recover}>
      <h1>Get back to your seat</h1>
      <p className="muted">Your work and your scores are as you left them.</p>
      <CodeField
        label="Seat code"
        help="It is under My seat on the device that you joined with. Your instructor can read it to you too."
        value={code}
        onChange={setCode}
      />
      <ErrorNotice error={recover.error} />
      <BusyButton type="submit" className="primary large" busy={recover.isPending}>
        Go to my seat
      </BusyButton>
      <p className="muted small">
        New to the class? <Link href="/join">Join with its code</Link>.
      </p>
    </Form>
  );
}
