import { useState } from "react";
import { Link, useLocation } from "wouter";
import { api, body } from "../api/client";
import { hasCode } from "../api/problem";
import { forgetVisitor } from "../api/queries";
import { useLinkCode, useTitle } from "../lib/hooks";
import { BusyButton } from "../ui/BusyButton";
import { Form } from "../ui/Form";
import { ErrorNotice, StatePage } from "../ui/States";
import { NewPasswordField } from "./fields";
import { takeRememberedNext } from "./next";
import { useSeatQuestion } from "./useSeatQuestion";

/** Where the links for signing up, for a forgotten password and for an invitation lead. */
export default function PasswordPage() {
  const code = useLinkCode();
  // A second link, pasted into the same tab, changes only the fragment.
  return code ? <ChoosePassword key={code} code={code} /> : <BadLink />;
}

function ChoosePassword({ code }: { code: string }) {
  useTitle("Choose a password");
  const [, navigate] = useLocation();
  const [password, setPassword] = useState("");
  const choose = useSeatQuestion(
    (bring_seats) => body(api.POST("/api/v1/passwords", { body: { code, password, bring_seats } })),
    async () => {
      await forgetVisitor();
      navigate(takeRememberedNext() ?? "/sandboxes", { replace: true });
    },
  );

  if (hasCode(choose.error, "bad_link")) return <BadLink />;
  return (
    <>
      <Form className="page narrow stack" submits={choose}>
        <h1>Choose a password</h1>
        <p className="muted">
          This signs you in, and the sandboxes you have open here come with you. If the account had
          a password before, its other sessions and its API tokens end.
        </p>
        <NewPasswordField value={password} onChange={setPassword} />
        <ErrorNotice error={choose.error} />
        <BusyButton type="submit" className="primary large" busy={choose.isPending}>
          Set password and sign in
        </BusyButton>
      </Form>
      {choose.question}
    </>
  );
}

function BadLink() {
  return (
    <StatePage icon="link" title="This link doesn't work">
      <p className="muted" role="alert">
        It has expired, was used or replaced, or was cut short. A whole link has a long part after
        the #.
      </p>
      <Link href="/forgot-password" className="button primary">
        Ask for a new link
      </Link>
    </StatePage>
  );
}
