import { useState } from "react";
import { Link, useLocation } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { api, body } from "../api/client";
import { forgetVisitor } from "../api/queries";
import { useTitle } from "../lib/hooks";
import { BusyButton } from "../ui/BusyButton";
import { Form } from "../ui/Form";
import { ErrorNotice } from "../ui/States";
import { EmailField, PasswordField } from "./fields";
import { nextIn, withNext } from "./next";
import { SignOnLink } from "./SignOnLink";
import { useSeatQuestion } from "./useSeatQuestion";

export default function SignInPage() {
  useTitle("Sign in");
  const [, navigate] = useLocation();
  const next = nextIn(useSearch());
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const signIn = useSeatQuestion(
    (bring_seats) => body(api.POST("/api/v1/sessions", { body: { email, password, bring_seats } })),
    async () => {
      await forgetVisitor();
      navigate(next ?? "/sandboxes", { replace: true });
    },
  );

  return (
    <>
      <Form className="page narrow stack" submits={signIn}>
        <h1>Sign in</h1>
        <p className="muted">
          An account finds your sandboxes on any device. Those you have open here come with you.
        </p>
        <SignOnLink next={next ?? undefined} />
        <EmailField value={email} onChange={setEmail} />
        <PasswordField value={password} onChange={setPassword} />
        <ErrorNotice error={signIn.error} />
        <BusyButton type="submit" className="primary large" busy={signIn.isPending}>
          Sign in
        </BusyButton>
        <p className="small">
          <Link href={withNext("/forgot-password", next)} state={{ email }}>
            Forgot your password?
          </Link>
        </p>
        <p className="muted small">
          New here? <Link href={withNext("/sign-up", next)}>Create an account</Link>. You can also
          use every sandbox without one.
        </p>
      </Form>
      {signIn.question}
    </>
  );
}
