import { useState } from "react";
import { Link, useLocation } from "wouter";
import { api, body } from "../api/client";
import { hasCode } from "../api/problem";
import { forgetVisitor } from "../api/queries";
import { useLinkCode, useTitle } from "../lib/hooks";
import { BusyButton } from "../ui/BusyButton";
import { Form } from "../ui/Form";
import { ErrorNotice, StatePage } from "../ui/States";
import { EmailField, NewPasswordField } from "./fields";
import { useSeatQuestion } from "./useSeatQuestion";

/** Where the link leads that `serve` prints while the site has no admin. */
export default function SetupPage() {
  const code = useLinkCode();
  return code ? <FirstAdmin key={code} code={code} /> : <BadLink />;
}

function FirstAdmin({ code }: { code: string }) {
  useTitle("Make the first admin");
  const [, navigate] = useLocation();
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const create = useSeatQuestion(
    (bring_seats) =>
      body(api.POST("/api/v1/first-admin", { body: { code, email, password, bring_seats } })),
    async () => {
      await forgetVisitor();
      navigate("/admin", { replace: true });
    },
  );

  if (hasCode(create.error, "bad_link")) return <BadLink />;
  return (
    <>
      <Form className="page narrow stack" submits={create}>
        <h1>Make the first admin</h1>
        <p className="muted">
          An admin runs this site: accounts and roles, quotas, sandboxes and maintenance. This link
          works once.
        </p>
        <EmailField value={email} onChange={setEmail} />
        <NewPasswordField value={password} onChange={setPassword} />
        <ErrorNotice error={create.error} />
        <BusyButton type="submit" className="primary large" busy={create.isPending}>
          Make me the admin
        </BusyButton>
      </Form>
      {create.question}
    </>
  );
}

function BadLink() {
  return (
    <StatePage icon="link" title="This setup link doesn't work">
      <p className="muted" role="alert">
        It has been used, or was cut short. Until the site has an admin, each start of the server
        prints a new link in place of the last.
      </p>
      <p className="muted">
        On the server, <code>./run createadmin --email ADDRESS</code> also makes an admin.
      </p>
      <Link href="/sign-in?next=/admin" className="button primary">
        Sign in
      </Link>
    </StatePage>
  );
}
